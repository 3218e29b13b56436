"""Changes to some of a piece's numbered lines, which keep the rest word for word."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher

import prosody
from loop.checks.form import form_faults
from loop.records.brief import Brief
from loop.records.parts import is_scanned, lines_of, without_annexes
from loop.rubric.model import FREE_VERSE, Rubric, form_check
from loop.text.quotes import locate
from prosody import Line

_QUOTED = re.compile(r"[\"“「『]([^\"“”「」『』]+)[\"”」』]")


def dictated_lines(text: str, rubric: Rubric, brief: Brief, message: str) -> dict[int, str]:
    """The changed lines that are the user's: put in by code, or copied from their quotation."""
    quoted = _QUOTED.findall(message)
    if not brief.lines or not (brief.dictated or quoted):
        return {}
    return {
        line.number: line.text
        for line in lines_of(text, rubric)
        if any(locate(line.text, each) for each in brief.dictated)
        or (
            line.number in brief.lines
            and any(locate(line.text, each) for each in quoted)
            and not locate(line.text, brief.text)
        )
    }


def rewritten(
    before: str, after: str, rubric: Rubric, named: Collection[int] = ()
) -> dict[int, str]:
    """What stands in `after` for each line of `before` that differs, where that can be told.

    `after` may also hold just the `named` lines.
    """
    old = [each.text for each in lines_of(before, rubric)]
    new = [each.text for each in lines_of(after, rubric)]
    if len(new) != len(old):
        clauses = prosody.check(after, FREE_VERSE).lines
        alone = [each.text for each in clauses] if is_scanned(rubric) else new
        if len(alone) == len(named) < len(old):
            return dict(zip(sorted(named), alone, strict=True))
    pairs = _aligned(old, new, named) if len(new) != len(old) else dict(enumerate(new, 1))
    return {number: text for number, text in pairs.items() if text != old[number - 1]}


def _aligned(old: list[str], new: list[str], named: Collection[int]) -> dict[int, str]:
    """Where lines were added or dropped, only a run of named lines can change its length."""
    found: dict[int, str] = {}
    for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        numbers = range(i + 1, j + 1)
        if j - i == m - k:
            found |= zip(numbers, new[k:m], strict=True)
        elif tag == "insert" and (i in named or i + 1 in named):
            at = i if i in named else i + 1
            kept = [found.get(at, old[at - 1])]
            found[at] = "\n".join(kept + new[k:m] if at == i else new[k:m] + kept)
        elif numbers and all(number in named for number in numbers):
            found |= dict.fromkeys(numbers, "") | {i + 1: "\n".join(new[k:m])}
    return found


def replaced(text: str, lines: Sequence[Line], new: Mapping[int, str]) -> str:
    """A line that is replaced by nothing goes with its line break or comma."""
    for line in reversed(lines):
        if line.number in new:
            end = line.end + (not new[line.number] and text[line.end : line.end + 1] in "\n，。；")
            text = text[: line.start] + new[line.number] + text[end:]
    return text.rstrip("\n")


def with_only(
    named: Collection[int], draft: str, before: str, rubric: Rubric, dictated: Collection[str] = ()
) -> str:
    """`before`, with the named lines from the draft, and any that must change for the rhyme.

    A line that was `dictated` does not change for a rhyme. The draft's notes and translation come
    too, since they follow the lines.
    """
    if annexes := draft[len(without_annexes(draft, rubric)) :]:
        before = without_annexes(before, rubric) + annexes
    lines, new = lines_of(before, rubric), rewritten(before, draft, rubric, named)
    kept = {number: text for number, text in new.items() if number in named}
    text = replaced(before, lines, kept)
    if _off_rhyme(text, rubric) <= _off_rhyme(before, rubric):
        return text
    # A partner is taken only if the writer's restores the rhyme. Else repair sees to it.
    for number in (n for n in new if n not in named and lines[n - 1].text not in dictated):
        both = replaced(before, lines, kept | {number: new[number]})
        if _off_rhyme(both, rubric) < _off_rhyme(text, rubric):
            text, kept = both, kept | {number: new[number]}
    return text


def with_annexes_of(draft: str, before: str, rubric: Rubric) -> str:
    """`before` with the draft's notes and translation. A draft that has none stands as it is."""
    piece = without_annexes(before, rubric)
    both = f"{piece}\n\n{draft}"  # The draft need not repeat the piece.
    annexes = both[len(without_annexes(both, rubric)) :]
    return piece + annexes if annexes else draft


def _off_rhyme(text: str, rubric: Rubric) -> int:
    form = form_check(rubric)
    faults = form_faults(form.name, text, form.poems) if form else ()
    return sum(fault.kind == "rhyme" for fault in faults)
