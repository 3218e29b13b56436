"""The prompt that the judge is sent."""

from collections.abc import Sequence

from loop.checks.scopes import is_located
from loop.evidence.leads import Leads
from loop.judge.findings import Findings, unmeasured
from loop.model import abilities_of
from loop.model.base import Message
from loop.records import MARKS
from loop.rubric.model import DEFAULT_RATINGS, Criterion, Dimension, Rubric, is_plain, limits_of
from loop.rubric.scoring import Metadata, is_band, questions
from loop.turn import Turn

_RECORDS = {"verdict", MARKS}
_ADVICE_FOR_THE_JUDGE = {"parallelism", "reading", "borrowed", "repeat", "stress"}


def verdict_prompt(
    turn: Turn,
    findings: Findings,
    criteria: Sequence[Criterion],
    history: Sequence[Message],
    leads: Leads | None,
    *,
    wants_typos: bool,
    again: bool,
) -> tuple[str, str]:
    """The instructions, and the case to judge."""
    options, rubric = turn.options, turn.plan.rubric
    instructions = options.prompts.render(
        "judge.md",
        default_ratings=list(rubric.ratings) == list(DEFAULT_RATINGS),
        ratings=list(rubric.ratings),
        has_levels=any(each.levels for each in criteria),
        has_bands=any(is_band(level) for each in criteria for level in each.levels),
        wants_typos=wants_typos,
        authors=list(findings.if_by),
        wants_claims=leads is not None,
        language=options.language,
        plain=is_plain(rubric),
        instructions=options.judge_instructions,
    )
    case = options.prompts.render(
        "judge_case.md",
        today=options.today,
        description=rubric.description,
        dimensions=[
            (dimension, asked)
            for dimension in (*rubric.dimensions, _rulings(turn))
            if (asked := [each for each in dimension.criteria if each in criteria])
        ],
        rulings=dict(zip((q.id for q in questions(rubric)), rubric.rulings, strict=True)),
        preferences=[each for each in turn.plan.injections if each.source not in _RECORDS],
        notes=[each for each in turn.plan.injections if each.source in _RECORDS],
        history=history,
        assignment=turn.plan.assignment,
        task=turn.plan.task,
        draft=findings.text,
        facts=_facts(rubric, findings),
        form=findings.report.form if findings.report and findings.report.shares else None,
        limits=[each for each in limits_of(rubric) if is_located(each, findings.piece)],
        measured=list(findings.report.shares) if findings.report else [],
        unmeasured=unmeasured(rubric, findings),
        unchecked=rubric.unchecked,
        couplets=findings.report.parallel if findings.report else (),
        advice=[each for each in findings.advice if each.code in _ADVICE_FOR_THE_JUDGE],
        context=turn.plan.brief.context,
        faults=findings.faults,
        kept=findings.kept_faults,
        objection=turn.plan.objection,
        again=again,
    )
    if shown := _sources(turn):  # Apart, so that an operator's judge_case.md does not lose them.
        case = f"{shown}\n\n{case}"
    if turn.plan.anchors:
        anchors = options.prompts.render(
            "judge_anchors.md", anchors=turn.plan.anchors, rubric=rubric
        )
        case = f"{anchors}\n\n{case}"
    if leads:  # Apart, so that an operator's own judge.md does not lose them.
        known = {"small": abilities_of(turn.calls.model_for("judge")).small, **vars(leads)}
        instructions += "\n\n" + options.prompts.render("judge_claims.md", **known)
        case += "\n\n" + options.prompts.render("judge_leads.md", **known)
    return instructions, case.rstrip()


def _sources(turn: Turn) -> str:
    return turn.options.prompts.render(
        "sources_all.md", sources=turn.sources, found=turn.found, unread=turn.plan.brief.unread
    )


def _rulings(turn: Turn) -> Dimension:
    """The rubric's rulings as one more dimension, so that their quotes are verified too."""
    phrase = turn.options.prompts.phrase
    return Dimension(
        name=phrase("judge", "rulings"),
        description=phrase("judge", "rulings_description"),
        criteria=questions(turn.plan.rubric),
    )


def _facts(rubric: Rubric, findings: Findings) -> Metadata:
    metadata, unsaid = findings.metadata, {"counted_as"}
    # Told that there is no title, a judge takes it that one was wanted.
    if "has_title" not in rubric.scored_fields and not metadata.get("has_title"):
        unsaid.add("has_title")
    if any(each.metadata["has_title"] != metadata["has_title"] for each in findings.if_by.values()):
        unsaid.add("has_title")  # It hangs on the judge's own answer.
    return {name: value for name, value in metadata.items() if name not in unsaid}
