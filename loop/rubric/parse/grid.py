"""Reads a rubric in a table: a row for each criterion, or a column for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from loop.rubric.figures import shown
from loop.rubric.parse import penalties
from loop.rubric.parse.entries import read_entries, worth_of
from loop.rubric.parse.headers import Header, Role, Row, plain_key, read_header, role_of, truth_of
from loop.rubric.parse.levels import give_levels
from loop.rubric.parse.sketch import DoubtError, Item, Sketch, Worth
from loop.rubric.parse.thresholds import TOTAL_NAME, only_thresholds, take_thresholds
from loop.rubric.parse.vocabulary import pattern
from loop.types import Notice, Values

_NUMBERING = pattern(r"^(?:\d{1,2}[.)、] ?(?!\d)|[一二三四五六七八九十]、)")
_ASIDE = pattern(
    r"remark|comment|\bnotes?\b|example|sample|feedback|[备備][注註]|[示范範]例|[评評][语語]"
)
_MAX_TITLE_ROWS = 6
_MAX_MULTIPLIER = 4
_MAX_PLAIN_COLUMNS = 3


@dataclass
class Grid:
    items: list[Item] = field(default_factory=list)
    title_rows: int = 0
    other_rows: list[int] = field(default_factory=list)
    """Totals, rules and notes below the header, which are read as lines of text."""


def read_grid(rows: Sequence[Row], sketch: Sketch) -> Grid | None:
    """None for rows without a header, such as `Content | 20`, which read well as lines."""
    if len(rows) * max(map(len, rows)) > 100 * sum(map(len, rows)):
        raise DoubtError("one row far wider than the rest")
    table = _turned([column for column in _turned(rows) if any(column)])
    filled = [index for index, row in enumerate(table) if sum(map(bool, row)) > 1]
    headers = ((top, read_header(table[top : top + 2])) for top in filled[:_MAX_TITLE_ROWS])
    top, upright = next((each for each in headers if each[1]), (0, None))
    turned = _turned([table[index] for index in filled])
    sideways = read_header(turned)
    if sideways and _is_sideways(sideways, upright, turned):
        turned = [turned[0], *(row for row in turned[1:] if role_of(row[0]) is not Role.IGNORED)]
        if any(_ASIDE.search(row[0]) for row in turned[sideways.height :]):
            raise DoubtError("a column that may be no criterion")
        grid = _read_rows(sideways, turned, sideways.height, sketch)
        for index in grid.other_rows:
            _read_total(turned[index], sketch)
        below = set(range(filled[0], len(table))) - set(filled)
        return Grid(grid.items, filled[0], sorted(below))
    if upright:
        return replace(_read_rows(upright, table, top + upright.height, sketch), title_rows=top)
    if any(sum(map(bool, row)) > _MAX_PLAIN_COLUMNS for row in table):
        raise DoubtError("a table without a header")
    return None


def _turned(rows: Sequence[Row]) -> list[Row]:
    return list(zip_longest(*rows, fillvalue=""))


def _is_sideways(sideways: Header, upright: Header | None, turned: Sequence[Row]) -> bool:
    if upright is None:
        return True
    headings = any(role_of(row[0]) not in (None, Role.IGNORED) for row in turned[sideways.height :])
    return bool(sideways.levels) and not upright.levels and not headings


def _read_total(row: Row, sketch: Sketch) -> None:
    if not only_thresholds(text := _as_line(row)):
        raise DoubtError(f"a column that is no criterion: {text}")
    take_thresholds(text, sketch)


def _as_line(row: Row) -> str:
    return ": ".join(filter(None, row))


def _read_rows(header: Header, table: Sequence[Row], start: int, sketch: Sketch) -> Grid:
    grid = Grid()
    criteria: list[tuple[Item, list[Item]]] = []
    for index, row in enumerate(table[start:], start):
        if row == table[start - 1] or _says_nothing(row):
            continue
        if _is_text(row, last=index == len(table) - 1):
            grid.other_rows.append(index)
        elif criteria and _is_further_level(header, row, table[index - 1]):
            criteria[-1][1].extend(_listed_levels(header, row))
        else:
            _take_title(header.cell(row, Role.TITLE), sketch)
            item = _criterion(header, row)
            levels = _column_levels(header, row, item, sketch) or _listed_levels(header, row)
            criteria.append((item, levels))
            _place(item, header.cell(row, Role.GROUP), grid.items)
    _check_blanks(criteria)
    # Weights that add up to 1 are shares.
    shares = Role.WEIGHT in header.roles and sum(item.points for item, _ in criteria) == 1
    for item, levels in criteria:
        if shares:
            item.worth = Worth(item.points * 100, percent=True)
        if levels:
            give_levels(item, levels)
    return grid


def _check_blanks(criteria: Sequence[tuple[Item, list[Item]]]) -> None:
    """A blank means the top level's points only if the other criteria are worth just theirs."""
    tops = [(item, max(each.points for each in levels)) for item, levels in criteria if levels]
    weighted = any(item.worth and item.points != top for item, top in tops)
    if weighted and any(item.worth is None for item, _ in tops):
        raise DoubtError("a criterion whose points are left blank")


def _says_nothing(row: Row) -> bool:
    """Dashes alone, or a row of totals that is blank or sums every column."""
    cells = [cell for cell in row if any(map(str.isalnum, cell))]
    figures = [cell for cell in cells[1:] if worth_of(cell)]
    sums = len(figures) == len(cells) - 1 != 1
    return not cells or (sums and bool(TOTAL_NAME.fullmatch(cells[0])))


def _is_text(row: Row, *, last: bool) -> bool:
    cells = [cell for cell in row if cell]
    if TOTAL_NAME.fullmatch(cells[0]) or penalties.HEADING.match(cells[0]):
        return True
    if len(cells) == 1 and not worth_of(cells[0]) and last and len(cells[0]) > 20:
        return True
    return len(cells) < 3 and (
        only_thresholds(_as_line(row)) or penalties.is_penalty(_as_line(row))
    )


def _is_further_level(header: Header, row: Row, above: Row) -> bool:
    same = header.cell(row, Role.NAME) in ("", header.cell(above, Role.NAME))
    return header.roles.count(Role.LEVEL) == 1 and same


def _take_title(title: str, sketch: Sketch) -> None:
    if title and plain_key(sketch.name) not in ("", plain_key(title)):
        raise DoubtError("several rubrics in one table")
    sketch.name = sketch.name or title


def _one_entry(cell: str) -> Item:
    first, *others = read_entries(_NUMBERING.sub("", cell))
    if others:
        raise DoubtError(f"several figures in one cell: {cell}")
    return first


def _criterion(header: Header, row: Row) -> Item:
    item = _one_entry(header.cell(row, Role.NAME))
    item.id = header.cell(row, Role.ID)
    item.must_pass |= truth_of(header.cell(row, Role.MUST_PASS))
    if Role.LEVEL not in header.roles or Role.LEVEL_POINTS in header.roles:
        item.describe(header.cell(row, Role.DESCRIPTION))
        item.worth = _row_worth(header, row) or item.worth
    for index, (cell, role) in enumerate(zip(row, header.roles, strict=True)):
        if cell and role is None and index not in header.levels:
            if worth_of(cell):
                raise DoubtError(f"a figure in an unknown column: {cell}")
            if {index - 1, index + 1} & header.levels.keys():
                raise DoubtError(f"a level that may have lost its points: {cell}")
            item.describe(cell)
    return item


def _row_worth(header: Header, row: Row) -> Worth | None:
    cells = list(filter(None, header.cells(row, Role.POINTS) + header.cells(row, Role.WEIGHT)))
    if not cells:
        return None
    worth = worth_of(cells[0])
    if worth is None or len(cells) > 1:
        raise DoubtError(f"unclear points: {cells}")
    multiplies = Role.WEIGHT in header.roles and worth.bare and not header.percent
    if multiplies and header.levels and 1 <= worth.points <= _MAX_MULTIPLIER:
        return Worth(worth.points * max(level.points for level in header.levels.values()))
    return replace(worth, percent=worth.percent or header.percent, bare=False)


def _column_levels(header: Header, row: Row, item: Item, sketch: Sketch) -> list[Item]:
    if header.levels and 2 * sum(bool(row[index]) for index in header.levels) <= len(header.levels):
        raise DoubtError(f"a row with few levels or none: {item.name}")
    levels = []
    for index, heading in header.levels.items():
        cell = row[index]
        own = Item("", worth=worth) if (worth := worth_of(cell)) else _one_entry(cell)
        if worth and worth.bare and heading.worth and worth.points != heading.points:
            raise DoubtError(f"points or a description: {cell}")
        if own.worth and not (heading.worth and own.worth.bare and own.name):
            levels.append(Item(heading.name, own.text, own.worth))
        elif heading.worth:
            levels.append(
                Item(heading.name, f"{heading.description} {cell}".strip(), heading.worth)
            )
        else:
            raise DoubtError(f"a level without points: {heading.name}")
        if not cell:
            values: Values = {
                "criterion": item.name,
                "level": heading.name or shown(heading.points),
            }
            sketch.warnings.append(Notice(code="rubric_level_blank", values=values))
    return levels


def _listed_levels(header: Header, row: Row) -> list[Item]:
    """Levels given by name, description and points: one to a row, or repeated along it."""
    if Role.LEVEL not in header.roles:
        return []
    own_columns = Role.LEVEL_POINTS in header.roles
    names = header.cells(row, Role.LEVEL)
    points = header.cells(row, Role.LEVEL_POINTS if own_columns else Role.POINTS)
    words = header.cells(row, Role.LEVEL_DESCRIPTION if own_columns else Role.DESCRIPTION)
    levels = [
        Item(name, description, worth_of(figure))
        for name, description, figure in zip_longest(names, words, points, fillvalue="")
        if name or description or figure
    ]
    if any(level.worth is None for level in levels):
        raise DoubtError(f"a level without points: {names}")
    if truth_of(header.cell(row, Role.RANGES)):
        raise DoubtError("levels that stand for ranges")
    return levels


def _place(item: Item, group: str, items: list[Item]) -> None:
    """A blank group is the one above, as a merged cell leaves it."""
    siblings = items[-1].children if items and items[-1].children else items
    if group:
        parent = _one_entry(group)
        if not item.name:
            item.name, item.worth, siblings = parent.name, item.worth or parent.worth, items
        elif siblings is items or items[-1].name != parent.name:
            items.append(parent)
            siblings = parent.children
    siblings.append(item)
