"""Look things up: a form's pattern, the nearest names to a misspelt one, and a word's rhymes."""

from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from prosody import schemes
from prosody.chinese import ci, sounds, tunes
from prosody.chinese.sounds import CILIN, HAN, PINGSHUI, readings, simplify
from prosody.chinese.tunes import TuneBook
from prosody.english import rhyme, syllables
from prosody.forms import ALIASES, NAMES, Form, full_name, key_of, resolve
from prosody.report import Family, LinePattern, Pattern, RhymeSet, Unit

_LONGEST = 200
_COMMON_TUNES = 20
_SUGGESTIONS = 3


def pattern(form: str) -> Pattern | None:
    """What a form asks of a writer, in its commonest variant; None for an unknown name."""
    book = tunes.shipped()
    found = resolve(form, book)
    if found is None:
        return None
    shown = _shown(found, book)
    if not found.acrostic:
        return shown
    word, name = found.acrostic, full_name(shown.name, found.acrostic)
    if not shown.stanzas:
        lines = tuple(LinePattern(initial=initial) for initial in word)
        chinese = HAN.match(word)
        language, unit = ("zh", Unit.CHARACTERS) if chinese else ("en", Unit.SYLLABLES)
        return replace(shown, name=name, language=language, unit=unit, stanzas=(lines,))
    marked = [replace(line, initial=word[i : i + 1]) for i, line in enumerate(shown.lines)]
    return replace(schemes.amend(shown, marked), name=name)


def _shown(form: Form, book: TuneBook) -> Pattern:
    if form.schemes:
        return replace(form.schemes[0], variants=len(form.schemes))
    aliases = ALIASES.get(form.name) or book.aliases.get(form.name, ())
    if not form.variants:
        chinese = form.family in (Family.CI, Family.SHI)
        language, unit = ("zh", Unit.CHARACTERS) if chinese else ("", Unit.SYLLABLES)
        return Pattern(form.name, form.family, language, unit, aliases=aliases)
    usual = form.variants[0]
    return Pattern(
        form.name,
        form.family,
        "zh",
        Unit.CHARACTERS,
        ci.stanzas(usual),
        aliases,
        usual.name,
        variants=sum(variant.tune == usual.tune for variant in form.variants),
        poems=usual.poems,
        thin=usual.thin,
    )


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


def rhymes(word: str, limit: int = 30) -> tuple[RhymeSet, ...]:
    """One set for each reading of the last character or word, of at most `limit` words.

    A character gets its sets in 词林正韵 and then in 平水韵. An unknown one gets none.
    """
    word = word[-_LONGEST:]
    if characters := HAN.findall(word):
        found = _chinese(characters[-1])
    else:
        found = next((rhyme.rhymes(last) for last in syllables.words(word)[-1:]), ())
    return tuple(replace(each, words=each.words[: max(limit, 0)]) for each in found)


def _chinese(character: str) -> tuple[RhymeSet, ...]:
    keys = (
        (book, r.under(book), r.tone) for book in (CILIN, PINGSHUI) for r in readings(character)
    )
    found = []
    for key in dict.fromkeys(keys):
        others = tuple(word for word in sounds.members(*key) if word != simplify(character))
        found.append(RhymeSet(*key, sounds.in_script_of(character, others)))
    return tuple(found)
