"""Settles a draft's claims in code: runs their programs, and finds their words in the sources."""
