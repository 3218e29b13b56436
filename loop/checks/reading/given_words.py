"""Reads the demands for given words: to start or end with them, to use them, or to avoid them."""

import re
from collections.abc import Callable

from loop.checks.kinds import MAX_TEXT_CHARACTERS, Check, Contains, Edge, Title
from loop.checks.reading.amounts import bounds_of, relation_of
from loop.checks.reading.frames import (
    ANYWHERE,
    FORBID,
    MUST,
    NEVER,
    OBJECT,
    POLITE,
    REPLY,
    SUBJECT,
    ZH_FORBID,
    ZH_SUBJECT,
)
from loop.checks.reading.passages import QUOTATION, Masked
from loop.text.numerals import ENGLISH_NUMBER, value_of

_WORDING = (
    r"(?:the |this )?(?:exact )?(?:key)?(?:word|phrase|sentence|term|question|line|text)s?"
    r"(?::| of)? "
)
_ALL_OF = rf"\[?{QUOTATION}(?:(?:,|,? and|、|和|与)? ?{QUOTATION})*\]?"
_ANY_OF = rf"\[?{QUOTATION}(?:(?:,|,? (?:and|n?or)|、|和|或者?)? ?{QUOTATION})*\]?"
_ZH_WORDING = r"(?:一词|二字|这个词|这[两几三]个词|这句话|字)?"
_USE = rf"{SUBJECT}(?:include|contain|use|mention)s? {_WORDING}"
_APPEAR = r"(?:appears?|be used|be included)"
_OFTEN = (
    r"(?P<relation>at least|at most|no more than|exactly|(?:less|fewer|more) than) "
    rf"(?:(?P<once>once)|(?P<twice>twice)|(?P<times>(?!0){ENGLISH_NUMBER}) times)"
)
_PLACEHOLDER = r"\.\.\.|…|\[.*\]|\{.*\}|<.*>|_{2}|[xX]{2}|\n"

Maker = Callable[[str, re.Match[str]], Check | None]


def _so_often(text: str, found: re.Match[str]) -> Check | None:
    times = 1 if found["once"] else 2 if found["twice"] else value_of(found["times"])
    if not times:
        return None
    low, high = bounds_of(relation_of(found["relation"]), times)
    # "At least once" must equal a plain demand for the word, or the two would be a contradiction.
    return Contains(text=text, min=None if (low, high) == (1, None) else low, max=high)


# Each pattern must match a whole clause. Its maker is given each quotation in turn.
_WORDINGS: tuple[tuple[str, Maker], ...] = (
    (
        rf"{SUBJECT}(?:end|finish|close)(?:e?s)?{OBJECT} with:? (?:exactly )?"
        rf"(?:{_WORDING})?{QUOTATION}"
        rf"|the (?:very )?(?:last|final) (?:sentence|line|words?) of {REPLY} (?:must|should) "
        rf"(?:be|read)(?: exactly)?:? {QUOTATION}"
        rf"|{ZH_SUBJECT}以{QUOTATION}(?:作为|为|作)?(?:结尾|结束)",
        lambda text, _: Edge(kind="ends_with", text=text),
    ),
    (
        rf"{SUBJECT}(?:start|begin|open)s?{OBJECT} with:? (?:exactly )?(?:{_WORDING})?{QUOTATION}"
        rf"|{ZH_SUBJECT}以{QUOTATION}(?:作为|为|作)?(?:开头|开始)",
        lambda text, _: Edge(kind="starts_with", text=text),
    ),
    (
        rf"(?:{_USE}|{SUBJECT}contains? ){_ALL_OF}{ANYWHERE}"
        rf"|{POLITE}{_WORDING}{_ALL_OF} (?:must|should) {_APPEAR}{ANYWHERE}"
        rf"|{ZH_SUBJECT}(?:包含|含有|出现|用上)(?:关键词|词语)?"
        rf"(?:[、和与]?{QUOTATION})+{_ZH_WORDING}",
        lambda text, _: Contains(text=text),
    ),
    (
        rf"(?:{_USE}{QUOTATION}|{POLITE}{_WORDING}{QUOTATION} {MUST}{_APPEAR}) {_OFTEN}{ANYWHERE}",
        _so_often,
    ),
    (
        # Without "the word", to avoid or not to mention a thing is about its sense.
        rf"{SUBJECT}(?:(?:{FORBID}|{NEVER} (?:mention|say)s?|without saying) {_WORDING}"
        rf"|(?:do not|don't|never) (?:use|say) ){_ANY_OF}{ANYWHERE}"
        rf"|{POLITE}{_WORDING}{_ANY_OF} (?:(?:must|should|may|can) ?not) {_APPEAR}(?: at all)?"
        rf"{ANYWHERE}|{ZH_FORBID}(?:[、和或]?{QUOTATION})+{_ZH_WORDING}",
        lambda text, _: Contains(text=text, max=0),
    ),
    (
        rf"(?:(?:the|its) )?title {MUST}(?:is|be|reads?)(?: exactly)?:? {QUOTATION}"
        rf"|{SUBJECT}(?:is |be )?titled (?:exactly )?{QUOTATION}"
        rf"|(?:标题|题目)(?:必须|须|应)(?:是|为){QUOTATION}|标题[是为]{QUOTATION}",
        lambda text, _: Title(text=text),
    ),
)


def _is_usable(text: str) -> bool:
    fits = bool(text.strip()) and len(text) <= MAX_TEXT_CHARACTERS
    return fits and not re.search(_PLACEHOLDER, text)


def given_words_in(clause: str, request: Masked) -> list[Check]:
    """The checks for the quoted words of a clause that demands nothing else."""
    for pattern, make in _WORDINGS:
        if found := re.fullmatch(pattern, clause):
            texts = request.quotations_in(clause)
            # In American usage the sentence's own comma or stop goes inside the quotes.
            words = [re.sub(r"^([\w-]+)[.,]$", r"\1", text.strip()) for text in texts]
            usable = words if all(map(_is_usable, texts)) else []
            return [check for text in usable if (check := make(text, found))]
    return []
