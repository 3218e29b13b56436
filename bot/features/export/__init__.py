"""Turns and graded texts as one self-contained HTML page, or as JSON."""
