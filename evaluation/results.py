"""What every kind of run has in common: a row, its result, and the kinds of error."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Protocol, TypeVar

from loop.model import Failure, FailureKind, Usage
from loop.records import Brief
from loop.types import Fault, Frozen, Notice

_EXAMPLES = 3
_KINDS_SHOWN = 5
_SERVICE_FAILURES = {
    FailureKind.KEY,
    FailureKind.QUOTA,
    FailureKind.REGION,
    FailureKind.RATE_LIMIT,
    FailureKind.NO_SUCH_MODEL,
    FailureKind.UNREACHABLE,
    FailureKind.TIMEOUT,
    FailureKind.PROVIDER,
    FailureKind.DEADLINE,
    FailureKind.EMBEDDED,
}


class Mark(StrEnum):
    OK = "OK"
    FP = "FP"
    FN = "FN"
    RE = "RE"
    """The right label, for a wrong reason."""
    PASS = "PASS"
    FAIL = "FAIL"
    WRONG = "WRONG"
    """The worse text of a pair, or a mix-up of two labels of which neither is the positive one."""
    TIE = "TIE"
    RATED = "RATED"
    EVAL_FAILED = "EVAL_FAILED"
    """No result could be had, so the row is neither right nor wrong."""


class Result(Frozen):
    id: str
    input: str
    status: Mark
    repeat_of: str = ""
    """With `--repeats`, the id of the row that this result repeats."""
    measures: dict[str, bool | None] = {}
    """Passes and fails by name, None if unknown. `compare` pairs them, and the first decides."""
    score: float | None = None
    """In percent of the rubric's total."""
    problem: Notice | None = None
    """Why the row was sent to no model."""
    failure: Failure | None = None
    usage: Usage = Usage()
    """What the answer cost."""
    rating_usage: Usage = Usage()
    """What it cost to rate the answer afterwards."""

    @property
    def row(self) -> str:
        return self.repeat_of or self.id

    @property
    def merit(self) -> float:
        """What a search for a better prompt raises, from 0 to 100. No answer earns nothing."""
        return 100.0 * (next(iter(self.measures.values()), None) is True)

    @property
    def worth_retrying(self) -> bool:
        """Whether a service failed. Retrying a bad answer too would inflate the figures."""
        return self.failure is not None and self.failure.kind in _SERVICE_FAILURES

    @property
    def lost(self) -> bool:
        """A service failed before there was anything to keep."""
        return self.worth_retrying and self.status is Mark.EVAL_FAILED


R = TypeVar("R", bound=Result)


class Example(Frozen):
    id: str
    input: str
    comment: str | Fault = ""


class Trouble(Frozen):
    """One kind of error. The catalogues word its name and its likely cause by `kind`."""

    kind: str
    subject: str = ""
    file: str = ""
    """The prompt to change; empty where no prompt is to blame."""
    cause: str = ""
    """The catalogue key of the likely cause, if it is not the one that `kind` has."""
    count: int = 0
    examples: tuple[Example, ...] = ()


class Totals(Frozen):
    total: int
    eval_failed: int
    usage: Usage
    rating_usage: Usage
    unsteady: int | None = None
    """Rows whose repeats did not all get the same mark."""


class Trial(Protocol[R]):
    """One data set, ready to be run."""

    @property
    def result_type(self) -> type[R]: ...

    @property
    def ids(self) -> Sequence[str]: ...

    async def run(self, row_id: str, earlier: R | None, /) -> R:
        """Run one row. `earlier` is its partial result, if a service failed on the last try."""
        ...

    def summarise(self, results: Sequence[R], /) -> Totals: ...

    def troubles(self, result: R, /) -> Iterable[tuple[Trouble, str | Fault]]:
        """Each kind of error in a row, with a comment that shows it."""
        ...


def lost_brief(brief: Brief | None) -> Failure | None:
    """The failure, if a service lost the brief. Such a row was read unlike the rest: retry it."""
    failure = brief.failure if brief else None
    return failure if failure and failure.kind in _SERVICE_FAILURES else None


def totals(results: Sequence[Result]) -> dict[str, object]:
    return {
        "total": len(results),
        "eval_failed": sum(each.status is Mark.EVAL_FAILED for each in results),
        "usage": sum((each.usage for each in results), Usage()),
        "rating_usage": sum((each.rating_usage for each in results), Usage()),
    }


def fix_first(trial: Trial[R], results: Sequence[R]) -> tuple[Trouble, ...]:
    """The commonest kinds of error, the commonest first."""
    found: dict[Trouble, dict[str, Example]] = defaultdict(dict)
    for result in results:
        troubles = dict(reversed([*trial.troubles(result)]))  # A kind's first comment stands.
        if result.problem:
            troubles[Trouble(kind="unusable")] = ""
        elif result.worth_retrying:
            troubles[Trouble(kind="service")] = ""
        for trouble, comment in reversed(troubles.items()):
            example = Example(id=result.id, input=result.input, comment=comment)
            found[trouble].setdefault(result.row, example)
    commonest = sorted(found.items(), key=lambda pair: -len(pair[1]))[:_KINDS_SHOWN]
    return tuple(
        trouble.model_copy(
            update={"count": len(rows), "examples": tuple(rows.values())[:_EXAMPLES]}
        )
        for trouble, rows in commonest
    )
