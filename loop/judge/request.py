"""What the judge is sent: the prompt, and a schema with the criteria as its keys."""

import re
from collections.abc import Sequence

from loop.checks.scopes import is_located
from loop.judge.findings import Findings, unmeasured
from loop.model.base import Message, Request, Schema
from loop.model.schemas import Shape, list_of, object_of, one_of, text_of
from loop.rubric.model import DEFAULT_RATINGS, Criterion, Dimension, Rubric, is_plain, limits_of
from loop.rubric.scoring import Metadata, is_band, questions, scale
from loop.turn import Turn

_MAX_TYPOS = 30
_ADVICE_FOR_THE_JUDGE = {"parallelism", "reading", "borrowed", "repeat", "stress"}
_LONGEST_QUOTE = 100
_MOST_QUOTES_TO_CHOOSE_FROM = 80
_CLAUSE = re.compile(r"[^\n.!?;。！？；，\"\\]+")
_SPECIAL = re.compile(r"[+*()|\[\]{}^$]")


def verdict_request(
    turn: Turn,
    findings: Findings,
    criteria: Sequence[Criterion],
    history: Sequence[Message],
    *,
    wants_typos: bool,
    again: bool,
) -> Request:
    options, rubric = turn.options, turn.plan.rubric
    instructions = options.prompts.render(
        "judge.md",
        default_ratings=list(rubric.ratings) == list(DEFAULT_RATINGS),
        ratings=list(rubric.ratings),
        has_levels=any(each.levels for each in criteria),
        has_bands=any(map(_has_bands, criteria)),
        wants_typos=wants_typos,
        language=options.language,
        plain=is_plain(rubric),
        instructions=options.judge_instructions,
    )
    case = options.prompts.render(
        "judge_case.md",
        description=rubric.description,
        dimensions=[
            (dimension, asked)
            for dimension in (*rubric.dimensions, _rulings(turn))
            if (asked := [each for each in dimension.criteria if each in criteria])
        ],
        preferences=[each for each in turn.plan.injections if each.source != "verdict"],
        notes=[each for each in turn.plan.injections if each.source == "verdict"],
        history=history,
        assignment=turn.plan.assignment,
        task=turn.plan.task,
        draft=findings.text,
        facts=_facts(rubric, findings.metadata),
        form=findings.report.form if findings.report and findings.report.shares else None,
        limits=[each for each in limits_of(rubric) if is_located(each, findings.text)],
        measured=list(findings.report.shares) if findings.report else [],
        unmeasured=unmeasured(rubric, findings),
        unchecked=rubric.unchecked,
        couplets=findings.report.parallel if findings.report else (),
        advice=[each for each in findings.advice if each.code in _ADVICE_FOR_THE_JUDGE],
        context=turn.plan.brief.context,
        faults=findings.faults,
        again=again,
    )
    if turn.plan.anchors:
        anchors = options.prompts.render(
            "judge_anchors.md", anchors=turn.plan.anchors, rubric=rubric
        )
        case = f"{anchors}\n\n{case}"
    shape = Schema(name="verdict", definition=_shape(rubric, criteria, findings.text, wants_typos))
    return Request.structured(instructions, case, shape)


def _rulings(turn: Turn) -> Dimension:
    """They are asked as criteria are, so that their quotes are verified in the same way."""
    phrase = turn.options.prompts.phrase
    return Dimension(
        name=phrase("judge", "rulings"),
        description=phrase("judge", "rulings_description"),
        criteria=questions(turn.plan.rubric),
    )


def _facts(rubric: Rubric, metadata: Metadata) -> Metadata:
    unsaid = {"counted_as"}
    # Told that there is no title, a judge takes it that one was wanted.
    ruled = [rule.field for rule in rubric.deductions] + [cap.field for cap in rubric.caps]
    if "has_title" not in ruled and not metadata.get("has_title"):
        unsaid.add("has_title")
    return {name: value for name, value in metadata.items() if name not in unsaid}


def _has_bands(criterion: Criterion) -> bool:
    return any(map(is_band, criterion.levels))


def _shape(rubric: Rubric, criteria: Sequence[Criterion], draft: str, wants_typos: bool) -> Shape:
    quote = _quote_shape(draft)
    ratings = {each.id: _rating_shape(rubric, each, quote) for each in criteria}
    fields = {"criteria": object_of(ratings)}
    if wants_typos:
        typo = object_of({"quote": text_of(40), "correction": text_of(40)})
        fields["typos"] = list_of(typo, _MAX_TYPOS)
    if not is_plain(rubric):
        fields["weakest"] = quote
    # Bounds reach only the embedded model, which would call every rubric impossible if it could.
    return object_of(fields | {"impossible": text_of(0)})


def _quote_shape(draft: str) -> Shape:
    """Where decoding is constrained, a quote from a short draft cannot be invented."""
    clauses = {each.strip()[:_LONGEST_QUOTE]: None for each in _CLAUSE.findall(draft)}
    choices = [_SPECIAL.sub(r"\\\g<0>", each) for each in clauses if each and each.isprintable()]
    if not 0 < len(choices) <= _MOST_QUOTES_TO_CHOOSE_FROM:
        return text_of(_LONGEST_QUOTE)
    return {"type": "string", "pattern": f"^({'|'.join(choices)})$"}


def _rating_shape(rubric: Rubric, criterion: Criterion, quote: Shape) -> Shape:
    # In this order, so that the rating follows from the evidence and not the other way round.
    fields = {
        "evidence": list_of(quote, 2),
        "reasoning": text_of(200),
        "rating": one_of(scale(criterion, rubric)),
    }
    if _has_bands(criterion):
        fields["points"] = {
            "type": "number",
            "minimum": float(min(level.low for level in criterion.levels)),
            "maximum": float(max(level.high for level in criterion.levels)),
        }
    return object_of(fields | {"gap": text_of(300)})
