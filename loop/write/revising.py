"""Whether the best draft so far is to be revised, and the review that its writer is shown."""

from collections.abc import Sequence

from loop.model.base import Message
from loop.records import Round, Status, Verdict, best_round, lines_of
from loop.rubric.scoring import HUNDRED
from loop.turn import Turn
from loop.types import Effort, Fault

_WORTH_MENDING = {"stress", "parallelism", "repeat", "borrowed", "three_oblique"}
"""The advice that the writer is asked to mend, although it is no fault."""


def needs_revision(turn: Turn) -> bool:
    """Whether the turn's effort calls for another round, given its best draft so far."""
    best, latest, effort = best_round(turn.rounds), turn.rounds[-1], turn.options.effort
    assert best is not None
    # Without a judge, or under a rubric that cannot be met, a further draft has nothing to go by.
    unjudged = (best if latest.idea else latest).verdict.status is Status.UNJUDGED
    if unjudged or any(each.verdict.status is Status.FAILED for each in turn.rounds):
        return False
    barring = {each.code for each in best.verdict.faults if each.bars_passing}
    if barring == {"figure_disputed"}:  # Both sides have been heard, and the user is told.
        return False
    if not (turn.heeds_opinion or barring):
        return False
    if turn.plan.named_lines and not best.aside:
        if best.offer or {*turn.plan.named_lines} <= turn.plan.dictated_in(best.draft).keys():
            return False
        return _falls_short_where_it_may_change(turn, best)
    if turn.plan.brief.annexes and not best.aside:
        return _falls_short_where_it_may_change(turn, best)
    ratings = best.verdict.ratings
    if best.verdict.status is Status.NEEDS_REVISION:
        return True
    is_winning_idea = latest.idea and not best.aside
    if is_winning_idea and any(each.percent < HUNDRED for each in ratings):
        return True
    return effort != Effort.QUICK and not all(each.met for each in ratings)


def _falls_short_where_it_may_change(turn: Turn, best: Round) -> bool:
    """Whether there is a new fault, or a fault or a gap in the lines that may change."""
    verdict, named = best.verdict, turn.plan.named_lines
    had = turn.plan.piece.current.verdict.faults if turn.plan.piece else ()
    old = {(fault.code, fault.line) for fault in had}
    if any(
        each.bars_passing and (each.line in named or (each.code, each.line) not in old)
        for each in verdict.faults
    ):
        return True
    unmet = [each for each in verdict.ratings if not each.met and not each.by_code]
    lines = [each.text for each in lines_of(best.draft, turn.plan.rubric) if each.number in named]
    is_weakest = bool(verdict.weakest) and any(
        verdict.weakest in line or line in verdict.weakest for line in lines
    )
    return any(each.must_pass or is_weakest for each in unmet)


def answers_a_program(revised: Round | None) -> bool:
    """Whether a program has contradicted a figure of this round, which the writer may defend."""
    return revised is not None and any(
        each.is_fault and each.value and not each.is_test for each in revised.verdict.claims
    )


def being_revised(turn: Turn) -> Round | None:
    """The round whose draft the writer is to improve."""
    return best_round(so_far(turn))


def so_far(turn: Turn) -> list[Round]:
    """The turn's rounds, after the earlier turn's round that it starts from, if any."""
    return [turn.plan.start_from, *turn.rounds] if turn.plan.start_from else turn.rounds


def reviews(turn: Turn) -> list[Message]:
    """The draft to revise and its review, as messages to the writer. Empty for a first draft."""
    rounds, best = so_far(turn), being_revised(turn)
    if best is None:
        return []
    if turn.options.carry_context:
        return [message for each in rounds for message in _review(turn, each)]
    # Without word of the setback, the writer would get the same prompt and fail the same way.
    dropped = rounds[-1] is not best and not rounds[-1].idea
    return _review(turn, best, setback=rounds[-1].verdict if dropped else None)


def _review(turn: Turn, reviewed: Round, setback: Verdict | None = None) -> list[Message]:
    options, verdict = turn.options, reviewed.verdict
    short = [each for each in verdict.ratings if each.gap or each.percent < HUNDRED]
    named, had = turn.plan.named_lines, turn.plan.piece.current.verdict if turn.plan.piece else None
    # An order to mend a line that may not change could only be disobeyed.
    fixed = [
        each
        for each in ((*had.faults, *had.advice) if had and named else ())
        if each.line and each.line not in named
    ]
    values = {
        "draft": reviewed.draft,
        "verdict": verdict,
        "faults": _worth_telling([each for each in verdict.faults if each not in fixed]),
        "gaps": [each for each in short if not each.by_code],
        "sound": [each for each in verdict.ratings if each not in short],
        "setback": setback,
        "praised": _praised(verdict),
        "rough": [
            each for each in verdict.advice if each.code in _WORTH_MENDING and each not in fixed
        ],
        "named": named,
    }
    if options.feedback_template is None:
        feedback = options.prompts.render("feedback.md", **values)
    else:
        feedback = options.prompts.render_text(options.feedback_template, **values)
    return [
        Message(role="assistant", content=reviewed.draft),
        Message(role="user", content=feedback),
    ]


def _worth_telling(faults: Sequence[Fault]) -> list[Fault]:
    """Leaves out the tones of lines that must be rewritten to another length anyway."""
    misshapen = {fault.line for fault in faults if fault.kind == "structure"}
    return [fault for fault in faults if not (fault.kind == "tone" and fault.line in misshapen)]


def _praised(verdict: Verdict) -> list[str]:
    """What the judge quoted for a top rating, and against no other."""
    faulted = [quote for each in verdict.ratings if not each.met for quote in each.evidence]
    quotes = (
        quote for each in verdict.ratings if each.percent == HUNDRED for quote in each.evidence
    )
    return [
        quote
        for quote in dict.fromkeys(quotes)
        if not any(bad and (bad in quote or quote in bad) for bad in (*faulted, verdict.weakest))
    ]
