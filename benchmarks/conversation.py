"""Times /verdicts as a chat grows, and runs many turns at once.

python -m benchmarks.conversation
"""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial

from sqlalchemy import insert
from sqlmodel import Session

from loop.calls import run_plainly
from storage import Database
from storage.tables import StoredCall, StoredRound, Turn
from tests.bot.harness import PRIVATE, Harness
from tests.fakes.scripted import Gate

SIZES = (1_000, 100_000)
OPEN_TURNS = 1_000


def copy_first_turn(db: Session, ids: range) -> None:
    for table, key in ((Turn, "id"), (StoredRound, "turn_id"), (StoredCall, "turn_id")):
        columns = table.__table__
        rows = db.execute(columns.select().where(columns.c[key] == 1)).mappings().all()
        db.execute(insert(columns), [{**row, key: new} for new in ids for row in rows])


async def median_ms(work: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(50):
        started = time.perf_counter()
        await work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


async def growth(bot: Harness) -> None:
    await bot.two_rounds()
    stored, medians = 1, []
    for size in SIZES:
        for first in range(stored + 1, size + 1, 5000):
            ids = range(first, min(first + 5000, size + 1))
            await bot.database.transact(partial(copy_first_turn, ids=ids))
        stored = size
        medians.append(await median_ms(partial(bot.send, "/verdicts")))
        print(f"/verdicts with {size:,} turns in the chat: {medians[-1]:.1f} ms")
    print(f"ratio: {medians[-1] / medians[0]:.2f}")


async def crowd(bot: Harness) -> None:
    gate = Gate("A reply.")
    bot.model.script(writer=gate)
    chats = [PRIVATE.model_copy(update={"chat_id": n + 1}) for n in range(OPEN_TURNS)]
    started = time.perf_counter()
    await asyncio.gather(*(bot.send("hello", at=chat) for chat in chats))
    running = asyncio.gather(*(bot.conversation.run_turn(n, run_plainly) for n in bot.queue))
    await gate.reached(OPEN_TURNS, timeout=120)
    gate.release()
    await running
    answered = sum(shown.text == "A reply." for shown in bot.cards.values())
    print(
        f"{answered} of {OPEN_TURNS} open turns answered in {time.perf_counter() - started:.1f} s"
    )


async def main() -> None:
    for measure in (growth, crowd):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Database(f"sqlite:///{folder}/redraft.db")) as database,
        ):
            database.migrate()
            await measure(Harness(database))


if __name__ == "__main__":
    asyncio.run(main())
