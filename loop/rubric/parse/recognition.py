"""Tells a rubric for the reply from other lists with figures, and from talk about a rubric."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from loop.rubric.figures import DIGITS, HAN, PERCENT, POINTS
from loop.rubric.parse.sketch import Item, Sketch
from loop.rubric.parse.vocabulary import ASKS, JUDGED, LEVEL_NAME, QUALITY, RUBRIC, SCORING, pattern

# How many of a list's names must be qualities of writing.
_SOME, _MOST = Fraction(1, 4), Fraction(2, 3)
_FIGURE = pattern(
    rf"{DIGITS} ?(?:{POINTS}|{PERCENT})(?! (?:\w+er|more|less|of|off)\b)|{HAN}分(?![一-鿿])"
    rf"|[_\s0:]/ ?\d|[(（](?:\d{{1,3}}[-–~～])?\d{{1,3}}[)）]|\| ?\d [-–] {LEVEL_NAME.pattern}\b"
)
_A_RUBRIC = (
    r"(?:this|these|my|our|the|that|an?|some)(?: (?!(?:that|which|with|using|to|by|for|against|per"
    rf"|on|under|following|meeting|from)\b)[\w'-]+| following){{0,3}}? (?:{RUBRIC.pattern}|weights)"
)
_A_CHINESE_RUBRIC = (
    r"(?:[评評打][分价價审審](?:[标標][准準]|[细細][则則]|[规規][则則]|表)|量[表规])"
)
_ABOUT_A_RUBRIC = pattern(
    r"\b(?:(?<!here )(?<!this )(?<!below )(?<!these )(?<!following )(?:is|are)|does|do|what's"
    r"|think (?:of|about)|wrong with|feedback on|improve|translate|explain|simplify|summari[sz]e"
    r"|critique|review|fix|shorten|reword|rewrite|convert|turn|format|proofread|rebalance|write"
    rf"|create|make|design|draft|build|give me|suggest) (?:me )?{_A_RUBRIC}"
    r"|(?:翻[译譯]|解[释釋]|修改|改[进進]|[优優]化|完善|[设設][计計]|制[定订作]|看看|[检檢]查"
    r"|分析|[写寫]一?[份个套])"
    rf"(?:(?![按依根照符])[^，。：\n]){{0,12}}{_A_CHINESE_RUBRIC}(?!如下)"
    rf"|把[^，。\n]{{0,8}}{_A_CHINESE_RUBRIC}"
    rf"|{_A_CHINESE_RUBRIC}[^。：\n]{{0,10}}(?:合理|怎么样|是什么|什么意思|有什么|有哪些|[吗嗎呢])"
)
_ASKS_AN_OPINION = pattern(
    r"\b(?:harsh|fair|lenient|balanced|reasonable|make sense|thoughts|do you think|add up"
    r"|improve it|anything missing"
    r"|(?:what|how) (?:is|do|can|should|would) (?:my|I))\b[^.?\n]{0,60}\?"
    r"|合理[吗么]|怎么样|怎么[提改]|如何提高|多少分"
)
# The figures are facts that the message reports.
_REPORTS = pattern(
    r"\b(?:got|received|lost|survey|poll|respondents|results?|budget|spent|voted|breakdown)\b"
    r"|得了|考了|扣了|这次|调查|预算|成绩"
)
_EXAM_QUESTION = pattern(
    r"^(?:what|why|how|who|when|where|which|explain|describe|calculate|solve|find|define|name|state"
    r"|prove|list|discuss|compare|evaluate|outline|identify|analy[sz]e|简述|计算|分析|概括"
    r"|赏析|请|求)"
    r"(?![a-z])|为什么|什么|(?<![切主标扣审点])[题題]$"
)
_WRITING = pattern(
    r"\b(?:write|compose|draft|poem|essay|story|letter|email|speech)\b|[写寫]|[创創]作|作文"
)
# Pieces that are seldom written about a table of figures.
_CREATIVE = pattern(
    r"\b(?:poem|haiku|sonnet|limerick|verse|essay|story|speech|joke)\b|[诗詩]|首词|作文|文章|故事"
)
# The percentages divide something up, though its parts be called "images" or "sound".
_MIX = pattern(
    r"(?:\b(?:strategy|mix|split|allocation|shares?|ratios?)|策略|配比|构成)[^.。:：\n]{0,20}[:：]"
    r"|(?:\b(?:videos?|audio|photos?|podcasts?|text)|视频|音频|图片)[ :：]{0,3}\d{1,3} ?%"
)
_BARE_HEADING = pattern(r"(?:^|[.。\n]) ?(?:scoring|grading|marking|judging|criteria) ?[:：]?$")
CHECKLIST_HEADING = pattern(
    rf"(?:{RUBRIC.pattern}|(?:acceptance|success) criteria|[验驗]收[标標][准準]"
    r"|\b(?:judged|graded|assessed|evaluated|marked) (?:on|against|by))[^.。?？\n]{0,20}$"
)


def may_hold_rubric(request: str) -> bool:
    """A quick test, which most messages fail."""
    hinted = (
        SCORING.search(request)
        or _twice(QUALITY, request)
        or ((_WRITING.search(request) or _CREATIVE.search(request)) and _twice(_FIGURE, request))
    )
    return bool(hinted) and not is_about_a_rubric(request)


def _twice(source: re.Pattern[str], text: str) -> bool:
    first = source.search(text)
    return bool(first and source.search(text, first.end()))


def is_about_a_rubric(text: str) -> bool:
    return bool(_ABOUT_A_RUBRIC.search(text))


def is_rubric(sketch: Sketch, lead_in: str, task: str) -> bool:
    """Whether a list with points, read without doubt, is meant for judging the reply."""
    if _ASKS_AN_OPINION.search(task) and not ASKS.search(task):
        return False
    if RUBRIC.search(lead_in):
        return True
    items = list(_all_of(sketch.items))
    names = [item.name for item in items]
    if len(names) < 2 or 2 * sum(bool(_EXAM_QUESTION.search(name)) for name in names) >= len(names):
        return False
    qualities = sum(bool(QUALITY.search(name)) for name in names)
    if JUDGED.search(lead_in) or _BARE_HEADING.search(lead_in) or RUBRIC.search(task):
        return qualities > 0 or bool(_WRITING.search(task))
    if sketch.pass_mark or sketch.deductions or sketch.caps or any(map(_has_rules, items)):
        return qualities > 0 or bool(_CREATIVE.search(task) and not _REPORTS.search(task))
    if SCORING.search(lead_in):
        return qualities > 0
    if _REPORTS.search(f"{lead_in} {names[0]}"):
        return False
    return _are_criteria(sketch, Fraction(qualities, len(names)), task)


def _has_rules(item: Item) -> bool:
    return bool(item.levels) or item.must_pass


def _are_criteria(sketch: Sketch, qualities: Fraction, task: str) -> bool:
    """With no word of scoring, only the names and the unit can tell."""
    if any(item.worth and item.worth.percent for item in _all_of(sketch.items)):
        listed = ", ".join(f"{item.name} {item.points}%" for item in sketch.items)
        return qualities >= _MOST and not _MIX.search(f"{task}\n{listed}")
    has_total = sketch.total or sum(item.points for item in sketch.items) == 100
    likely = _CREATIVE.search(task) or (has_total and _WRITING.search(task))
    return qualities >= (_SOME if likely else _MOST)


def _all_of(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from _all_of(item.children)
