"""What changed between two drafts: word by word, or as the lines and sentences that differ."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from bot.core.cards import Span, Style, joined, spans_of
from loop.records import lines_of
from loop.rubric import Rubric, form_of
from loop.text import split_sentences

# A word where the script has words, and otherwise a character.
_TOKEN = re.compile(r"[^\W\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+|\s+|.")
_CONTEXT_TOKENS = 12
_TOKENS_BESIDE = 4
# Matching takes quadratic time at worst. Longer passages are shown as replaced whole.
_MOST_TOKENS = 1500
_MOST_PAIRS = 100
_LEAST_SHARED = 0.3


class Change(NamedTuple):
    old: str
    new: str
    line: int | None = None
    """In verse, the old line's number."""

    def narrowed(self) -> "Change":
        """A sentence without the words that open and close both of its versions, but for a few."""
        old, new = _TOKEN.findall(self.old), _TOKEN.findall(self.new)
        start = _alike(old, new)
        end = _alike(old[start:][::-1], new[start:][::-1])
        start, end = (max(each - _TOKENS_BESIDE, 0) for each in (start, end))
        was, now = (
            "…" * bool(start) + "".join(each[start : len(each) - end]).strip() + "…" * bool(end)
            for each in (old, new)
        )
        return self if self.line else Change(was, now)


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def changed_passages(before: str, after: str, rubric: Rubric) -> list[Change]:
    """The lines of verse, or the sentences of prose, that differ."""
    is_verse = bool(form_of(rubric))
    old, new = (
        [line.text for line in lines_of(text, rubric)]
        if is_verse
        else [each for row in text.splitlines() for each in split_sentences(row)]
        for text in (before, after)
    )
    return [
        Change(was, now, place + 1 if is_verse else None)
        for place, was, now in _differing(old, new, " / " if is_verse else " ")
    ]


def _differing(old: list[str], new: list[str], joiner: str) -> Iterator[tuple[int, str, str]]:
    """Each passage with its place in `old`."""
    for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        for place, was, now in _paired(old[i:j], new[k:m], i) if tag != "equal" else ():
            yield place, joiner.join(was), joiner.join(now)


def _paired(old: list[str], new: list[str], at: int) -> Iterator[tuple[int, list[str], list[str]]]:
    """A run that changed its length is split at its most alike pair, or else is one passage."""
    if len(old) == len(new):
        yield from ((at + n, [old[n]], [new[n]]) for n in range(len(old)))
        return
    pairs = product(range(len(old)), range(len(new))) if len(old) * len(new) <= _MOST_PAIRS else ()
    likeness, i, k = max(((_likeness(old[i], new[k]), i, k) for i, k in pairs), default=(0, 0, 0))
    if likeness < 0.5:
        yield at, old, new
        return
    yield from _paired(old[:i], new[:k], at)
    yield at + i, [old[i]], [new[k]]
    yield from _paired(old[i + 1 :], new[k + 1 :], at + i + 1)


def _likeness(one: str, other: str) -> float:
    """From 0 to 1, by the words that both have."""
    old, new = ({each for each in _TOKEN.findall(text) if each.strip()} for text in (one, other))
    return 2 * len(old & new) / (len(old) + len(new))


def changes(before: str, after: str) -> list[Span] | None:
    """The lines that differ, with old words struck out and new ones underlined.

    None where most of the text changed, since the marks would then be harder to read than both.
    """
    marked, kept = _marked(before, after)
    return marked if 2 * kept >= max(_size(before), _size(after)) else None


def is_reworked(before: str, after: str) -> bool:
    """Whether enough of one text stands in the other for it to be a further draft of that."""
    return _marked(before, after)[1] >= _LEAST_SHARED * min(_size(before), _size(after))


def _size(text: str) -> int:
    return len("".join(text.split()))


def _marked(before: str, after: str) -> tuple[list[Span], int]:
    """The marked passages, and how many characters both texts have."""
    old, new = ([line for line in text.splitlines() if line.strip()] for text in (before, after))
    passages, kept = [], _size(before)
    for _, was, now in _differing(old, new, "\n"):
        spans, shared = _compare(was, now)
        passages.append(spans)
        kept -= _size(was) - shared
    return joined(passages), kept


def _compare(before: str, after: str) -> tuple[list[Span], int]:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    replaced = joined([[removed(before)], [added(after)]])
    if max(len(old), len(new)) > _MOST_TOKENS:
        return replaced, min(_size(before), _size(after))
    spans: list[str | Span] = []
    shared = 0
    for tag, i, j, k, m in SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            shared += _size("".join(old[i:j]))
            spans.append(_abridged(old[i:j]))
        else:
            spans += [removed("".join(old[i:j])), added("".join(new[k:m]))]
    if shared < _LEAST_SHARED * min(_size(before), _size(after)):
        return replaced, 0
    return spans_of(spans), shared


def _abridged(tokens: list[str]) -> str:
    if len(tokens) > 3 * _CONTEXT_TOKENS:
        tokens = [*tokens[:_CONTEXT_TOKENS], "…", *tokens[-_CONTEXT_TOKENS:]]
    return "".join(tokens)


def removed(text: str) -> Span:
    return Span(text=text, style=Style.STRUCK)


def added(text: str) -> Span:
    return Span(text=text, style=Style.UNDERLINE)
