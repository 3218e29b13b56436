"""Our own file for a rubric, which imports to an equal one."""

import json
from typing import Any

from pydantic import ValidationError

from loop.rubric.model import Rubric
from loop.rubric.validation import validated
from loop.types import BadInputError

_KEY = "redraft_rubric"
_VERSION = 1


def export_rubric(rubric: Rubric) -> str:
    """JSON that imports to an equal rubric. Figures are strings, so that none is rounded."""
    fields = {_KEY: _VERSION, **rubric.model_dump(mode="json")}
    return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"


def is_export(document: Any) -> bool:
    return isinstance(document, dict) and _KEY in document


def import_rubric(document: dict[str, Any]) -> Rubric:
    """An export may have been edited, so a misspelt key is refused, not ignored."""
    fields = {key: value for key, value in document.items() if key != _KEY}
    if str(document[_KEY]) != str(_VERSION):
        raise BadInputError("rubric_bad_export", place=_KEY)
    try:
        return validated(Rubric.model_validate(fields, extra="forbid"))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInputError("rubric_bad_export", place=place[:80]) from error


def import_printed(document: Any) -> Rubric | None:
    """What `redraft rubric --json` prints: the same fields, but with its warnings in words."""
    if not isinstance(document, dict) or not {"dimensions", "ratings", "total"} <= document.keys():
        return None
    try:
        return validated(Rubric.model_validate(document | {"warnings": ()}, extra="forbid"))
    except ValidationError:
        return None
