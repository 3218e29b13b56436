"""Full-text search in a source, ranked by BM25.

There is no index: a turn asks a few queries, and scanning a text for their terms is many times
quicker than indexing all of its words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, zip_longest
from math import log

import regex

from loop.model.messages import estimate_tokens
from loop.records import ShownSource, Source
from loop.records.source import PASSAGE_LENGTH, Passage

_TERMS_AT_AN_END = 20
_SATURATION = 1.2
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")


def search(sources: Sequence[Source], queries: Iterable[str]) -> Iterator[Passage]:
    """The passages that hold a query's terms: each query's best, then each one's second..."""
    texts = {each.number: _folded(each.text) for each in sources}
    rankings = [_ranked(texts, query) for query in queries]
    return filter(None, chain.from_iterable(zip_longest(*rankings)))


def with_passages(
    sources: Sequence[ShownSource], found: Iterable[Passage], tokens: int
) -> list[ShownSource]:
    """The sources, with as many more of these passages as fit in `tokens`, and one at least."""
    by_number = {each.number: each for each in sources}
    places = {each.number: set(each.passages) for each in sources}
    is_first = True
    for number, place in found:
        if place not in places[number]:
            tokens -= estimate_tokens(by_number[number].cut(place, place))
            if tokens < 0 and not is_first:
                break
            places[number].add(place)
            is_first = False
    return [each.plus(places[each.number]) for each in sources]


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
    total = sum(len(text) // PASSAGE_LENGTH + 1 for text in texts.values())
    scores: dict[Passage, float] = defaultdict(float)
    for term in _terms(query):
        found = {
            number: Counter(hit.start() // PASSAGE_LENGTH for hit in re.finditer(term, text))
            for number, text in texts.items()
        }
        rarity = log((total + 1) / (sum(map(len, found.values())) + 0.5))
        for number, places in found.items():
            for place, count in places.items():
                scores[number, place] += rarity * count / (count + _SATURATION)
    return sorted(scores, key=scores.__getitem__, reverse=True)
