"""The prosecutor: turns a prose rubric or a substantial task into criteria, once."""

from loop.brief.prosecutor.asking import adopt, start_prosecutor

__all__ = ["adopt", "start_prosecutor"]
