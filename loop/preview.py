"""Passes on the text of one draft at a time, as it is written.

Several drafts can be under way at once, and one that was begun on a guess can be stopped.
Nothing here is recorded, so a replay streams only the calls that it makes anew.
"""

from collections.abc import Callable
from dataclasses import dataclass

OnText = Callable[[str], object]
"""Given the whole draft so far, which is not yet checked. An empty text withdraws the last."""


@dataclass(eq=False)
class Stream:
    """One draft that is being written."""

    branch: object
    """The branch of the turn that writes it, as `Preview.stop` is given it."""
    hidden: bool = False


class Preview:
    def __init__(self, on_text: OnText) -> None:
        self._on_text = on_text
        self._writing: list[Stream] = []
        self._shown: Stream | None = None

    def begin(self, branch: object) -> Stream:
        self._writing.append(Stream(branch))
        return self._writing[-1]

    def hear(self, stream: Stream, text: str) -> None:
        """Show the text, unless another draft spoke first. Hide the others that are under way."""
        if stream.hidden or not (text or stream is self._shown):
            return
        for other in self._writing:
            other.hidden |= other is not stream
        self._shown = stream
        self._on_text(text)

    def end(self, stream: Stream, *, failed: bool) -> None:
        """If the draft on show has failed, withdraw it and let another take its place."""
        self._writing.remove(stream)
        if failed and stream is self._shown:
            self._withdraw()
            for other in self._writing:
                other.hidden = False

    def stop(self, branch: object) -> None:
        """Hide the drafts of an abandoned branch, and withdraw one that is being shown."""
        for each in self._writing:
            each.hidden |= each.branch is branch
        if self._shown and self._shown.branch is branch:
            self._withdraw()

    def _withdraw(self) -> None:
        self._shown = None
        self._on_text("")
