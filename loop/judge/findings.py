"""Everything that code and a caller's evaluators can say of a draft, before the judge is asked."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial

import prosody
from loop.checks import measure, possible_authors, run_checks
from loop.checks.form import as_fault, as_meant, scan
from loop.checks.kinds import Form
from loop.checks.scopes import is_located
from loop.model.base import Failure, FailureKind
from loop.options import Evaluator
from loop.records import Rating, Round, Status, Verdict, Working, without_annexes
from loop.rubric.model import Criterion, Rubric, form_check, limits_of, without_aspect
from loop.rubric.scoring import HUNDRED, Metadata, is_met, scale
from loop.text.scripts import is_ideographic
from loop.tools import call_plainly
from loop.turn import Turn
from loop.types import Fault, Values
from prosody import Aspect, Family, Report

_CHANCE_TONES = Decimal("0.6")
"""Shuffled text matches this share of a pattern's tones, so that much earns nothing."""


@dataclass(frozen=True)
class Findings:
    text: str
    piece: str
    """What is checked: `text` without its notes and translation."""
    report: Report | None
    verse_faults: tuple[Fault, ...]
    other_faults: tuple[Fault, ...]
    metadata: Metadata
    workings: tuple[Working, ...] = ()
    kept_faults: tuple[Fault, ...] = ()
    if_by: dict[str, "Findings"] = field(default_factory=dict)
    """For each top line that may be the author's name, the findings if the judge says it is."""

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self.other_faults + self.verse_faults

    @property
    def cut_off(self) -> bool:
        return any(fault.kind == "cut_off" for fault in self.other_faults)

    @property
    def advice(self) -> tuple[Fault, ...]:
        return tuple(map(as_fault, self.report.advice)) if self.report else ()

    def faults_in(self, line: int) -> tuple[Fault, ...]:
        return tuple(each for each in self.verse_faults if each.line == line)

    def plus(self, faults: tuple[Fault, ...]) -> "Findings":
        return replace(self, other_faults=self.other_faults + faults)

    def verdict(self, status: Status, **judgement: object) -> Verdict:
        measured = {
            "faults": self.faults,
            "advice": self.advice,
            "kept_faults": self.kept_faults,
            "form": self.report.form if self.report else None,
            "metadata": self.metadata,
        }
        return Verdict.model_validate({"status": status} | measured | judgement)


def inspect(
    rubric: Rubric, text: str, *, form: str | None = None, cut_off: bool = False
) -> Findings:
    """Run the rubric's checks. `form` holds a poem to the tune that it was first found to have."""
    piece = without_annexes(text, rubric)
    report, miscounted = _scanned(rubric, piece, form)
    kept: tuple[Fault, ...] = ()
    if report:
        report, kept = as_meant(report, rubric.kept_faults, own=rubric.own_poem)
    verse = report is not None
    cut = (Fault(kind="cut_off", code="cut_off"),) if cut_off else ()
    return Findings(
        text=text,
        piece=piece,
        report=report,
        verse_faults=(*miscounted, *map(as_fault, report.faults)) if report else (),
        other_faults=cut + run_checks(limits_of(rubric), piece, verse=verse),
        metadata=measure(piece, verse=verse),
        kept_faults=kept,
    )


def inspect_paper(rubric: Rubric, text: str, given: Metadata) -> Findings:
    """As `inspect`, for a text that someone has handed in. `given` overrides what is measured."""

    def of(text: str) -> Findings:
        found = inspect(rubric, text)
        return replace(found, metadata=found.metadata | given)

    return replace(
        of(text), if_by={name: of(rest) for name, rest in possible_authors(text).items()}
    )


def findings_of(rubric: Rubric, reviewed: Round) -> Findings:
    """Inspect a round's draft again, keeping its recorded faults, such as an evaluator's."""
    found = inspect(rubric, reviewed.draft, form=reviewed.verdict.form)
    others = tuple(fault for fault in reviewed.verdict.faults if fault not in found.verse_faults)
    return replace(found, other_faults=others)


def _scanned(rubric: Rubric, text: str, found: str | None) -> tuple[Report | None, list[Fault]]:
    """The report on the poem, if it is one, and the fault of a wrong number of poems."""
    asked = form_check(rubric)
    if asked and asked.poems is not None:
        return scan(asked.name, text, asked.poems)
    if name := found or (asked and asked.name):
        return scan(name, text)
    has_aspects = any(criterion.aspects for criterion in rubric.criteria)
    report = prosody.check(text, None) if has_aspects else None
    return report if report and report.form else None, []


def applicable(rubric: Rubric, findings: Findings) -> Rubric:
    """The rubric without its criterion for 对仗, if the draft's form has no parallel lines."""
    if findings.report is None or findings.report.parallel:
        return rubric
    return without_aspect(rubric, "parallel")


def unmeasured(rubric: Rubric, findings: Findings) -> list[str]:
    """The sides of verse form that code left alone, so that the judge knows to look."""
    report = findings.report
    if report is None or (report.family is Family.FREE and not rubric.unchecked):
        return []
    return [each for each in _sides(findings) if each not in _shares(report)]


def _shares(report: Report) -> dict[Aspect, float]:
    shares = dict(report.shares)
    if report.family is Family.CI and Aspect.STRUCTURE in shares:
        # A rare tune's tones are scanned too: a few departures are advice, and many are a fault.
        shares.setdefault(Aspect.TONE, shares[Aspect.STRUCTURE])
    return shares


def _sides(findings: Findings) -> list[Aspect]:
    """Chinese verse has tones where other verse has metre, unless it is counted as a haiku is."""
    measured = findings.report.shares if findings.report else {}
    lacking = Aspect.METRE if is_ideographic(findings.piece) else Aspect.TONE
    return [each for each in Aspect if each is not lacking or each in measured]


def rate_in_code(rubric: Rubric, findings: Findings) -> dict[str, Rating]:
    """Ratings for the criteria that code can measure; the judge is not asked about these."""
    ratings = {}
    for criterion in rubric.criteria:
        if measured := _measure(criterion, findings):
            percent, faults = measured
            steps = scale(criterion, rubric)
            name = next((name for name, least in steps.items() if least <= percent), [*steps][-1])
            ratings[criterion.id] = Rating(
                id=criterion.id,
                name=criterion.name,
                rating=name,
                percent=percent,
                met=is_met(rubric, criterion, name, percent)
                and not any(fault.bars_passing for fault in faults),
                must_pass=criterion.must_pass,
                by_code=True,
                faults=faults,
            )
    return ratings


def _measure(criterion: Criterion, findings: Findings) -> tuple[Decimal, tuple[Fault, ...]] | None:
    """None unless code has measured all that the criterion asks."""
    report, piece = findings.report, findings.piece
    if criterion.check and not isinstance(criterion.check, Form):
        if not is_located(criterion.check, piece):
            return None
        faults = run_checks([criterion.check], piece, verse=report is not None)
        return Decimal(0) if faults else HUNDRED, faults
    if report is None:
        return None
    shares = _shares(report)
    aspects = (
        list(shares)
        if criterion.check
        else [each for each in _sides(findings) if each in criterion.aspects]
    )
    # A poem too broken to scan has been measured, and has failed.
    if shares.get(Aspect.STRUCTURE, 1) < 1:
        aspects = [each for each in aspects if each in shares]
    if not aspects or not set(aspects) <= set(shares):
        return None
    percent = sum(_percent(each, shares[each]) for each in aspects) / Decimal(len(aspects))
    return percent, tuple(fault for fault in findings.verse_faults if fault.kind in aspects)


def _percent(aspect: Aspect, share: float) -> Decimal:
    right = Decimal(str(share))
    if aspect is Aspect.TONE:
        right = max(right - _CHANCE_TONES, Decimal(0)) / (1 - _CHANCE_TONES)
    return right * HUNDRED


async def evaluate(turn: Turn, number: int, text: str) -> tuple[tuple[Fault, ...], Failure | None]:
    """Run the caller's evaluators: their faults, and the failure of the first that raised."""
    results = [
        await turn.calls.step(
            f"evaluate.{number}.{place}", partial(_run_evaluator, evaluator, text)
        )
        for place, evaluator in enumerate(turn.options.evaluators, 1)
    ]
    faults = tuple(each for each in results if isinstance(each, Fault))
    return faults, next((each for each in results if isinstance(each, Failure)), None)


async def _run_evaluator(evaluator: Evaluator, text: str) -> Fault | Failure | None:
    name = getattr(evaluator, "__name__", type(evaluator).__name__)
    try:
        answer = await call_plainly(evaluator, text)
    except Exception as error:  # Like a judge's failure: neither a pass nor a fail.
        detail = f"{type(error).__name__}: {error}"
        return Failure(kind=FailureKind.EVALUATOR, model=name, detail=detail)
    if isinstance(answer, str):
        values: Values = {"name": name, "gap": answer}
        return Fault(kind="evaluator", code="evaluator", values=values) if answer else None
    if answer is None or answer:
        return None
    return Fault(kind="evaluator", code="evaluator_silent", values={"name": name})
