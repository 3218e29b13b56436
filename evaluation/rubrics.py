"""The rubric that a row names."""

import re
from decimal import Decimal
from functools import lru_cache
from os.path import isfile
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from evaluation.sheet import parsed
from loop import Prompts
from loop.rubric import (
    BUILT_IN_NAMES,
    Criterion,
    Dimension,
    Effect,
    Rubric,
    Ruling,
    built_in,
    validated,
)
from loop.rubric.parse import Unsure, read_rubric
from loop.types import MAX_FILE_BYTES, BadInputError
from redraft.documents import read_rubric_file

_NAME_OR_PATH = re.compile(r"[\w./\\~-]+", re.ASCII)


class _Item(BaseModel, extra="forbid"):
    """Any other field may bear on the marks, so the prosecutor reads a list that has one."""

    criterion: str
    points: Decimal = Field(validation_alias=AliasChoices("points", "weight"))
    id: object = None
    tags: object = None


_ITEMS = TypeAdapter(list[_Item])


@lru_cache(maxsize=256)
def rubric_in(
    cell: str, folder: Path, language: str, prompts: Prompts | None = None
) -> Rubric | Unsure | None:
    """A file (beside the data, or here), a built-in name, a text, a list, or exported JSON."""
    if cell in {"", "[]"}:
        return None
    # Not `Path.is_file`, which raises where the cell is a long text.
    if path := next(filter(isfile, (folder / cell, Path(cell))), None):
        try:
            with path.open("rb") as file:
                return read_rubric_file(path.name, file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise BadInputError("file_unreadable", path=cell, detail=error.strerror or "") from None
    if rubric := (prompts.rubric if prompts else built_in)(cell, language):
        return rubric
    if _NAME_OR_PATH.fullmatch(cell):
        raise BadInputError("no_such_rubric", name=cell, names=", ".join(BUILT_IN_NAMES))
    return _listed(cell) or read_rubric(cell)


def _listed(cell: str) -> Rubric | None:
    """`[{criterion, points}]`, as benchmarks write it. Negative points are lost if it is met."""
    try:
        items = _ITEMS.validate_python(parsed(cell))
    except ValidationError as error:
        wrong = [each for each in error.errors() if each["type"] != "missing"]
        if wrong and all(
            each["loc"][1:] in {("points",), ("weight",)} and not isinstance(each["input"], str)
            for each in wrong
        ):
            # A model that was asked to read it would make the figure up.
            raise BadInputError("eval_bad_points", place=int(wrong[0]["loc"][0]) + 1) from None
        return None
    earning = [each for each in items if each.points > 0]
    total = sum((each.points for each in earning), Decimal(0))
    if not total or not all(each.points for each in items):
        return None
    dimensions = (
        Dimension(
            name=each.criterion,
            points=each.points,
            criteria=(Criterion(id="", name=each.criterion, points=each.points),),
        )
        for each in earning
    )
    # A score stops at 0, so no penalty can cost more than the total.
    rulings = (
        Ruling(name=each.criterion, effect=Effect.PENALTY, points=min(-each.points, total))
        for each in items
        if each.points < 0
    )
    return validated(Rubric(dimensions=tuple(dimensions), rulings=tuple(rulings)))
