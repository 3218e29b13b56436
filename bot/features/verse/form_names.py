"""Tells the name of a form from the poem that follows it."""

import re
from collections.abc import Iterator
from itertools import takewhile

import prosody
from prosody import Aspect, Family, Report

_LONGEST_NAME = 60
_MOST_WORDS = 3
_MOST_TERMS = 6
_SHORTEST_CHINESE_POEM = 14
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_SENTENCE_MARK = re.compile(r"[，。！？；!?;]")
_TONES = re.compile(r"[平仄中韵韻句读\W]*")
_WORD = re.compile(r"[^\s:：]+")
_AROUND_NAME = " \t\u3000:："


def is_only_a_name(text: str) -> bool:
    """Whether it holds no poem. It may still be no form that we know."""
    short = len(text) <= _LONGEST_NAME and not _SENTENCE_MARK.search(text)
    one_line = "\n" not in text and text.count("/") < 2 and len(text.split()) <= 2 * _MOST_WORDS
    few_characters = len(_CHINESE.findall(text)) < _SHORTEST_CHINESE_POEM
    return (short and one_line and few_characters) or bool(_TONES.fullmatch(text))


def check_named(text: str, otherwise: str | None = None, book: str | None = None) -> Report:
    """Check a poem against the form that is named before it, if one is.

    A name can also be the poem's own first words (江南好), so the reading that fits best wins.
    `book` serves where the name gives no rhyme book.
    """
    splits = ((name, rest) for name, rest in _splits(text) if rest.strip() and _names_form(name))
    readings = [(prosody.with_book(name, book), rest) for name, rest in splits]
    if not readings:
        return prosody.check(text, otherwise or book)
    best = max((prosody.check(poem, name) for name, poem in readings), key=_soundness)
    if _soundness(best) == 1:
        return best
    whole = prosody.check(text, readings[-1][0])
    return whole if _soundness(whole) == 1 else best


def nearest_names(text: str) -> tuple[str, ...]:
    """The forms that the text's opening may be a misspelling of."""
    head = text.partition("\n")[0].strip(_AROUND_NAME)
    openings = [each for each in (head, *_WORD.findall(head)[:1]) if is_only_a_name(each)]
    return next(filter(None, map(prosody.suggest, openings)), ())


def _soundness(report: Report) -> float:
    return report.shares.get(Aspect.STRUCTURE, 1)


def _splits(text: str) -> Iterator[tuple[str, str]]:
    lines = text.split("\n")
    own_tones = list(takewhile(_TONES.fullmatch, lines))
    poem = lines[len(own_tones) :]
    # Tones written between the lines are the poet's notes, and no pattern for the whole.
    if own_tones and not any("仄" in line and _TONES.fullmatch(line) for line in poem):
        yield "\n".join(own_tones), "\n".join(poem)
    head = lines[0]
    if head.startswith(("《", "【")):  # A title, which only may be a tune's name.
        return
    ends = [word.end() for word in _WORD.finditer(head[:_LONGEST_NAME])][:_MOST_TERMS]
    for end in dict.fromkeys([len(head), *reversed(ends)]):
        name, after = head[:end].strip(_AROUND_NAME), head[end:].lstrip()
        set_apart = not after or after.startswith((":", "："))
        if is_only_a_name(name) and (set_apart or _is_distinctive(name, after)):
            yield name, text[end:].lstrip(_AROUND_NAME)


def _names_form(name: str) -> bool:
    """A number alone is a poem's own, and no count of syllables."""
    return not name.isdecimal() and prosody.pattern(name) is not None


def _is_distinctive(name: str, after: str) -> bool:
    """Whether it names a form even where the line goes on, as "Free" and "Abba" do not."""
    pattern = prosody.pattern(name)
    if pattern is None or pattern.family is Family.FREE:
        return False
    if pattern.family is Family.VERSE and name[0].isupper() and after[0].islower():
        return False  # Ballad of the Bridge
    if " " in name and prosody.pattern(name.rpartition(" ")[0]) == pattern:
        return False  # Its last word adds nothing, so that is the poem's first.
    return pattern.family is not Family.CUSTOM or name == name.upper()
