"""The result of a request, and first drafts beside final replies over many."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, Self

from evaluation.results import Result, Totals, totals
from evaluation.statistics import Rate, mean, percent_of, rate, sign_test
from loop.records import Brief, Status, Verdict
from loop.rubric import ASKED, JUDGED, Rubric, form_of, limits_of
from loop.types import Fault, Frozen

REFERENCE = "reference_answer"
"""The id and the name of the criterion "agrees with the reference answer"."""

RatedBy = Literal["code", "steering_judge", "independent_judge", "judge", "both"]


class CriterionResult(Frozen):
    """How a text did on a criterion or a dimension. "Does what was asked" is named `asked`."""

    name: str
    met: bool
    by_code: bool
    gap: str = ""


class Assessment(Frozen):
    text: str
    passed: bool | None
    """None where the judge failed."""
    checks_passed: bool | None
    """Its form and limits, by code alone; None where it has neither."""
    score: float | None
    faults: tuple[Fault, ...]
    criteria: tuple[CriterionResult, ...]
    dimensions: tuple[CriterionResult, ...]
    impossible: str = ""

    @classmethod
    def of(cls, text: str, rubric: Rubric, verdict: Verdict) -> Self:
        items = {
            each.id: CriterionResult(
                name=each.id if each.id in {ASKED, REFERENCE} else each.name,
                met=each.met,
                by_code=each.by_code,
                gap=each.gap or ("" if each.met else each.reasoning),
            )
            for each in verdict.ratings
        }
        # A criterion that the text's form does not ask for, as 对仗 of a 绝句, has no rating.
        groups = [
            (dimension.name, rated)
            for dimension in rubric.dimensions
            if (rated := [items[each.id] for each in dimension.criteria if each.id in items])
            and dimension.criteria[0].id not in {ASKED, REFERENCE}
        ]
        # Were claims counted, only the texts with a false one would enter the rate.
        measured = [fault for fault in verdict.faults if not fault.on_evidence]
        checked = measured or form_of(rubric) or limits_of(rubric)
        sound = not any(fault.bars_passing for fault in measured)
        return cls(
            text=text,
            passed=verdict.status is Status.SATISFIED if verdict.judged else None,
            checks_passed=sound if checked else None,
            score=percent_of(verdict) if verdict.score else None,
            faults=verdict.faults,
            criteria=(*items.values(), *_penalties(verdict)),
            dimensions=tuple(
                CriterionResult(
                    name=name,
                    met=all(each.met for each in parts),
                    by_code=all(each.by_code for each in parts),
                )
                for name, parts in groups
            ),
            impossible=verdict.impossible,
        )


def _penalties(verdict: Verdict) -> list[CriterionResult]:
    """The penalties that the judge decides, as criteria that are met by avoiding them."""
    return [
        CriterionResult(
            name=f"−{float(each.rule.deduct):g}: {each.rule.name}",
            met=not each.found,
            by_code=False,
        )
        for each in (verdict.score.deductions if verdict.score else ())
        if each.rule.field == JUDGED and each.found is not None
    ]


class GenerationResult(Result):
    first: Assessment | None = None
    """The first draft as the writer gave it, before any repair."""
    final: Assessment | None = None
    rounds: int = 0
    loop_status: Status | None = None
    brief: Brief | None = None
    references: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """The types of the row's assertions that could not be run."""

    @property
    def merit(self) -> float:
        """Half for passing and half for the score, which can still rise once every row passes."""
        passed = super().merit
        return passed if self.score is None else (passed + self.score) / 2


class Change(Frozen):
    """One rate for first drafts and for final replies, on the rows where both have it."""

    first: Rate
    final: Rate
    rated_by: RatedBy
    p_value: float


class GenerationSummary(Totals):
    pass_rate: float | None
    rates: dict[str, Change]
    mean_score: dict[Literal["first", "final"], float | None]
    criteria: dict[str, Change]
    dimensions: dict[str, Change]
    mean_rounds: float | None
    rated_by: RatedBy
    final_pass_rate: Rate
    """Over every rated reply, whether or not its first draft could be rated."""


def summarise(results: Sequence[GenerationResult], judge: RatedBy) -> GenerationSummary:
    pairs = [(each.first, each.final) for each in results if each.first and each.final]
    scores = [(a.score, b.score) for a, b in pairs if None not in (a.score, b.score)]
    checked = [(a.checks_passed, b.checks_passed) for a, b in pairs]
    passed = rate(final.passed for _, final in pairs)
    return GenerationSummary.model_validate(
        totals(results)
        | {
            "pass_rate": passed.percent,
            "final_pass_rate": passed,
            "rates": {
                "pass_rate": _change([(a.passed, b.passed) for a, b in pairs], judge),
                "checks_passed": _change(checked, "code"),
            },
            "mean_score": {
                "first": mean(a for a, _ in scores),
                "final": mean(b for _, b in scores),
            },
            "criteria": _by_name(pairs, lambda each: each.criteria, judge),
            "dimensions": _by_name(pairs, lambda each: each.dimensions, judge),
            "mean_rounds": mean(each.rounds for each in results if each.final),
            "rated_by": judge,
        }
    )


def _change(pairs: Sequence[tuple[bool | None, bool | None]], rated_by: RatedBy) -> Change:
    known = [pair for pair in pairs if None not in pair]
    return Change(
        first=rate(first for first, _ in known),
        final=rate(final for _, final in known),
        rated_by=rated_by,
        p_value=sign_test(known.count((False, True)), known.count((True, False))),
    )


def _by_name(
    pairs: Sequence[tuple[Assessment, Assessment]],
    items: Callable[[Assessment], Sequence[CriterionResult]],
    judge: RatedBy,
) -> dict[str, Change]:
    found: dict[str, list[tuple[CriterionResult, CriterionResult]]] = defaultdict(list)
    for first, final in pairs:
        # One of the two has no items where the judge failed on it.
        before = {each.name: each for each in items(first)}
        for after in items(final):
            if after.name in before:
                found[after.name].append((before[after.name], after))
    return {
        name: _change(
            [(before.met, after.met) for before, after in rated],
            _rated_by({each.by_code for pair in rated for each in pair}, judge),
        )
        for name, rated in found.items()
    }


def _rated_by(by_code: set[bool], judge: RatedBy) -> RatedBy:
    """Code rates rhyme only where the lines fit the form, so one criterion may have had both."""
    if len(by_code) > 1:
        return "both"
    return "code" if True in by_code else judge
