"""Reads the writer's `{"label", "reason", "details"}`."""

from collections.abc import Mapping

from evaluation.labels import as_pass, folded
from loop.model import read_json
from loop.types import Frozen

_NAME_KEYS = ("dimension", "name")
_RESULT_KEYS = ("pass", "passed", "result", "status")


class Answer(Frozen):
    label: str
    reason: str
    details: dict[str, bool]


def read_answer(reply: str, labels: Mapping[str, str]) -> Answer | None:
    """None unless it gives one of the labels."""
    fields = read_json(reply)
    if not isinstance(fields, dict) or folded(fields.get("label", "")) not in labels:
        return None
    reason = fields.get("reason")
    return Answer(
        label=labels[folded(fields["label"])],
        reason=reason.strip() if isinstance(reason, str) else "",
        details=_details(fields.get("details")),
    )


def _details(given: object) -> dict[str, bool]:
    if isinstance(given, list):
        given = {_first(each, _NAME_KEYS): each for each in given if isinstance(each, dict)}
    if not isinstance(given, dict):
        return {}
    results = {
        str(name): as_pass(_first(value, _RESULT_KEYS) if isinstance(value, dict) else value)
        for name, value in given.items()
    }
    return {name: passed for name, passed in results.items() if name and passed is not None}


def _first(fields: Mapping[str, object], keys: tuple[str, ...]) -> str:
    return next((str(fields[key]) for key in keys if key in fields), "")
