"""Read a reply line by line: strip its Markdown, and tell verse from headings and prose."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from prosody.chinese.sounds import HAN, simplify

NamesForm = Callable[[str], bool]


class Role(Enum):
    VERSE = auto()
    HEADING = auto()
    PROSE = auto()
    BLANK = auto()  # also a stanza's label
    RULE = auto()


@dataclass(frozen=True, slots=True)
class Row:
    """A typed line, or the part of it that is left without its markup."""

    text: str
    start: int
    role: Role = Role.VERSE
    listed: bool = False
    bold: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def part(self, start: int, end: int | None = None) -> "Row":
        """A slice, without the spaces and emphasis marks around it."""
        text = self.text[start:end]
        first = len(text) - len(text.lstrip(_EDGES))
        first, last = with_emphasis(text, first, max(first, len(text.rstrip(_EDGES))))
        return Row(text[first:last], self.start + start + first, self.role, self.listed, self.bold)


def with_emphasis(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span that would part a pair of **, as in an acrostic's **R**ain."""
    if text.count("**", start, end) % 2 == 0:
        return start, end
    if text.endswith("**", 0, start):
        return start - 2, end
    return (start, end + 2) if text.startswith("**", end) else (start, end)


_EDGES = " \t\u3000\xa0\ufeff\u200b*_`~\\"
_LONGEST_VERSE_WORDS = 20
# No form has a line this long, and the patterns below need never see more.
_LONGEST_ROW = 2000

_LINE = re.compile(r"([^\r\n\u2028\u2029]*)(?:\r\n|[\r\n\u2028\u2029]|\Z)")
_MARKUP = re.compile(
    r"[\s\ufeff>]*(?:(?P<heading>#{1,6}\s*)|(?P<item>[-*+•]\s+|\d{1,2}[.)]\s+|\d{1,2}[、．]))?"
)
_RULE = re.compile(r"\s*(?:```|~~~|[-*_=—─]{3,}\s*$)")
_BRACKETED = re.compile(r"[(（\[][^()（）\[\]]{0,60}[)）\]]")
_ANNOTATION = re.compile(
    r"(?:[(\[（]\s?(?:\d[^()\[\]]{0,20}|[A-Za-z]\d?|refrain[^()]{0,5})\s?[)\]）]"
    r"|[-–—] ?\d{1,2}(?: syllables?)?|<br ?/?>)$",
    re.I,
)
_LABEL = re.compile(
    r"[【\[(（]?(?:[上下前后後][阕闋片阙闕]|[首颔頷颈頸尾][联聯]|第[一二三四][段片叠疊]|正文|[上下][联聯]|[出对對]句"
    r"|(?:stanza|verse|quatrain|tercet|line) \w{1,5}|octave|sestet|(?:final )?couplet)"
    r"(?:[】\])）][:：]?|\**[:：]|$)",
    re.I,
)
_TITLE_LABEL = re.compile(r"(?:title|标题|標題|题目|題目|[词詞]牌名?)\**[:：]", re.I)
_BRACKETED_TITLE = re.compile(r"《[^《》]{1,40}》|【[^【】]{1,40}】|〈[^〈〉]{1,40}〉")
_LEADING_NAME = re.compile(r"(\w{2,8})(?:[·・•]\w{1,12})?\**(?:[:：]|\s+(?=\w+[，。,]))")
_TONE_MARKS = re.compile(r"[平仄中○●◎⊙△▲韵韻句读\W]+")
_LATIN = re.compile(r"[A-Za-z]")

_CHINESE_NOTE = re.compile(
    "此[调词诗作]|[这本全该]首?[词诗]|这首|一首.{0,6}[词诗律绝]|词牌|平仄|[押用仄]韵|韵[脚部]|格律|[上下][阕片]"
    "|正[格体韵]|[双单]调|赏析|注释|[起结首末]句|过片|化用|全篇|"
    "译文|创作|以下是|(?<!我)希望|您|意[象境]|表达|描写|如需|请告诉|"
    r"(?:[赋作填]此[词阕解]?|[而因遂乃][赋作]|[记纪志]之)\W*$|"  # how a preface (小序) closes
    "[《》|A-Za-z0-9]"
    r"|^\**\w{1,6}\**[:：]|[:：]$|^[—-]"
)
_CHINESE_CLAUSE = re.compile(r"\w{12,}")
_ENGLISH_NOTE = re.compile(
    r"^(?:\**(?:notes?|explanation|syllables?(?: \w+)?|rhyme scheme|form|structure|theme)\**:|\|"
    r"|here(?:['’]s| is| are) .*\b(?:haiku|poem|sonnet|limerick|tanka|villanelle|acrostic)"
    r"|let me know if|feel free to|would you like (?:me|an)|(?:i )?hope you (?:like|enjoy))"
    r"|\b\d+-\d+-\d+\b|\b\d+ syllables\b",
    re.I,
)


def read(text: str, language: str, names_form: NamesForm) -> list[Row]:
    """Every line, with the role it has when seen alone."""
    if language == "zh":
        text = _BRACKETED.sub(_blank_if_wrapped, text)
    return [
        row
        for line in _LINE.finditer(text)
        for row in _read_line(Row(line[1], line.start()), language, names_form)
    ]


def _blank_if_wrapped(gloss: re.Match[str]) -> str:
    """Blank out a gloss that spans lines, which reading line by line would miss."""
    return re.sub(r"[^\n]", " ", gloss[0]) if "\n" in gloss[0] else gloss[0]


def in_language(text: str, language: str) -> bool:
    chinese, latin = len(HAN.findall(text)), len(_LATIN.findall(text))
    return chinese * 3 > latin if language == "zh" else latin > chinese * 3


def _read_line(line: Row, language: str, names_form: NamesForm) -> Iterator[Row]:
    if not line.text:
        yield Row("", line.start, Role.BLANK)
        return
    if len(line.text) > _LONGEST_ROW:
        yield replace(line, role=Role.PROSE)
        return
    if _RULE.match(line.text):
        yield replace(line, role=Role.RULE)
        return
    markup = _MARKUP.match(line.text)
    assert markup is not None
    body = line.text[markup.end() :].rstrip()
    bold = body.startswith("**") and body.endswith("**") and body.count("**") == 2
    row = replace(line.part(markup.end()), listed=bool(markup["item"]), bold=bold)
    if label := _LABEL.match(row.text, 2 * row.text.startswith("**")):
        row = row.part(label.end())
    if annotation := _ANNOTATION.search(row.text):
        row = row.part(0, annotation.start())
    if not any(map(str.isalpha, row.text)):
        yield replace(row, role=Role.BLANK)
    elif title := _TITLE_LABEL.match(row.text, 2 * row.text.startswith("**")):
        yield replace(row.part(title.end()), role=Role.HEADING)
    elif markup["heading"]:
        yield replace(row, role=Role.HEADING)
    elif language == "zh":
        yield from _read_chinese(row, names_form)
    else:
        yield from _read_english(row)


def _read_chinese(row: Row, names_form: NamesForm) -> Iterator[Row]:
    if row.text.startswith(("**《", "**【")):
        row = replace(row, text=row.text[2:], start=row.start + 2)
    title = _BRACKETED_TITLE.match(row.text)
    if not title and (name := _LEADING_NAME.match(row.text)) and names_form(name[1]):
        title = name
    if title:
        rest = row.part(title.end() + row.text.startswith((":", "："), title.end()))
        if not _is_chinese_prose(rest.text) or len(rest.text) < 10:
            yield replace(row.part(0, len(title[0].rstrip(":："))), role=Role.HEADING)
            if len(rest.text) >= 10:
                yield rest
            return
    bare = _BRACKETED.sub("", row.text)
    if HAN.search(bare) and not _TONE_MARKS.fullmatch(bare):
        yield replace(row, role=Role.PROSE) if _is_chinese_prose(bare) else row
    elif _LATIN.search(bare):
        yield replace(row, role=Role.PROSE)


def _is_chinese_prose(text: str) -> bool:
    simple = simplify(text)
    if _CHINESE_NOTE.search(simple):
        return True
    return "，" in simple and any("的" in clause for clause in _CHINESE_CLAUSE.findall(simple))


def _read_english(row: Row) -> Iterator[Row]:
    cuts = [0, *(slash.end() for slash in re.finditer(r" /+ ?|/ ", row.text))]
    if len(cuts) > 2 and not _ENGLISH_NOTE.search(row.text):
        for start, end in zip(cuts, [*cuts[1:], len(row.text)], strict=True):
            part = row.part(start, start + len(row.text[start:end].rstrip("/ ")))
            if _LATIN.search(part.text):
                yield part
        return
    prose = (
        not in_language(row.text, "en")
        or len(row.text.split()) > _LONGEST_VERSE_WORDS
        or _ENGLISH_NOTE.search(row.text)
    )
    yield replace(row, role=Role.PROSE) if prose else row
