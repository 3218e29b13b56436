"""The ordinary turn: a request goes through the loop, and the best draft is the reply."""

from dataclasses import replace
from textwrap import indent

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card
from bot.core.turn_kind import REPLY, Run, TurnKind
from bot.features.chat.answer_card import answer_card
from loop import Loop
from loop.brief import is_pleasantry
from loop.checks import language_of
from loop.model import Message, trim
from loop.outcome import Injection, Outcome, Round
from loop.rubric import Rubric
from loop.values import Frozen
from storage import memories, outcomes, rubrics, turns
from storage.tables import Turn

_MOST_TURNS_OF_HISTORY = 100


class ReplyInput(Frozen):
    about: int | None = None
    """The turn whose reply the request replies to."""
    quote: str = ""
    """Other text that it replies to."""
    revises: int | None = None
    """The turn whose best draft and rubric it starts from."""
    own_text: bool = False
    """The quote is the user's own writing, which was graded and is now to be revised."""
    standing: tuple[str, ...] = ()
    """The criteria of the chat's rubric at the time, by name, to know that rubric by later."""
    assignment: str = ""
    """The one that went with that rubric."""

    def assignment_under(self, rubric: Rubric | None) -> str:
        return self.assignment if _is_known_by(rubric, self.standing) else ""


class Prepared(Frozen):
    request: str
    history: tuple[Message, ...]
    previous_rubric: Rubric | None
    rubric: Rubric | None
    start_from: Round | None
    standing_rubric: Rubric | None = None
    assignment: str = ""
    injections: tuple[Injection, ...] = ()
    language: str | None = None
    """For the judge's comments, where the request does not show it."""


class ReplyKind(TurnKind[Prepared]):
    name = REPLY

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> Prepared:
        given = ReplyInput.model_validate(turn.input)
        revised = turns.find(db, turn.chat_id, given.revises) if given.revises else None
        earlier = turns_before(db, turn)
        active = rubrics.active(db, turn.chat_id)
        standing = active.rubric if active else None
        if revised:
            assignment = given.assignment_under(revised.rubric)
        else:
            assignment = active.assignment if active else ""
            terms = {"standing": names_in(standing), "assignment": assignment}
            turn.input = given.model_copy(update=terms).model_dump(
                mode="json", exclude_defaults=True
            )
        own_request = given.own_text and loop.prompts.render("revise_own.md")
        return Prepared(
            request=own_request or turn.request,
            history=history_of(turn, earlier, history_tokens),
            previous_rubric=_previous_rubric(earlier, standing),
            rubric=revised.rubric if revised else None,
            start_from=outcomes.outcome_of(db, revised).best if revised else None,
            standing_rubric=standing,
            assignment=assignment,
            injections=tuple(
                Injection(source="memory", content=text)
                for text in memories.of_chat(db, turn.chat_id)
            ),
            language=language_of(given.quote) if given.own_text else None,
        )

    async def run(self, run: Run, prepared: Prepared) -> Outcome:
        return await replace(run.loop, language=run.loop.language or prepared.language).run(
            prepared.request,
            history=prepared.history,
            rubric=prepared.rubric,
            standing_rubric=prepared.standing_rubric,
            previous_rubric=prepared.previous_rubric,
            assignment=prepared.assignment,
            start_from=prepared.start_from,
            injections=prepared.injections,
            on_event=run.on_event,
            step=run.step,
        )

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        turn.reply = outcome.reply

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        return answer_card(words, turn.id, outcome)


def names_in(rubric: Rubric | None) -> tuple[str, ...]:
    return tuple(each.name for each in rubric.criteria) if rubric else ()


def _is_known_by(rubric: Rubric | None, names: tuple[str, ...]) -> bool:
    """The loop adds criteria of its own at the end."""
    return bool(names) and names_in(rubric)[: len(names)] == names


def _previous_rubric(earlier: list[Turn], standing: Rubric | None) -> Rubric | None:
    """That of the last real request, unless it was the chat's rubric and no longer is."""
    last = next((each for each in reversed(earlier) if not is_pleasantry(each.request)), None)
    if last is None:
        return None
    then = ReplyInput.model_validate(last.input).standing
    return None if _is_known_by(last.rubric, then) and then != names_in(standing) else last.rubric


def turns_before(db: Session, turn: Turn) -> list[Turn]:
    """A request that is answered again is read in the conversation as it stood the first time."""
    given = ReplyInput.model_validate(turn.input)
    origin, about = (
        turns.find(db, turn.chat_id, each) if each else None
        for each in (turn.origin_id, given.about)
    )
    most = 0 if given.own_text else _MOST_TURNS_OF_HISTORY
    earlier = turns.answered_before(db, origin or turn, most)
    return [*(each for each in earlier if each.id != about.id), about] if about else earlier


def history_of(turn: Turn, earlier: list[Turn], token_budget: int) -> tuple[Message, ...]:
    kept = trim([message for each in earlier for message in _exchange(each)], token_budget)
    # "Make it shorter" means nothing without the last reply, however long that was.
    last = _exchange(earlier[-1]) if earlier and token_budget else []
    return (*(kept or last), *_quoting(turn))


def _exchange(turn: Turn) -> list[Message]:
    asked = "\n\n".join([*(quote.content for quote in _quoting(turn)), turn.request])
    return [Message(role="user", content=asked), Message(role="assistant", content=turn.reply)]


def _quoting(turn: Turn) -> list[Message]:
    """Kept apart from the request, so that limits or a rubric in it are not taken as the user's."""
    quote = ReplyInput.model_validate(turn.input).quote
    return [Message(role="user", content=indent(quote, "> ", lambda _: True))] if quote else []
