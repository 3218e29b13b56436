"""Asks for new lines, and tries each in its place. Repair and a line's options both use this."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any

from loop.judge.findings import Findings, inspect
from loop.model.base import Failure, FailureKind
from loop.model.structured import Keyed, Texts, steer
from loop.records import is_scanned, lines_of, replaced
from loop.rubric.model import limits_of
from loop.text.quotes import locate
from loop.turn import Turn
from loop.types import Fault
from prosody import Code, Line, Need, Report, Unit
from prosody.english.lexicon import listed

MAX_PASSES = 2
_CANDIDATES = 6
_MAX_LINE_CHARACTERS = 120
_WORD = "[A-Za-z][a-z']{0,13}"
_UNKNOWN = {Code.UNKNOWN_WORD, Code.UNKNOWN_CHARACTER}
# These scan, but are no verse: a line that stops at an article, or a word in pieces ("sn o w").
_BROKEN = re.compile(r" (?:the|an?)\W*$|(?:^| )[b-hj-np-z](?: |\W*$)")
_LABEL = re.compile(r"^\s*(?:line\s*)?\d+\s*[.:)、：]\s*|\s*[(（]\s*\d+[^()（）]*[)）]\s*$", re.I)
_WORDS = re.compile(r"[a-z]+(?:'[a-z]+)?|[一-鿿]")
_SMALL = (
    "a all an and are as at be been but by can could did do for from had has have he her here him "
    "his how i if in into is it its like may me more my no nor not now of off on one or our out "
    "she so some still than that the thee their them then there these they this those thou though "
    "through thy till to too up upon us was we were what when where which while who will with "
    "would yet you your 不 一 之 无 無"
)
_SMALL_WORDS = frozenset(_SMALL.split())
"""Nobody minds these twice in a poem."""


def lines_in(turn: Turn, findings: Findings) -> Sequence[Line]:
    scanned = findings.report.lines if findings.report and is_scanned(turn.plan.rubric) else ()
    return scanned or lines_of(findings.text, turn.plan.rubric)


async def ask(
    turn: Turn,
    step: str,
    findings: Findings,
    numbers: Sequence[int],
    rejected: Mapping[int, Sequence[str]],
    together: Sequence[Sequence[int]] = (),
) -> dict[int, list[str]] | Failure:
    """Candidates for each of these lines. A number past the last asks for a missing line."""
    prompts, lines = turn.options.prompts, lines_in(turn, findings)
    wanted = [
        lines[n - 1] if n <= len(lines) else Line(n, "", 0, 0, need=Need(unit=lines[-1].need.unit))
        for n in numbers
    ]
    scanned = findings.report if findings.report and findings.report.lines == lines else None
    case = prompts.render(
        "repair_case.md",
        task=turn.plan.task,
        original=turn.plan.original_request,
        preferences=turn.plan.preferences,
        report=scanned or Report(None, lines=tuple(lines)),
        faulty=[(line, findings.faults_in(line.number)) for line in wanted],
        together=[group for group in together if len(group) > 1],
        rejected=rejected,
        limits=limits_of(turn.plan.rubric),
        dictated=turn.plan.dictated_in(findings.text),
    )
    instructions = prompts.render("repair.md", candidates=_CANDIDATES)
    kinds = {str(line.number): _candidates_for(line) for line in wanted}
    kind = Keyed[tuple[str, ...]].of("repair", kinds)
    answer = await turn.calls.ask_for(kind, step, "repair", instructions, case, varied=True)
    if isinstance(answer, Failure) and answer.kind is not FailureKind.UNREADABLE:
        return answer
    offered = {} if isinstance(answer, Failure) else answer.entries()
    return {n: _bare(offered.get(str(n), ()), lines[min(n, len(lines)) - 1]) for n in numbers}


def _candidates_for(old: Line) -> Any:
    """Where decoding is constrained, a candidate cannot be far from the right length."""
    bound, need = steer(maxLength=_longest(old)), old.need
    if need.length and need.unit is Unit.SYLLABLES:
        fewest, most = need.length // 2 + 1, need.length
        bound = steer(pattern=f"^{_WORD}( {_WORD}){{{fewest - 1},{most - 1}}}[,.]?$")
    elif need.length:
        bound = steer(pattern=f"^[一-鿿]{{{need.length}}}$")
    exactly = steer(minItems=_CANDIDATES, maxItems=_CANDIDATES)
    return Annotated[Texts[Annotated[str, bound]], exactly]


def _longest(old: Line) -> int:
    return max(len(old.text) * 2, _MAX_LINE_CHARACTERS)


def _bare(texts: Sequence[str], old: Line) -> list[str]:
    """Without labels. In the order given, since the nth of two lines may go together."""
    bare = [_LABEL.sub("", text).strip() for text in texts]
    # A Chinese clause keeps the poem's own punctuation, which lies outside its span.
    if not old.text.isascii() and re.search(r"[一-鿿]$", old.text):
        bare = [re.sub(r"^\W+|\W+$", "", text) for text in bare]
    return bare[: 2 * _CANDIDATES]


def tried(
    turn: Turn, before: Findings, new: Mapping[int, str], *, may_repeat: bool = False
) -> Findings | None:
    """The poem with these lines, if they have no fault and nothing else has changed or broken."""
    lines = lines_in(turn, before)
    others = [line.text for line in lines if line.number not in new]
    if all(text == lines[number - 1].text for number, text in new.items()):
        return None
    for number, text in new.items():
        # In a refrain, words come back by right.
        old = lines[number - 1]
        is_free = may_repeat or len(set(new.values())) < len(new) or old.need.refrain
        is_line = is_verse(text, _longest(old)) if before.report else _is_one_row(text)
        if not is_line or (not is_free and repeats(text, old.text, others)):
            return None
    after = rechecked(turn, before, replaced(before.text, lines, new))
    now = lines_in(turn, after)
    if len(now) != len(lines) or others != [line.text for line in now if line.number not in new]:
        return None
    changed = [now[number - 1] for number in new]
    copies = any(
        line.number != other.number
        and locate(line.text, other.text)
        and locate(other.text, line.text)
        for line in changed
        for other in now
    )
    if copies and not changed[-1].need.refrain:
        return None
    if any(map(after.faults_in, new)):
        return None
    # A guess at an unknown word's sound is no proof that the line scans.
    return None if _unknown(after) - _unknown(before) or has_new_faults(before, after) else after


def rechecked(turn: Turn, before: Findings, text: str) -> Findings:
    form = before.report.form if before.report else None
    return inspect(turn.plan.rubric, text, form=form, cut_off=before.cut_off)


def is_verse(text: str, longest: int = _MAX_LINE_CHARACTERS) -> bool:
    whole = _is_one_row(text) and len(text) <= longest and not _BROKEN.search(text)
    return whole and not any(map(_is_run_together, _WORDS.findall(text.lower())))


def _is_one_row(text: str) -> bool:
    return bool(text) and "\n" not in text


def _is_run_together(word: str) -> bool:
    """As in "andfinds": no dictionary has it, and it begins or ends with a small word."""
    if not word.isascii() or "'" in word or listed(word):
        return False
    halves = [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]
    return any(
        len(other) > 2 and listed(other) and small in _SMALL_WORDS
        for first, last in halves
        for small, other in ((first, last), (last, first))
    )


def repeats(text: str, old: str, others: Collection[str]) -> bool:
    """Whether it brings in a word that the poem has already, or says one twice."""
    words = Counter(_WORDS.findall(text.lower()))
    brought = words - Counter(_WORDS.findall(old.lower()))
    elsewhere = set(_WORDS.findall(" ".join(others).lower()))
    doubled = {word for word in brought if words[word] > 1 and word.isascii()}  # 叠字 is a figure.
    return bool((brought.keys() & elsewhere | doubled) - _SMALL_WORDS)


def has_new_faults(before: Findings, after: Findings) -> bool:
    return bool(_tally(after.faults) - _tally(before.faults))


def _unknown(findings: Findings) -> set[str]:
    advice = findings.report.advice if findings.report else ()
    return {each.text for each in advice if each.code in _UNKNOWN}


def _tally(faults: Sequence[Fault]) -> Counter[tuple[str, int | None]]:
    return Counter((fault.code, fault.line) for fault in faults)
