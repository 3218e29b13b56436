"""/form and /rhyme: what a form asks of a poet, and what rhymes with a word."""

import asyncio
import re
from collections.abc import Iterable

import prosody
from bot.catalogue import Words
from bot.core.cards import (
    Block,
    Button,
    Card,
    Span,
    Style,
    bold,
    button,
    card_of,
    folded,
    in_rows,
    joined,
    shortened,
    titled,
)
from bot.core.visit import Visit
from bot.features.verse.scansion import form_name
from loop.types import BadInputError
from prosody import Family, LinePattern, Pattern, RhymeSet, Unit

_SHI = ("五绝", "七绝", "五律", "七律")
_ENGLISH = (
    "haiku",
    "tanka",
    "limerick",
    "sonnet",
    "villanelle",
    "blank verse",
    "ballad",
    "sestina",
)
_OTHER_CHINESE = ("排律", "古绝", "五古", "对联")
_TUNES_AT_A_GLANCE = 8
_MOST_ALIASES = 6
_MOST_VARIANTS = 12
_BOOK = re.compile(r"(?<=\S)\s*(?:中[华華])?(?:[新通][韵韻]|平水[韵韻]|[词詞]林正[韵韻])$")

MOST_RHYMES = 50


async def form(visit: Visit, text: str) -> None:
    await visit.show(await asyncio.to_thread(_form_card, visit.words, text))


def _form_card(words: Words, name: str) -> Card:
    if not name:
        tunes = prosody.common_tunes()[:_TUNES_AT_A_GLANCE]
        rows = [*_choices((*tunes, *_SHI, *_OTHER_CHINESE), 4), *_choices(_ENGLISH, 2)]
        return card_of([words("form.usage")], buttons=rows)
    pattern, *others = prosody.patterns(name) or (None,)
    if pattern is None:
        nearest = prosody.suggest(name)
        key = "fault.unknown_form_near" if nearest else "form.unknown"
        said = words(key, name=shortened(name, 40), nearest=", ".join(nearest))
        return card_of([said], buttons=_choices(nearest, 3))
    heading = [bold(form_name(words, pattern.name, pattern.variant))]
    if not pattern.stanzas:
        members = {Family.CI: prosody.common_tunes(), Family.SHI: _SHI}.get(pattern.family, ())
        said = words("form.family" if members else "form.free")
        return card_of(joined([heading, [said]]), buttons=_choices(members, 4))
    return card_of(
        joined([heading, *([fact] for fact in _facts(words, pattern))]),
        _stanzas(words, pattern),
        [_legend(words, pattern)],
        _others(words, pattern, [each for each in others if each]),
    )


def _choices(names: Iterable[str], across: int) -> list[list[Button]]:
    return in_rows([button(name, "form", name) for name in names], across)


def _facts(words: Words, pattern: Pattern) -> list[str]:
    aliases = ", ".join(pattern.aliases[:_MOST_ALIASES])
    facts = {
        "form.aliases": pattern.family is Family.CI and aliases,
        "form.poems": pattern.poems,
        "form.variants": pattern.variants > 1,
        "form.thin": pattern.thin,
        "form.example": pattern.example,
        "form.book": pattern.book,
        "form.parallel": pattern.parallel,
        "form.extensible": pattern.extensible,
        "form.rhymed": pattern.rhymed,
        "form.unrhymed": pattern.rhymed is False,
    }
    values = {"aliases": aliases, "count": pattern.poems, "variants": pattern.variants}
    values |= {"example": pattern.example, "book": pattern.book}
    values["pairs"] = ", ".join(f"{first}–{second}" for first, second in pattern.parallel)
    return [words(key, **values) for key, holds in facts.items() if holds]


def _stanzas(words: Words, pattern: Pattern) -> Block:
    numbers = iter(range(1, len(pattern.lines) + 1))
    stanzas = (
        "\n".join(f"{next(numbers):>2}. {_line(words, line, pattern.unit)}" for line in stanza)
        for stanza in pattern.stanzas
    )
    return [Span(text="\n\n".join(stanzas), style=Style.BLOCK)]


def _others(words: Words, usual: Pattern, others: list[Pattern]) -> Block:
    """Each other variant, with a row for each of its stanzas."""
    if usual.language != "zh":
        shapes = dict.fromkeys(each.variant for each in others if each.variant != usual.variant)
        return titled(words("form.others"), [[folded("\n".join(shapes))]] if shapes else [])
    shown = []
    for each in others[:_MOST_VARIANTS]:
        name = (
            words("form.other", variant=each.variant, count=each.poems)
            if each.poems
            else each.variant
        )
        example = words("form.example", example=each.example) if each.example else ""
        stanzas = (
            "".join(f"{n.tones}{n.rhyme}{n.mark}" for n in stanza) for stanza in each.stanzas
        )
        shown.append("\n".join(filter(None, (name, example, *stanzas))))
    if left_out := others[_MOST_VARIANTS:]:
        shown.append(words("scan.more", count=len(left_out)))
    return titled(words("form.others"), [[folded("\n\n".join(shown))]] if shown else [])


def _line(words: Words, line: LinePattern, unit: Unit) -> str:
    length = words(f"form.{unit}", count=line.length) if line.length else ""
    parts = (
        line.initial and f"{line.initial}…",
        line.text or (line.tones + line.mark if line.tones else length),
        line.final and f"…{line.final}",
        line.rhyme,
        line.stress,
        words("form.repeats", line=line.repeats) if line.repeats else "",
        words("form.ends_as", line=line.ends_as) if line.ends_as else "",
    )
    return " ".join(filter(None, parts)) or words("form.any")


def _legend(words: Words, pattern: Pattern) -> str:
    used = [
        key for key in ("tones", "rhyme", "stress") for line in pattern.lines if getattr(line, key)
    ]
    return "\n".join(words(f"form.legend.{key}") for key in dict.fromkeys(used))


async def rhyme(visit: Visit, text: str) -> None:
    await visit.show(await asyncio.to_thread(rhyme_card, visit.words, text, visit.chat.rhyme_book))


def rhyme_card(words: Words, text: str, book: str | None = None) -> Card:
    if not text:
        raise BadInputError("rhyme_usage")
    word = shortened(" ".join(_BOOK.sub("", text).split()[-2:]), 40)
    found = prosody.rhymes(text, MOST_RHYMES, book)
    sets = [each for each in found if each.words]
    if not sets:
        raise BadInputError("no_rhymes", word=word)
    both_books = len({each.book for each in sets}) > 1
    intro = "rhyme.of_character" if both_books else "rhyme.of_word"
    # The two rhyme books often agree, and then one list serves both.
    titles: dict[tuple[tuple[str, ...], ...], list[str]] = {}
    for each in sets:
        titles.setdefault((each.words, each.phrases), []).append(_title(words, each))
    blocks = (
        titled(
            "\n".join(names),
            [[words.format_field(", ".join(each), "list")] for each in lists if each],
        )
        for lists, names in titles.items()
    )
    return card_of([words(intro, word=word)], *blocks)


def _title(words: Words, rhymes: RhymeSet) -> str:
    if rhymes.slant:
        return words("rhyme.slant")
    if not rhymes.book:
        return f"/{rhymes.group}/"
    return words("rhyme.group", book=rhymes.book, group=rhymes.group, tone=rhymes.tone)
