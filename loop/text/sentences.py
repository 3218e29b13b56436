"""Splits a paragraph into sentences, in Chinese and in languages written with spaces."""

from collections.abc import Iterator

import regex

from loop.text.scripts import IDEOGRAPH

_END = regex.compile(
    r"(?P<stop>[.!?…。！？｡।॥؟۔]++)(?P<closers>[\"'”’」』)）\]》]*+)(?P<space>\s*+)"
)
_LAST_WORD = regex.compile(r"[\w.]*+$")
_DOTTED = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}")
_NEVER_LAST = regex.compile(
    r"(?i)mrs?|ms|dr|prof|rev|hon|gen|capt|lt|sgt|col|gov|sen|mt|vs?|cf|e\.g|i\.e|p\.(?:p\.)?s"
)
_SELDOM_LAST = regex.compile(
    r"(?i:st|jr|sr|etc|inc|ltd|co|corp|dept|approx|al|ave|vol|pp?|ch|ft)|[A-HJ-Z]"
)
_BEFORE_A_NUMBER = regex.compile(r"(?i)no|fig|art|sec|c|ca|jan|feb|mar|apr|aug|sept?|oct|nov|dec")
# German writes "the 3rd" as "der 3.".
_ORDINAL = regex.compile(
    r"(?i)(?:(?<!\bI )\bam|\b(?:[iv]o?m|beim|zu[mr]"
    r"|d(?:e[mnrs]|as|ie)|(?:[ms]?ein|ihr|unser)e[mnrs]?))"
    r" \d{1,3}$"
)
_OPENER = regex.compile(
    r"(?:The|An?|It|I|He|She|We|They|You|This|That|These|There|Then|But|And|In|So|If|My|Our)\s"
)


def _full_stop_ends(text: str, stop: int, following: int) -> bool:
    """Whether the full stop at `stop` ends a sentence, and not an abbreviation."""
    word = next(_LAST_WORD.finditer(text[max(0, stop - 12) : stop]))[0]
    if _NEVER_LAST.fullmatch(word):
        return False
    if _ORDINAL.search(text[max(0, stop - 16) : stop]):
        return False
    if _BEFORE_A_NUMBER.fullmatch(word) and text[following].isdigit():
        return False
    if _SELDOM_LAST.fullmatch(word) or _DOTTED.fullmatch(word):
        return bool(_OPENER.match(text, following))
    return True


def _ends(text: str, end: regex.Match[str]) -> bool:
    following = text[end.end() : end.end() + 1]
    trails_off = "…" in end["stop"] or ".." in end["stop"]
    if not following:
        return True
    if following in ",，、;；" or end["closers"].endswith("》"):
        return False
    if not end["stop"].isascii() and not trails_off:
        return True
    if not end["space"]:
        return not trails_off and bool(IDEOGRAPH.match(following))
    if following.islower() and (end["closers"] or trails_off):
        return False
    return end["stop"] != "." or _full_stop_ends(text, end.start(), end.end())


def split_sentences(paragraph: str) -> Iterator[str]:
    """Each sentence with its closing punctuation; words after the last stop make one too."""
    start = 0
    cuts = [end.end() for end in _END.finditer(paragraph) if _ends(paragraph, end)]
    for cut in [*cuts, len(paragraph)]:
        if any(character.isalnum() for character in paragraph[start:cut]):
            yield paragraph[start:cut].strip()
        start = cut
