"""What became of replies: votes, audits and the owner's figures."""
