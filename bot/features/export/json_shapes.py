"""The JSON that commands print and /export sends. Keys may be added, but never changed."""

from decimal import Decimal
from typing import Any

from bot.catalogue import Words
from bot.core.footer import name_of
from bot.features.grading.marks import Mark
from bot.features.grading.rubric_cards import deduction_reason
from loop.model import Usage
from loop.records import Brief, Claim, Outcome, Rating, Round, Verdict
from loop.rubric import Criterion, Deducted, Rubric, Score
from loop.types import Fault

Json = dict[str, Any]


def outcome_json(words: Words, outcome: Outcome) -> Json:
    return {
        "status": outcome.status.value,
        "reply": outcome.reply,
        "score": _number(outcome.score),
        "best_round": outcome.best_round,
        "limit": outcome.limit and outcome.limit.value,
        "failure": outcome.failure and words.failure(outcome.failure),
        "usage": outcome.usage.model_dump(),
        "rounds": [_round(words, each) for each in outcome.rounds],
        "rubric": rubric_json(words, outcome.rubric),
        "brief": outcome.brief and _brief(words, outcome.brief),
    }


def _brief(words: Words, brief: Brief) -> Json:
    said = {
        "intent",
        "reader",
        "form",
        "unchecked",
        "count",
        "lines",
        "version",
        "option",
        "sources",
        "partly_read",
        "pages",
        "demands",
        "once",
    }
    return brief.model_dump(mode="json", include=said) | {
        "limits": [
            {"quote": each.quote, **each.check.model_dump(exclude_none=True)}
            for each in brief.limits
        ],
        "unread": [{"name": each.name, "cause": words.notice(each.cause)} for each in brief.unread],
        "failure": brief.failure and words.failure(brief.failure),
    }


def mark_json(words: Words, mark: Mark, usage: Usage) -> Json:
    """A text that was not graded keeps its place among the lines."""
    file: Json = {"file": mark.paper.name}
    if mark.verdict is None:
        nothing: Json = {"score": None, "evaluation_details": [], "scoring_summary": None}
        return {**file, "status": "not_graded", **nothing, "error": mark.problem}
    return {**file, **marked_json(words, mark), "usage": usage.model_dump()}


def marked_json(words: Words, mark: Mark) -> Json:
    """The verdict as it counts, and whose it is."""
    assert mark.verdict is not None and mark.judged is not None
    paper, overruled = mark.paper, mark.verdict != mark.judged
    return verdict_json(words, mark.verdict) | {
        "pupil": paper.pupil,
        "marked_by": mark.marked_by,
        "judge": verdict_json(words, mark.judged) if overruled else None,
        "comment": paper.decision.comment,
        "transcript": mark.text if paper.transcribed else None,
        "notes": [words.notice(note) for note in paper.notes],
    }


def verdict_json(words: Words, verdict: Verdict) -> Json:
    return {
        "status": verdict.status.value,
        "score": _number(verdict.final_score),
        "gaps": list(verdict.gaps),
        "faults": [fault_json(words, fault) for fault in verdict.faults],
        "advice": [fault_json(words, fault) for fault in verdict.advice],
        "kept_faults": [fault_json(words, fault) for fault in verdict.kept_faults],
        "claims": [_claim(claim) for claim in verdict.claims],
        "evaluation_details": [_rating(words, rating) for rating in verdict.ratings],
        "rulings": [_rating(words, ruling) for ruling in verdict.rulings],
        "scoring_summary": verdict.score and _scoring(words, verdict.score),
        "metadata": verdict.metadata,
        "typos": [typo.model_dump() for typo in verdict.typos],
        "weakest": verdict.weakest or None,
        "absent_judges": list(verdict.absent),
        "impossible": verdict.impossible or None,
        "failure": verdict.failure and words.failure(verdict.failure),
    }


def fault_json(words: Words, fault: Fault) -> Json:
    return {
        "kind": fault.kind,
        "line": fault.line,
        "text": fault.text,
        "message": words.fault(fault),
    }


def rubric_json(words: Words, rubric: Rubric) -> Json:
    return {
        "name": rubric.name,
        "description": rubric.description,
        "total": _number(rubric.total),
        "pass_mark": _number(rubric.pass_mark),
        "dimensions": [
            {
                "name": dimension.name,
                "points": _number(dimension.points),
                "weight": _number(dimension.weight),
                "criteria": [_criterion(each) for each in dimension.criteria],
            }
            for dimension in rubric.dimensions
        ],
        "ratings": _plain(rubric.ratings),
        "deductions": [_plain(each.model_dump()) for each in rubric.deductions],
        "caps": [_plain(each.model_dump()) for each in rubric.caps],
        "rulings": [_plain(each.model_dump()) for each in rubric.rulings],
        "mean": rubric.mean,
        "rounding": rubric.rounding and _plain(rubric.rounding.model_dump()),
        "letters": [_plain(each.model_dump()) for each in rubric.letters],
        "checks": [each.model_dump(exclude_none=True) for each in rubric.checks],
        "warnings": [words.notice(warning) for warning in rubric.warnings],
        "origin": rubric.origin.value,
    }


def _round(words: Words, each: Round) -> Json:
    return {
        "draft": each.draft,
        **verdict_json(words, each.verdict),
        "repairs": [repair.model_dump(exclude={"faults"}) for repair in each.repairs],
        "lost_to": each.lost_to,
        "why_lost": each.why_lost or None,
        "tools_used": list(each.tools_used),
        "injections": [injection.model_dump() for injection in each.injections],
    }


def _claim(claim: Claim) -> Json:
    told = {"quote", "status", "evidence", "source", "program", "value"}
    told |= {"url"} if claim.url else set()
    return {
        name: each or None for name, each in claim.model_dump(mode="json", include=told).items()
    }


def _rating(words: Words, rating: Rating) -> Json:
    return {
        "id": rating.id,
        "name": name_of(words, rating),
        "rating": rating.rating,
        "reasoning": rating.reasoning or (words("verdicts.by_code") if rating.by_code else ""),
        "evidence": list(rating.evidence),
        "gap": rating.gap or " ".join(map(words.fault, rating.faults)),
        "met": rating.met,
        "must_pass": rating.must_pass,
        "by_code": rating.by_code,
        "split": dict(rating.split),
    }


def _scoring(words: Words, score: Score) -> Json:
    return {
        "dimension_scores_100": _by_name(
            [(each.name, _number(each.percent)) for each in score.dimensions]
        ),
        "weighted_total_score_100": _number(score.weighted_percent),
        "quality_score": _number(score.quality),
        "deductions": _by_name(
            [(each.rule.name, _deducted(words, each)) for each in score.deductions]
        ),
        "total_deduction": _number(score.total_deduction),
        "bonuses": _by_name([(each.rule.name, _number(each.value)) for each in score.bonuses]),
        "unrounded_score": _number(score.unrounded),
        "letter": score.letter or None,
        "cap": score.cap and _plain(score.cap.model_dump()),
        "final_score": _number(score.final),
        "total": _number(score.total),
        "pass_mark": _number(score.pass_mark),
    }


def _deducted(words: Words, deducted: Deducted) -> Json:
    comment = deduction_reason(words, deducted)
    return {"deduction_value": _number(deducted.value), "comment": comment}


def _criterion(criterion: Criterion) -> Json:
    return _plain(criterion.model_dump(exclude={"levels", "check"})) | {
        "levels": [_plain(level.model_dump()) for level in criterion.levels],
        "check": criterion.check and criterion.check.model_dump(exclude_none=True),
    }


def _by_name(pairs: list[tuple[str, Any]]) -> Json:
    """A name that is used twice gets a number, so that neither figure is lost."""
    named: Json = {}
    for number, (name, value) in enumerate(pairs, 1):
        named[f"{name} ({number})" if name in named else name] = value
    return named


def _plain(fields: Json) -> Json:
    return {name: _number(v) if isinstance(v, Decimal) else v for name, v in fields.items()}


def _number(value: Decimal | None) -> int | float | None:
    if value is None:
        return None
    return int(value) if value == value.to_integral_value() else float(value)
