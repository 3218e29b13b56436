"""A data file's rows, which column plays which part, and the task that a row is put into."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from loop.text import fence
from loop.types import BadInputError, Notice, Values
from redraft.documents import Table, read_table

_NAMES = {
    "id": "id comment_id row_id case_id sample_id review_id key uid index idx 编号 序号 评论id",
    "request": "request prompt input question instruction query 请求 问题 题目 提示词",
    "text": "comment_text text comment review review_text reviewbody content body sentence "
    "message 评论 评论内容 文本 内容 input question prompt request",
    "label": "gt_label true_label gold_label ground_truth label gold gt truth expected target "
    "class category 标签 真实标签 标注 类别",
    "response": "response output reply answer completion draft text essay reviewbody "
    "回答 回复 作文",
    "first": "output_1 response_1 answer_1 output_a response_a answer_a chosen",
    "second": "output_2 response_2 answer_2 output_b response_b answer_b rejected",
    "rubric": "rubric rubrics 评分标准",
    "reference": "reference references reference_answer expected_answer expected_output "
    "expected_response ideal gold_answer correct_answer answer answers 参考答案 标准答案 答案",
    "checks": "checks",
    "history": "history",
    # Beside a column that can only hold requests, neither of the next two holds labels.
    "plain_request": "request prompt instruction 请求 提示词",
    "note": "category class 类别",
    "plain_reference": "expected target",
    # These can hold either labels or reference answers.
    "either": "expected target ground_truth gold gt truth",
}
_NAMES["truth"] = (
    f"{_NAMES['label']} pass passed strict_all verdict winner better preferred "
    "human_score score rating star stars 分数 得分"
)
_PLACEHOLDER = re.compile(r"\{\{\s*([\w -]+?)\s*\}\}|\{([\w -]+)\}")
_THE_INPUT = {"text", "input", "request"}


class RowError(BadInputError):
    """One row cannot be used, for the reason in `notice`."""

    def __init__(self, file: str, row: int, cause: Notice) -> None:
        super().__init__(cause.code)
        self.file, self.row, self.notice = file, row, cause


@dataclass(frozen=True)
class Record:
    number: int
    cells: Mapping[str, str]
    read: set[str] = field(default_factory=set)
    """The columns that have been looked at, in any record of its sheet."""

    def __getitem__(self, column: str | None) -> str:
        """A cell, blank if there is no such column. `meta.label` looks inside a JSON cell."""
        if column:
            self.read.add(column if column in self.cells else column.partition(".")[0])
        if column is None or column in self.cells:
            return self.cells.get(column or "", "").strip()
        outer, *path = column.split(".")
        value = parsed(self.cells[outer])
        for key in path:
            if isinstance(value, list):
                value = {str(place): each for place, each in enumerate(value)}
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str | None):
            return (value or "").strip()
        return json.dumps(value, ensure_ascii=False)


class Sheet:
    """A data file. `chosen` names the column for a part, such as `label`, if it is unusual."""

    def __init__(self, name: str, content: bytes, chosen: Mapping[str, str | None]) -> None:
        self.name = name
        self._chosen = {part: column for part, column in chosen.items() if column}
        table = _table(name, content, list(self._chosen.values()))
        if not table.rows:
            raise BadInputError("eval_no_rows", name=name)
        self.header, self.left_out = table.header, table.notes
        # `sent` is what `eval export` adds for whoever reads the file.
        self._read = {"sent"}
        self.records = [Record(row.number, table.record(row), self._read) for row in table.rows]
        for row, record in zip(table.rows, self.records, strict=True):
            if table.is_ragged(row):
                with self.reading(record):
                    raise BadInputError(
                        "eval_ragged", found=len(row.cells), wanted=len(self.header)
                    )

    def column(self, part: str) -> str | None:
        if chosen := self._chosen.get(part):
            outer, dot, path = chosen.partition(".")
            if found := self.named(chosen):
                return found
            if dot and (found := self.named(outer)):
                return f"{found}.{path}"
            raise BadInputError("eval_no_such_column", column=chosen, **self.listing())
        taken = {_folded(column) for column in self._chosen.values()}
        usual = (name for name in _NAMES[part].split() if _folded(name) not in taken)
        return next(filter(None, map(self.named, usual)), None)

    @property
    def assertions(self) -> list[str]:
        """promptfoo's columns: `__expected`, `__expected1` and so on."""
        return [name for name in self.records[0].cells if name.lower().startswith("__expected")]

    def needed(self, part: str, flag: str) -> str:
        if column := self.column(part):
            return column
        raise BadInputError("eval_column_needed", part=part, flag=flag, **self.listing())

    def has_usual(self, part: str) -> bool:
        return any(map(self.named, _NAMES[part].split()))

    def is_chosen(self, part: str) -> bool:
        return part in self._chosen

    def unused(self) -> list[Notice]:
        """A warning of the columns that hold something, and that nothing has read."""
        names = [
            name or "?"
            for name in self.records[0].cells
            if name not in self._read and any(each.cells[name].strip() for each in self.records)
        ]
        values: Values = {"columns": ", ".join(names)[:400], "count": len(names)}
        return [Notice(code="eval_unused_columns", values=values)] if names else []

    def named(self, name: str) -> str | None:
        """The column, however its name is spaced or cased."""
        # promptfoo's `__expected` holds assertions, and is not `expected`.
        alike = [
            each
            for each in self.header
            if each and _folded(each) == _folded(name) and (each == name or each[:2] != "__")
        ]
        if name in alike and alike.count(name) == 1:
            return name
        if len(alike) > 1:
            raise BadInputError("eval_column_twice", name=self.name, column=name)
        return alike[0] if alike else None

    def identified(self) -> list[tuple[str, Record]]:
        """Each row with its id, which is its place in the data if it has none."""
        column = self.column("id")
        rows: dict[str, Record] = {}
        for place, record in enumerate(self.records, 1):
            row_id = record[column] or (f"#{place}" if column else str(place))
            if row_id in rows:
                with self.reading(record):
                    raise BadInputError("eval_repeated_id", id=row_id, first=rows[row_id].number)
            rows[row_id] = record
        return list(rows.items())

    @contextmanager
    def reading(self, record: Record) -> Iterator[None]:
        """Give any refusal the number of this row."""
        try:
            yield
        except BadInputError as error:
            raise RowError(self.name, record.number, error.notice) from None

    def listing(self) -> dict[str, str]:
        return {"name": self.name, "columns": ", ".join(filter(None, self.header))[:400]}


def holds(column: str | None, other: str | None) -> bool:
    """Whether a cell of `column` shows that of `other`, as `meta` does `meta.label`."""
    return bool(column and other and f"{other}.".startswith(f"{column}."))


def parsed(cell: str) -> object:
    """The JSON in a cell, or a list or dict as pandas writes one into a CSV; else None."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    if cell.startswith(("[", "{")):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(cell)))
    return None


def listed(text: str) -> Sequence[str]:
    return [each.strip() for each in re.split("[,，、]", text) if each.strip()]


def _table(name: str, content: bytes, chosen: Sequence[str]) -> Table:
    flagged = _spellings([*chosen, *(each.partition(".")[0] for each in chosen)])
    known = flagged | _spellings(" ".join(_NAMES.values()).split()) | {"__expected", "__expected1"}
    table = read_table(name, content, columns=known)
    # Under a header of unusual names, a label such as `question` looks like a column's name.
    is_doubtful = sum(each.casefold() in known for each in table.header) < 2
    widths = (sum(bool(cell.strip()) for cell in row.cells) for row in table.titles)
    if is_doubtful and max(widths, default=0) >= max(len(table.header), 2):
        return read_table(name, content, columns=flagged)
    return table


def _spellings(names: Sequence[str]) -> set[str]:
    parts = [re.split(r"[\s_-]+", name.casefold()) for name in names]
    return {*names, *(joint.join(words) for words in parts for joint in ("", " ", "_", "-"))}


def _folded(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def placeholders(text: str) -> list[str]:
    return sorted({match[1] or match[2] for match in _PLACEHOLDER.finditer(text)})


@dataclass(frozen=True)
class Task:
    """`{column}` or `{{column}}` stands for that cell; without one, the row's input follows it."""

    text: str = ""

    def first_column(self, sheet: Sheet) -> str | None:
        """The first of the sheet's columns that it has a placeholder for."""
        named = set(map(sheet.named, placeholders(self.text)))
        return next((each for each in sheet.header if each in named), None)

    def for_row(
        self,
        sheet: Sheet,
        record: Record,
        source: str,
        secret: str | None = None,
        *,
        fenced: bool = False,
        text: str | None = None,
    ) -> str:
        """The task, filled in from one row.

        `source` is the column of the row's input, and `text` replaces that cell. A placeholder
        for the `secret` column, which holds the true answer, is refused.
        """
        used = set()

        def shown(column: str) -> str:
            used.add(column)
            cell = text if column == source and text is not None else record[column]
            return fence(cell, "text") if fenced else cell

        def fill(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            column = sheet.named(name) or (source if name in _THE_INPUT else None)
            if holds(column, secret):
                raise BadInputError("eval_task_shows_label", placeholder=match[0])
            return shown(column) if column else match[0]

        filled = _PLACEHOLDER.sub(fill, self.text.strip())
        return filled if source in used else f"{filled}\n\n{shown(source)}".strip()
