"""How turns are named and found among DBOS's workflows."""

import asyncio
from collections.abc import Awaitable, Coroutine
from contextvars import Context
from typing import Any, TypeVar

from dbos import DBOS, WorkflowStatus

from bot.core.ports import Address

T = TypeVar("T")

QUEUE = "turns"
VERSION = "3"
"""Raise this when a turn's steps change, or the class or module of a result, which is pickled.

Older turns then start again.
"""

OPEN = ["ENQUEUED", "PENDING"]
GIVEN_UP = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


def workflow_id(turn_id: int) -> str:
    # Padded: SQLite before 3.42 keeps whole seconds, and DBOS breaks ties by this text.
    return f"turn-{turn_id:019d}"


def turn_of(workflow: WorkflowStatus) -> int:
    return int(workflow.workflow_id.removeprefix("turn-"))


def partition(address: Address) -> str:
    return f"{address.chat_id}/{address.topic_id}"


def is_in_chat(workflow: WorkflowStatus, chat_id: int) -> bool:
    return (workflow.queue_partition_key or "").startswith(f"{chat_id}/")


async def workflows(**filters: Any) -> list[WorkflowStatus]:
    return await DBOS.list_workflows_async(load_input=False, load_output=False, **filters)


async def is_erased(turn_id: int) -> bool:
    return not await _unrecorded(workflows(workflow_ids=[workflow_id(turn_id)]))


async def last_step(turn_id: int) -> int:
    """The highest number among the turn's recorded steps."""
    look_up = DBOS.list_workflow_steps_async(workflow_id(turn_id), load_output=False)
    return max((step["function_id"] for step in await _unrecorded(look_up)), default=0)


def _unrecorded(look_up: Coroutine[Any, Any, T]) -> Awaitable[T]:
    """In the workflow's own context a look-up would be a step, and so need the record."""
    return asyncio.create_task(look_up, context=Context())


async def delete(found: list[WorkflowStatus]) -> None:
    """Their steps go with them, and so all that the models read and wrote."""
    if found:
        await DBOS.delete_workflows_async([workflow.workflow_id for workflow in found])
