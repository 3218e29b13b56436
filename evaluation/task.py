"""The operator's own prompt, which each row is put into."""

import re
from dataclasses import dataclass

from evaluation.sheet import Record, Sheet, holds
from loop.text import fence
from loop.types import BadInputError

_PLACEHOLDER = re.compile(r"\{\{\s*([\w -]+?)\s*\}\}|\{([\w -]+)\}")
_THE_INPUT = {"text", "input", "request"}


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
        """The `secret` column may never be shown. `text` stands in for the source's cell."""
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
