"""Full-text search in a source, ranked by BM25.

There is no index: a turn asks a few queries, and scanning a text for their terms is many times
quicker than indexing all of its words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise, zip_longest
from math import log

import regex

from loop.model.messages import estimate_tokens
from loop.records import Extent, ShownSource, Source

Passage = tuple[int, int]
"""A source's number, and a place in it: its passages count from 0."""

_LENGTH = 500
_MARGIN = 150
"""Characters on both sides, so that a sentence which straddles two passages is read whole."""
_TERMS_AT_AN_END = 20
_SATURATION = 1.2
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_WORDS_END = regex.compile(r"[\p{Latin}\d.,]{1,30}")
_WORDS_START = regex.compile(_WORDS_END.pattern, regex.REVERSE)
_GAP = "\n[…]\n"


def search(sources: Sequence[Source], queries: Iterable[str]) -> Iterator[Passage]:
    """The passages that hold a query's terms: each query's best, then each one's second..."""
    texts = {each.number: _folded(each.text) for each in sources}
    rankings = [_ranked(texts, query) for query in queries]
    return filter(None, chain.from_iterable(zip_longest(*rankings)))


def with_passages(
    sources: Sequence[Source], found: Iterable[Passage], tokens: int
) -> list[ShownSource]:
    """The sources, with as many more of these passages as fit in `tokens`, and one at least."""
    texts = {each.number: each.text for each in sources}
    places = {
        each.number: set(each.passages if isinstance(each, ShownSource) else ()) for each in sources
    }
    is_first = True
    for number, place in found:
        if place not in places[number]:
            tokens -= estimate_tokens(_cut(texts[number], place, place))
            if tokens < 0 and not is_first:
                break
            places[number].add(place)
            is_first = False
    return [showing(each, places[each.number]) for each in sources]


def showing(source: Source, places: Iterable[int]) -> ShownSource:
    """With these passages in the order of the text, after any notes that it has."""
    ordered = sorted(places)
    runs = [
        [place for _, place in run]
        for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])
    ]
    cuts = [_cut(source.text, run[0], run[-1]) for run in runs]
    notes = source.notes if isinstance(source, ShownSource) else ""
    extent = Extent.NOTES if notes else Extent.PASSAGES
    if cuts == [source.text]:
        extent = Extent.WHOLE
    shown = _GAP.join(filter(None, [notes, *cuts]))
    return ShownSource.model_validate(
        dict(source) | {"shown": shown, "extent": extent, "passages": ordered}
    )


def _cut(text: str, first: int, last: int) -> str:
    """Not through a word or a figure: half of "3600" would read as "36"."""
    start, end = max(first * _LENGTH - _MARGIN, 0), (last + 1) * _LENGTH + _MARGIN
    before, after = _WORDS_START.match(text, 0, start), _WORDS_END.match(text, end)
    return text[before.start() if before else start : after.end() if after else end]


def _folded(text: str) -> str:
    """In lower case, and as long as it was: İ is the one letter that would become two."""
    return text.replace("İ", "i").lower()


def _terms(query: str) -> list[str]:
    """Patterns for each word and its stem; without spaces, for each pair and each character."""
    exact: list[str] = []
    loose: list[str] = []
    for unspaced, word in _RUN.findall(_folded(query)):
        exact += map("".join, pairwise(unspaced))
        loose += unspaced
        if word:
            stem = word[: min(max(len(word) - 3, 3), 5)] if word.isalpha() else word
            exact.append(_at_a_words_start(word))
            loose.append(_at_a_words_start(stem))
    return list(dict.fromkeys(_both_ends(exact) + _both_ends(loose)))


def _at_a_words_start(letters: str) -> str:
    """The look behind comes second, since `re` is fast only with a literal in front."""
    return rf"{letters}(?<![a-z0-9]{letters})"


def _both_ends(terms: list[str]) -> list[str]:
    """A long message has its question at one end."""
    distinct = list(dict.fromkeys(terms))
    return distinct[:_TERMS_AT_AN_END] + distinct[-_TERMS_AT_AN_END:]


def _ranked(texts: Mapping[int, str], query: str) -> list[Passage]:
    """All passages are of one length, so BM25's correction for length falls away."""
    total = sum(len(text) // _LENGTH + 1 for text in texts.values())
    scores: dict[Passage, float] = defaultdict(float)
    for term in _terms(query):
        found = {
            number: Counter(hit.start() // _LENGTH for hit in re.finditer(term, text))
            for number, text in texts.items()
        }
        rarity = log((total + 1) / (sum(map(len, found.values())) + 0.5))
        for number, places in found.items():
            for place, count in places.items():
                scores[number, place] += rarity * count / (count + _SATURATION)
    return sorted(scores, key=scores.__getitem__, reverse=True)
