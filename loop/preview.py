"""Passes on the text of one draft at a time, as it is written.

Several drafts can be under way at once, and one that was begun on a guess can be stopped.
Nothing here is recorded, so a replay streams only the calls that it makes anew.
"""

from collections.abc import Callable
from dataclasses import dataclass

OnText = Callable[[str], object]
"""Given the whole draft so far, which is not yet checked. An empty text withdraws the last."""


@dataclass(eq=False)
class Source:
    """One writer's draft."""

    branch: object
    """The branch of the turn that writes it, as `Preview.stop` is given it."""
    outrun: bool = False


class Preview:
    def __init__(self, on_text: OnText) -> None:
        self._on_text = on_text
        self._writing: list[Source] = []
        self._shown: Source | None = None

    def begin(self, branch: object) -> Source:
        self._writing.append(Source(branch))
        return self._writing[-1]

    def hear(self, source: Source, text: str) -> None:
        """The first to speak is followed, and those that were begun with it stay unseen."""
        if source.outrun or not (text or source is self._shown):
            return
        for other in self._writing:
            other.outrun |= other is not source
        self._shown = source
        self._on_text(text)

    def end(self, source: Source, *, failed: bool) -> None:
        self._writing.remove(source)
        if failed and source is self._shown:
            self._withdraw()
            for other in self._writing:
                other.outrun = False

    def stop(self, branch: object) -> None:
        """Its draft will not be used, even if it is finished."""
        for each in self._writing:
            each.outrun |= each.branch is branch
        if self._shown and self._shown.branch is branch:
            self._withdraw()

    def _withdraw(self) -> None:
        self._shown = None
        self._on_text("")
