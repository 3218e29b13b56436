"""Decides from the brief which rubric a request gets, and what its writer is to work on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import prosody
from loop.checks.kinds import Check, Form
from loop.checks.reading import stated_limits
from loop.judge.findings import inspect
from loop.model.base import Message
from loop.options import Options, freeze
from loop.plan import fallback
from loop.plan.context import context_of
from loop.plan.rubrics import built_in_for, carried_over, is_vaguer, with_brief
from loop.records import Brief, Injection, Intent, Piece, Reader, Status, Version
from loop.rubric.model import PLAIN, Rubric, form_of, is_plain, with_checks
from loop.rubric.parse import Found, Unsure, find_rubric
from loop.turn import Prosecution, Turn
from loop.types import BadInputError

# A turn is routed twice: on the guess, and on the brief.
_find_rubric = lru_cache(maxsize=8)(find_rubric)


@dataclass(frozen=True)
class Situation:
    """A message, and all that its reading depends on. `Loop.run` explains the fields."""

    request: str
    history: tuple[Message, ...] = ()
    rubric: Rubric | None = None
    standing: Rubric | None = None
    previous: Rubric | None = None
    assignment: str = ""
    piece: Piece | None = None
    injections: tuple[Injection, ...] = ()


@dataclass(frozen=True)
class Route:
    brief: Brief
    task: str
    """The request, without a rubric that code has read."""
    rubric: Rubric
    """With the request's checks. If the prosecutor is called, what serves should it fail."""
    prosecution: Prosecution | None = None
    uses_assignment: bool = False
    piece: Piece | None = None


def follow(turn: Turn, situation: Situation, brief: Brief | None = None) -> None:
    """Set the turn on the route of this brief, or with none, of the wording's guess."""
    chosen = route(situation, turn.options, brief)
    turn.brief, turn.task, turn.piece = chosen.brief, chosen.task, chosen.piece
    turn.rubric, turn.prosecution = freeze(chosen.rubric, turn.options), chosen.prosecution
    applies = chosen.uses_assignment and situation.assignment != situation.request
    turn.assignment = situation.assignment if applies else ""
    turn.history = history_without(situation.history, chosen.rubric)
    # A verdict on some other text is for questions, and must not colour a piece.
    asks = chosen.brief.intent is Intent.CHAT and not chosen.brief.small_talk
    turn.injections = tuple(
        each for each in situation.injections if asks or each.source != "verdict"
    )
    turn.brief = turn.brief.model_copy(update={"context": context_of(turn)})


def route(situation: Situation, options: Options, brief: Brief | None = None) -> Route:
    request, piece = situation.request, situation.piece
    is_material = brief is not None and brief.rubric == "material"
    found = None if situation.rubric or is_material else _find_rubric(request)
    if found is None and not situation.rubric and brief and brief.rubric == "given":
        found = Unsure(text=request)
    # A rubric pasted on its own is all that there is to answer.
    task = (found.task or request) if isinstance(found, Found) else request
    if situation.rubric:
        task = without_rubric(request, situation.rubric)
    previous = piece.current.rubric if piece else situation.previous
    brief = brief or fallback.guess(task, piece, previous, situation.history)
    brief = _in_their_book(_under_their_rubric(brief, situation, found), situation, options)
    if brief.intent is Intent.REVIEW:
        theirs = found.rubric if isinstance(found, Found) else situation.standing
        return _review(brief, request, theirs, options)
    chosen = _writing(situation, brief, task, found, previous, options)
    if brief.intent is Intent.WRITE or piece is None:
        return replace(chosen, piece=piece)
    changes = brief.intent is not Intent.CHAT
    # Lines keep their numbers only within one form.
    had = (_shape(form_of(piece.current.rubric)), _shape(piece.current.verdict.form))
    lines = brief.lines if _shape(form_of(chosen.rubric)) in had else ()
    worked_on = {"text": piece.current.text if changes else "", "lines": lines}
    return replace(chosen, brief=brief.model_copy(update=worked_on), piece=piece)


def _under_their_rubric(brief: Brief, situation: Situation, found: Found | Unsure | None) -> Brief:
    """A message that comes with a rubric asks for a piece, whatever else it looks like."""
    is_subject = (
        situation.standing is not None
        and brief.reader is Reader.WORDING
        and not fallback.is_small_talk(situation.request)
    )
    is_talk = brief.intent is Intent.CHAT or (brief.intent is Intent.REVIEW and situation.rubric)
    if is_talk and brief.reader is not Reader.BUTTON and (situation.rubric or found or is_subject):
        return brief.model_copy(update={"intent": Intent.WRITE, "small_talk": False, "text": ""})
    return brief


def _in_their_book(brief: Brief, situation: Situation, options: Options) -> Brief:
    """A model reads the rhyme book from the preferences; the wording looks for its name."""
    preferences = " ".join(each.content for each in situation.injections if each.source == "memory")
    named = [
        each for each in ("新韵", "通韵") if each in preferences and brief.reader is Reader.WORDING
    ]
    book = named[0] if named else options.rhyme_book
    if not (book and brief.form):
        return brief
    return brief.model_copy(update={"form": prosody.with_book(brief.form, book)})


def _writing(
    situation: Situation,
    brief: Brief,
    task: str,
    found: Found | Unsure | None,
    previous: Rubric | None,
    options: Options,
) -> Route:
    prompts, standing = options.prompts, situation.standing
    is_change = brief.intent in {Intent.REVISE, Intent.OPTIONS, Intent.RESTORE}
    if situation.rubric:
        rubric = for_request(situation.rubric, situation.assignment)
        return Route(brief, task, with_brief(rubric, brief, prompts), uses_assignment=True)
    if isinstance(found, Found):
        kept = (
            with_checks(found.rubric, previous.checks) if is_change and previous else found.rubric
        )
        return Route(brief, task, with_brief(kept, brief, prompts))
    if is_change and previous:
        prosecution = Prosecution.READ if found else None
        is_theirs = standing is not None and _same(previous, standing)
        return Route(
            brief, task, carried_over(previous, brief, task, prompts), prosecution, is_theirs
        )
    if standing and not found and brief.intent is not Intent.CHAT:
        rubric = for_request(standing, situation.assignment)
        return Route(brief, task, with_brief(rubric, brief, prompts), uses_assignment=True)
    rubric = with_brief(built_in_for(brief, task, prompts), brief, prompts)
    if found:
        return Route(brief, task, rubric, Prosecution.READ)
    is_prose = brief.intent is Intent.WRITE and is_plain(rubric) and fallback.is_substantial(task)
    return Route(brief, task, rubric, Prosecution.WRITE if is_prose else None)


def _review(brief: Brief, request: str, theirs: Rubric | None, options: Options) -> Route:
    """The text becomes the piece, under its form's rubric. The reply on it is ordinary chat."""
    named = brief.form or (form_of(theirs) if theirs else None)
    book = options.rhyme_book if not named else None
    form = prosody.check(brief.text, named or book).form or named or ""
    brief = brief.model_copy(update={"form": form, "count": 1})
    of_text = brief.model_copy(update={"limits": (), "demands": ()})
    rubric = theirs or built_in_for(of_text, brief.text, options.prompts)
    rubric = freeze(with_brief(rubric, of_text, options.prompts), options)
    findings = inspect(rubric, brief.text)
    verdict = findings.verdict(Status.NEEDS_REVISION if findings.faults else Status.UNJUDGED)
    own = Version(text=brief.text, rubric=rubric, verdict=verdict, request=request, own=True)
    return Route(brief, request, PLAIN, piece=Piece(versions=(own,), number=1))


def _shape(form: str | None) -> Sequence[int | None]:
    pattern = prosody.pattern(form or "")
    return [line.length for line in pattern.lines] if pattern else []


def for_request(rubric: Rubric, *requests: str) -> Rubric:
    """The rubric, with the limits and the form that each request's wording states."""
    for request in filter(None, requests):
        checks: list[Check] = list(stated_limits(request))
        form = prosody.requested_form(request)
        if form and not is_vaguer(form, form_of(rubric)):
            checks.append(Form(name=form))
        rubric = with_checks(rubric, checks)
    return rubric


def without_rubric(request: str, rubric: Rubric) -> str:
    """Take this very rubric out of a request, so that a model is not sent it twice."""
    with suppress(BadInputError):
        found = None if is_plain(rubric) else _find_rubric(request)
        if isinstance(found, Found) and found.task and _same(rubric, found.rubric):
            return found.task
    return request


def history_without(history: Iterable[Message], rubric: Rubric) -> tuple[Message, ...]:
    return tuple(
        each.model_copy(update={"content": without_rubric(each.content, rubric)})
        if each.role == "user"
        else each
        for each in history
    )


def _same(frozen: Rubric, rubric: Rubric) -> bool:
    return frozen.criteria[: len(rubric.criteria)] == rubric.criteria
