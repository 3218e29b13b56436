"""Sees to it that no chat is ever stuck, and that no record is kept for longer than needed."""

import asyncio
import logging
from datetime import timedelta

from dbos import DBOS, WorkflowStatus

from bot.core.conversation import Conversation, Unfinished
from bot.durable import workflows
from bot.durable.turns import DurableTurns
from storage import Database, erasure
from storage.columns import now
from storage.delivery import inbox, leases, outbox

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 30
# Once a second DBOS looks for the cancelled among its running turns. It overlooks a deleted one.
_CANCELLING_SECONDS = 2


async def erase_chat(database: Database, chat_id: int) -> None:
    """Stop a Telegram chat's turns, and erase what the inbox, the outbox and DBOS have of it."""
    while found := await _workflows_of(database, chat_id):  # A daily may fall due meanwhile.
        if running := [each for each in found if each.status in (*workflows.OPEN, "CANCELLED")]:
            await DBOS.cancel_workflows_async([each.workflow_id for each in running])
            await asyncio.sleep(_CANCELLING_SECONDS)
        await workflows.delete(found)
    await database.transact(lambda db: outbox.erase(db, chat_id))
    await database.transact(lambda db: inbox.erase(db, chat_id))


async def _workflows_of(database: Database, chat_id: int) -> list[WorkflowStatus]:
    """By their turns too, since a group that became a supergroup has some under its old id."""
    found = await workflows.workflows()
    turn_ids = await database.read(lambda db: erasure.turn_ids(db, "telegram", chat_id))
    return [
        each
        for each in found
        if workflows.is_in_chat(each, chat_id) or workflows.turn_of(each) in turn_ids
    ]


class Upkeep:
    def __init__(self, conversation: Conversation, turns: DurableTurns) -> None:
        self._conversation = conversation
        self._database = conversation.services.database
        self._turns = turns
        self._lingering: set[int] = set()
        self._seen_unqueued: set[int] = set()

    async def take_over(self, dead: list[str]) -> None:
        """Put the turns of dead processes back at the head of their chats' queues."""
        if recovered := await DBOS.recover_workflows_async(dead):
            logger.info("Resuming %d turns of a process that has ended", len(recovered))
        self._turns.wake()

    async def after_restart(self) -> None:
        """Queue every unanswered turn ahead of anything new; another release's start again."""
        found = await workflows.workflows(status=workflows.OPEN)
        foreign = [each for each in found if each.app_version != workflows.VERSION]
        await self._abandon(foreign, sparing=await self._unfinished())
        await workflows.delete(foreign)
        for address, turn_id in await self._unqueued():
            await self._turns.submit(address, turn_id)

    async def sweep(self) -> None:
        given_up = await workflows.workflows(status=workflows.GIVEN_UP)
        await self._abandon(given_up)
        await workflows.delete(given_up)
        await self._free_stuck_chats()
        await self._purge()
        await self._submit_overlooked()

    async def _purge(self) -> None:
        before = (now() - timedelta(seconds=_CANCELLING_SECONDS)).isoformat()
        cancelled = await workflows.workflows(status="CANCELLED", completed_before=before)
        await workflows.delete(cancelled + await workflows.workflows(status="SUCCESS"))

    async def _free_stuck_chats(self) -> None:
        pending = await workflows.workflows(status="PENDING")
        # A worker that was wrongly taken for dead can claim a turn before it has a lease again.
        known = {lease.id for lease in await self._database.read(leases.everyone)}
        if unknown := {each.executor_id or "" for each in pending} - known:
            await self.take_over(list(unknown))
        # A turn has ended but its workflow has not, where DBOS found the disk full at that moment.
        ended = {workflows.turn_of(each) for each in pending} - await self._unfinished()
        for turn_id in ended & self._lingering:
            await self._conversation.abandon_turn(turn_id)
            await self._turns.cancel(turn_id)
        self._lingering = ended

    async def _abandon(
        self, found: list[WorkflowStatus], sparing: frozenset[int] = frozenset()
    ) -> None:
        """Show each turn's ending, which for one that has none is that it broke."""
        for turn_id in sorted({workflows.turn_of(each) for each in found} - sparing):
            await self._conversation.abandon_turn(turn_id)

    async def _unfinished(self) -> frozenset[int]:
        return frozenset(turn_id for _, turn_id in await self._conversation.unfinished_turns())

    async def _unqueued(self) -> list[Unfinished]:
        queued = {
            workflows.turn_of(each) for each in await workflows.workflows(status=workflows.OPEN)
        }
        unfinished = await self._conversation.unfinished_turns()
        return [turn for turn in unfinished if turn.turn_id not in queued]

    async def _submit_overlooked(self) -> None:
        """Under load many a turn is stored and about to be queued: only a second sight counts."""
        unqueued = await self._unqueued()
        for address, turn_id in unqueued:
            if turn_id in self._seen_unqueued:
                await self._turns.submit(address, turn_id)
        self._seen_unqueued = {turn.turn_id for turn in unqueued}
