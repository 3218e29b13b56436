"""The reply is the best draft, not the last."""

from collections.abc import Sequence
from decimal import Decimal

from loop.outcome import Round
from loop.values import Fault
from loop.verdict import Status, Verdict


def best_round(rounds: Sequence[Round]) -> Round | None:
    """The best of these rounds; the later wins a tie."""
    return max(reversed(rounds), key=lambda each: _rank(each.verdict), default=None)


def _rank(verdict: Verdict) -> tuple[int, int, Decimal, float]:
    score = verdict.final_score or Decimal(0)
    if hard := [fault for fault in verdict.faults if fault.hard]:
        return 0, -len(hard), score, sum(map(_nearness, hard))
    if not verdict.judged:
        return 1, 0, score, 0
    must_pass_met = sum(rating.met for rating in verdict.ratings if rating.must_pass)
    return (3 if verdict.status is Status.SATISFIED else 2), must_pass_met, score, 0


def _nearness(fault: Fault) -> float:
    """From 0 to 1: four lines of five are nearer than one, though each is a single fault."""
    for found, wanted in (("found", "expected"), ("count", "limit")):
        have, need = fault.values.get(found), fault.values.get(wanted)
        if isinstance(have, int) and isinstance(need, int):
            return (min(have, need) + 1) / (max(have, need) + 1)
    return 0
