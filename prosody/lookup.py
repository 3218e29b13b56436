"""Look things up: a form's pattern, the nearest names to a misspelt one, and a word's rhymes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from prosody import schemes, set_words
from prosody.chinese import ci, collocations, duilian, old_style, shi, sounds, suggestions, tunes
from prosody.chinese.sounds import CILIN, HAN, PINGSHUI, readings, simplify
from prosody.chinese.tunes import TuneBook, Variant
from prosody.english import rhyme, syllables
from prosody.form_parsing import resolve
from prosody.forms import ALIASES, FREE_VERSE, NAMES, Form, key_of
from prosody.report import Family, LinePattern, Pattern, RhymeSet, Unit
from prosody.terms import BOOKS, Terms

_LONGEST = 200
_COMMON_TUNES = 20
_SUGGESTIONS = 3
_MOST_PHRASES = 30
_BOOK_NAME = re.compile(f"(?:中华)?({'|'.join(BOOKS)})")
# A well-known poem for each variant that rests on a rule. Those of the tunes are in their table.
_EXAMPLES = {
    "五绝 仄起首句不入韵": "王之涣“白日依山尽”",
    "五绝 平起首句不入韵": "李端“鸣筝金粟柱”",
    "五绝 仄起首句入韵": "卢纶“林暗草惊风”",
    "五绝 平起首句入韵": "皇甫冉“花枝出建章”",
    "七绝 平起首句入韵": "李白“朝辞白帝彩云间”",
    "七绝 仄起首句入韵": "张继“月落乌啼霜满天”",
    "七绝 平起首句不入韵": "杜甫“岐王宅里寻常见”",
    "七绝 仄起首句不入韵": "杜甫“两个黄鹂鸣翠柳”",
    "五律 仄起首句不入韵": "杜甫“国破山河在”",
    "五律 平起首句不入韵": "王维“空山新雨后”",
    "五律 仄起首句入韵": "王勃“城阙辅三秦”",
    "五律 平起首句入韵": "李商隐“凄凉宝剑篇”",
    "七律 平起首句入韵": "白居易“孤山寺北贾亭西”",
    "七律 仄起首句入韵": "李商隐“锦瑟无端五十弦”",
    "七律 平起首句不入韵": "刘禹锡“巴山楚水凄凉地”",
    "七律 仄起首句不入韵": "杜甫“剑外忽传收蓟北”",
    "古绝 五言仄韵": "孟浩然“春眠不觉晓”",
    "古绝 五言平韵": "李白“床前明月光”",
}


def pattern(form: str) -> Pattern | None:
    """What a form asks of a writer, in its commonest variant; None for an unknown name."""
    return next(_patterns(form), None)


def patterns(form: str) -> tuple[Pattern, ...]:
    """Every variant that passes as the form, the commonest first; none for an unknown name."""
    return tuple(_patterns(form))


def with_book(form: str, book: str | None) -> str:
    """The form under a preferred rhyme book, if it takes one and names none of its own."""
    word = next((word for word, name in BOOKS.items() if book in (word, name)), "")
    found = resolve(f"{form} {word}", tunes.shipped()) if word else None
    # Free verse under a rhyme book would be asked to rhyme.
    return found.full_name() if found and NAMES.get(key_of(form)) != FREE_VERSE else form


def _patterns(name: str) -> Iterator[Pattern]:
    book = tunes.shipped()
    if form := resolve(name, book):
        for shown in _shapes(form, book):
            yield _with_set_words(replace(shown, name=form.full_name()), form.terms)


def _shapes(form: Form, book: TuneBook) -> Iterator[Pattern]:
    asked = form.terms
    aliases = ALIASES.get(form.name) or book.aliases.get(form.name, ())
    if form.scheme:
        shapes = schemes.shapes(form.scheme)
        return (replace(shape, variants=len(shapes), book=asked.book) for shape in shapes)
    usual_book = PINGSHUI if form.family is Family.SHI else CILIN if form.variants else ""
    blank = Pattern(form.name, form.family, "zh", Unit.CHARACTERS, aliases=aliases)
    blank = replace(blank, book=asked.book or usual_book, group=asked.group)
    if form.family is Family.DUILIAN:
        shown = _laid_out(blank, duilian.shown(asked))
        shown = replace(shown, extensible=not (asked.upper or asked.width))
        given = iter(asked.upper.split("，"))
        return iter([schemes.amend(shown, [replace(n, text=next(given, "")) for n in shown.lines])])
    if form.family in (Family.OLD_STYLE, Family.QU) and not form.variants:
        shown = _laid_out(blank, old_style.shown(form.name, asked))
        width = asked.width or old_style.WIDTHS.get(form.name)
        lines = [replace(line, tones="", length=width or None) for line in shown.lines]
        shown = replace(shown, extensible=not asked.lines, rhymed=True)
        return iter([schemes.amend(shown, lines)])
    if form.general or not form.variants:
        any_language = replace(blank, language="", unit=Unit.SYLLABLES)
        return iter([blank if form.general else any_language])
    own = [variant for variant in form.variants if variant.tune == form.variants[0].tune]
    blank = replace(blank, variants=len(own), extensible=form.name == shi.PAILU and not asked.lines)
    return (_laid_out(blank, variant) for variant in own)


def _laid_out(blank: Pattern, variant: Variant) -> Pattern:
    numbers = {end: number for number, end in enumerate(variant.marks, 1)}
    return replace(
        blank,
        stanzas=ci.stanzas(variant),
        variant=variant.name,
        poems=variant.poems,
        thin=variant.thin,
        example=_example(variant),
        parallel=tuple((numbers[first], numbers[second]) for first, second in variant.parallel),
    )


def _example(variant: Variant) -> str:
    known = (f"{poem.author}“{poem.opening}”" for poem in variant.known)
    return next(known, _EXAMPLES.get(f"{variant.tune} {variant.name}".strip(), ""))


def _with_set_words(shown: Pattern, asked: Terms) -> Pattern:
    count = max(len(asked.acrostic), len(asked.endings))
    if count and not shown.stanzas and shown.family in (Family.FREE, Family.CUSTOM):
        chinese = HAN.match(asked.acrostic or asked.endings)
        language, unit = ("zh", Unit.CHARACTERS) if chinese else ("en", Unit.SYLLABLES)
        shown = replace(shown, language=language, unit=unit, stanzas=((LinePattern(),) * count,))
    if not (count or asked.rhyme_words):
        return shown
    rhymed = [number for number, line in enumerate(shown.lines, 1) if line.rhyme]
    finals = dict(enumerate(asked.endings, 1))
    if asked.rhyme_words:
        numbers = set_words.rhyme_lines(rhymed, len(shown.lines), len(asked.rhyme_words))
        finals |= dict(zip(numbers, asked.rhyme_words, strict=False))
    lines = [
        replace(line, initial=asked.acrostic[number - 1 : number], final=finals.get(number, ""))
        for number, line in enumerate(shown.lines, 1)
    ]
    return schemes.amend(shown, lines)


def common_tunes() -> tuple[str, ...]:
    """The tunes that the Song poets used most, commonest first."""
    return tuple(tunes.shipped().aliases)[:_COMMON_TUNES]


def suggest(name: str) -> tuple[str, ...]:
    """The known forms nearest to a misspelt name, nearest first; none if nothing is near."""
    book, key = tunes.shipped(), key_of(name[:50])
    meanings = {**{alias: found[0] for alias, found in book.names.items()}, **NAMES}
    letters = set(key)
    related = [alias for alias in meanings if not letters.isdisjoint(alias)]
    near = get_close_matches(key, related, n=50, cutoff=0.5 if HAN.match(key) else 0.65)
    rank = {tune: place for place, tune in enumerate(book.aliases)}
    # Among names that are as near, the commoner tune is the likelier.
    near.sort(key=lambda alias: (-_likeness(key, alias), rank.get(meanings[alias], -1)))
    return tuple(dict.fromkeys(meanings[alias] for alias in near))[:_SUGGESTIONS]


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def rhymes(word: str, limit: int = 30, book: str | None = None) -> tuple[RhymeSet, ...]:
    """One set for each reading of the last character or word, of at most `limit` words.

    A character gets its sets in 词林正韵 and then in 平水韵, or in the `book` that is named, there
    or after the character ("东 新韵"). An unknown one gets none. An English phrase rhymes from its
    last stress, and slant rhymes come last.
    """
    word = word[-_LONGEST:]
    named = _BOOK_NAME.search(simplify(word))
    if named and HAN.search(rest := word[: named.start()] + word[named.end() :]):
        word, book = rest, named[1]
    if characters := HAN.findall(word):
        books = (BOOKS.get(book, book),) if book else (CILIN, PINGSHUI)
        found = _chinese(characters[-1], books)
    else:
        found = rhyme.phrase_rhymes(syllables.words(word))
    most = max(limit, 0)
    return tuple(
        replace(each, words=each.words[:most], phrases=each.phrases[:most]) for each in found
    )


def _chinese(character: str, books: tuple[str, ...]) -> tuple[RhymeSet, ...]:
    keys = ((book, r.under(book), r.tone) for book in books for r in readings(character, book))
    found = []
    for key in dict.fromkeys(keys):
        others = tuple(word for word in sounds.members(*key) if word != simplify(character))
        pairs = suggestions.rhyme_words(collocations.shipped(), others, _MOST_PHRASES)
        words, phrases = (sounds.in_script_of(character, each) for each in (others, pairs))
        found.append(RhymeSet(*key, words, phrases=phrases))
    return tuple(found)
