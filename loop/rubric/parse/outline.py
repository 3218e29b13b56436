"""Reads a rubric that is laid out in lines: a list, nested or flat, with tables and rules in it.

Every line is accounted for. It is an item, a description, a rule about the score, or a note; and
a note or description that still speaks of points means that something was not understood.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from loop.rubric.figures import length_in_words
from loop.rubric.parse import penalties
from loop.rubric.parse.doubts import check_bands, speaks_of_points
from loop.rubric.parse.entries import has_points, read_entries, worth_of
from loop.rubric.parse.grid import read_grid
from loop.rubric.parse.hierarchy import settle
from loop.rubric.parse.levels import is_named_level
from loop.rubric.parse.lines import Line, clauses, sentences
from loop.rubric.parse.nesting import Tree
from loop.rubric.parse.sketch import DoubtError, Sketch, Worth
from loop.rubric.parse.thresholds import (
    beyond_thresholds,
    only_thresholds,
    states_pass_mark,
    take_thresholds,
)
from loop.rubric.parse.vocabulary import (
    ASKS,
    CHANGES_SCORE,
    MUST_PASS,
    NOTE,
    SCORE_FIGURE,
    SCORING,
    is_filler,
    pattern,
)

_OWN_MAXIMUM = pattern(r"[(（](?:[满滿总總]分|共|total|out of|max)[^,，)）]{1,16}[)）]")
_BLANK_TO_FILL = pattern(r"(?:[^\d_]{1,20}__ ?){1,5}")
_SUBTOTAL = pattern(r"(?:sub-?total|小[计計]) ?[:：]?(.{1,20})")
_MAX_NAME_WORDS = 3
_MAX_LABEL_WORDS = 8
_MAX_TITLE_WORDS = 12


@dataclass(frozen=True)
class Outline:
    sketch: Sketch
    notes: list[Line]
    """The lines that belong to no item. In a request, they are the task."""


class _Section(Enum):
    ITEMS = auto()
    PENALTIES = auto()
    MUST_PASS = auto()
    NOTES = auto()
    TASK = auto()


def read_outline(lines: Sequence[Line], start: int = 0) -> Outline:
    """Lines before `start` are never items, though they may state a total or a pass mark."""
    reader = _Reader(lines[start:])
    for line in lines[:start]:
        reader.read_task(line)
    reader.read()
    check_bands(reader.sketch, "\n".join(" ".join(line.cells) or line.text for line in lines))
    return Outline(reader.sketch, reader.notes)


class _Reader:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.sketch = Sketch()
        self.notes: list[Line] = []
        self.tree = Tree()
        self.section = _Section.ITEMS
        bodies = [_item_text(line) for line in lines]
        # Where some points have a unit, a number without one is something else.
        self.bare = not any(has_points(body, units_only=True) for body in bodies)
        self.last_scored = max(
            (index for index, body in enumerate(bodies) if self._holds_points(index, body)),
            default=len(lines),
        )

    def read(self) -> None:
        for is_table, run in groupby(enumerate(self.lines), lambda each: bool(each[1].cells)):
            rows = list(run)
            for index, line in self._read_table(rows) if is_table else rows:
                if not self._opens_section(line) and not _BLANK_TO_FILL.fullmatch(line.text):
                    self._read_line(index, line)
        settle(self.tree, self.sketch)

    def read_task(self, line: Line) -> None:
        """A task may speak of anything, even a penalty or a total, so long as not in points."""
        rest = line.text
        if (
            SCORING.search(rest)
            or states_pass_mark(rest)
            or only_thresholds(rest)
            or "满分" in rest
        ):
            rest = take_thresholds(rest, self.sketch)
        if SCORE_FIGURE.search(rest):
            raise DoubtError(f"points in the task: {line.text}")
        if rest == line.text or not is_filler(rest):
            self.notes.append(line)

    def _read_note(self, line: Line) -> None:
        rest = take_thresholds(line.text, self.sketch)
        if speaks_of_points(rest):
            raise DoubtError(f"a note on the score: {line.text}")
        if rest == line.text or not is_filler(rest):
            self.notes.append(line)

    def _holds_points(self, index: int, body: str) -> bool:
        line = self.lines[index]
        totals_heading = index > 0 and self.lines[index - 1].heading and only_thresholds(line.text)
        return totals_heading or bool(line.cells) or has_points(body, bare=self.bare)

    def _read_table(self, rows: list[tuple[int, Line]]) -> list[tuple[int, Line]]:
        """Returns the rows that are to be read as ordinary lines."""
        grid = read_grid([line.cells for _, line in rows], self.sketch)
        if grid is None:
            return rows
        for _, title in rows[: grid.title_rows]:
            self._read_title(title)
        self.tree.add_table(grid.items)
        self.last_scored = -1 if self.last_scored <= rows[-1][0] else self.last_scored
        return [rows[index] for index in grid.other_rows]

    def _opens_section(self, line: Line) -> bool:
        if penalties.HEADING.fullmatch(line.text):
            self.section = _Section.PENALTIES
        elif MUST_PASS.fullmatch(line.text):
            self.section = _Section.MUST_PASS
        else:
            ends = line.heading or (not line.marker and line.after_gap)
            if ends and self.section is not _Section.TASK:
                self.section = _Section.ITEMS
            return False
        self.tree.close()
        return True

    def _read_line(self, index: int, line: Line) -> None:
        if self.tree.has_points and not line.marker and ASKS.match(line.text):
            self.section = _Section.TASK
        if self.section is _Section.TASK and not penalties.HEADING.match(line.text):
            if has_points(beyond_thresholds(line.text), units_only=True):
                raise DoubtError(f"figures in the task, or more of the rubric: {line.text}")
            self.read_task(line)
        elif self._gives_subtotal(line):
            return
        elif self._is_threshold(line):
            self._read_threshold(line)
        elif self.section is _Section.PENALTIES or penalties.is_penalty(line.text):
            self._read_penalty(index, line)
        elif not self.tree.roots and is_title(line):
            self._read_title(line)
        elif has_points(line.text, bare=self.bare and self.section is not _Section.NOTES):
            self._read_items(line)
        else:
            self._read_unscored(index, line)

    def _gives_subtotal(self, line: Line) -> bool:
        stated = _SUBTOTAL.fullmatch(line.text)
        worth = worth_of(stated[1]) if stated else None
        return worth is not None and self.tree.give_points(worth)

    def _is_threshold(self, line: Line) -> bool:
        rest = beyond_thresholds(line.text)
        if rest == line.text or has_points(rest, bare=self.bare) or penalties.is_penalty(rest):
            return False
        if not self.tree.roots and is_title(line):
            return False
        if self.tree.in_levels and not line.after_gap and _is_level(line.text):
            return False
        named = length_in_words(rest) <= _MAX_NAME_WORDS and not states_pass_mark(line.text)
        if named and "total" not in line.text.lower() and not is_filler(rest):
            return False
        return is_filler(rest) or not (line.marker or _OWN_MAXIMUM.search(line.text))

    def _read_threshold(self, line: Line) -> None:
        stated = Sketch()
        rest = take_thresholds(line.text, stated)
        total_alone = stated.pass_mark is None and not length_in_words(rest)
        if not (total_alone and stated.total and self.tree.give_points(Worth(stated.total))):
            self._read_note(line)

    def _read_penalty(self, index: int, line: Line) -> None:
        among_items = self.tree.has_points and index < self.last_scored
        if self.section is not _Section.PENALTIES and (among_items or self.tree.would_nest(line)):
            raise DoubtError(f"a deduction within one criterion: {line.text}")
        for sentence in sentences(line.text):
            if not penalties.is_penalty(sentence) and only_thresholds(sentence):
                take_thresholds(sentence, self.sketch)
            else:
                penalties.read_penalties(sentence, self.sketch)

    def _read_title(self, line: Line) -> None:
        rest = take_thresholds(line.text, self.sketch)
        title, *others = read_entries(rest)
        if title.worth and not title.worth.bare and not others:
            self.sketch.state_total(title.worth.points)
            rest = title.text
        too_long = length_in_words(rest) > _MAX_TITLE_WORDS
        if too_long or self.sketch.name or ASKS.search(rest) or CHANGES_SCORE.search(rest):
            self._read_note(line)
        else:
            self.sketch.name = rest.strip(" :：.。,，")

    def _read_items(self, line: Line) -> None:
        """A rubric on one line may end with its total and its pass mark."""
        text, *others = clauses(line.text)
        stating = set(filter(only_thresholds, others))
        has_levels = bool(stating) and any(
            _is_level(each) and not only_thresholds(each) for each in (text, *others)
        )
        for clause in others:
            if clause in stating and not (has_levels and _is_level(clause)):
                take_thresholds(clause.strip(), self.sketch)
            else:
                text += clause
        if self.section is _Section.MUST_PASS and not line.after_gap:
            raise DoubtError("points under a must-pass heading")
        self.tree.add(line, read_entries(text, bare=self.bare))
        self.section = _Section.ITEMS

    def _read_unscored(self, index: int, line: Line) -> None:
        item = read_entries(line.text)[0]
        if self.section is _Section.MUST_PASS and line.text.endswith((":", "：")):
            self.section = _Section.ITEMS
            self.tree.close()
        item.must_pass |= self.section is _Section.MUST_PASS
        past_the_end = index > self.last_scored
        closing = past_the_end or self._ends_checklist()
        if item.must_pass:
            self.tree.add(line, [item])
        elif self.section is _Section.NOTES or NOTE.match(line.text):
            self.section = _Section.NOTES
            self._read_note(line)
        elif self._is_item(index, line, past_the_end):
            self.tree.add(line, [item])
        elif not self.tree.describe(line, past_the_end=closing):
            self.section = _Section.NOTES if closing else self.section
            self._read_note(line)

    def _ends_checklist(self) -> bool:
        return self.last_scored == len(self.lines) and self.tree.in_list

    def _is_item(self, index: int, line: Line, past_the_end: bool) -> bool:
        if line.marker:
            return not (past_the_end and line.heading)
        if past_the_end or index + 1 == len(self.lines) or not is_label(line):
            return False
        return self.tree.takes_label(line, self.lines[index + 1])


def is_label(line: Line) -> bool:
    """Short, and not a sentence: it may name the items below it."""
    sentence = ASKS.match(line.text) or line.text.endswith(tuple(".。!！?？,，"))
    return not sentence and length_in_words(line.text) <= _MAX_LABEL_WORDS


def is_title(line: Line) -> bool:
    """Whether it announces a rubric, and holds no more points than a total."""
    if (line.marker and not line.heading) or not SCORING.search(line.text):
        return False
    return len(read_entries(beyond_thresholds(line.text))) < 2


def _item_text(line: Line) -> str:
    if (
        penalties.is_penalty(line.text)
        or is_title(line)
        or (ASKS.match(line.text) and not line.marker)
    ):
        return ""
    return line.text if _OWN_MAXIMUM.search(line.text) else beyond_thresholds(line.text)


def _is_level(text: str) -> bool:
    return any(map(is_named_level, read_entries(text.strip())))
