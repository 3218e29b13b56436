"""Works out what each column of a table, or key of a document, is for."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from loop.rubric.parse.entries import read_entries, worth_of
from loop.rubric.parse.levels import are_levels, counts_down, is_ladder
from loop.rubric.parse.sketch import DoubtError, Item
from loop.rubric.parse.vocabulary import LEVEL_NAME

Row = Sequence[str]


_SEPARATORS = ",;"
_MAX_HEADING_CHARACTERS = 40
# Prose would have a space after the comma.
_NAME_AND_FIGURE = re.compile(r"([^\d,;]{1,40})[,;](\d{1,3}%?)")


class Role(Enum):
    """Each value lists the headings that mean it, in lower case and without spaces."""

    TITLE = "rubric rubricname rubrictitle"
    ID = "id key"
    GROUP = (
        "dimension category section group area domain strand "
        "维度 維度 评价维度 评分维度 一级指标 类别 大项 板块"
    )
    NAME = (
        "name title criterion criteria criterionname criterianame item aspect trait skill "
        "component element label "
        "项目 項目 评分项 评分项目 評分項目 评价项目 评审项目 指标 评价指标 "
        "二级指标 名称 要素 小项 评分点"
    )
    DESCRIPTION = (
        "description descriptor descriptors details detail criteriadescription "
        "criteriondescription requirement requirements guidance expectations whatwelookfor "
        "definition text "
        "说明 說明 描述 要求 具体要求 标准 评分标准 評分標準 评价标准 评分细则 评分要点 "
        "评价内容 细则"
    )
    POINTS = (
        "points point pts marks mark max maximum maxpoints maxscore maxmarks maximumpoints "
        "maximumscore maximummarks pointspossible possiblepoints possible outof "
        "marksavailable value score 分值 分数 分數 满分 滿分 配分"
    )
    WEIGHT = "weight weighting percent percentage % 权重 權重 占比 比例"
    MUST_PASS = "mustpass required mandatory 必须通过 必须 必过 一票否决"
    LEVEL = "level rating ratingname band 等级 等級 档次"
    LEVEL_DESCRIPTION = "ratingdescription leveldescription"
    LEVEL_POINTS = "ratingpoints levelpoints"
    RANGES = "criteriaenablerange"
    IGNORED = (
        "# no number 序号 序號 编号 得分 实得分 评语 自评 互评 师评 comments feedback "
        "pointsearned earned comment remarks remark notes note 备注 備註 批注"
    )


_ROLES = {heading: role for role in Role for heading in role.value.split()}
_YES = {"true", "yes", "y", "1", "x", "✓", "✔", "√", "是", "required"}
_NO = {"", "false", "no", "n", "0", "-", "否"}


def plain_key(heading: str) -> str:
    """`Max. points (out of 10)` and `max_points` are the same heading."""
    return re.sub(r"[(（].{0,30}[)）]|[\s_.:：-]|(?<=\w) ?%$", "", heading.lower())


def role_of(heading: str) -> Role | None:
    return _ROLES.get(plain_key(heading))


def truth_of(cell: str) -> bool:
    if cell.lower() not in _YES | _NO:
        raise DoubtError(f"neither yes nor no: {cell}")
    return cell.lower() in _YES


_FIGURES = {Role.POINTS, Role.WEIGHT, Role.LEVEL_POINTS}


@dataclass(frozen=True)
class Header:
    roles: list[Role | None]
    levels: dict[int, Item]
    """The columns that are each a level."""
    percent: bool
    """Whether its figures are percentages, as under `Weight (%)`."""
    height: int = 1

    def cells(self, row: Row, role: Role) -> list[str]:
        return [cell for cell, each in zip(row, self.roles, strict=True) if each is role]

    def cell(self, row: Row, role: Role) -> str:
        return "\n".join(filter(None, self.cells(row, role)))


def read_header(rows: Sequence[Row]) -> Header | None:
    """The header that `rows` begin with, if they do."""
    if len(rows) < 2:
        return None
    row = rows[0]
    roles = [role_of(cell) for cell in row]
    if _holds_level_points(row, rows[1]):
        merged = [
            f"{a} ({b})" if i and b else a for i, (a, b) in enumerate(zip(*rows[:2], strict=True))
        ]
        levels, height = _level_columns(merged, roles), 2
    else:
        levels, height = _level_columns(row, roles), 1
    if not levels and (not _FIGURES & set(roles) or any(worth_of(cell) for cell in row)):
        return None
    if levels and roles[0] in (Role.LEVEL, Role.POINTS):
        roles[0] = None
    _choose_names(roles, levels)
    _ignore_marks_given(row, roles)
    percent = any("%" in cell and role in _FIGURES for cell, role in zip(row, roles, strict=True))
    return Header(roles, levels, percent, height) if Role.NAME in roles else None


def _holds_level_points(row: Row, below: Row) -> bool:
    """Level names in one row, and their points in the next."""
    pairs = [(name, cell) for name, cell in zip(row[1:], below[1:], strict=True) if cell]
    unnamed = not below[0] or role_of(below[0]) is Role.POINTS
    return (
        unnamed
        and len(pairs) > 1
        and all(LEVEL_NAME.fullmatch(a) and worth_of(b) for a, b in pairs)
    )


def _level_columns(row: Row, roles: list[Role | None]) -> dict[int, Item]:
    candidates = ((i, _level(cell)) for i, cell in enumerate(row) if i and roles[i] is None)
    levels = {index: level for index, level in candidates if level}
    return levels if len(levels) > 1 and _is_scale(list(levels.values())) else {}


def _level(cell: str) -> Item | None:
    if worth := worth_of(cell):
        return Item("", worth=worth)
    try:
        entries = read_entries(cell, bare=True)
    except DoubtError:
        return None
    if len(entries) == 1 and entries[0].worth:
        return entries[0]
    figure, _, name = cell.partition(" ")
    if worth := worth_of(figure):
        return Item(name, worth=worth)
    return Item(cell) if LEVEL_NAME.fullmatch(cell) else None


def _is_scale(levels: list[Item]) -> bool:
    if not any(level.worth for level in levels):
        return True
    unnamed = all(level.name.lower() in ("", "level", "band", "score") for level in levels)
    named = any(LEVEL_NAME.fullmatch(level.name) for level in levels)
    return are_levels(levels) or (is_ladder(levels) and (unnamed or named or counts_down(levels)))


def _choose_names(roles: list[Role | None], levels: dict[int, Item]) -> None:
    """Of two columns of names the first holds groups; a lone one holds criteria."""
    names = [index for index, role in enumerate(roles) if role in (Role.GROUP, Role.NAME)]
    if not names:
        unnamed = [i for i, role in enumerate(roles) if role is None and i not in levels]
        described = [i for i, role in enumerate(roles) if role is Role.DESCRIPTION]
        names = (unnamed or described)[:1]
    for index, role in zip(reversed(names[:2]), (Role.NAME, Role.GROUP), strict=False):
        roles[index] = role
    for index in names[2:]:
        roles[index] = Role.DESCRIPTION


def _ignore_marks_given(row: Row, roles: list[Role | None]) -> None:
    """Beside `Max points`, a column `Score` is for the marker to fill in."""
    if roles.count(Role.POINTS) > 1:
        for index, cell in enumerate(row):
            if cell.lower() in ("score", "mark", "分数"):
                roles[index] = Role.IGNORED


def names_columns(cells: Sequence[str]) -> bool:
    return sum(role_of(cell) is not None for cell in cells) > max(1, len(cells) / 2)


def separated_cells(lines: Sequence[str]) -> Iterator[list[str]]:
    """For each line, its cells; none where it is not a row."""
    separator = ""
    for line in lines:
        if not separator or separator not in line or line.endswith(":"):
            separator = next((each for each in _SEPARATORS if _is_header(line, each)), "")
        if separator:
            if line.count('"') % 2:
                raise DoubtError("a cell of several lines")
            yield _cells(line, separator)
        else:
            pair = _NAME_AND_FIGURE.fullmatch(line.strip())
            yield list(pair.groups()) if pair else []


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.lstrip("\ufeff")], delimiter=separator, skipinitialspace=True))


def _is_header(line: str, separator: str) -> bool:
    if separator not in line:
        return False
    cells = _cells(line, separator)
    if any(len(cell) > _MAX_HEADING_CHARACTERS for cell in cells):
        return False
    if names_columns(cells):
        return True
    has_corner = not cells[0] or role_of(cells[0]) is not None
    header = read_header([cells, [""] * len(cells)]) if has_corner else None
    return bool(header and header.levels)
