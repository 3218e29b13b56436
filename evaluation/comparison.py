"""Two runs on the same data, paired row by row. The repeats of a row are averaged first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Literal

from evaluation.folder import Report
from evaluation.manifest import Setting
from evaluation.results import Mark, Result
from evaluation.statistics import Coefficient, Rate, mean, paired_difference, rate_of, sign_test
from loop.types import BadInputError, Frozen

SIGNIFICANT = 0.05
_YARDSTICK = {
    *("rubric", "rubrics", "answer_key", "brief", "panel"),
    *("prompts/judge.md", "prompts/judge_case.md"),
}

Tries = Sequence[Result]
Pairs = Sequence[tuple[Tries, Tries]]
Finding = Literal["better", "worse", "noise"]


class ChangedRow(Frozen):
    id: str
    input: str
    before: Mark
    after: Mark


class PairedTest(Frozen):
    difference: Coefficient
    """The later figure minus the earlier, in points of 100."""
    p_value: float

    def finding(self, comparisons: int = 1) -> Finding:
        """Among several comparisons one stands out by chance more often, so each needs more."""
        low, high = self.difference.low, self.difference.high
        if self.p_value >= SIGNIFICANT / comparisons or low is None or high is None:
            return "noise"
        return "better" if low > 0 else "worse" if high < 0 else "noise"


class PairedRates(PairedTest):
    """One measure, on the rows where both runs have it."""

    before: Rate
    after: Rate
    fixed: tuple[ChangedRow, ...]
    broke: tuple[ChangedRow, ...]


class PairedScores(PairedTest):
    before: float | None
    after: float | None
    rose: int
    fell: int


class Comparison(Frozen):
    changed: dict[str, tuple[Setting, Setting]]
    other_yardstick: bool
    """Replies were rated by another judge or rubric, which alone can move the figures."""
    left_out: int
    """Rows with no result in one run or both."""
    without_result: tuple[int, int]
    """How many rows have no result in each run. No other figure shows that answers were lost."""
    measures: dict[str, PairedRates]
    """By name. The first is the one that decides whether the later run is better."""
    scores: PairedScores | None
    closeness: PairedScores | None = None
    """For a judge's scores: 100 less their distance from the true ones."""
    errors: dict[Mark, tuple[int, int]]
    """FP and FN, before and after."""

    @property
    def headline(self) -> PairedTest | None:
        return next(iter(self.measures.values()), self.closeness)


def compare(before: Report, after: Report) -> Comparison:
    if (before.run.kind, before.run.rows_hash) != (after.run.kind, after.run.rows_hash):
        first, second = (each.run.sources["data"].name for each in (before, after))
        raise BadInputError("eval_other_data", first=first, second=second)
    earlier, later = (
        by_row(each for each in report.details if each.status is not Mark.EVAL_FAILED)
        for report in (before, after)
    )
    pairs = [(tries, later[row]) for row, tries in earlier.items() if row in later]
    if not pairs:
        raise BadInputError("eval_nothing_paired")
    changed = before.run.differences(after.run)
    changed.pop("data", None)  # The same rows, saved another way.
    # Under another positive label, an FP is not the same mistake.
    has_errors = before.run.kind in {"labelled", "verdicts"} and "positive" not in changed
    rows = max(each.run.rows // each.run.repeats for each in (before, after))
    return Comparison(
        changed=changed,
        other_yardstick=before.run.kind == "generation"
        and (_rater(before) != _rater(after) or bool(changed.keys() & _YARDSTICK)),
        left_out=rows - len(pairs),
        without_result=(rows - len(earlier), rows - len(later)),
        measures=_measures(pairs),
        scores=_scores(pairs, lambda each: each.score),
        closeness=_scores(pairs, lambda each: getattr(each, "closeness", None)),
        errors={
            mark: (_count(mark, (a for a, _ in pairs)), _count(mark, (b for _, b in pairs)))
            for mark in (Mark.FP, Mark.FN)
            if has_errors and (before.run.kind == "verdicts" or before.run.settings.get("positive"))
        },
    )


def merit_gained(before: Iterable[Result], after: Iterable[Result]) -> PairedScores | None:
    """The change in `Result.merit`. Unlike in `compare`, an unanswered row counts, as a miss."""
    earlier, later = by_row(before), by_row(after)
    pairs = [(tries, later[row]) for row, tries in earlier.items() if not tries[0].problem]
    return _scores(pairs, lambda each: each.merit)


def by_row(results: Iterable[Result]) -> dict[str, list[Result]]:
    rows = defaultdict(list)
    for each in results:
        rows[each.row].append(each)
    return dict(rows)


def _count(mark: Mark, rows: Iterable[Tries]) -> int:
    return round(sum(fmean(each.status is mark for each in tries) for tries in rows))


def _rater(report: Report) -> str:
    return report.run.models.get("final_judge") or report.run.models["judge"]


def _measures(pairs: Pairs) -> dict[str, PairedRates]:
    found = {name: each for name in pairs[0][0][0].measures if (each := _paired(pairs, name))}
    strict, plain = found.get("strict_accuracy"), found.get("accuracy")
    # The rows that both evaluators rated can be the easy ones, and then tell nothing of the rest.
    if (
        strict
        and plain
        and (_above(strict.before, plain.before) or _above(strict.after, plain.after))
    ):
        del found["strict_accuracy"]
    return found


def _above(one: Rate, other: Rate) -> bool:
    return one.count * other.of > other.count * one.of


def _paired(pairs: Pairs, name: str) -> PairedRates | None:
    def rated(tries: Tries) -> list[Result]:
        """The tries that have this measure, those that failed it first."""
        known = (each for each in tries if each.measures.get(name) is not None)
        return sorted(known, key=lambda each: bool(each.measures[name]))

    def passes(tries: Tries) -> int:
        return sum(bool(each.measures[name]) for each in tries)

    def pooled(rows: Sequence[Tries]) -> Rate:
        return rate_of(sum(map(passes, rows)), sum(map(len, rows)), max(map(len, rows)))

    known = [(a, b) for a, b in ((rated(a), rated(b)) for a, b in pairs) if a and b]
    if not known:
        return None
    changes = [100 * (passes(b) / len(b) - passes(a) / len(a)) for a, b in known]
    moves = list(zip(known, changes, strict=True))
    fixed = tuple(_moved(a[0], b[-1]) for (a, b), change in moves if change > 0)
    broke = tuple(_moved(a[-1], b[0]) for (a, b), change in moves if change < 0)
    return PairedRates(
        before=pooled([a for a, _ in known]),
        after=pooled([b for _, b in known]),
        fixed=fixed,
        broke=broke,
        difference=_difference(changes),
        p_value=sign_test(len(fixed), len(broke)),
    )


def _moved(before: Result, after: Result) -> ChangedRow:
    return ChangedRow(id=before.row, input=before.input, before=before.status, after=after.status)


def _scores(pairs: Pairs, figure: Callable[[Result], float | None]) -> PairedScores | None:
    means = [(mean(map(figure, a)), mean(map(figure, b))) for a, b in pairs]
    scores = [(a, b) for a, b in means if a is not None and b is not None]
    if not scores:
        return None
    rose, fell = sum(b > a for a, b in scores), sum(b < a for a, b in scores)
    return PairedScores(
        before=mean(a for a, _ in scores),
        after=mean(b for _, b in scores),
        rose=rose,
        fell=fell,
        difference=_difference([b - a for a, b in scores]),
        p_value=sign_test(rose, fell),
    )


def _difference(changes: Sequence[float]) -> Coefficient:
    return paired_difference(changes, binary=set(changes) <= {-100, 0, 100})
