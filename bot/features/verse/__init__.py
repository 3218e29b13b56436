"""Checking a poem, and looking up forms and rhymes."""
