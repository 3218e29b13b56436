"""Reads checks from JSON, as a user or a model wrote them."""

from functools import cache
from typing import get_args

from pydantic import TypeAdapter, ValidationError

from loop.checks.kinds import MAX_TEXT_CHARACTERS, Check, Each, Unit
from loop.types import BadInputError

MAX_CHECKS = 100
KINDS = tuple(
    kind
    for model in get_args(get_args(Check)[0])
    for kind in get_args(model.model_fields["kind"].annotation)
)


@cache
def _adapter() -> TypeAdapter[Check]:
    return TypeAdapter(Check)


def _refusal(error: ValidationError, number: int, given: dict[str, object]) -> BadInputError:
    problem = error.errors()[0]
    field = str(problem["loc"][1]) if len(problem["loc"]) > 1 else ""
    if problem["type"] == "missing":
        return BadInputError("check_field_missing", number=number, field=field)
    match field:
        case "" if given.keys() & {"min", "max"}:
            return BadInputError("check_bounds_reversed", number=number)
        case "":
            return BadInputError("check_field_missing", number=number, field="min / max")
        case "min" | "max" | "poems":
            return BadInputError("check_bad_bound", number=number, field=field)
        case "exact":
            return BadInputError(
                "check_bad_choice", number=number, field=field, choices="true, false"
            )
        case "unit" | "case" | "each":
            allowed = {"unit": get_args(Unit), "each": get_args(Each), "case": ("lower", "upper")}
            choices = ", ".join(allowed[field])
            return BadInputError("check_bad_choice", number=number, field=field, choices=choices)
        case _:
            limit = MAX_TEXT_CHARACTERS
            return BadInputError("check_bad_text", number=number, field=field, limit=limit)


def _parse(item: object, number: int) -> Check:
    if not isinstance(item, dict):
        raise BadInputError("checks_not_a_list")
    if item.get("kind") not in KINDS:
        choices = ", ".join(KINDS)
        raise BadInputError("check_bad_choice", number=number, field="kind", choices=choices)
    # Models that must fill a schema's every field write null in those of the other kinds.
    given = {name: value for name, value in item.items() if value is not None}
    try:
        check = _adapter().validate_python(given)
    except ValidationError as error:
        raise _refusal(error, number, given) from None
    for name, value in given.items():
        # A misspelt "max" would otherwise pass every text without a word.
        if name not in type(check).model_fields:
            raise BadInputError("check_field_unknown", number=number, field=str(name)[:40])
        if isinstance(value, bool) and name != "exact":
            raise BadInputError("check_bad_bound", number=number, field=name)
    return check


def parse_checks(json_value: object) -> tuple[Check, ...]:
    """The checks in a decoded JSON list, or the one in an object.

    Raises `BadInputError`, which names the check and the field that are wrong.
    """
    if json_value is None:
        return ()
    items = json_value if isinstance(json_value, list | tuple) else [json_value]
    if len(items) > MAX_CHECKS:
        raise BadInputError("too_many_checks", found=len(items), limit=MAX_CHECKS)
    return tuple(_parse(item, number) for number, item in enumerate(items, 1))
