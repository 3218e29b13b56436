"""Line repair: the writer offers candidates, code keeps those that fit, and the judge picks."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from loop.judge.choosing import pick
from loop.judge.findings import Findings
from loop.model.base import Failure
from loop.records import Repair, Repairing
from loop.turn import Turn
from loop.verse import candidates
from loop.verse.line_count import with_right_line_count
from loop.verse.stale_notes import without_stale_notes

Change = dict[int, str]
"""New texts by their lines' numbers: one line, a couplet, or a refrain with its repetitions."""


@dataclass
class _Mending:
    findings: Findings
    fitting: dict[int, list[Change]] = field(default_factory=dict)
    """For each line that was mended, the changes that would do. The first is in place."""
    rejected: dict[int, list[str]] = field(default_factory=dict)


async def repair(
    turn: Turn, number: int, findings: Findings, *, last: bool
) -> tuple[Findings, tuple[Repair, ...]]:
    """Mend the faulty lines: in the `last` round however many, as no redraft follows."""
    if turn.plan.brief.annexes:
        return findings, ()
    written, recounted = await with_right_line_count(turn, number, findings)
    mending = _Mending(written)
    for attempt in range(1, candidates.MAX_PASSES + 1):
        lines = _lines_to_repair(turn, mending.findings, number, last)
        if not lines or turn.calls.seconds_left <= 0:
            break
        await turn.calls.emit(Repairing(round=number, rounds=turn.most_rounds, lines=lines))
        couplets = _couplets(turn, mending.findings, lines)
        asked = sorted({*lines, *(line for couplet in couplets for line in couplet)})
        step = f"repair.{number}.{attempt}"
        given = await candidates.ask(
            turn, step, mending.findings, asked, mending.rejected, couplets
        )
        if isinstance(given, Failure):
            break
        for line in lines:
            await asyncio.to_thread(_mend, turn, mending, line, given, couplets)
    mended = await _chosen(turn, number, written, mending)
    pairs = zip(_texts(written), _texts(mended), strict=True)
    repairs = (
        *recounted,
        *(
            Repair(line=n, before=a, after=b, faults=written.faults_in(n))
            for n, (a, b) in enumerate(pairs, 1)
            if a != b
        ),
    )
    return await asyncio.to_thread(_without_stale_notes, turn, mended, repairs), repairs


def _texts(findings: Findings) -> list[str]:
    return [line.text for line in findings.report.lines] if findings.report else []


def _lines_to_repair(turn: Turn, findings: Findings, number: int, last: bool) -> tuple[int, ...]:
    """Empty where a new draft is needed anyway, or is the better hope."""
    faults = findings.verse_faults
    if findings.report is None or findings.cut_off or any(not each.line for each in faults):
        return ()
    theirs = _users_lines(turn, findings)
    faults = tuple(each for each in faults if each.line not in theirs)
    faulty = {fault.line for fault in faults if fault.line}
    if turn.plan.named_lines and turn.plan.piece:
        # The other lines are kept, faults and all, unless the change has broken one's rhyme.
        had = {each.line for each in turn.plan.piece.current.verdict.faults if each.kind == "rhyme"}
        broken = {each.line for each in faults if each.kind == "rhyme"} - had
        return tuple(sorted(faulty & {*turn.plan.named_lines, *broken}))
    # A haiku is far likelier to come right by repair: two lines at once, three after a redraft.
    most = max(len(findings.report.lines) // 2, 2 if number <= turn.ideas else 3)
    if len(faulty) > most:
        faulty = {fault.line for fault in faults if fault.line and fault.bars_passing}
    return tuple(sorted(faulty)) if len(faulty) <= most or last else ()


def _users_lines(turn: Turn, findings: Findings) -> set[int]:
    """Those that were dictated, now or earlier, and that the user has not asked to have changed."""
    plan, texts = turn.plan, enumerate(_texts(findings), 1)
    earlier = plan.piece.current.dictated if plan.piece else ()
    standing = {n for n, text in texts if text in earlier and n not in plan.named_lines}
    return standing | plan.dictated_in(findings.text).keys()


def _couplets(turn: Turn, findings: Findings, lines: Sequence[int]) -> list[tuple[int, int]]:
    """Lines that answer each other, of which one is faulty, may be rewritten together."""
    if findings.report is None:
        return []
    report = findings.report
    rhymed = [
        (first.number, second.number)
        for first, second in zip(report.lines, report.lines[1:], strict=False)
        if first.text.isascii()
        and first.pattern[-1:].isalpha()
        and first.pattern[-1] == second.pattern[-1:]
    ]
    free = set(turn.plan.named_lines or range(1, len(report.lines) + 1))
    free -= _users_lines(turn, findings)
    return [pair for pair in (*report.parallel, *rhymed) if {*pair} & {*lines} and {*pair} <= free]


def _mend(
    turn: Turn,
    mending: _Mending,
    line: int,
    given: dict[int, list[str]],
    couplets: Sequence[tuple[int, int]],
) -> None:
    before = mending.findings
    if not before.faults_in(line):
        return  # Repairing its rhyme partner has cleared it.
    for change in _changes(before, line, given, couplets):
        if change in mending.fitting.get(line, ()):
            continue
        if after := candidates.tried(turn, before, change):
            if line not in mending.fitting:
                mending.findings = after
            mending.fitting.setdefault(line, []).append(change)
        elif len(change) == 1 and change[line]:
            mending.rejected.setdefault(line, []).append(change[line])


def _changes(
    findings: Findings, line: int, given: dict[int, list[str]], couplets: Sequence[tuple[int, int]]
) -> Iterator[Change]:
    texts = _texts(findings)
    # A refrain, or a 叠韵, can only be changed together with its repetitions.
    twins = [number for number, text in enumerate(texts, 1) if text == texts[line - 1]]
    for text in given[line]:
        yield {line: text}
        if len(twins) > 1:
            yield dict.fromkeys(twins, text)
    for first, second in (pair for pair in couplets if line in pair):
        for pair in zip(given[first], given[second], strict=False):
            change = {
                n: text
                for n, text in zip((first, second), pair, strict=True)
                if text != texts[n - 1]
            }
            if line in change:
                yield change


async def _chosen(turn: Turn, number: int, written: Findings, mending: _Mending) -> Findings:
    """The judge's picks, as far as they fit beside each other. One call serves all lines."""
    choices = {}
    for line, changes in mending.fitting.items():
        costs_only_points = not any(each.bars_passing for each in written.faults_in(line))
        # A user who asks for a line to be changed does not want it kept.
        may_keep = costs_only_points and line not in turn.plan.named_lines
        if len(changes) + may_keep > 1:
            choices[line] = [*changes, *([{line: _texts(written)[line - 1]}] if may_keep else [])]
    if not choices or written.report is None:
        return mending.findings
    picks = await pick(turn, f"choose.{number}", written.report.lines, choices)
    if not any(picks.values()):
        return mending.findings
    findings = written
    for line, changes in mending.fitting.items():
        first = choices[line][picks[line]] if line in picks else changes[0]
        if first not in changes or not findings.faults_in(line):
            continue
        attempts = (candidates.tried(turn, findings, change) for change in (first, *changes))
        findings = await asyncio.to_thread(next, filter(None, attempts), findings)
    barring = [
        sum(each.bars_passing for each in one.faults) for one in (findings, mending.findings)
    ]
    return findings if barring[0] <= barring[1] else mending.findings


def _without_stale_notes(turn: Turn, findings: Findings, repairs: Sequence[Repair]) -> Findings:
    if findings.report is None or turn.plan.named_lines or not (repairs or findings.verse_faults):
        return findings
    old = [each.before for each in repairs if each.before]
    # What is left of a note may pass for verse, and the user may have asked for just such a note.
    for by_sentence in (True, False):
        text = without_stale_notes(findings.text, findings.report, old, by_sentence=by_sentence)
        if text == findings.text:
            break
        tidied = candidates.rechecked(turn, findings, text)
        if not candidates.has_new_faults(findings, tidied):
            return tidied
    return findings
