"""The turn in which a model reads a rubric that code could not, or corrects the chat's."""

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card
from bot.core.turn_kind import Run, TurnKind
from bot.features.grading.rubric_cards import active_card, alternatives_card
from loop import Loop
from loop.plan import ALTERNATIVES
from loop.records import Outcome, Status
from loop.rubric import Rubric, with_warnings
from loop.types import BadInputError, Frozen, Notice
from storage import rubrics
from storage.tables import Turn


class RubricInput(Frozen):
    assignment: str = ""
    amends: bool = False
    """The request corrects the chat's rubric, and is not a new one."""
    warnings: tuple[Notice, ...] = ()
    """About the file that it came in."""


class Amendment(Frozen):
    rubric: Rubric | None
    words: str


class RubricKind(TurnKind[str | Amendment]):
    name = "rubric"

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> str | Amendment:
        if not RubricInput.model_validate(turn.input).amends:
            return turn.request
        active = rubrics.active(db, turn.chat_id)
        if active:
            turn.input = turn.input | {"assignment": active.assignment}
        return Amendment(rubric=active.rubric if active else None, words=turn.request)

    async def run(self, run: Run, prepared: str | Amendment) -> Outcome:
        """The outcome lists no calls: they are stored from their events, as they are made."""
        try:
            rubric, status = await _read(run, prepared), Status.SATISFIED
        except BadInputError as error:
            if error.notice.code != ALTERNATIVES:
                raise
            rubric, status = Rubric(warnings=(error.notice,)), Status.NEEDS_REVISION
        return Outcome(status=status, rubric=rubric, rounds=(), best_round=None)

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        if outcome.status is Status.SATISFIED:
            given = RubricInput.model_validate(turn.input)
            turn.rubric = with_warnings(outcome.rubric, given.warnings)
            rubrics.activate(db, turn.chat_id, turn.rubric, given.assignment)

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        if names := alternatives_of(turn):
            return alternatives_card(words, turn.id, names)
        assignment = RubricInput.model_validate(turn.input).assignment
        return active_card(words, outcome.rubric, assignment, just_set=True)


async def _read(run: Run, given: str | Amendment) -> Rubric:
    if isinstance(given, str):
        return (await run.loop.prosecute(given, on_event=run.on_event, step=run.step)).rubric
    if given.rubric is None:
        raise BadInputError("no_active_rubric")
    amended = await run.loop.amend(given.rubric, given.words, on_event=run.on_event, step=run.step)
    return amended.rubric


def alternatives_of(turn: Turn) -> list[str]:
    """The rubrics that its text turned out to hold, if the user has yet to choose one."""
    warnings = turn.rubric.warnings if turn.rubric else ()
    return [
        n for w in warnings if w.code == ALTERNATIVES for n in str(w.values["names"]).splitlines()
    ]
