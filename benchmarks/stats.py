"""Times /stats over 100,000 turns of one month.

python -m benchmarks.stats [URL of an empty database]
"""

import asyncio
import random
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import bindparam, insert, text, update
from sqlmodel import Session, select

from benchmarks.conversation import copy_first_turn, median_ms
from storage import Database
from storage.feedback.audits import Audit
from storage.feedback.votes import Vote
from storage.tables import StoredCall, Turn
from tests.bot.harness import ANN, Harness

TURNS = 100_000
MONTH = timedelta(days=30)


def add_turns(db: Session, ids: range, now: datetime) -> None:
    """One in twenty has a vote, and as many an audit."""
    copy_first_turn(db, ids)
    chance = random.Random(ids.start)
    times = {each: now - MONTH * (1 - each / TURNS) for each in ids}
    waits = {each: timedelta(seconds=chance.lognormvariate(2, 1)) for each in ids}
    turns = [{"id": n, "created_at": at - waits[n], "finished_at": at} for n, at in times.items()]
    db.execute(update(Turn), turns)
    calls = StoredCall.__table__
    dating = update(calls).where(calls.c.turn_id == bindparam("turn"))
    db.execute(dating, [{"turn": n, "created_at": at} for n, at in times.items()])
    some = ids[::20]
    db.execute(insert(Vote), [{"turn_id": n, "sender_id": 1, "liked": n % 3 > 0} for n in some])
    db.execute(
        insert(Audit), [{"turn_id": n, "passed": True, "created_at": times[n]} for n in some]
    )


async def main(url: str) -> None:
    with closing(Database(url)) as database:
        database.migrate()
        if await database.read(lambda db: db.exec(select(Turn.id).limit(1)).first()):
            raise SystemExit(f"{database.place} is not empty.")
        bot = Harness(database)
        bot.configure(allowed_users=(str(ANN.id),))
        bot.time = datetime.now(UTC)
        await bot.two_rounds()
        for first in range(2, TURNS + 1, 5000):
            ids = range(first, min(first + 5000, TURNS + 1))
            await database.transact(partial(add_turns, ids=ids, now=bot.time))
        if not database.file:  # A live server does this by itself.
            await database.transact(lambda db: db.execute(text("ANALYZE")))
        for days in (1, 7, 30):
            taken = await median_ms(partial(bot.send, f"/stats {days}"))
            print(f"/stats {days}: {taken:.0f} ms ({bot.last.text.splitlines()[1]})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(sys.argv[1] if sys.argv[1:] else f"sqlite:///{folder}/redraft.db"))
