"""What a model may say of a message, and how much of that code can verify and keeps."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, OnErrorOmit

import prosody
from loop.checks.kinds import MAX_POEMS
from loop.model.structured import Reply, Texts, one_of, steer
from loop.plan import fallback
from loop.plan.forms import form_fields
from loop.plan.limits import ReadLimit, vetted_limits
from loop.plan.own_text import between, own_poem
from loop.plan.situation import Situation
from loop.plan.sources import only_text
from loop.plan.users_choices import disputed_ratings, selected_lines, vetted_dictation
from loop.records import Brief, Intent, Piece, Reader, Version, lines_of
from loop.rubric.model import FREE_VERSE, demands_of, form_of, limits_of
from loop.text.languages import language_code
from loop.text.numerals import is_implied, stands_in
from loop.text.quotes import locate
from loop.text.scripts import language_of
from loop.turn import Plan
from loop.types import MAX_SOURCES

_MOST_DEMANDS = 40
"""Keeps a small model from running on. Code cuts none."""
_MOST_LIMITS = 20
_PROSE = "prose"
_NO_FORM = {_PROSE, "none"}
_RUBRIC_IS: dict[str, Literal["given", "material", "standing", "corrected"]] = {
    "given": "given",
    "material": "material",
    "standing": "standing",
    "corrected": "corrected",
}
_Lines = Annotated[tuple[OnErrorOmit[int], ...], steer(maxItems=40)]
_Demand = Annotated[str, steer(maxLength=160)]


def _as_rows(given: object) -> object:
    return "\n".join(map(str, given)) if isinstance(given, list) else given


class ReadBrief(Reply, title="brief"):
    """The model's answer. `prompts/brief.md` explains each field to it."""

    intent: Intent
    form: Annotated[str, steer(maxLength=120)] = ""
    language: Annotated[str, steer(maxLength=20)] = ""
    count: int = 0
    lines: _Lines = ()
    dictated: Annotated[str, BeforeValidator(_as_rows)] = ""
    meant: _Lines = ()
    disputed: Annotated[Texts[Annotated[str, steer(maxLength=40)]], steer(maxItems=10)] = ()
    whole: bool = False
    annexes: bool = False
    piece: int = 0
    version: int = 0
    draft: int = 0
    option: int = 0
    begins: Annotated[str, steer(maxLength=40)] = ""
    ends: Annotated[str, steer(maxLength=40)] = ""
    limits: Annotated[tuple[OnErrorOmit[ReadLimit], ...], steer(maxItems=_MOST_LIMITS)] = ()
    lifts: Annotated[tuple[OnErrorOmit[int], ...], steer(maxItems=_MOST_DEMANDS)] = ()
    demands: Annotated[tuple[OnErrorOmit[_Demand], ...], steer(maxItems=_MOST_DEMANDS)] = ()
    once: Annotated[tuple[OnErrorOmit[_Demand], ...], steer(maxItems=_MOST_DEMANDS)] = ()
    rubric: Annotated[str, one_of(_RUBRIC_IS, or_null=True)] = ""
    sources: Annotated[tuple[OnErrorOmit[int], ...], steer(maxItems=MAX_SOURCES)] = ()
    search: Annotated[Texts[Annotated[str, steer(maxLength=40)]], steer(maxItems=20)] = ()
    reads_all: bool = False
    word_file: bool = False
    slight: bool = False
    small_talk: bool = False


def vetted(reading: ReadBrief, guessed: Plan, situation: Situation) -> Brief:
    """The brief, with as much of the model's reading as the message and the piece bear out."""
    task, piece, guess = guessed.task, situation.piece, guessed.brief
    # An answer to the writer's question, or a follow-up to chat, is still under the earlier limits.
    earlier = [each.content for each in guessed.history if each.role == "user"][-1:]
    is_set = not situation.has_marks or reading.rubric == "standing"
    assignment = situation.assignment if reading.intent is Intent.WRITE and is_set else ""
    limits, unmeasured = vetted_limits(
        reading.limits, "\n".join([task, *earlier, assignment]), reading.language
    )
    # In a change, a length that names no figure is measured against the version before.
    lengths = {each.quote for each in reading.limits if each.kind == "count"}
    relative = [
        each
        for each in unmeasured
        if reading.intent is Intent.REVISE and each in lengths and not any(map(str.isnumeric, each))
    ]
    lasting = [each for each in unmeasured if each not in relative]
    is_prose = reading.form.casefold() in _NO_FORM
    named = "" if is_prose else _with_its_terms(reading.form, guess.form)
    brief = Brief(
        intent=reading.intent,
        reader=Reader.MODEL,
        count=_count(reading, task, guess),
        limits=limits,
        demands=_distinct([*lasting, *reading.demands]),
        once=_distinct([*relative, *reading.once]),
        rubric=_RUBRIC_IS.get(reading.rubric, ""),
        slight=reading.slight,
        language=reading.language,
        sources=reading.sources,
        search=reading.search,
        reads_all=reading.reads_all,
        **form_fields(named, reading.language or fallback.language_asked(task)),
    )
    if text := _own_text(reading, brief, task, earlier, piece, only_text(brief, situation.sources)):
        mends = reading.intent is Intent.REVISE
        intent = Intent.REVISE if mends else Intent.REVIEW
        own = {"intent": intent, "text": text, "mends": mends, "whole": reading.whole}
        return brief.model_copy(update=own)
    was_verse = piece is not None and form_of(piece.current.rubric) is not None
    is_made_prose = reading.intent is Intent.REVISE and reading.form == _PROSE and was_verse
    if reading.intent is Intent.WRITE or is_made_prose:
        return brief.model_copy(update={"intent": Intent.WRITE})
    if piece and brief.keeps_the_text:
        return _on_the_verdict(piece.current, brief, reading, guessed)
    if piece and reading.intent in {Intent.REVISE, Intent.OPTIONS, Intent.RESTORE}:
        language = reading.language or fallback.language_asked(task)
        form = _form_in(language, piece) if not (brief.form or reading.annexes) else {}
        if not (form.get("unchecked") and reading.intent is Intent.REVISE):
            return _about(piece, brief.model_copy(update=form), reading, guessed)
        # A translation that cannot keep the form is for reading, and the poem stays the piece.
        return brief.model_copy(update={"intent": Intent.CHAT})
    if reading.intent is Intent.REVISE and guessed.history:
        return brief
    small_talk = (reading.small_talk or guess.small_talk) and not limits
    chat = {"intent": Intent.CHAT, "form": "", "unchecked": "", "small_talk": small_talk}
    return brief.model_copy(update=chat | ({"demands": (), "once": ()} if small_talk else {}))


def _distinct(demands: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, demands))))


def judged_demands(piece: Piece) -> list[str]:
    """The piece's demands that only the judge can rate. The model sees them after its limits."""
    return [each.name for each in demands_of(piece.current.rubric) if not each.check]


def _with_its_terms(named: str, guessed: str) -> str:
    """The guessed form, if it is the named one with further terms, such as an acrostic."""
    return guessed if named and named in guessed.split() else named


def _count(reading: ReadBrief, task: str, guess: Brief) -> int:
    """How many poems or options. A number that the user did not give becomes 0, "several"."""
    if not reading.count and reading.intent in {Intent.WRITE, Intent.OPTIONS}:
        return (
            guess.count if guess.intent is reading.intent else int(reading.intent is Intent.WRITE)
        )
    if reading.count < 2:
        return 1
    stated = reading.count <= MAX_POEMS and (
        stands_in(reading.count, task) or is_implied(reading.count, task)
    )
    return reading.count if stated else 0


def _form_in(language: str, piece: Piece) -> dict[str, object]:
    """The brief's fields for the piece's form in a new language, where code may not scan it."""
    form, code = form_of(piece.current.rubric), language_code(language)
    if not form or code in {None, language_of(piece.current.body)}:
        return {}
    is_chinese = (pattern := prosody.pattern(form)) is not None and pattern.language == "zh"
    return (
        {"form": FREE_VERSE, "unchecked": form} if is_chinese else {**form_fields(form, language)}
    )


def _on_the_verdict(current: Version, brief: Brief, reading: ReadBrief, guessed: Plan) -> Brief:
    """The brief for a kept fault or an objection. All else that the model has read is dropped."""
    lines = (*reading.lines, *reading.meant) or selected_lines(guessed.history, current)
    corrects = brief.rubric in {"given", "corrected"}
    argues = brief.intent is Intent.OBJECT and bool(reading.disputed or not corrects)
    return Brief(
        intent=brief.intent,
        reader=brief.reader,
        meant=lines if brief.intent is Intent.KEEP else reading.meant,
        disputed=disputed_ratings(reading.disputed, current) if argues else (),
        rubric="corrected" if corrects else "",
    )


def _about(piece: Piece, brief: Brief, reading: ReadBrief, guessed: Plan) -> Brief:
    """The brief for a change, options or a restore, with only what the piece really has."""
    current, guess = piece.current, guessed.brief
    count = len(lines_of(current.text, current.rubric))
    lines = tuple(sorted({number for number in reading.lines if 0 < number <= count}))
    if not (lines or reading.whole):
        lines = selected_lines(guessed.history, current)
    dictated = vetted_dictation(reading.dictated, lines, guessed.task, current)
    if dictated and reading.intent is Intent.REVISE:
        # A limit that only repeats the line would fault every mended one.
        limits = [each for each in brief.limits if not locate(dictated[0], each.quote)]
        brief = brief.model_copy(update={"dictated": dictated, "limits": tuple(limits)})
    annexes = reading.annexes and reading.intent is Intent.REVISE and not reading.lines
    if annexes:
        lines = ()
    elif current.own and not (lines or reading.whole):
        # Unless they ask for more, a user's own poem is changed only where it is faulty.
        lines = current.faulty_lines
    held = limits_of(current.rubric)
    demanded = enumerate(judged_demands(piece), len(held) + 1)
    is_taken = reading.intent is Intent.RESTORE and piece.draft(reading.draft)
    goes_back = reading.version or reading.intent is Intent.RESTORE
    option = (reading.option or (0 if goes_back else guess.option)) if piece.offer else 0
    return brief.model_copy(
        update={
            "intent": Intent.REVISE if option else brief.intent,
            "lines": lines
            if len(lines) < count or dictated or brief.intent is Intent.OPTIONS
            else (),
            "annexes": annexes,
            "meant": reading.meant,
            "recounts": bool(reading.count) and reading.intent is Intent.REVISE and not lines,
            "version": reading.version,
            "draft": reading.draft if is_taken else 0,
            "option": option,
            "lifted": tuple(held[place - 1] for place in reading.lifts if 0 < place <= len(held)),
            "lifted_demands": tuple(name for place, name in demanded if place in reading.lifts),
        }
    )


def _own_text(
    reading: ReadBrief,
    brief: Brief,
    task: str,
    earlier: Sequence[str],
    piece: Piece | None,
    sent: str,
) -> str:
    """The user's own text to review or mend, if any. `sent` is that of a file or a forward."""
    form = brief.form if brief.form and not brief.unchecked else None
    quoted = ["\n".join(row.removeprefix("> ") for row in each.split("\n")) for each in earlier]
    cuts = (between(reading.begins, reading.ends, source) for source in (task, *quoted))
    cut = next(filter(None, cuts), "") or (sent if locate(reading.begins, sent) else "")
    if reading.intent is Intent.REVISE and piece:  # Words of the piece, or for it, are no new text.
        is_known = any(locate(cut, each.text) for each in piece.versions)
        return "" if is_known or reading.dictated else cut
    if reading.intent is Intent.REVISE:
        poem = next(filter(own_poem, (task, sent)), "")
        return cut or (own_poem(poem, form) if form else "")
    if reading.intent is not Intent.REVIEW:
        return ""
    found = cut or own_poem(task, form) or own_poem(task) or own_poem(sent, form) or sent
    # A line or two that are no poem do not take the place of the piece.
    return found or (task.strip() if task.strip().count("\n") > (1 if piece else 0) else "")
