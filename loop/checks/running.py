"""Runs checks on a text."""

import json
import re
from collections.abc import Iterable
from typing import NoReturn

from loop.checks.counting import tally
from loop.checks.form import acrostic_faults, form_faults
from loop.checks.kinds import (
    Acrostic,
    Case,
    Check,
    Contains,
    Count,
    Edge,
    Form,
    Json,
    Language,
    OneOf,
    Scoped,
    Title,
    scope_of,
)
from loop.checks.phrases import contains_faults, edge_faults, one_of_faults, title_faults
from loop.checks.scopes import can_count, rows_in_scope
from loop.text.languages import language_code, language_name, other_language
from loop.text.markup import Role, Row, plain, read_rows
from loop.text.scripts import WORD
from loop.types import Fault, Values

_OPENING_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)(?i:json)?")
_ADDRESS = re.compile(r"https?://\S++")


def _count_faults(check: Count, rows: list[Row], *, verse: bool) -> list[Fault]:
    found = tally(rows, check.unit, verse=verse)
    if any(
        (check.min or 0) <= each and (check.max is None or each <= check.max) for each in found.also
    ):
        return []
    if check.min is not None and found.number < check.min:
        code, limit = "count_under", check.min
    elif check.max is not None and found.number > check.max:
        code, limit = "count_over", check.max
    else:
        return []
    values: Values = {
        "unit": found.unit,
        "count": found.number,
        "limit": limit,
        "difference": abs(found.number - limit),
        "counted_as": found.method.value,
    }
    return [
        Fault(kind="count", code="count_off" if check.min == check.max else code, values=values)
    ]


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _json_faults(text: str) -> list[Fault]:
    source = text.removeprefix("\ufeff").rstrip()
    if (fence := _OPENING_FENCE.match(source)) and source.endswith(fence[1]):
        source = source[fence.end() : -len(fence[1])]
    try:
        # Numbers stay text, since Python refuses to convert very long ones.
        json.loads(source, parse_int=str, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        near = source[max(0, error.pos - 20) : error.pos + 20].strip()
        values: Values = {"detail": error.msg}
        return [Fault(kind="json", code="bad_json", line=error.lineno, text=near, values=values)]
    except ValueError as error:
        return [Fault(kind="json", code="bad_json_value", text=str(error).split()[0])]
    except RecursionError:
        return [Fault(kind="json", code="json_too_deep")]
    return []


def _case_faults(check: Case, rows: list[Row]) -> list[Fault]:
    is_wrong = str.isupper if check.case == "lower" else str.islower
    wrong = [
        (row.number, word)
        for row in rows
        for word in WORD.findall(_ADDRESS.sub("", row.text))
        if any(map(is_wrong, word))
    ]
    if not wrong:
        return []
    line, word = wrong[0]
    code = f"not_{check.case}_case"
    return [Fault(kind="case", code=code, line=line, text=word[:40], values={"count": len(wrong)})]


def _language_faults(check: Language, rows: list[Row]) -> list[Fault]:
    wanted = language_code(check.language)
    prose = plain([row for row in rows if row.role is not Role.CODE])
    if not wanted or not (found := other_language(prose, wanted)):
        return []
    values: Values = {"expected": language_name(wanted), "found": language_name(found)}
    return [Fault(kind="language", code="wrong_language", values=values)]


def _faults(check: Check, text: str, rows: list[Row], *, verse: bool) -> list[Fault]:
    match check:
        case Count():
            return _count_faults(check, rows, verse=verse)
        case Contains():
            return contains_faults(check, text, rows)
        case Edge():
            return edge_faults(check, text, rows)
        case OneOf():
            return one_of_faults(check, rows)
        case Json():
            return _json_faults(text)
        case Title():
            return title_faults(check, rows)
        case Case():
            return _case_faults(check, rows)
        case Language():
            return _language_faults(check, rows)
        case Acrostic():
            return acrostic_faults(check.text, text)
        case Form():
            return form_faults(check.name, text, check.poems)


def _in_scope(check: Check, text: str, rows: list[Row], *, verse: bool) -> list[Fault]:
    if not can_count(check, text):
        return []
    if not isinstance(check, Scoped) or scope_of(check) is None:
        return _faults(check, text, rows, verse=verse)
    return [
        fault.model_copy(update={"within": _opening(part)})
        for part in rows_in_scope(check, rows)
        for fault in _faults(check, plain(part), part, verse=verse)
    ]


def _opening(part: list[Row]) -> str:
    words = " ".join(plain(part).split())
    return words if len(words) <= 30 else words[:29].rstrip() + "…"


def run_checks(checks: Iterable[Check], text: str, *, verse: bool = False) -> tuple[Fault, ...]:
    """Every fault that the checks find, in their order. A form among them makes the text verse."""
    distinct = list(dict.fromkeys(checks))
    verse = verse or any(isinstance(check, Form) for check in distinct)
    rows = read_rows(text)
    return tuple(fault for check in distinct for fault in _in_scope(check, text, rows, verse=verse))
