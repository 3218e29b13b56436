"""Runs a stored turn, so that a replay gives the same one answer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from sqlmodel import Session

from bot.catalogue import Words
from bot.core import budget, keys
from bot.core.cards import Card
from bot.core.ending import address_of, show_ending
from bot.core.journal import Journal, NotYetError
from bot.core.outages import OutageWait
from bot.core.owner_alerts import tell_of_outage
from bot.core.ports import Address, Sender, Urgency
from bot.core.progress import PACES, StatusCard
from bot.core.services import Services
from bot.core.slots import Priority
from bot.core.turn_kind import Run
from loop import Loop
from loop.calls import StepRunner, run_plainly
from loop.model import Completion, Failure, FailureKind, Model, ModelError, Request, WrappedModel
from loop.records import Called, Evaluated, Event, RubricFrozen
from loop.types import BadInputError, Notice, day_in
from storage import chats, outcomes, turns
from storage.tables import Lane, Turn, TurnState

logger = logging.getLogger(__name__)

T = TypeVar("T")

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 5


@dataclass(frozen=True)
class Start:
    """All that a turn reads, read once: a replay must not see later history or settings."""

    turn_id: int
    kind: str
    sender: Sender
    address: Address
    reply_to: int | None
    language: str
    loop_options: dict[str, Any]
    prepared: Any
    previews: bool
    writer: str | None
    """The chat's choice, by name."""
    in_background: bool
    is_one_of_many: bool
    shared_budgets: tuple[budget.Budget, ...]
    """Budgets that other turns were drawing on when it began. It stops when one is spent."""

    @property
    def priority(self) -> Priority:
        return self.in_background, self.turn_id


async def run(services: Services, turn_id: int, step: StepRunner, journal: Journal) -> None:
    begin = partial(_start, services, turn_id, journal)
    start = await step(
        "start", lambda: _once_possible(journal, lambda: services.database.transact(begin))
    )
    if start is not None:
        status = _status_card(services, start, journal)
        loop = replace(services.loop_with(start.writer), **start.loop_options)
        loop = _with_limits_and_fallback(loop, services, start, status)
        work = Run(
            loop,
            partial(_on_event, journal, status),
            journal.flushing(step),
            services.database,
            status.on_text if start.previews else None,
        )
        place = nullcontext() if start.in_background else services.slots.turns.place()
        try:
            async with place, journal.kept(), status.previewing():
                outcome = await services.kinds[start.kind].run(work, start.prepared)
                if start.in_background:
                    is_next = partial(_require_next, turn_id)
                    await _once_possible(journal, lambda: services.database.read(is_next))
        except BadInputError as error:
            return await break_off(services, turn_id, journal, notice=error.notice)
        except ModelError as error:
            return await break_off(services, turn_id, journal, failure=error.failure)
        await journal.flush(outcome)
        logger.info("Ended as %s after %d calls", outcome.status, outcome.usage.calls)
        _log_failure(outcome.failure)
    await show_ending(services, turn_id)
    return await _follow_up(services, start, journal) if start else None


async def _follow_up(services: Services, start: Start, journal: Journal) -> None:
    """Its calls are charged to the turn. They neither overdraw a budget nor wait out an outage."""

    async def within_budget(model: Model, request: Request) -> Completion | Failure:
        if await services.database.read(lambda db: budget.exhausted(db, services, start.sender)):
            return Failure(kind=FailureKind.BUDGET, model=model.name)
        return await services.slots.complete(model, request, priority=start.priority)

    async def charge(event: Event) -> None:
        if isinstance(event, Called):
            journal.add(event)
            await journal.flush()

    work = Run(services.loop.wrapped(within_budget), charge, run_plainly, services.database)
    kind = services.kinds[start.kind]
    await kind.follow_up(work, start.turn_id, services.history_tokens)


async def break_off(
    services: Services,
    turn_id: int,
    journal: Journal | None = None,
    *,
    notice: Notice | None = None,
    failure: Failure | None = None,
) -> None:
    """End a turn without a result, and say why."""

    def mark(db: Session) -> None:
        if turn := outcomes.lock_unfinished(db, turn_id):
            if journal:
                journal.require_turn(db)
            turn.state, turn.finished_at = TurnState.BROKEN, services.now()
            turn.notice, turn.failure = notice, failure

    await services.database.transact(mark)
    logger.info("Ended without a result: %s", notice.code if notice else "a model failed")
    _log_failure(failure)
    await show_ending(services, turn_id)


async def _once_possible(journal: Journal, attempt: Callable[[], Awaitable[T]]) -> T:
    pause, deadline = _FIRST_PAUSE_SECONDS, monotonic() + journal.patience
    while True:
        try:
            return await attempt()
        except NotYetError:
            if monotonic() > deadline:
                raise
            await asyncio.sleep(pause)
            pause = min(pause * 1.1, _LONGEST_PAUSE_SECONDS)


def _require_next(turn_id: int, db: Session) -> None:
    """Turns in the background end in order: a pupil's second essay is compared with the first."""
    if (turn := db.get(Turn, turn_id)) and not turn.finished_at and turns.ahead_of(db, turn):
        raise NotYetError


def _admit(
    db: Session, services: Services, turn: Turn, sender: Sender
) -> tuple[budget.Budget, ...]:
    """Gives the budgets that the turn shares, or raises `NotYetError`."""
    if turn.lane is Lane.BACKGROUND and (ahead := turns.ahead_of(db, turn)):
        # They begin in order too, or a later one could hold the budget that an earlier one needs.
        kind = services.kinds[turn.kind]
        if TurnState.WAITING in ahead or kind.needs_earlier(db, turn, services.loop):
            raise NotYetError
    if (shared := budget.admit(db, services, sender)) is None:
        raise NotYetError
    return shared


def _log_failure(failure: Failure | None) -> None:
    # Not its detail: a provider's error can quote the request.
    if failure:
        where = f" at {failure.host}" if failure.host else ""
        logger.warning("Model %s%s failed: %s", failure.model, where, failure.kind)


def _start(services: Services, turn_id: int, journal: Journal, db: Session) -> Start | None:
    turn = outcomes.lock_unfinished(db, turn_id)
    if turn is None:
        return None
    journal.require_turn(db)
    sender = Sender(id=turn.sender_id, username=turn.username)
    # One that was begun before a restart is seen through.
    if turn.started_at is None and (notice := budget.exhausted(db, services, sender)):
        turn.state, turn.finished_at, turn.notice = TurnState.BROKEN, services.now(), notice
        logger.info("Not begun: %s", notice.code)
        return None
    shared = () if turn.started_at else _admit(db, services, turn, sender)
    chat = chats.of_turn(db, turn)
    loop = services.loop_with(chat.writer_model)
    outcomes.start(db, turn, services.now())
    turn.writer_model, turn.judge_model = loop.writer.name, loop.judge_model.name
    turn.prompts_hash = loop.prompts.digest
    zone = chat.timezone or turn.input.get("timezone") or loop.timezone
    return Start(
        turn_id=turn.id,
        kind=turn.kind,
        sender=sender,
        address=address_of(turn, chat),
        reply_to=turn.reply_to,
        language=turn.language,
        loop_options={
            "rounds": chat.rounds or loop.rounds,
            "pass_percent": chat.pass_percent or loop.pass_percent,
            "language": chat.language or loop.language,
            "effort": chat.effort or loop.effort,
            "rhyme_book": chat.rhyme_book or loop.rhyme_book,
            "reading_tokens": budget.left_for(db, services, sender),
            "today": day_in(zone, turn.created_at),
        },
        prepared=services.kinds[turn.kind].prepare(db, turn, loop, services.history_tokens),
        previews=chat.previews is not False,
        writer=chat.writer_model,
        in_background=turn.lane is Lane.BACKGROUND,
        is_one_of_many=services.is_one_of_many(turn),
        shared_budgets=shared,
    )


def _status_card(services: Services, start: Start, journal: Journal) -> StatusCard:
    at, key = start.address, keys.turn_key(start.turn_id)

    async def show(card: Card) -> None:
        card = card.model_copy(update={"background": start.is_one_of_many})
        await services.database.transact(journal.require_turn)
        await services.channel.show(
            at, key, card, urgency=Urgency.PROGRESS, reply_to=start.reply_to
        )

    return StatusCard(Words(start.language), start.turn_id, show, PACES[at.platform])


async def _on_event(journal: Journal, status: StatusCard, event: Event) -> None:
    if isinstance(event, Called | Evaluated | RubricFrozen):
        journal.add(event)
    else:
        await journal.flush()  # A stop must find the draft that the status speaks of.
        await status.on_event(event)


def _with_limits_and_fallback(
    loop: Loop, services: Services, start: Start, status: StatusCard
) -> Loop:
    """Each try at a call holds a slot, so a turn that waits out an outage holds none."""

    def is_spent(db: Session) -> bool:
        return any(each.left(db, services) <= 0 for each in start.shared_budgets)

    async def within_budget(model: Model, request: Request) -> Completion | Failure:
        is_over = await services.database.read(is_spent) if start.shared_budgets else False
        if is_over:
            return Failure(kind=FailureKind.BUDGET, model=model.name)
        return await model.complete(request)

    in_slot = partial(services.slots.complete, priority=start.priority)
    loop, outages = loop.wrapped(in_slot), services.outages
    if start.address.platform == "telegram":
        wait = OutageWait(outages, partial(tell_of_outage, services), status.on_waiting)
        loop = wait.around(loop, outages.fallback and WrappedModel(outages.fallback, in_slot))
    return loop.wrapped(within_budget)
