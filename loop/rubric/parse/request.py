"""Finds a rubric in a chat message, and leaves every other message alone."""

import re
from collections.abc import Sequence
from itertools import groupby

from loop.rubric.figures import half_width
from loop.rubric.parse import recognition
from loop.rubric.parse.accounting import unaccounted
from loop.rubric.parse.assembly import assemble
from loop.rubric.parse.lines import Line, split_lines
from loop.rubric.parse.locating import first_line, without_lead_in
from loop.rubric.parse.outline import read_outline
from loop.rubric.parse.sketch import DoubtError, Found
from loop.rubric.parse.sources import looks_like_document, parse_document
from loop.rubric.parse.structured import read_document
from loop.rubric.parse.vocabulary import RUBRIC, SCORING
from loop.text.json_yaml import unfenced
from loop.types import BadInputError

_RUBRIC_KEYS = re.compile(r'"(?:redraft_rubric|global_rules)"|type: llm-rubric')
_YAML = re.compile(r"^[a-z_]{1,20}:.*(?:\n(?:[a-z_]{1,20}:|[ -]).*)+", re.MULTILINE)
_FENCE = "```"


def find_rubric(request: str) -> Found | None:
    """The rubric in a request and the task around it; None unless code reads it whole.

    The task is empty where the request holds nothing else. Raises `BadInputError` for a rubric
    that was read and cannot be used.
    """
    if found := _in_document(request):
        return found
    found = _in_prose(request)
    return found if found and not unaccounted(found.rubric, found.task) else None


def rubric_in(request: str) -> Found | None:
    """As `find_rubric`, but also where it has figures that code cannot account for."""
    return _in_document(request) or _in_prose(request)


def _in_prose(request: str) -> Found | None:
    try:
        return _in_lines(request) if recognition.may_hold_rubric(half_width(request)) else None
    except DoubtError:
        return None


def _in_lines(request: str) -> Found | None:
    lines = split_lines(request)
    start = first_line(lines)
    if start is None:
        return None
    outline = read_outline(lines, start)
    sketch = outline.sketch
    task = _task(request, lines[start:], outline.notes)
    above = "\n".join(line.text for line in lines[max(0, start - 2) : start])
    if not any(item.scored for item in sketch.items):
        if not (sketch.items and recognition.CHECKLIST_HEADING.search(above)):
            return None
    elif not recognition.is_rubric(sketch, f"{above}\n{sketch.name}".strip(), task):
        return None
    return Found(rubric=assemble(sketch), task=task)


def _task(request: str, lines: Sequence[Line], notes: Sequence[Line]) -> str:
    """The request's own characters, before the rubric's `lines` and in the notes among them."""
    parts = [without_lead_in(request[: lines[0].start])]
    kept = set(notes)
    for is_note, group in groupby(lines, lambda line: line in kept):
        if is_note:
            run = list(group)
            parts.append(request[run[0].start : run[-1].end])
    return _joined(*parts)


def _joined(*parts: str) -> str:
    return "\n\n".join(part.strip("\r\n").rstrip() for part in parts if part.strip()).strip()


def _in_document(request: str) -> Found | None:
    """A rubric pasted as JSON or YAML, which its keys or the words around it show to be one."""
    start, end = _document_span(request)
    source, before, after = unfenced(request[start:end]), request[:start], request[end:]
    around = _joined(before, after)
    certain = _RUBRIC_KEYS.search(source) or RUBRIC.search(around)
    if not (certain or SCORING.search(around)) or not looks_like_document(source):
        return None
    if recognition.is_about_a_rubric(around):
        return None
    try:
        document = parse_document("rubric", source)
    except BadInputError as error:
        if error.notice.code in ("file_bad_json", "file_bad_yaml"):
            return None
        raise
    try:
        return Found(rubric=read_document(document), task=_joined(without_lead_in(before), after))
    except DoubtError:
        return None


def _document_span(request: str) -> tuple[int, int]:
    if request.count(_FENCE) == 2:
        return request.index(_FENCE), request.rindex(_FENCE) + len(_FENCE)
    if 0 <= request.find("{") < request.rfind("}"):
        return request.index("{"), request.rindex("}") + 1
    block = _YAML.search(request)
    return block.span() if block else (0, 0)
