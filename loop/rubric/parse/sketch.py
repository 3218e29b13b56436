"""What every reader writes down as it goes, and what comes of reading."""

from dataclasses import dataclass, field
from decimal import Decimal

from loop.rubric.model import Cap, Deduction, Level, Rubric
from loop.types import Frozen, Notice


@dataclass(frozen=True)
class Worth:
    """Points as written: 20 points, 40%, or a band such as 17 to 20."""

    points: Decimal
    low: Decimal | None = None
    percent: bool = False
    bare: bool = False
    """Written with no unit, so it may be some other number."""


@dataclass
class Item:
    """A dimension, a criterion or a level: which, depends on where it stands."""

    name: str
    description: str = ""
    worth: Worth | None = None
    must_pass: bool = False
    opens: bool = False
    """Whether only a colon stands between it and the next entry of its line."""
    presumed: bool = False
    """Whether only its wording, and no marker or indent, puts it under its parent."""
    id: str = ""
    levels: tuple[Level, ...] = ()
    children: list["Item"] = field(default_factory=list)

    @property
    def scored(self) -> bool:
        return self.worth is not None or any(child.scored for child in self.children)

    @property
    def points(self) -> Decimal:
        if self.worth:
            return self.worth.points
        return sum((child.points for child in self.children), Decimal(0))

    @property
    def text(self) -> str:
        """All its words, for when it turns out to be only a description of its parent."""
        own = ": ".join(filter(None, (self.name, self.description)))
        return "\n".join([own, *(child.text for child in self.children)])

    def describe(self, more: str) -> None:
        self.description = f"{self.description}\n{more}".strip()


@dataclass
class Sketch:
    name: str = ""
    description: str = ""
    total: Decimal | None = None
    pass_mark: Worth | None = None
    items: list[Item] = field(default_factory=list)
    ratings: dict[str, Decimal] = field(default_factory=dict)
    deductions: list[Deduction] = field(default_factory=list)
    caps: list[Cap] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)

    def state_total(self, total: Decimal) -> None:
        if self.total not in (None, total):
            raise DoubtError("two totals")
        self.total = total

    def state_pass_mark(self, mark: Worth) -> None:
        if self.pass_mark not in (None, mark):
            raise DoubtError("two pass marks")
        self.pass_mark = mark


def as_shares(items: list[Item]) -> None:
    """Turn weights into percentages, unless one is not above zero and is to be refused."""
    if all(item.points > 0 and not item.levels for item in items):
        whole = sum(item.points for item in items)
        for item in items:
            item.worth = Worth(item.points * 100 / whole, percent=True)


class Found(Frozen):
    """A rubric that was pasted into a request, and the rest of that request."""

    rubric: Rubric
    task: str


class Unsure(Frozen):
    """A rubric that code may not have read in full. `text` goes to the prosecutor."""

    text: str
    warnings: tuple[Notice, ...] = ()
    """About its file, such as rows that were hidden."""

    def __hash__(self) -> int:
        return hash(self.text)  # A warning holds a dict, which has no hash.


class DoubtError(Exception):
    """A reader met something that it cannot account for. Callers are given `Unsure` instead."""
