"""A piece and its numbered versions."""

from loop.records.parts import Parts, parts_of
from loop.records.verdict import Verdict
from loop.rubric.model import Rubric
from loop.types import Frozen


class Version(Frozen):
    number: int = 1
    text: str
    """Whole, as it was shown. `parts` takes it apart."""
    rubric: Rubric
    """With its form and its limits."""
    verdict: Verdict
    request: str
    """The piece's original request."""
    change: str = ""
    """The message that made it from its parent."""
    parent: int | None = None
    sources: tuple[int, ...] = ()
    """Those that it was written from."""
    own: bool = False
    """The user wrote it."""

    @property
    def parts(self) -> Parts:
        return parts_of(self.text, self.rubric)

    @property
    def body(self) -> str:
        """Without its title, its notes and its translation."""
        return self.parts.body

    @property
    def faulty_lines(self) -> tuple[int, ...]:
        """Empty also where a fault is in the whole, so that no line can be kept."""
        lines = {fault.line or 0 for fault in self.verdict.faults}
        return tuple(sorted(lines)) if all(lines) else ()


class Offer(Frozen):
    """Alternatives for a line, or for a few together, each checked in its place."""

    lines: tuple[int, ...]
    options: tuple[tuple[str, ...], ...]
    """Each has a text for each of the lines."""


class Piece(Frozen):
    versions: tuple[Version, ...]
    number: int
    """Of the current version."""
    offer: Offer | None = None
    """It stays open after a pick, for a change of mind. Any other change closes it."""

    @property
    def current(self) -> Version:
        return next(each for each in self.versions if each.number == self.number)

    def version(self, number: int | None) -> Version | None:
        return next((each for each in self.versions if each.number == number), None)

    def plus(self, version: Version) -> "Piece":
        """With a further version, made from the current one."""
        number = max(each.number for each in self.versions) + 1
        place = {"number": number, "parent": self.number, "request": self.current.request}
        added = version.model_copy(update=place | {"change": version.request})
        return Piece(versions=(*self.versions, added), number=number)
