"""Makes the plan for a brief: which rubric the request gets, and what its writer works on."""

from collections.abc import Sequence
from dataclasses import replace

import prosody
from loop.judge.findings import inspect
from loop.options import Options
from loop.plan import fallback
from loop.plan.context import context_of
from loop.plan.rubrics import (
    built_in_for,
    carried_over,
    still_demanded,
    with_assignment,
    with_brief,
)
from loop.plan.situation import Situation, history_without, is_same_rubric
from loop.plan.sources import with_sources
from loop.plan.users_choices import on_their_lines, with_kept_faults
from loop.prompting import Prompts
from loop.records import (
    MARKS,
    Brief,
    Injection,
    Intent,
    Piece,
    Reader,
    Status,
    Version,
    is_scanned,
)
from loop.rubric.model import PLAIN, Rubric, form_of, is_plain, with_checks, with_demands
from loop.rubric.parse import Found
from loop.turn import Plan, Prosecution


def plan_for(situation: Situation, brief: Brief, options: Options) -> Plan:
    """The plan for a brief, whether the fallback guessed it or a model read it."""
    if situation.has_unread_rubric and brief.rubric not in {"material", "corrected"}:
        brief = brief.model_copy(update={"rubric": "given"})
    if situation.has_marks and brief.reader is Reader.MODEL and _is_not_classwork(brief):
        situation = replace(situation, standing=None, assignment="")
    found = None if brief.rubric == "material" else situation.found
    brief = _with_rhyme_book(_under_their_rubric(brief, situation, found), situation, options)
    if brief.intent is Intent.REVIEW or brief.mends:
        theirs = found.rubric if found else situation.standing
        plan = _own_text(brief, situation.request, theirs, options)
    else:
        brief = on_their_lines(brief, situation.piece, situation.history)
        plan = _on_the_piece(_writing(situation, brief, found, options.prompts), situation.piece)
    plan = with_kept_faults(plan)
    # A verdict on some other text is for questions, and must not colour a piece.
    asks = brief.intent is Intent.CHAT and not brief.small_talk
    is_exercise = brief.form or brief.rubric == "standing"
    wanted = {"verdict": asks, MARKS: not (brief.small_talk or is_exercise)}
    plan = replace(
        plan,
        rubric=options.freeze(plan.rubric),
        assignment="" if plan.assignment == situation.request else plan.assignment,
        history=history_without(situation.history, plan.rubric),
        injections=tuple(each for each in situation.injections if wanted.get(each.source, True)),
        start_from=situation.start_from,
    )
    if brief.word_file:
        note = Injection(source="delivery", content=options.prompts.render("word_file.md"))
        plan = replace(plan, injections=(*plan.injections, note))
    plan = with_sources(plan, situation.sources, options.source_tokens)
    known = {"context": context_of(plan, options.prompts), "unread": situation.unread}
    return replace(plan, brief=plan.brief.model_copy(update=known))


def _is_not_classwork(brief: Brief) -> bool:
    """A class's rubric is for the pupils' kind of text, and not for an email to a parent."""
    return brief.intent is Intent.WRITE and brief.rubric != "standing"


def _on_the_piece(plan: Plan, piece: Piece | None) -> Plan:
    """With the piece, and with the version or the lines of it that the brief points at."""
    brief, rubric = plan.brief, plan.rubric
    if piece is None or brief.intent is Intent.WRITE:
        return replace(plan, piece=piece)
    current = piece.current
    # Lines keep their numbers only within one form.
    had = (_shape(form_of(current.rubric)), _shape(current.verdict.form))
    lines = brief.lines if _shape(form_of(rubric)) in had else ()
    fields: dict[str, object] = {
        "text": "" if brief.intent is Intent.CHAT else current.text,
        "lines": piece.offer.lines if brief.option and piece.offer else lines,
        "dictated": brief.dictated if lines else (),
    }
    if brief.intent is Intent.RESTORE and (back := _to_restore(piece, brief)):
        rubric, fields["version"] = back.rubric, 0 if brief.draft else back.number
    return replace(plan, rubric=rubric, brief=brief.model_copy(update=fields), piece=piece)


def _to_restore(piece: Piece, brief: Brief) -> Version | None:
    """With no version named, a piece that is taken up or wanted as a file stays as it is."""
    if brief.draft:
        return piece.draft(brief.draft)
    as_it_is = brief.piece or brief.word_file
    return piece.version(brief.version or (piece.number if as_it_is else piece.current.parent))


def _under_their_rubric(brief: Brief, situation: Situation, found: Found | None) -> Brief:
    """A message that comes with a rubric asks for a piece, whatever else it looks like."""
    is_subject = (
        situation.standing is not None
        and brief.reader is Reader.WORDING
        and not fallback.is_small_talk(situation.request)
    )
    is_talk = brief.intent is Intent.CHAT or (brief.intent is Intent.REVIEW and situation.rubric)
    has_rubric = situation.rubric or found or brief.rubric == "given"
    if is_talk and brief.reader is not Reader.BUTTON and (has_rubric or is_subject):
        return brief.model_copy(update={"intent": Intent.WRITE, "small_talk": False, "text": ""})
    return brief


def _with_rhyme_book(brief: Brief, situation: Situation, options: Options) -> Brief:
    """The form in the chat's rhyme book. Without a model, a preference that names one counts."""
    preferences = " ".join(each.content for each in situation.injections if each.source == "memory")
    named = [
        each for each in ("新韵", "通韵") if each in preferences and brief.reader is Reader.WORDING
    ]
    book = named[0] if named else options.rhyme_book
    if not (book and brief.form):
        return brief
    return brief.model_copy(update={"form": prosody.with_book(brief.form, book)})


def _writing(situation: Situation, brief: Brief, found: Found | None, prompts: Prompts) -> Plan:
    """The first rubric that applies: the caller's, the message's, the piece's, the chat's, ours."""
    standing, previous, assignment = situation.standing, situation.last_rubric, situation.assignment
    task = situation.task if found or situation.rubric else situation.request
    is_change = brief.intent in {Intent.REVISE, Intent.OPTIONS, Intent.RESTORE}
    is_change = is_change or brief.is_another
    to_read = Prosecution.READ if brief.rubric == "given" else None

    def assigned(rubric: Rubric) -> Plan:
        if assignment and brief.reader is Reader.WORDING:  # A model's brief covers it already.
            rubric = with_assignment(rubric, fallback.guess(assignment, None, None, ()))
        return Plan(task, with_brief(rubric, brief, prompts), brief, assignment=assignment)

    if brief.rubric == "corrected" and previous and (is_change or brief.keeps_the_text):
        to_read = Prosecution.AMEND
    if brief.keeps_the_text and previous:
        return Plan(task, previous, brief, to_read)
    if situation.rubric:
        return assigned(situation.rubric)
    if found:
        before = previous if is_change and previous else PLAIN
        kept = with_demands(with_checks(found.rubric, before.checks), still_demanded(before, brief))
        return Plan(task, with_brief(kept, brief, prompts), brief)
    if is_change and previous:
        is_theirs = standing is not None and is_same_rubric(previous, standing)
        rubric = carried_over(previous, brief, task, prompts)
        return Plan(task, rubric, brief, to_read, assignment if is_theirs else "")
    if standing and not to_read and brief.intent is not Intent.CHAT:
        return assigned(standing)
    rubric = with_brief(built_in_for(brief, task, prompts), brief, prompts)
    is_prose = brief.intent is Intent.WRITE and is_plain(rubric) and not brief.slight
    to_write = Prosecution.WRITE if is_prose and brief.reader is Reader.MODEL else None
    return Plan(task, rubric, brief, to_read or to_write)


def _own_text(brief: Brief, request: str, theirs: Rubric | None, options: Options) -> Plan:
    """The text becomes the piece, under its form's rubric. It is mended, or reviewed in chat."""
    named = brief.form or (form_of(theirs) if theirs else None)
    book = options.rhyme_book if not named else None
    form = prosody.check(brief.text, named or book).form or named or ""
    brief = brief.model_copy(update={"form": form, "count": 1})
    unasked = {"limits": (), "demands": (), "once": ()}
    of_text = brief if brief.mends else brief.model_copy(update=unasked)
    rubric = theirs or built_in_for(of_text, brief.text, options.prompts)
    rubric = options.freeze(with_brief(rubric, of_text, options.prompts))
    rubric = rubric.model_copy(update={"own_poem": True})
    findings = inspect(rubric, brief.text)
    verdict = findings.verdict(Status.NEEDS_REVISION if findings.faults else Status.UNJUDGED)
    own = Version(text=brief.text, rubric=rubric, verdict=verdict, request=request, own=True)
    if brief.mends and is_scanned(rubric) and not brief.whole:
        brief = brief.model_copy(update={"lines": own.faulty_lines})
    piece = Piece(versions=(own,), number=1)
    if not brief.mends:  # The reply is no verse, but has the message's limits and demands.
        rubric = with_brief(PLAIN, brief.model_copy(update={"form": ""}), options.prompts)
    return Plan(request, rubric, brief, piece=piece)


def _shape(form: str | None) -> Sequence[int | None]:
    pattern = prosody.pattern(form or "")
    return [line.length for line in pattern.lines] if pattern else []
