"""Reads the demands that are not counts: valid JSON, lower case, given words, a title."""

import re
from collections.abc import Callable

from loop.checks.kinds import Case, Check, Contains, Edge, Json, Language, Title
from loop.checks.reading.frames import (
    ANYWHERE,
    FORBID,
    OBJECT,
    REPLY,
    SUBJECT,
    THE_REPLY,
    ZH_FORBID,
    ZH_SUBJECT,
)
from loop.checks.reading.given_words import given_words_in
from loop.checks.reading.passages import Masked
from loop.text.languages import language_code

IN_QUOTES = (Edge(kind="starts_with", text='"'), Edge(kind="ends_with", text='"'))

_IN = (
    rf"{SUBJECT}(?:(?:is|be|write|answer|reply|respond|output|return|use|uses|make|keep){OBJECT}"
    r"(?: written)? )?"
)
_WRAP = rf"{SUBJECT}(?:(?:wrap|put|enclose) {THE_REPLY}|(?:is|be) (?:wrapped|enclosed)) (?:in|with)"
_JSON = (
    rf"{_IN}(?:only )?(?:(?:in|with|as) )?(?:only )?valid json(?: only| format)?"
    rf"|{SUBJECT}(?:answer|reply|respond|output|return|be) (?:only )?"
    r"(?:(?:in|with) )?json(?: format)?(?: only)?"
    rf"|{_WRAP} json(?: format)?|{SUBJECT}use json format"
    rf"|{SUBJECT}(?:give|format) {THE_REPLY} (?:in|as) json(?: format)?"
    rf"|{SUBJECT}(?:(?:just|only) contains?|contains? (?:just|only)) an? json (?:code )?block"
    rf"|{ZH_SUBJECT}只?(?:输出|返回|是|为)(?:合法|有效)的? ?json(?: ?格式)?"
    rf"|{ZH_SUBJECT}只?[用以] ?json ?(?:格式)?(?:输出|回答|回复|返回)"
)
_QUOTES = r"double (?:quotes|quotation marks)"
_QUOTED = rf"{_WRAP} {_QUOTES}|{SUBJECT}put {_QUOTES} around {THE_REPLY}"
_TITLED = rf"(?:{SUBJECT}(?:has|have|includes?|contains?)|there is) a title|{ZH_SUBJECT}有标题"

_CASE = r"(?P<case>lower ?-?case|upper ?-?case|capital|caps)s?(?: letters)?"
_ALL_IN_CASE = (
    rf"(?:{_IN}|{SUBJECT}contains? (?=only))(?:(?:entirely |only |all )?in )?(?:all |only )?"
    rf"{_CASE}(?: only)?{ANYWHERE}"
)
_ZH_CASE = rf"{ZH_SUBJECT}(?:全部|全|只)(?:使用|用)?(?P<case>小写|大写)(?:字母)?"

_IN_LANGUAGE = (
    rf"{SUBJECT}(?:(?:answer|reply|respond|be|is|(?:make|write) {REPLY})(?: written)? "
    r"(?:only |entirely )?(?:in|using)(?: only)?|(?:use|using) only|(?:only|entirely) (?:in|using))"
    rf" (?:the )?(?P<name>[a-z]{{4,}})(?: language)?(?: only)?{ANYWHERE}"
    rf"|{ZH_SUBJECT}只?(?:用|使用)(?P<zh_name>\w{{1,4}}[文语])(?:回答|回复|作答|写作)"
)

_MARKS = {
    r"commas?": ",",
    r"semi-?colons?": ";",
    r"exclamation (?:mark|point)s?": "!",
    r"question marks?": "?",
    r"em[ -]dash(?:es)?": "—",
    "逗号": "，",
    "分号": "；",
    "感叹号|叹号": "！",
    "问号": "？",
    "破折号": "—",
}
_LETTERS: dict[str, Check] = {
    r"(?:capital|upper ?-?case) letters?": Case(case="lower"),
    r"lower ?-?case letters?": Case(case="upper"),
}
_BANS = _LETTERS | {name: Contains(text=mark, max=0) for name, mark in _MARKS.items()}
BANNABLE = f"(?:{'|'.join(_BANS)})"
_BANNED = (
    rf"(?:{SUBJECT}(?:(?:{FORBID}|without)(?: any)?|(?:(?:with|use|contain|have) )?no) "
    rf"|{ZH_FORBID}(?:任何)?)"
    rf"{BANNABLE}(?:(?:,? (?:and|n?or) |, |[和或、,]){BANNABLE})*"
    rf"(?: (?:are|is) (?:allowed|used)| allowed)?(?: at all)?{ANYWHERE}"
)


def _in_case(found: re.Match[str]) -> list[Check]:
    # "Use capital letters" may only ask for them where they belong.
    wholly = r"\b(?:all|only|entire|entirely|whole|in(?! your| the| it))\b|[全只]"
    if not re.search(wholly, found[0]):
        return []
    return [Case(case="lower" if found["case"].startswith(("lower", "小")) else "upper")]


def _in_language(found: re.Match[str]) -> list[Check]:
    code = language_code(found["name"] or found["zh_name"])
    return [Language(language=code)] if code else []


def _bans(found: re.Match[str]) -> list[Check]:
    return [check for name, check in _BANS.items() if re.search(name, found[0])]


# Each pattern must match a whole clause.
_DEMANDS: tuple[tuple[str, Callable[[re.Match[str]], list[Check]]], ...] = (
    (_JSON, lambda _: [Json()]),
    (_TITLED, lambda _: [Title()]),
    (_QUOTED, lambda _: [*IN_QUOTES]),
    (_BANNED, _bans),
    (_ALL_IN_CASE, _in_case),
    (_ZH_CASE, _in_case),
    (_IN_LANGUAGE, _in_language),
)


def demands_in(clause: str, request: Masked) -> list[Check]:
    """The checks that together say all that a lower-case clause says; none if it says more."""
    clause = clause.strip(" .!?。;")
    for pattern, make in _DEMANDS:
        if found := re.fullmatch(pattern, clause):
            return make(found)
    return given_words_in(clause, request)
