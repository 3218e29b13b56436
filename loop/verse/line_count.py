"""Mends a poem that has one line too many or too few, which no change within a line can."""

import asyncio
from collections.abc import Sequence

from loop.judge.choosing import pick
from loop.judge.findings import Findings
from loop.model.base import Failure
from loop.records import Repair, Repairing, replaced
from loop.turn import Turn
from loop.verse import candidates
from prosody import Line

_MOST_CHOICES = 8


async def with_right_line_count(
    turn: Turn, number: int, findings: Findings
) -> tuple[Findings, tuple[Repair, ...]]:
    """Code tries each place, and the judge picks among those that leave the fewest faults."""
    off = [each for each in findings.verse_faults if each.code == "line_count"]
    surplus = int(off[0].values["found"]) - int(off[0].values["expected"]) if len(off) == 1 else 0
    report = findings.report
    may_change = not turn.plan.named_lines and not findings.cut_off
    if abs(surplus) != 1 or report is None or len(report.lines) < 2 or not may_change:
        return findings, ()
    await turn.calls.emit(
        Repairing(round=number, rounds=turn.most_rounds, lines=(len(report.lines),))
    )
    if surplus > 0:
        repairs = [Repair(line=line.number, before=line.text, after="") for line in report.lines]
    else:
        repairs = await _additions(turn, number, findings, report.lines)
    texts = (_applied(findings.text, report.lines, each) for each in repairs)
    found = [await asyncio.to_thread(candidates.rechecked, turn, findings, text) for text in texts]
    tried = list(zip(repairs, found, strict=True))
    whole = [pair for pair in tried if all(each.line for each in pair[1].verse_faults)]
    fewest = min((_barring(after) for _, after in whole), default=0)
    best = [pair for pair in whole if _barring(pair[1]) == fewest][:_MOST_CHOICES]
    # With most lines still wrong, a new draft is the better hope.
    if not best or fewest > len(report.lines) // 2:
        return findings, ()
    poems = {
        1: [
            dict(enumerate((line.text for line in candidates.lines_in(turn, after)), 1))
            for _, after in best
        ]
    }
    picks = await pick(turn, f"recount.{number}", (), poems) if len(best) > 1 else {}
    chosen, after = best[picks.get(1, 0)]
    return after, (chosen.model_copy(update={"faults": tuple(off)}),)


async def _additions(
    turn: Turn, number: int, findings: Findings, lines: Sequence[Line]
) -> list[Repair]:
    missing = len(lines) + 1
    given = await candidates.ask(turn, f"add.{number}", findings, [missing], {})
    texts = [] if isinstance(given, Failure) else dict.fromkeys(given[missing])
    others = [line.text for line in lines]
    return [
        Repair(line=place, before="", after=text)
        for text in texts
        if candidates.is_verse(text) and not candidates.repeats(text, "", others)
        for place in range(missing, 0, -1)
    ]


def _barring(findings: Findings) -> int:
    return len({each.line for each in findings.faults if each.bars_passing})


def _applied(text: str, lines: Sequence[Line], change: Repair) -> str:
    at, last = change.line - 1, lines[-1]
    if (
        last.text.isascii()
        or not last.text[-1:].isalpha()
        or not text[last.end : last.end + 1].strip()
    ):
        if not change.after:
            return replaced(text, lines, {change.line: ""})
        near = lines[min(at, len(lines) - 1)]
        both = [change.after, near.text] if at < len(lines) else [near.text, change.after]
        return replaced(text, lines, {near.number: "\n".join(both)})
    # Chinese clauses move through the punctuation, which stays where the form has it.
    texts = [line.text for line in lines]
    texts[at : at + bool(change.before)] = [change.after] if change.after else []
    kept = lines[: len(texts)]
    body = replaced(text[: kept[-1].end], kept, dict(enumerate(texts[: len(kept)], 1)))
    return "，".join([body, *texts[len(kept) :]]) + "。" + text[last.end + 1 :]
