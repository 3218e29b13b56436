"""Runs a model's Python in a worker process that has no files, network or environment."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING

from loop.evidence.figures import WEEKDAYS
from loop.types import Frozen

if TYPE_CHECKING:
    from pydantic_monty import Monty

SECONDS = 2
MEMORY_BYTES = 64 * 2**20
LONGEST_VALUE = 4000
_MOST_PRINTED_BYTES = 100_000


class Run(Frozen):
    """What came of one program. The sandbox lacks parts of Python, so an error proves nothing."""

    value: str = ""
    """Its last expression, or else what it printed."""
    literal: str = ""
    """Its last expression, as Python writes it."""
    error: str = ""
    lines: tuple[int, ...] = ()
    """Of the error's traceback, outermost first."""


def run_programs(programs: Sequence[str], today: date | None) -> list[Run]:
    """Run each in a session of its own, with the clock standing at noon `today`. It blocks."""
    if not programs:
        return []
    # Not at the top, since most turns run nothing. Not AsyncMonty, which aborts Python at exit.
    from pydantic_monty import Monty

    now = datetime.combine(today, time(12), UTC) if today else datetime.now(UTC)
    with Monty(max_processes=1, request_timeout=2 * SECONDS) as pool:
        return [_run(pool, program, now) for program in programs]


def _run(pool: "Monty", program: str, now: datetime) -> Run:
    from pydantic_monty import CollectString, MontyError, MontyRuntimeError

    printed = CollectString(max_bytes=_MOST_PRINTED_BYTES)
    try:
        with pool.checkout(
            limits={"max_feed_duration_secs": SECONDS, "max_memory": MEMORY_BYTES},
            os_policy={"datetime": now, "sleep": "zero", "random_start": {"seed": 0}},
        ) as session:
            last = session.feed_run(program, print_callback=printed)
        run = Run(value=printed.output.strip() if last is None else _text(last), literal=repr(last))
    except MontyRuntimeError as error:
        lines = tuple(frame.line for frame in error.traceback())
        return Run(error=error.display("type-msg")[:LONGEST_VALUE], lines=lines)
    except (MontyError, ValueError, MemoryError, RecursionError) as error:
        return Run(error=f"{type(error).__name__}: {error}"[:LONGEST_VALUE])
    if max(len(run.value), len(run.literal)) > LONGEST_VALUE:
        return Run(error=f"OverflowError: the result is over {LONGEST_VALUE} characters long")
    return run


def _text(value: object) -> str:
    if isinstance(value, timedelta) and not value.seconds:
        return str(value.days)
    if isinstance(value, date):  # With its weekday, which is where most slips are.
        return f"{WEEKDAYS[value.weekday()].title()} {value}"
    # Fifteen digits are all that a float holds: the rest would show as 30.120000000000005.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
