"""Reads a count on the whole reply from a request, where it can be meant for nothing else."""

import re

from loop.checks.kinds import Count
from loop.checks.reading.counts import clauses_of, count_in, merged, plain

_LONGEST = 1000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。!]")
_ORDER = re.compile(
    r"(?:please |can you )?(?:write|draft|compose|explain|describe|summari[sz]e|answer|reply|say"
    r"|greet|rewrite|try again|what|why)\b|请?(?:帮我)?(?:[写寫]|介[绍紹]|解[释釋]|描述|概括)"
)
_NAMES_THE_REPLY = re.compile(r"your (?:entire |whole )?(?:answer|response|reply) (?:must|should)")
_DESCRIBES = re.compile(r"\b(?:it|answer|response|reply|text|essay) (?:is|has)\b")
_BRINGS_A_TEXT = re.compile(r'[\n"“「`]|: ')
# Signs of a second text, or of a part of the reply, that the count could be meant for.
_DOUBT = re.compile(
    r"[\d:]|\b(?:two|three|four|five|each|every|per|then|or|and an?|who|that|how|for"
    r"|title|headline|sentences?|lines?|function|script|riddle|them|keep)\b"
    r"|[两二三四五每各再并和]|然后|标题|句|[联聯]"
)


def stated_limits(request: str) -> tuple[Count, ...]:
    """The count that a request puts on the whole reply, or nothing if there is any doubt."""
    text = plain(request)
    if len(text) > _LONGEST or _BRINGS_A_TEXT.search(text):
        return ()
    sentences = {each: _parted(each) for each in _SENTENCE_END.split(text) if each}
    count = merged([each for counts, _ in sentences.values() for each in counts])
    if count is None or _DESCRIBES.search(text):
        return ()
    if all(_NAMES_THE_REPLY.match(each) for each, (counts, _) in sentences.items() if counts):
        return () if any(counts and words for counts, words in sentences.values()) else (count,)
    others = [words for _, words in sentences.values() if words]
    return (count,) if not others or _is_one_order(others, text) else ()


def _is_one_order(others: list[str], text: str) -> bool:
    """Whether the sentences beside a count ask for one text, or go on from it in one breath."""
    goes_on = len(clauses_of(text)) > 1 and count_in(clauses_of(text)[0]) is not None
    return (
        len(others) == 1
        and not _DOUBT.search(others[0])
        and (goes_on or bool(_ORDER.match(others[0])))
    )


def _parted(sentence: str) -> tuple[list[Count], str]:
    """A sentence's counts, and its other words."""
    counts, others = [], []
    for clause in clauses_of(sentence):
        order, _, ending = clause.rstrip("?").rpartition(" in ")
        if count := count_in(ending):
            counts.append(count)
        others.append(order if count else clause)
    return counts, " ".join(filter(None, others))
