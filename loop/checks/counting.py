"""Counts a text in each unit, and says how it counted."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import dropwhile, groupby

import regex

from loop.checks.kinds import Unit
from loop.checks.titles import (
    GREETING,
    body_of,
    find_title,
    is_punctuated,
    paper_body,
    without_bylines,
)
from loop.text.markup import Role, Row, blocks, filled, plain, read_rows
from loop.text.scripts import WORD, is_ideographic, runs_words_together
from loop.text.sentences import split_sentences


class Method(StrEnum):
    """A way of counting. The catalogues explain each under `counted.<value>`."""

    WORDS = "words"
    WITH_PUNCTUATION = "characters_with_punctuation"
    WITHOUT_PUNCTUATION = "characters_without_punctuation"
    WITH_SPACES = "characters_with_spaces"
    WITHOUT_SPACES = "characters_without_spaces"
    LINES = "lines"
    SENTENCES = "sentences"
    CLAUSES = "clauses"
    PARAGRAPHS = "paragraphs"
    STANZAS = "stanzas"
    BULLETS = "bullets"
    HEADINGS = "headings"
    EMOJI = "emoji"
    BOLD = "bold"


@dataclass(frozen=True, slots=True)
class Tally:
    number: int
    unit: Unit
    """What was really counted: the words of a Chinese text are characters."""
    method: Method
    also: tuple[int, ...] = ()
    """What a reader could as fairly count. A limit that any of them meets is met."""


MAX_SALUTATION = 60

_SIGN_OFF = regex.compile(
    r"(?i)(?:[\w'’]+ ){0,3}(?:sincerely|regards|wishes|best|yours|truly|faithfully|cheers|thanks"
    r"|thank you|love|warmly|respectfully)(?: \w+){0,3},|(?:yours|with|in) [\w ]{1,30},|此致"
    r"|[敬顺謹谨]?祝(?:[你您]们?.{0,8}|.{0,4})"
)
_HELLO = regex.compile(r"[你您]们?好[！!。]?")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")
# Flags are paired first, since \X looks back over the whole of a run of them.
_GLYPH = regex.compile(r"\p{Regional_Indicator}{2}|\X")
_CLAUSE = regex.compile(r"\w[^，。、；：！？,.;:!?\s]*+")


def _glyphs(text: str) -> int:
    return len(_GLYPH.findall(text))


def _length(text: str, unit: Unit, *, verse: bool) -> Tally:
    words = len(WORD.findall(text))
    if not is_ideographic(text):
        if unit == "words":
            return Tally(words, "words", Method.WORDS)
        return Tally(_glyphs(text), "characters", Method.WITH_SPACES)
    if verse:
        return Tally(words, "characters", Method.WITHOUT_PUNCTUATION)
    if unit == "characters":
        return Tally(_glyphs("".join(text.split())), "characters", Method.WITHOUT_SPACES)
    marks = _glyphs("".join(WORD.sub("", text).split()))
    return Tally(words + marks, "characters", Method.WITH_PUNCTUATION)


def _is_heading(row: Row) -> bool:
    ends_a_sentence = is_punctuated(row.text) and not row.text.endswith((":", "："))
    return row.role is Role.HEADING or (
        row.role is Role.TEXT and row.emphasised and not ends_a_sentence
    )


def _is_salutation(row: Row) -> bool:
    if (
        row.role is Role.BLANK
        or row.text.lower().startswith("subject:")
        or _HELLO.fullmatch(row.text)
    ):
        return True
    addresses = GREETING.match(row.text) and row.text.endswith((",", ":", "，", "："))
    return bool(addresses) and len(row.text) <= MAX_SALUTATION


def _letter_body(rows: list[Row]) -> list[Row]:
    """The rows between a letter's salutation and its signature; all of any other text."""
    body = list(dropwhile(_is_salutation, rows))
    sign_offs = [row.number for row in filled(body)[1:][-5:] if _SIGN_OFF.fullmatch(row.text)]
    if not sign_offs:
        return body or rows
    signature = [row for row in body if row.number >= sign_offs[0]]
    if any(len(row.text) > MAX_SALUTATION for row in signature):
        return body
    return body[: -len(signature)]


def _prose_blocks(rows: list[Row]) -> list[list[Row]]:
    title = find_title(rows)
    top = title.row.number if title and len(filled(rows)) > 1 else 0
    runs = blocks(_letter_body([row for row in rows if row.number > top]))
    prose = [block for block in runs if not (len(block) == 1 and _is_heading(block[0]))]
    return prose or runs


def _paragraphs(rows: list[Row]) -> int:
    prose = _prose_blocks(rows)
    # Word processors and Chinese writers start a paragraph with a single line break.
    if len(prose) == 1 and all(row.role is Role.TEXT for row in prose[0]):
        lines = [row.text for row in prose[0]]
        if is_ideographic(lines[0]) or all(map(is_punctuated, lines[:-1])):
            return 1 + sum(is_punctuated(line) and line[-1] not in ",，:：" for line in lines[:-1])
    # A list is one paragraph, however it is spaced.
    kinds = groupby(prose, lambda block: block[0].role is Role.BULLET)
    return sum(1 if is_list else len(list(run)) for is_list, run in kinds)


def _sentences(rows: list[Row]) -> int:
    passages: list[list[str]] = []
    for block in _prose_blocks(rows):
        passages.append([])
        for row in block:
            # Chinese is never wrapped by hand, so a new row begins a new sentence.
            if row.role is Role.BULLET or is_ideographic(row.text):
                passages.append([])
            if row.role in {Role.TEXT, Role.BULLET}:
                passages[-1].append(row.text)
    found = (sentence for passage in passages for sentence in split_sentences(" ".join(passage)))
    # Words that end in a comma run on into the next block.
    return sum(not sentence.endswith((",", "，")) for sentence in found)


def _bullets(rows: list[Row]) -> int:
    """The items of the outermost lists: those below an item belong to it."""
    found = 0
    outer: int | None = None
    for row in filled(rows):
        if row.role is not Role.BULLET:
            outer = outer if row.indent else None
        elif outer is None or row.indent < outer + 2:
            found, outer = found + 1, row.indent
    return found


def tally(rows: list[Row], unit: Unit, *, verse: bool) -> Tally:
    """How many of a unit the rows hold."""
    match unit:
        case "words" | "characters":
            body = body_of(rows, verse=True) if verse else paper_body(rows)
            return _length(plain(body), unit, verse=verse)
        case "lines":
            return Tally(len(filled(body_of(rows, verse=verse))), unit, Method.LINES)
        case "stanzas":
            return Tally(len(blocks(body_of(rows, verse=True))), unit, Method.STANZAS)
        case "sentences" if verse and is_ideographic(plain(rows)):
            clauses = _CLAUSE.findall(plain(body_of(rows, verse=True)))
            return Tally(len(clauses), unit, Method.CLAUSES)
        case "sentences":
            return Tally(_sentences(paper_body(rows)), unit, Method.SENTENCES)
        case "paragraphs" if verse:
            return tally(rows, "stanzas", verse=True)
        case "paragraphs":
            return Tally(_paragraphs(paper_body(rows)), unit, Method.PARAGRAPHS)
        case "bullets":
            # Beside a numbered list, "bullets" may mean the others alone.
            unnumbered = _bullets([row for row in rows if not row.numbered])
            return Tally(_bullets(rows), unit, Method.BULLETS, (unnumbered,) if unnumbered else ())
        case "headings":
            return Tally(sum(map(_is_heading, rows)), unit, Method.HEADINGS)
        case "emoji":
            glyphs = _GLYPH.findall(plain(rows))
            return Tally(sum(bool(_EMOJI.search(each)) for each in glyphs), unit, Method.EMOJI)
        case "bold":
            return Tally(sum(row.bold for row in rows), unit, Method.BOLD)


def count(text: str, unit: Unit, *, verse: bool = False) -> int:
    """How many of a unit the text holds. In Chinese, words are 字数."""
    return tally(read_rows(text), unit, verse=verse).number


def measure(text: str, *, verse: bool = False) -> dict[str, bool | int | float | str]:
    """The metadata that code can supply: `word_count`, `counted_as` and `has_title`."""
    rows = read_rows(text)
    length = tally(rows, "words", verse=verse)
    has_title = find_title(rows if verse else without_bylines(rows)) is not None
    if runs_words_together(text):
        return {"has_title": has_title}
    return {"word_count": length.number, "has_title": has_title, "counted_as": length.method.value}
