"""The status card of a turn that is waiting or running."""

from bot.catalogue import Words
from bot.core.cards import Card, button, card_of
from bot.core.footer import names_of, score_of, shortfalls
from loop.events import Drafting, Event, Judging, Repairing


def queued_card(words: Words, turn_id: int, ahead: int) -> Card:
    text = words("progress.waiting", count=ahead) if ahead else words("progress.starting")
    return _with_stop(words, turn_id, text)


def progress_card(words: Words, turn_id: int, event: Event) -> Card | None:
    text = progress_line(words, event)
    return _with_stop(words, turn_id, text) if text else None


def progress_line(words: Words, event: Event) -> str | None:
    """None for an event that changes nothing the user sees."""
    match event:
        case Drafting(best=best) if best is not None:
            weak = names_of(words, shortfalls(best.verdict), most=2)
            if weak:
                doing = words("progress.revising", what=weak)
            elif best.verdict.faults:
                doing = words("progress.mending", count=len(best.verdict.faults))
            else:
                doing = words("progress.polishing")
            parts = [score_of(words, best.verdict), doing]
        case Drafting():
            parts = [words("progress.drafting")]
        case Repairing():
            parts = [words("progress.repairing", count=len(event.lines))]
        case Judging():
            parts = [words("progress.judging")]
        case _:
            return None
    where = words("progress.round", round=event.round, rounds=event.rounds)
    return " · ".join(filter(None, [where, *parts]))


def _with_stop(words: Words, turn_id: int, text: str) -> Card:
    return card_of([text], buttons=[[button(words("button.stop"), "cancel", turn_id)]])
