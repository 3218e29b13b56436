"""Works out which line is under which, from markers and indents."""

from dataclasses import dataclass, field

from loop.rubric.figures import PERCENT, POINTS
from loop.rubric.parse.levels import are_levels, is_named_level
from loop.rubric.parse.lines import Line
from loop.rubric.parse.sketch import DoubtError, Item, Worth
from loop.rubric.parse.vocabulary import ASKS, pattern

_MAX_DEPTH = 8
# The styles of lines that have no marker.
_LABEL, _LEVEL, _MUST_PASS = "label", "level", "must pass"
_NAME_FIRST, _BRACKETED, _POINTS_FIRST = "name first", "bracketed", "points first"
# Not the figure of `Evidence (2 sources): 10 points`, nor a blank to fill in.
_IN_BRACKETS = pattern(rf"[(（\[【][^()（）/]{{0,12}}\d ?(?:{POINTS}|{PERCENT}|[)）\]】,，])")


@dataclass
class _Open:
    item: Item
    style: str
    line: Line
    described: int = 0


@dataclass
class Tree:
    """A line goes beside the nearest open one of its style, or else under the last."""

    roots: list[Item] = field(default_factory=list)
    root_lines: list[Line] = field(default_factory=list)
    has_points: bool = False
    _open: list[_Open] = field(default_factory=list)
    _most_described: int = 0
    _described_after_gap: bool = False

    @property
    def in_levels(self) -> bool:
        return bool(self._open) and is_named_level(self._open[-1].item)

    @property
    def in_list(self) -> bool:
        return bool(self._open and self._open[-1].line.marker) and not self._open[-1].line.heading

    def add(self, line: Line, entries: list[Item]) -> None:
        first, *others = entries
        if others and _heads(first, others, line):
            first.children, entries = others, [first]
        style = line.marker or self._plain_style(first, line)
        self._most_described = max([self._most_described, *(each.described for each in self._open)])
        del self._open[self._depth(style, line.indent) :]
        if self._open and self._open[-1].item.must_pass and first.scored and not line.marker:
            self._open.pop()
        if len(self._open) >= _MAX_DEPTH:
            raise DoubtError("nested too deeply")
        if not self._open:
            self.root_lines.append(line)
        elif not (line.marker or self._open[-1].line.heading):
            entries[0].presumed = line.indent <= self._open[-1].line.indent + 1
        self._siblings().extend(entries)
        self._open.append(_Open(entries[-1], style, line))
        self.has_points |= first.scored

    def add_table(self, items: list[Item]) -> None:
        if self._open and not self._open[-1].line.heading and self.has_points:
            raise DoubtError("a table within a list")
        self._siblings().extend(items)
        self.has_points = True
        del self._open[-1:]

    def describe(self, line: Line, *, past_the_end: bool) -> bool:
        """Add a plain line to the last item, unless the rubric is over.

        The last item is taken to be described at no more length than the others were.
        """
        if not self._open:
            return False
        last = self._open[-1]
        if past_the_end and line.indent <= last.line.indent:
            new_paragraph = line.after_gap and not self._described_after_gap
            if last.described >= self._most_described or new_paragraph or ASKS.match(line.text):
                return False
        last.item.describe(line.text)
        last.described += 1
        self._described_after_gap |= line.after_gap
        return True

    def takes_label(self, line: Line, following: Line) -> bool:
        """Whether a short plain line heads what follows, or describes the item before it."""
        if not self._open:
            return True
        if self._open[-1].line.heading or (len(self._open) == 1 and self.has_points):
            return line.after_gap and not following.after_gap and bool(following.marker)
        labelled = any(each.style == _LABEL for each in self._open[:-1])
        set_apart = line.after_gap or line.text.endswith((":", "："))
        return set_apart or (labelled and self._open[-1].style not in (_NAME_FIRST, _BRACKETED))

    def would_nest(self, line: Line) -> bool:
        parents = self._open[: self._depth(line.marker, line.indent)]
        below_title = parents[1:] if len(self.roots) == 1 else parents
        return bool(line.marker or line.indent) and any(each.item.worth for each in below_title)

    def close(self) -> None:
        """What follows belongs to no item so far, but still to the title, if there is one."""
        titled = len(self.roots) == 1 and self.roots[0].children
        del self._open[1 if titled else 0 :]

    def give_points(self, worth: Worth) -> bool:
        """`Total: 50` straight under a heading is that heading's."""
        if not self._open or self._open[-1].item.scored or self._open[-1].item.must_pass:
            return False
        if self._open[-1].style == "-" or self._open[-1].item.children:
            return False
        self._open[-1].item.worth = worth
        return True

    def _siblings(self) -> list[Item]:
        return self._open[-1].item.children if self._open else self.roots

    def _depth(self, style: str, indent: int) -> int:
        for depth, each in enumerate(self._open):
            if style.startswith("#"):
                if not each.line.heading or len(each.style) >= len(style):
                    return depth
            elif not each.line.heading and (
                each.line.indent > indent + 1
                or (each.style == style and abs(each.line.indent - indent) < 2)
            ):
                return depth
        return len(self._open)

    def _plain_style(self, item: Item, line: Line) -> str:
        if item.worth is None:
            return _MUST_PASS if item.must_pass else _LABEL
        if line.text[0].isdigit():
            return _POINTS_FIRST
        goes_on = item.worth.low is not None and self._open and self._open[-1].style == _LEVEL
        if is_named_level(item) or (item.worth.low or 0) > 1 or goes_on:
            return _LEVEL
        return _BRACKETED if _IN_BRACKETS.search(line.text) else _NAME_FIRST


def _heads(first: Item, others: list[Item], line: Line) -> bool:
    """Whether the first entry of a line is the whole, and the others are its levels or parts."""
    if are_levels([first, *others]):
        return False
    rungs = all(
        is_named_level(each) or (each.worth and each.worth.low is not None) for each in others
    )
    if rungs and are_levels(others, first.worth):
        return True
    adds_up = len(others) > 1 and sum(each.points for each in others) == first.points
    return first.opens or (bool(line.marker) and adds_up)
