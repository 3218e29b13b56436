"""Finds the names of forms in a message, and tells an order for one from talk about one."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from prosody import forms
from prosody.chinese import tunes
from prosody.chinese.sounds import HAN

ACROSTIC = "acrostic"
_SHORT = 150
"""Characters. In a message no longer than this, a name with no verb can be a request."""

_ENGLISH = {
    **{
        name: form
        for name, form in forms.NAMES.items()
        if name.isascii() and name not in {"ci", "free", "shi"}
    },
    **dict.fromkeys(("free-verse", "quatrain", "poetry", "hymn"), forms.FREE_VERSE),
    ACROSTIC: ACROSTIC,
}
_CHINESE = {
    **{name: form for name, form in forms.NAMES.items() if not name.isascii()},
    **dict.fromkeys(("诗", "诗歌", "诗词"), forms.FREE_VERSE),
    "一绝": "绝句",
    "藏头诗": ACROSTIC,
}
_ENGLISH_NAME = re.compile(
    rf"(?<![a-z])({'|'.join(sorted(_ENGLISH, key=len, reverse=True))})s?(?![a-z])|[a-z]{{8,}}"
)

_NOT_AN_ORDER = re.compile(
    r"\b(?:how(?! about)|why|what|who|when|did|does|should|tips|learn\w*|teach|students?|asked"
    r"|(?:able|want|like|going|have|trying|tried) to|hard|difficult|easy|possible|ways?|function"
    r"|program|script|code|prompt|app"
    r"|(?<!can )(?<!could )(?:i|we|she|he|they)(?:'ll| will| \w+ly| often)? (?:write|make|do))\b"
    r"|怎[么样]|如何|什么|哪|谁|啥|学习|教我|曾|如果|^则|[默抄背听]写|[写填作][了过的得法]|喜欢|[想会]学|你会"
)
_REFUSED = re.compile(
    r"(?:\b(?:not|never|no|than|instead of)|n't)(?: \w+){0,3} ?$"
    r"|(?:不[要用必想是会]|无需|(?<![告送离分特类性级区])别|勿).{0,6}$"
)
_STOP = (
    r"about|on|of|for|to|in|with|from|that|which|and|or|not|non|the|this|my|your|an?|by|like"
    r"|famous|classic|well-known|existing|\w+'s|essay|story|article|analysis|review|report"
)
_ADJECTIVES = rf"(?:(?!(?:{_STOP})\b)[\w'/-]+,? ){{0,4}}[《\"“]?$"
_ORDER = re.compile(
    r"\b(?:write|compose|create|make(?: up| it)?|pen|draft|craft|generate|produce|give|gimme|send"
    r"|tell|do|how about|come up with|i(?: would|'d)? (?:want|need|like|love)(?= an? )"
    r"|i (?:have|get)(?= an? ))"
    r"(?: me| us| for me)? (?:\w+ lines of |an? |one |another |your own |(?!\w+ing ))"
    rf"{_ADJECTIVES}"
    r"|\b(?:turn|rewrite|convert|recast|make|put|translate|summari[sz]e|explain|describe|retell"
    r"|answer|reply|respond|write|say|tell)\b[^.?!\n]{0,100}?"
    rf"\b(?:into|as|in|in the form of|to the tune of|(?<=answer )with|(?<=reply )with)"
    rf" (?:an? )?{_ADJECTIVES}"
)
_OPENS = re.compile(rf"^\W*(?:(?:please|pls|just|now),? )?(?:an? |one |another )?{_ADJECTIVES}")
_SUBJECT_FOLLOWS = (
    r"\s*(?:[:,-]\s*(?:please|pls|subject|topic)|:|(?:about|abt|re|on|for|of|rhyming|please|pls)\b)"
)
_ENDS_THE_NOUN = re.compile(
    r"[》\"”]?(?: poem| form)?(?:\s*(?:$|\n|[^\w\s'-]|- )| (?:about|abt|re|on|for|to|in|with|of"
    r"|that|which|where|whose|from|based|inspired|called|titled|entitled|please|pls|and|or|as|like"
    r"|without|but|using|now|instead|dedicated|set|addressed|rhymed"
    r"|[a-z]+ing|\d|[a-nx]{4}\b)(?![a-z]))"
)
_REMARK = re.compile(
    r"[?？]|\b(?:is|are|was|were|has|thanks?|great|nice|good|lovely|beautiful"
    r"|loved?|liked?|read|wrote|hated?)\b"
    r"|[是吗啥难很真太]|好(?!友)|喜欢|不错|什么|怎么|区别|意思|谢"
)

_ZH_ORDER = re.compile(
    r"创作|写|填|作|赋|生成|做|吟|拟|编|口占|来[一个首阕副]|想要|给我|[改译换变转]写?[成为]"
)
_ZH_RECITAL = re.compile(r"(?:来|给我|想要)一?首(?!关于|[描写咏赞])\w{2,3}写?的$")
_ZH_BY_WAY_OF = re.compile(
    r"(?:[用以按照仿和学依]\w{0,5}|调寄|(?:词牌名?|体裁|格式|形式)[为是用：:\s]*)[《“\"「]?$"
)
_ZH_SUBJECT = re.compile(r"(?:关于|基于|介绍|题[为目]是?|叫|名为|about )[《“\"「]?$")
_ZH_NOT_THE_HEAD = re.compile(
    r"(?:[·・•]\w+)?[》”\"」]?(?:的(?!词牌|格律|格式|形式|韵)|[人意句集选坛学]|为[题例])"
)
_ZH_PROSE = re.compile(
    r"(?:写|作|生成)[^，。]{0,20}?(?:文章|论文|作文|散文|赏析|鉴赏|评论|分析|程序|代码|函数|教案|故事|小说|报告|读后感)(?![^，。]*的)"
)
_ZH_ALONE = re.compile(r"》?(?:一[首阕副])?(?:$|[\s，,：:·・•。！咏送赠])")


class Mention(NamedTuple):
    form: str
    before: str
    """From the start of its clause."""
    after: str
    start: int


def mentions(text: str) -> list[Mention]:
    """`text` is in lower case and simplified script."""
    found = [
        Mention(
            form,
            re.split(
                r"[.?!;\n，。！？；]|, (?=(?:please|just|so|and|but|write)\b|$)",
                text[max(0, start - 120) : start],
            )[-1],
            text[end : end + 120],
            start,
        )
        for form, start, end in (*_in_english(text), *_in_chinese(text))
    ]
    wanted = (each for each in found if not _REFUSED.search(each.before))
    return sorted(wanted, key=lambda each: each.start)


def _in_english(text: str) -> Iterator[tuple[str, int, int]]:
    for word in _ENGLISH_NAME.finditer(text):
        if word[1]:
            yield _ENGLISH[word[1]], *word.span()
        elif len(text) <= _SHORT and (misspelt := get_close_matches(word[0], _ENGLISH, 1, 0.9)):
            yield _ENGLISH[misspelt[0]], *word.span()


def _in_chinese(text: str) -> Iterator[tuple[str, int, int]]:
    end = 0
    for start in (each.start() for each in HAN.finditer(text)):
        for length in range(7, 0, -1) if start >= end else ():
            if form := _chinese_form(
                text[start : start + length],
                text[max(0, start - 30) : start],
                text[start + length :][:4],
            ):
                yield form, start, (end := min(start + length, len(text)))
                break


def _chinese_form(name: str, before: str, after: str) -> str | None:
    if name in {"诗", "词"}:  # Also the end of 歌词 and 提示词, and the start of 词牌.
        counted = re.search(
            r"(?:[首阕填]|[首阕].*(?:的|[婉豪][约放]派?)|[首阕].{1,3}(?<![歌台贺祝唐古]))$", before
        )
        return _CHINESE[name] if counted and not after.startswith(("牌", "谱")) else None
    if name in _CHINESE:
        return _CHINESE[name]
    book = tunes.shipped()
    if name not in book.names:
        return None
    # A rare tune's name is more likely plain words, unless it is marked as a tune.
    is_marked = re.search(r"(?:词牌名?[为是用：:\s]*|调寄)《?$", before) and not HAN.match(after)
    is_known = book.is_distinctive(name) and book.poems(book.names[name][0]) >= (
        2 if before.endswith("《") else 3
    )
    return name if is_marked or is_known or after.lstrip("》").startswith("为词牌") else None


def strength(mention: Mention, text: str) -> int:
    """2 for what is ordered, 1 for the form that it is to follow, and 0 for mere talk."""
    before, after = mention.before, mention.after
    if _NOT_AN_ORDER.search(before):
        return 0
    is_bare = len(text) <= _SHORT and not _REMARK.search(text)
    if not HAN.search(before + after[:1]) and _ENDS_THE_NOUN.match(after):
        opens = is_bare and mention.start == len(before) and _OPENS.match(before)
        alone = re.fullmatch(r"\W*(?:an? |another )?", before) and not after.strip(" .!")
        if _ORDER.search(before) or (opens and (alone or re.match(_SUBJECT_FOLLOWS, after))):
            return 2
    if not HAN.search(text) or _ZH_SUBJECT.search(before) or _ZH_NOT_THE_HEAD.match(after):
        return 0
    if (prose := _ZH_PROSE.search(text)) and not (prose.start() > mention.start or "成" in before):
        return 0
    if _ZH_ORDER.search(before) and not _ZH_RECITAL.search(before):
        return 2
    if _ZH_BY_WAY_OF.search(before) and (
        _ZH_ORDER.search(text) or "原韵" in after or "体裁" in before
    ):
        return 0 if _REMARK.search(after[:8]) else 1
    return (
        2 if is_bare and re.search(r"(?:^|[\s：:])《?$", before) and _ZH_ALONE.match(after) else 0
    )
