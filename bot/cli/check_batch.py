"""The rows of `redraft check --batch`."""

import json
from collections.abc import Iterator, Sequence

import prosody
from bot.catalogue import Words
from bot.cli.inputs import bytes_of, name_of
from bot.features.verse.check_json import Json, result_json
from bot.features.verse.scansion import check_size, faults_of
from loop.checks import Form, parse_checks, run_checks
from loop.types import BadInputError
from redraft.documents import read_text

_NO_FORM = prosody.Report(None)


def results(words: Words, path: str, default_form: str | None) -> Iterator[Json]:
    """A result for each line that is not blank. A bad one says why, and does not stop the rest."""
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        row: Json = {}
        try:
            row = _row(line)
            result = _checked(words, row, default_form)
        except BadInputError as error:
            message = words("scan.bad_row", row=number, cause=words.notice(error.notice))
            fault: Json = {
                "kind": "bad_input",
                "line": None,
                "column": None,
                "text": "",
                "suggestions": [],
                "message": message,
            }
            result = result_json(words, _NO_FORM, ()) | {"passed": False, "faults": [fault]}
            result["error"] = message
        yield {"id": row["id"]} | result if isinstance(row.get("id"), str | int) else result


def _lines(path: str) -> Sequence[str | bytes]:
    content = bytes_of(path)
    try:
        text = read_text(name_of(path), content)
    except BadInputError as error:
        if error.notice.code == "file_not_text" and content.lstrip().startswith(b'{"'):
            return content.splitlines()  # A damaged row need not cost the others.
        raise
    # Not splitlines: a JSON string may hold U+2028 as it is.
    return _rows_of_document(text) or text.split("\n")


def _rows_of_document(text: str) -> list[str]:
    """The rows of a file that was saved as one JSON array or indented object; else none."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        return []
    return [json.dumps(row) for row in (whole if isinstance(whole, list) else [whole])]


def _row(line: str | bytes) -> Json:
    try:
        row = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise BadInputError("batch_not_json", detail=error.msg, column=error.colno) from None
    except (ValueError, RecursionError):
        raise BadInputError("batch_unreadable") from None
    if not isinstance(row, dict):
        raise BadInputError("batch_no_text")
    return row


def _checked(words: Words, row: Json, default_form: str | None) -> Json:
    text, form = row.get("text"), row.get("form")
    if not isinstance(text, str):
        raise BadInputError("batch_no_text")
    if not isinstance(form, str | None):
        raise BadInputError("batch_bad_form")
    check_size(text)
    checks = parse_checks(row.get("checks"))
    named = (check.name for check in checks if isinstance(check, Form))
    form = (form or "").strip() or next(named, default_form)
    if checks and not form:  # It need not be verse at all.
        return result_json(words, _NO_FORM, run_checks(checks, text))
    report = prosody.check(text, form)
    others = [check for check in checks if not (isinstance(check, Form) and check.name == form)]
    return result_json(words, report, [*faults_of(report), *run_checks(others, text, verse=True)])
