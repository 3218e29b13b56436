"""A dictated line that breaks the form stays in. Lines near it that fit are offered beside it."""

import asyncio
from difflib import SequenceMatcher

from loop.judge.findings import Findings
from loop.model.base import Failure
from loop.records import Offer, Repair, Repairing, Round, Status
from loop.turn import Draft, Turn
from loop.verse import candidates

_MOST_OFFERED = 3


async def offer_mended_lines(
    turn: Turn, number: int, draft: Draft, findings: Findings, repairs: tuple[Repair, ...] = ()
) -> Round | None:
    """If dictated lines break the form, an unjudged round that offers lines which fit."""
    dictated, piece = turn.plan.dictated_in(findings.text), turn.plan.piece
    had = {(each.code, each.line) for each in piece.current.verdict.faults} if piece else set()
    blamed = {
        each.line
        for each in findings.verse_faults
        if each.line in dictated or (each.code, each.line) not in had
    }
    if not (dictated and blamed):
        return None
    # A line that breaks a rhyme may have the blame laid on its partner.
    lines = tuple(each for each in dictated if each in blamed) or tuple(dictated)
    await turn.calls.emit(Repairing(round=number, rounds=turn.most_rounds, lines=lines))
    given = await candidates.ask(turn, f"mend.{number}", findings, lines, {}, [lines])
    offered = () if isinstance(given, Failure) else zip(*given.values(), strict=False)

    def fits(option: tuple[str, ...]) -> bool:
        new = dict(zip(lines, option, strict=True))
        after = candidates.tried(turn, findings, new, may_repeat=True)
        return after is not None and len(after.verse_faults) < len(findings.verse_faults)

    def nearness(option: tuple[str, ...]) -> tuple[float, float]:
        """The user's own characters in another order come first."""
        both = SequenceMatcher(None, "".join(dictated[each] for each in lines), "".join(option))
        return both.quick_ratio(), both.ratio()

    sound = await asyncio.to_thread(list, filter(fits, dict.fromkeys(offered)))
    nearest = sorted(sound, key=nearness, reverse=True)[:_MOST_OFFERED]
    made = draft.as_round(number, findings.verdict(Status.NEEDS_REVISION), findings.text, repairs)
    return made.model_copy(update={"offer": Offer(lines=lines, options=tuple(nearest))})
