"""A piece's parts: its title, its body, and the notes and translation that stand after it."""

import re
from collections.abc import Sequence

from loop.checks.form import scan
from loop.rubric.model import FREE_VERSE, Rubric, form_check, form_of
from loop.types import Frozen
from prosody import Line

_ROW = re.compile(r"\S(?:.*\S)?")
_VERSE_TITLE = re.compile(r"[#*《]|(?i:title:)|.*\n\s*\n")
_PROSE_TITLE = re.compile(r"\s*(?:#+ .+|\*\*[^*\n]+\*\*|《[^》\n]+》) *\n")
_TRANSLATION = r"(?:\w+ )?translation|(?:\w文|[英中今])?翻?[译譯]文?"
_NAMES = rf"(?:notes?|[小附]?[注註][释釋]?|(?P<translation>{_TRANSLATION}))"
_HEADING = re.compile(rf"(?im)^\**—+ ?{_NAMES} ?—+\** *$")
"""As `prompts/writer_turn.md` asks for it. A section that prose merely calls Notes is its own."""
_LOOSE_HEADING = re.compile(
    rf"(?im)(?:(?<=\n\n)|(?<=--\n)|^(?=—))[#*—【\[ ]*{_NAMES}(?:[*—\] ]*$|\**[:：】]\**)"
)
_RULE = re.compile(r"(?m)\A\s*[-*_—]{3,}$|^[-*_—]{3,}\s*\Z")


class Parts(Frozen):
    title: str = ""
    """Without its Markdown."""
    body: str
    notes: str = ""
    translation: str = ""


def parts_of(text: str, rubric: Rubric) -> Parts:
    """Take a text apart. Whatever follows a scanned poem under no heading counts as notes."""
    start, end = body_span(text, rubric)
    above = [row for row in text[:start].split("\n") if row.strip()]
    title = re.sub(r"(?i)^title:", "", above[-1].strip("#* ")).strip("* ") if above else ""
    headings = list((_LOOSE_HEADING if form_of(rubric) else _HEADING).finditer(text, end))
    ends = [*(each.start() for each in headings), len(text)]
    notes, translation = [text[end : ends[0]]], list[str]()
    for heading, stop in zip(headings, ends[1:], strict=True):
        (translation if heading["translation"] else notes).append(text[heading.end() : stop])
    return Parts(
        title=title, body=text[start:end], notes=_joined(notes), translation=_joined(translation)
    )


def _joined(passages: list[str]) -> str:
    return "\n\n".join(filter(None, (_RULE.sub("", each).strip() for each in passages)))


def body_span(text: str, rubric: Rubric) -> tuple[int, int]:
    """Where the body starts and ends, in whole rows. Several poems keep their titles in it."""
    lines, form = lines_of(text, rubric), form_check(rubric)
    if not lines:
        return 0, len(text)
    start = text.rfind("\n", 0, lines[0].start) + 1
    if form is None and lines[1:] and _PROSE_TITLE.match(text):
        start = text.rfind("\n", 0, lines[1].start) + 1
    end = f"{text}\n".find("\n", lines[-1].end)
    return (0 if form and form.poems is not None else start), end


def without_annexes(text: str, rubric: Rubric) -> str:
    """The text up to the heading of its notes or translation. Places in it stay the same."""
    # Each of several poems may have a note of its own.
    is_one_poem = (form := form_check(rubric)) is not None and form.poems is None
    heading = (_LOOSE_HEADING if is_one_poem else _HEADING).search(text)
    return (text[: heading.start()].rstrip("\n -_") if heading else "") or text


def lines_of(text: str, rubric: Rubric) -> Sequence[Line]:
    """The numbered lines, without a title: a form's own, or else the rows as they were typed."""
    text = without_annexes(text, rubric)
    form, rows = form_check(rubric), list(_ROW.finditer(text))
    verse = scan(form.name, text, form.poems)[0].lines if form else ()
    if verse and is_scanned(rubric):
        return verse
    if verse and rows[1:] and rows[0].end() < verse[0].start and _VERSE_TITLE.match(text.lstrip()):
        rows = rows[1:]
    return [Line(number, row[0], *row.span()) for number, row in enumerate(rows, 1)]


def is_scanned(rubric: Rubric) -> bool:
    """Whether the rubric asks for a fixed form, whose lines code counts."""
    return form_of(rubric) not in {None, FREE_VERSE}
