"""Reads what is stated of a whole rubric: its total, its pass mark and its ratings."""

import re
from decimal import Decimal

from loop.rubric.figures import DIGITS, HAN, NUMBER, PERCENT, POINTS, number
from loop.rubric.parse.lines import sentences
from loop.rubric.parse.sketch import Sketch, Worth
from loop.rubric.parse.vocabulary import is_filler, pattern

_IS = r" ?(?:[:：=—–…-] |[(（](?=\d{1,4}[^,，]{0,7}[)）])|[:：=]|is |of |[为為是]|设为|定为)? ?"
_FIGURE = (
    rf"(?P<value>-?{NUMBER}) ?(?:(?P<percent>{PERCENT})|{POINTS})?"
    rf"(?: ?(?:/|out of) ?(?P<total>{DIGITS})(?: {POINTS})?)?"
)
_AT_LEAST = r"(?:at least |a (?:minimum|score|total|mark) of (?:at least )?|>= ?|≥ ?)"
_OR_MORE = r"(?: or (?:more|above|higher|better|over)| and (?:above|over)|\+)"
_SUCCEED = r"(?:pass|go through|qualify|advance|be accepted|be shortlisted)\b"
_NOT_A_LENGTH = r"(?! ?(?:[a-z]|字|个|行|句|段))"
_PASS_MARKS = [
    pattern(source)
    for source in (
        rf"^(?:必[须需]|要求|需要?){_FIGURE}(?<=分)以上$",
        r"\b(?:pass(?:ing)?[- ](?:mark|score|grade|line|threshold)|threshold|cut-?off"
        r"|minimum score(?: to pass)?|to pass,? (?:you |it )?(?:needs?|score)"
        r"|pass(?:es|ing)? (?:at|with|requires))"
        rf"{_IS}{_AT_LEAST}?{_FIGURE}{_OR_MORE}?",
        rf"{_AT_LEAST}?{_FIGURE}{_OR_MORE}? (?:(?:is |are )?(?:needed |required )?to {_SUCCEED}"
        r"|passes\b|(?:advances?|qualif(?:y|ies))(?=[.;]|$)|is a pass\b|is passing\b)",
        rf"\b(?:must|should|needs? to|has to) (?:score|reach|get|earn) {_AT_LEAST}?{_FIGURE}"
        rf"(?:{_OR_MORE}|(?= ?(?:[.,;:)]|$|on\b|against\b|under\b)))",
        rf"(?:^|(?<=[(,;.] )|(?<=\())(?:to )?pass(?:ing)?{_IS}{_AT_LEAST}?{_FIGURE}{_OR_MORE}?"
        r"(?=[.,;:)]|$)",
        r"(?<!不)(?:及格|合格|通[过過]|[达達][标標]|入围)(?:分[数數]?[线線]?|[线線]"
        rf"|标准){_IS}{_FIGURE}",
        rf"(?:^|(?<=[，；。（ ]))(?:及格|合格){_IS}{_FIGURE}(?=[，；。）]|$)",
        rf"(?:[总總得]分)?(?:[达達]到|不低于|至少)?{_FIGURE}"
        rf"(?:[（(]?[满滿]分{DIGITS}分?[)）]?)?(?:[及或]?以上)?"
        r"(?:才算|才能|才|即为|即可|视为|方为|方可|[为為算即])?(?:及格|合格|通[过過]"
        r"|[达達][标標]|入围|[晋晉][级級])(?![（(:：]\d)",
        rf"(?:低于|不足){_FIGURE}(?:为|算|即|视为)?不[及合]格",
        rf"\b(?:below|under|less than) {_FIGURE} (?:(?:is|are|will be) (?:rejected|a fail)|fails?)"
        r"(?=[.;]|$)",
        rf"(?:[总總得]分)?(?:必[须需]|要求?|需要?)(?:[达達]到|在|得|不低于){_FIGURE}(?<=分)"
        r"(?:以上)?",
    )
]
_TOTALS = [
    pattern(source)
    for source in (
        rf"^[_0]{{0,2}} ?/ ?(?P<value>{DIGITS})$",
        r"\b(?:(?:grand )?total(?: possible)?(?: (?:points|marks|score))?"
        r"(?: possible| available)?|full marks"
        r"|max(?:imum)? (?:score|points|marks?)|(?:points|marks) (?:possible|available)|out of)"
        rf"{_IS}(?:[_0]{{0,2}} ?/ ?)?(?P<value>-?{DIGITS})(?: ?(?:{POINTS}|%)|{_NOT_A_LENGTH})",
        rf"(?P<value>{DIGITS})(?: {POINTS}|%)? (?:in total|total|possible|in all"
        rf"|overall)\b{_NOT_A_LENGTH}",
        rf"(?:[满滿总總]分值?|[合总總共][计計]|共){_IS}(?:[_0]{{0,2}} ?/ ?)?"
        rf"(?P<value>-?{DIGITS}|{HAN}(?=分))"
        r"(?: ?[分%]|(?<!共\d)(?<!共\d\d)(?![字个项条行句段首篇]))",
        rf"^(?:this|the) (?:essay|assignment|paper|task) is worth (?P<value>{DIGITS}) {POINTS}",
        rf"(?P<value>{DIGITS}|{HAN})分制|(?P<scale>{DIGITS})-point scale",
    )
]
TOTAL_NAME = pattern(
    r"(?:grand |sub-?)?total(?: points| score| marks)?:?|[合总總小共][计計分]|[满滿]分"
)
# Every pattern above holds one of these, which are much quicker to look for.
_PASS_WORD = pattern(
    r"pass|threshold|cut|score|reach|get|earn|through|qualif|advance|accepted|shortlisted"
    r"|rejected|fail|[及合]格|通[过過]|[达達][标標]|入围|[晋晉][级級]|必[须需]|[需要]"
)
_TOTAL_WORD = pattern(
    r"total|marks|max|possible|available|out of|in all|overall|worth|scale|/"
    r"|[满滿总總共]|合[计計]|分制"
)
_RATING = pattern(rf"(?<![a-z])(?-i:([A-F]))[等级]? ?[=:：] ?({DIGITS}) ?%?")


def take_thresholds(text: str, sketch: Sketch) -> str:
    """Note in the sketch what `text` states, and return the rest of it."""
    if not _may_state(text):
        return text
    parts = sentences(_take_ratings(text, sketch))
    return "".join(_take_total(_take_pass_mark(each, sketch), sketch) for each in parts)


def beyond_thresholds(text: str) -> str:
    if not _may_state(text):
        return text
    return "".join(
        take_thresholds(each, Sketch()) for each in sentences(_take_ratings(text, Sketch()))
    )


def only_thresholds(text: str) -> bool:
    rest = beyond_thresholds(text := text.strip())
    return rest != text and is_filler(rest)


def states_pass_mark(text: str) -> bool:
    return bool(_PASS_WORD.search(text)) and any(source.search(text) for source in _PASS_MARKS)


def _may_state(text: str) -> bool:
    return any(source.search(text) for source in (_PASS_WORD, _TOTAL_WORD, _RATING))


def _take_pass_mark(text: str, sketch: Sketch) -> str:
    for source in _PASS_MARKS if _PASS_WORD.search(text) else ():
        if match := source.search(text):
            sketch.state_pass_mark(Worth(_signed(match["value"]), percent=bool(match["percent"])))
            if match["total"]:
                sketch.state_total(number(match["total"]))
            _take_total(match[0], sketch)
            return _without(text, match)
    return text


def _take_total(text: str, sketch: Sketch) -> str:
    for source in _TOTALS if _TOTAL_WORD.search(text) else ():
        if match := source.search(text):
            # "Total: 100%" is the sum of the weights, whatever the rubric is marked out of.
            if not match[0].endswith("%"):
                sketch.state_total(_signed(match["value"] or match["scale"]))
            return _without(text, match)
    return text


def _take_ratings(text: str, sketch: Sketch) -> str:
    """`A = 100, B = 85, C = 60, D = 0`."""
    ratings = {name: number(value) for name, value in _RATING.findall(text)}
    if len(ratings) < 3 or max(ratings.values()) != 100:
        return text
    sketch.ratings = ratings
    return _RATING.sub("", text)


def _signed(spelled: str) -> Decimal:
    return -number(spelled[1:]) if spelled.startswith("-") else number(spelled)


def _without(text: str, match: re.Match[str]) -> str:
    rest = text[: match.start()] + text[match.end() :]
    return re.sub(r" ?[(（][ ,，;；]{0,4}[)）]", "", rest)
