"""Reads the Markdown that models write, and leaves everything else exactly as it is.

A CommonMark parser will not do. It drops a poem's indentation, renumbers lines that start with a
year, and takes characters out of `2*3*4`, `__init__.py` and Windows paths, yet misses bold beside
Chinese punctuation. Here a doubtful marker stays visible, since that costs less than lost text.
"""

from bot.core.markdown.blocks import read_markdown
from bot.core.markdown.inline import read_inline
from bot.core.markdown.runs import Kind, Mark, Run, text_of

__all__ = ["Kind", "Mark", "Run", "read_inline", "read_markdown", "unmarked"]


def unmarked(passage: str) -> str:
    """Words from a draft as its reader saw them, for quoting in plain text."""
    return text_of(read_inline(passage))
