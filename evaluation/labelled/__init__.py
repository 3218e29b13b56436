"""Sets with a true label for each row: the writer answers, and code compares."""
