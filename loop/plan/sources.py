"""Decides which sources a message needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from loop.records import Arrival, Brief, Intent, Reader, ShownSource, Source
from loop.rubric.model import form_of
from loop.turn import Plan
from loop.types import MAX_REQUEST_CHARACTERS, check_sources


def numbered(sources: Iterable[Source]) -> tuple[Source, ...]:
    """Each that has no number of its own gets the next free one. Raises `BadInputError`."""
    given = tuple(sources)
    check_sources([(each.name, each.text) for each in given])
    last, by_number = max((each.number for each in given), default=0), {}
    for each in given:
        number = each.number if each.number and each.number not in by_number else (last := last + 1)
        by_number[number] = each.model_copy(update={"number": number})
    return tuple(by_number.values())


def only_text(brief: Brief, sources: Sequence[Source]) -> str:
    """The text of the one source that a message is about, if it is short enough to be a piece."""
    meant = [each for each in sources if each.number in brief.sources] or [
        each for each in sources if each.arrival is Arrival.WITH_REQUEST
    ]
    is_one = len(meant) == 1 and len(meant[0].text) <= MAX_REQUEST_CHARACTERS
    return meant[0].text.strip() if is_one else ""


def with_sources(plan: Plan, sources: Sequence[Source], tokens: int) -> Plan:
    """The plan with the sources that it needs, still whole. Prose may search the others."""
    # A paste that still stands in the conversation is not sent twice.
    said = {plan.task, *(each.content for each in plan.history)}
    sources = [each for each in sources if each.text not in said]
    needed = _needed(plan, sources)
    may_search = not (plan.brief.small_talk or form_of(plan.rubric))
    others = tuple(map(ShownSource.unseen, sources)) if may_search else ()
    plan = replace(plan, source_tokens=tokens, other_sources=others)
    return plan.showing(ShownSource.whole(each) for each in sources if each.number in needed)


def _needed(plan: Plan, sources: Sequence[Source]) -> set[int]:
    """What came with the message, and what the brief names. If it names none, the likeliest."""

    def that_came(*when: Arrival) -> set[int]:
        return {each.number for each in sources if each.arrival in when}

    brief, attached = plan.brief, that_came(Arrival.WITH_REQUEST)
    written_from = set(plan.piece.current.sources if plan.piece else ())
    if brief.intent in {Intent.RESTORE, Intent.OPTIONS}:  # Nothing is judged.
        return set()
    if not plan.needs_writer:
        return written_from
    if named := set(brief.sources) & that_came(*Arrival):
        return attached | named
    is_verse, was_read = bool(form_of(plan.rubric)), brief.reader is not Reader.WORDING
    if brief.small_talk:
        return attached
    if brief.intent is Intent.REVISE or brief.is_another:
        attached |= written_from
    if is_verse and was_read:
        return attached
    if is_verse or was_read:
        return attached | that_came(Arrival.JUST_BEFORE)
    return that_came(*Arrival)
