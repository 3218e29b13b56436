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
    dictated: tuple[str, ...] = ()
    """Lines that the user gave word for word. Repair leaves them alone."""
    original: "Version | None" = None
    """The user's text, where one turn both brought and mended it. It is stored with this one."""

    @property
    def name(self) -> str:
        return name_of_text(self.text)

    @property
    def parts(self) -> Parts:
        return parts_of(self.text, self.rubric)

    @property
    def body(self) -> str:
        """Without its title, its notes and its translation."""
        return self.parts.body

    @property
    def faulty_lines(self) -> tuple[int, ...]:
        """The lines that have faults. Empty too if a fault is in the poem as a whole."""
        lines = {fault.line or 0 for fault in self.verdict.faults}
        return tuple(sorted(lines)) if all(lines) else ()


def name_of_text(text: str) -> str:
    """Its title, or else its first line."""
    return next(filter(None, (row.strip("#*`《》 \t") for row in text.splitlines())), "")


class ListedPiece(Frozen):
    """One of a chat's pieces, as far as it takes to tell which is meant."""

    number: int
    """From 1, in the order in which the chat began them."""
    request: str
    text: str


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
    drafts: tuple[Version, ...] = ()
    """Those that lost to its versions, latest first. One that is taken becomes a version."""

    @property
    def current(self) -> Version:
        return next(each for each in self.versions if each.number == self.number)

    def version(self, number: int | None) -> Version | None:
        return next((each for each in self.versions if each.number == number), None)

    def draft(self, number: int) -> Version | None:
        return self.drafts[number - 1] if 0 < number <= len(self.drafts) else None

    def plus(self, version: Version) -> "Piece":
        """With a further version, made from the current one."""
        number = max(each.number for each in self.versions) + 1
        place = {"number": number, "parent": self.number, "request": self.current.request}
        made = {"change": version.request, "sources": version.sources or self.current.sources}
        added = version.model_copy(update=place | made)
        return Piece(versions=(*self.versions, added), number=number)
