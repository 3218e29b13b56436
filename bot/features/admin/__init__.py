"""Who is let in, what is spent, and what is kept."""
