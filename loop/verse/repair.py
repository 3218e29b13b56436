"""Line repair: the model offers candidates for each faulty line, and code chooses."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from loop.events import Repairing
from loop.judge.findings import Findings, inspect
from loop.model.base import Failure, Message, Request, Schema
from loop.model.replies import read_json
from loop.model.schemas import Shape, list_of, object_of, text_of
from loop.outcome import Repair
from loop.text.quotes import locate
from loop.turn import Turn
from loop.values import Fault
from loop.verse.notes import without_stale_notes
from prosody import Code, Line, Need, Report, Unit

MAX_PASSES = 2
_CANDIDATES = 6
_MAX_LINE_CHARACTERS = 120
_WORD = "[A-Za-z][a-z']{0,13}"
_UNKNOWN = {Code.UNKNOWN_WORD, Code.UNKNOWN_CHARACTER}
# These scan, but are no verse: a line that stops at an article, or a word in pieces ("sn o w").
_BROKEN = re.compile(r" (?:the|an?)\W*$|(?:^| )[b-hj-np-z](?: |\W*$)")
_LABEL = re.compile(r"^\s*(?:line\s*)?\d+\s*[.:)、：]\s*|\s*[(（]\s*\d+[^()（）]*[)）]\s*$", re.I)


@dataclass
class Repaired:
    findings: Findings
    repairs: list[Repair] = field(default_factory=list)
    rejected: dict[int, list[str]] = field(default_factory=dict)


async def repair(turn: Turn, number: int, findings: Findings, *, last: bool) -> Repaired:
    """In the `last` round, no redraft can be hoped for."""
    repaired = Repaired(findings)
    for attempt in range(1, MAX_PASSES + 1):
        lines = _lines_to_repair(repaired.findings, number, last)
        if not lines or turn.calls.seconds_left <= 0:
            break
        await turn.calls.emit(Repairing(round=number, rounds=turn.options.rounds, lines=lines))
        request = _request(turn, repaired, lines)
        answer = await turn.calls.ask(f"repair.{number}.{attempt}", "repair", request)
        if isinstance(answer, Failure):
            break
        offered = read_json(answer.message.content)
        for line in lines:
            _take_first_sound(turn, repaired, line, _candidates(offered, line))
    repaired.findings = _without_stale_notes(turn, repaired)
    return repaired


def _lines_to_repair(findings: Findings, number: int, last: bool) -> tuple[int, ...]:
    """Empty where a new draft is needed anyway, or is the better hope."""
    faults = findings.verse_faults
    if findings.report is None or findings.cut_off or any(not each.line for each in faults):
        return ()
    # A haiku is far likelier to come right by repair: two lines at once, three after a redraft.
    most = max(len(findings.report.lines) // 2, 2 if number == 1 else 3)
    faulty = {fault.line for fault in faults if fault.line}
    if len(faulty) > most:
        faulty = {fault.line for fault in faults if fault.line and fault.bars_passing}
    return tuple(sorted(faulty)) if len(faulty) <= most or last else ()


def _request(turn: Turn, repaired: Repaired, lines: Sequence[int]) -> Request:
    prompts, findings = turn.options.prompts, repaired.findings
    faulty = [
        (_line(findings, line), [each for each in findings.verse_faults if each.line == line])
        for line in lines
    ]
    case = prompts.render(
        "repair_case.md",
        task=turn.task,
        report=findings.report,
        faulty=faulty,
        rejected=repaired.rejected,
    )
    shape = object_of({str(line.number): _candidates_shape(line.need) for line, _ in faulty})
    return Request(
        messages=(
            Message(role="system", content=prompts.render("repair.md", candidates=_CANDIDATES)),
            Message(role="user", content=case),
        ),
        shape=Schema(name="repair", definition=shape),
        varied=True,
    )


def _candidates_shape(need: Need) -> Shape:
    """Where decoding is constrained, a candidate cannot be far from the right length."""
    line = text_of(_MAX_LINE_CHARACTERS)
    if need.length and need.unit is Unit.SYLLABLES:
        fewest, most = need.length // 2 + 1, need.length
        line = {"type": "string", "pattern": f"^{_WORD}( {_WORD}){{{fewest - 1},{most - 1}}}[,.]?$"}
    elif need.length:
        line = {"type": "string", "pattern": f"^[一-鿿]{{{need.length}}}$"}
    return list_of(line, _CANDIDATES) | {"minItems": _CANDIDATES}


def _line(findings: Findings, number: int) -> Line:
    assert findings.report is not None
    return findings.report.lines[number - 1]


def _candidates(offered: object, line: int) -> list[str]:
    given = offered.get(str(line)) if isinstance(offered, Mapping) else None
    texts = given if isinstance(given, list) else [given]
    bare = (_LABEL.sub("", text).strip() for text in texts if isinstance(text, str))
    usable = [text for text in bare if 0 < len(text) <= _MAX_LINE_CHARACTERS and "\n" not in text]
    usable = [text for text in usable if not _BROKEN.search(text)]
    return list(dict.fromkeys(usable))[: 2 * _CANDIDATES]


def _take_first_sound(
    turn: Turn, repaired: Repaired, number: int, candidates: Sequence[str]
) -> None:
    before = repaired.findings
    assert before.report is not None
    if not any(fault.line == number for fault in before.verse_faults):
        return  # Repairing its rhyme partner has cleared it.
    old = _line(before, number)
    # A refrain, or a 叠韵, can only be changed together with its repetitions.
    twins = [line for line in before.report.lines if line.text == old.text]
    for candidate in candidates:
        new = _fitted(candidate, old)
        for lines in ([old], twins) if len(twins) > 1 else ([old],):
            text = before.text
            for line in reversed(lines):
                text = text[: line.start] + new + text[line.end :]
            after = inspect(turn.rubric, text, form=before.report.form)
            if _is_sound(before, after, {line.number for line in lines}):
                repaired.findings = after
                repaired.repairs += [
                    Repair(line=each.number, before=old.text, after=new) for each in lines
                ]
                return
        repaired.rejected.setdefault(number, []).append(new)


def _fitted(candidate: str, old: Line) -> str:
    """A Chinese clause keeps the poem's own punctuation, which lies outside its span."""
    if old.need.unit is Unit.CHARACTERS and not old.text.isascii():
        return re.sub(r"^\W+|\W+$", "", candidate)
    return candidate


def _is_sound(before: Findings, after: Findings, changed: set[int]) -> bool:
    """The new line has no fault, copies no other, and nothing else has changed or broken."""
    assert before.report is not None
    if after.report is None or len(after.report.lines) != len(before.report.lines):
        return False
    others = [line.text for line in before.report.lines if line.number not in changed]
    if others != [line.text for line in after.report.lines if line.number not in changed]:
        return False
    new = _line(after, max(changed))
    copies = any(locate(new.text, other) and locate(other, new.text) for other in others)
    if (copies or len(changed) > 1) and not new.need.refrain:
        return False
    if any(fault.line in changed for fault in after.verse_faults):
        return False
    # A guess at an unknown word's sound is no proof that the line scans.
    if _unknown(after.report) - _unknown(before.report):
        return False
    return not _tally(after.faults) - _tally(before.faults)


def _unknown(report: Report) -> set[str]:
    return {each.text for each in report.advice if each.code in _UNKNOWN}


def _tally(faults: Sequence[Fault]) -> Counter[tuple[str, int | None]]:
    return Counter((fault.code, fault.line) for fault in faults)


def _without_stale_notes(turn: Turn, repaired: Repaired) -> Findings:
    findings = repaired.findings
    if findings.report is None or not (repaired.repairs or findings.verse_faults):
        return findings
    replaced = [each.before for each in repaired.repairs]
    # What is left of a note may pass for verse, and the user may have asked for just such a note.
    for by_sentence in (True, False):
        text = without_stale_notes(
            findings.text, findings.report, replaced, by_sentence=by_sentence
        )
        if text == findings.text:
            break
        tidied = inspect(turn.rubric, text, form=findings.report.form, cut_off=findings.cut_off)
        if not _tally(tidied.faults) - _tally(findings.faults):
            return tidied
    return findings
