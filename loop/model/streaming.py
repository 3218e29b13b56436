"""Hands a reply's text to a request's `on_text` while it is being written."""

import logging
from collections.abc import Callable

from loop.model.thinking import ends_thinking, so_far

logger = logging.getLogger(__name__)

_LONGEST_TAG = 80
_LONG_ANSWER = 2000


class TextStream:
    def __init__(self, on_text: Callable[[str], object] | None) -> None:
        self._on_text = on_text
        self._written = self._shown = ""
        self._thinking = False
        self._due = 0

    def begin(self, *, in_thought: bool) -> None:
        """Start an attempt. `in_thought` holds all text back until a tag ends the thinking."""
        self._written, self._thinking, self._due = "", in_thought, 0
        self._show("")

    def add(self, piece: str) -> None:
        if not piece or self._on_text is None:
            return
        self._written += piece
        if self._thinking:
            self._thinking = not ends_thinking(self._written[-len(piece) - _LONGEST_TAG :])
        if not self._thinking and len(self._written) >= self._due:
            self._show(so_far(self._written))
            # Each reading takes in the whole text, so a long one is read in ever longer steps.
            self._due = len(self._written) + (len(self._shown) - _LONG_ANSWER) // 20

    def close(self) -> None:
        self._on_text = None

    def _show(self, text: str) -> None:
        if self._on_text is None or text == self._shown:
            return
        self._shown = text
        try:
            # A character may be split between two pieces.
            self._on_text(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
        except Exception:
            logger.exception("A preview failed. The reply goes on without it.")
            self.close()
