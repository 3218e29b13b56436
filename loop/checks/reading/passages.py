"""Finds the user's own sentences in a request: not what is quoted, and not what is pasted."""

import re
import unicodedata
from dataclasses import dataclass

from loop.text.markup import Role, read_rows

MAX_SENTENCE_CHARACTERS = 500
"""A longer one is not read for limits, which also keeps the reading linear."""

# One private-use character stands for each quotation, so that its words are never instructions.
_FIRST_MARK, _LAST_MARK = 0xF0000, 0xFFFFD
QUOTATION = f"[{chr(_FIRST_MARK)}-{chr(_LAST_MARK)}]"

_QUOTED = re.compile(
    r'(?ms)^ *+(?P<fence>`{3,}+|~{3,}+).*?(?:^ *+(?P=fence)|\Z)|```.*?(?:```|\Z)|""".*?(?:"""|\Z)'
    r"|^ *+>[^\n]*+|<(?P<tag>[a-z_]{4,20})>(?=[^<]*+</(?P=tag)>)[^<]*+<[^>]*+>"
    r'|`[^`\n]++`|(?<!\d)"[^"]*+"|“[^“”]*+”|「[^「」]*+」|『[^『』]*+』|《[^《》]*+》|«[^«»]*+»'
    r"|(?<![A-Za-z\d])['‘](?:[^'‘’\n]|(?<=[A-Za-z])['’](?=[A-Za-z]))++['’]"
)
_SENTENCE_END = re.compile(
    r"(?i)(?<=[!?。])\s*|(?<=\.)(?<!\bmax\.)(?<!\bmin\.)(?<!approx\.)(?<!e\.g\.)(?<!i\.e\.)\s+"
    rf"|(?<={QUOTATION}) (?=(?-i:[A-Z][a-z]))"
)
_HANDLES_WORDING = (
    r"\b(?:translat|proofread|correct|fix|edit|check|grade|review|critique)|翻译|译成"
    r"|校对|批改|润色|点评"
)
_HANDLES_TEXT = (
    rf"{_HANDLES_WORDING}|\b(?:summar|rewrit|rephras|paraphras|shorten|condens|expand|improv|polish"
    r"|analy[sz]|reply to|respond to|tl;?dr)|总结|概括|改写|缩写|扩写|修改|分析|回复这"
)
_TEXT = (
    r"(?:text|article|passage|e-?mail|message|letter|essay|paragraph|sentence|note|post|story|poem"
    r"|document|draft|transcript|assignment|brief|prompt|excerpt|review|report|example|form|ad)s?\b"
)
_POINTS_AT_TEXT = re.compile(
    rf"(?i)\b(?:this|these|following|attached|here(?:'s| is) (?:my|the|an?)) (?:[\w-]+ )?{_TEXT}"
    rf"|\b{_TEXT} below|(?:{_HANDLES_TEXT})\w* (?:this|these|the following)\b"
    r"|(?:下面|以下|下列|如下|这[篇段封条则份])[^,。]{0,8}"
    r"(?:文|话|材料|内容|邮件|信|通知|句子|消息)|下文"
)
_LEADS_INTO_TEXT = re.compile(
    rf"(?i){_HANDLES_TEXT}|\b(?:said|says?|wrote|reads|sent|asked|this|following|below"
    r"|mean|think)\b"
    rf"|^(?:\w+ )?{_TEXT}$|[说道]$|原文|材料|例如|示例|什么意思"
)
_POINTS_BACK = re.compile(r"(?i)\babove\b(?! \d)|上文|上面|上述|(?<![字词句段行])以上")
_RULES = (
    r"(?:requirements?|rules?|constraints?|criteria|checklist|rubric|guidelines?|topic|question"
    r"|要求|标准|规则|题目|主题|问题)"
)
_LEADS_INTO_RULES = re.compile(rf"(?i){_RULES}(?:如下|打分)?$")
_RULES_FOLLOW = re.compile(rf"(?i)(?:写作|作文)?{_RULES} ?(?::|$)")
_COLON = re.compile(r":(?!//)(?!(?<=\d:)\d)")


@dataclass(frozen=True, slots=True)
class Masked:
    """A text with a mark in the place of each quotation."""

    text: str
    quotations: tuple[str, ...]

    def quotations_in(self, part: str) -> list[str]:
        marks = re.findall(QUOTATION, part)
        return [self.quotations[ord(mark) - _FIRST_MARK] for mark in marks]


def masked(text: str) -> Masked:
    """The text with quotations set aside, and full-width digits and marks made plain."""
    quotations: list[str] = []

    def mark(found: re.Match[str]) -> str:
        if _FIRST_MARK + len(quotations) > _LAST_MARK:
            return "…"
        quotations.append(found[0][1:-1])
        return chr(_FIRST_MARK + len(quotations) - 1)

    outside = _QUOTED.sub(mark, re.sub(QUOTATION, "", text))
    return Masked(unicodedata.normalize("NFKC", outside).replace("’", "'"), tuple(quotations))


def _before_material(line: str) -> tuple[str, bool]:
    """The line up to where pasted material starts, and whether such material follows."""
    start = 0
    for colon in _COLON.finditer(line):
        lead = _SENTENCE_END.split(line[start : colon.start()])[-1].strip()
        start = colon.end()
        is_quoted = re.match(rf" ?{QUOTATION}", line[start : start + 2])
        leads_in = _LEADS_INTO_TEXT.search(lead) or _POINTS_AT_TEXT.search(lead)
        if leads_in and not is_quoted and not _LEADS_INTO_RULES.search(lead):
            return line[: colon.start()], True
    return line, bool(_POINTS_AT_TEXT.search(line)) and not re.search(QUOTATION, line[-2:])


def _own_lines(lines: list[str]) -> list[str]:
    if len(lines) > 1 and (_POINTS_BACK.search(lines[-1]) or _POINTS_AT_TEXT.search(lines[-1])):
        announced = any(_before_material(line)[1] for line in lines[:-1])
        if not announced:
            return [_before_material(lines[-1])[0]]
    own: list[str] = []
    in_material, has_begun, may_resume = False, False, False
    for line in lines:
        if in_material and not (may_resume and _RULES_FOLLOW.match(line)):
            # Material in a fence or in quotes has a plain end; any other runs on.
            in_material = has_begun or not re.fullmatch(f"{QUOTATION}+", line)
            has_begun = True
            continue
        kept, in_material = _before_material(line)
        own.append(kept)
        has_begun = len(kept) + 1 < len(line)
        may_resume = not re.search(_HANDLES_WORDING, kept, re.IGNORECASE)
    return own


def plain_lines(text: str) -> list[str]:
    """The lines without Markdown marks or runs of spaces."""
    return [" ".join(row.text.split()) for row in read_rows(text) if row.role is not Role.BLANK]


def own_sentences(request: Masked) -> list[str]:
    """The sentences in which the user speaks, in lower case."""
    lines = _own_lines(plain_lines(request.text))
    sentences = (sentence.strip() for line in lines for sentence in _SENTENCE_END.split(line))
    worded = (each for each in sentences if each.strip("!?。"))
    return [each.lower() for each in worded if len(each) <= MAX_SENTENCE_CHARACTERS]
