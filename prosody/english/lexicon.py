"""How an English word is said: from the dictionary, from its parts, or by a guess."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from functools import cache, lru_cache
from typing import NamedTuple

from prosody.data import package_file

Sound = tuple[str, ...]
"""Phonemes in IPA; a stressed vowel starts with ˈ or ˌ."""

_VOWEL_STARTS = "ˈˌaeiouæɑɔəɚɛɪʊʌ"
_LONGEST_WORD = 30
_HISSING = {"s", "z", "ʃ", "ʒ", "t͡ʃ", "d͡ʒ"}
_VOICELESS = {"p", "t", "k", "f", "θ", "s", "ʃ", "t͡ʃ"}

# Words that the dictionary lacks or misreads, or has in one reading only.
_POETIC = {
    "o'er": "ˈɔ ɹ",
    "e'er": "ˈɛ ɹ",
    "ne'er": "n ˈɛ ɹ",
    "e'en": "ˈi n",
    "ta'en": "t ˈeɪ n",
    "ere": "ˈɛ ɹ",
    "twixt": "t w ˈɪ k s t",
    "doth": "d ˈʌ θ",
    "dost": "d ˈʌ s t",
    "saith": "s ˈɛ θ",
    "poesy": "p ˈoʊ ə z i",
    "th": "ð",
    "ai": "ˌeɪ ˈaɪ",
    "tv": "t ˌi v ˈi",
}
_ALSO = {
    "again": "ə ɡ ˈeɪ n",
    "been": "b ˈi n",
    "blessed": "b l ˈɛ s ɪ d",
    "beloved": "b ɪ l ˈʌ v ɪ d",
    "aged": "ˈeɪ d͡ʒ ɪ d",
    "was": "w ˈɑ z",
}
_SUFFIXES = {
    "'st": "s t",
    "ness": "n ə s",
    "less": "l ə s",
    "ment": "m ə n t",
    "like": "l ˌaɪ k",
    "ful": "f ə l",
    "ing": "ɪ ŋ",
    "in": "ɪ n",
    "est": "ə s t",
    "eth": "ə θ",
    "ish": "ɪ ʃ",
    "èd": "ɪ d",
    "ly": "l i",
    "er": "ɚ",
    "st": "s t",
    "y": "i",
}
_PREFIXES = {"un": "ə n", "re": "ɹ i", "be": "b ɪ", "en": "ɛ n", "mis": "m ɪ s", "dis": "d ɪ s"}
_BRITISH = (("our", "or"), ("is(?=e|ing)", "iz"), ("(?<=[tbcgh])re", "er"), ("ence$", "ense"))
_RIME = re.compile(r"[aeiouy]+[^aeiouy]*(?:e[sd]?)?$")
DIAERESIS = re.compile("(?<=[aeiou])[äëïöü]")
_ONSETS = ("b", "d", "f", "l", "m", "p", "r", "s", "t", "c", "st", "th", "gr", "sh", "sl")


class Entry(NamedTuple):
    sounds: tuple[Sound, ...]
    guessed: bool = False


def is_vowel(phoneme: str) -> bool:
    return phoneme[0] in _VOWEL_STARTS


def is_stressed(phoneme: str) -> bool:
    return phoneme[0] in "ˈˌ"


@cache
def _dictionary() -> dict[str, str]:
    """Read whole, because the file has no index by word."""
    uri = package_file("gruut_lang_en", "lexicon.db").as_uri() + "?mode=ro&immutable=1"
    words: dict[str, str] = {}
    with closing(sqlite3.connect(uri, uri=True)) as database:
        for word, phonemes in database.execute("SELECT word, phonemes FROM word_phonemes"):
            if phonemes[-1] == "z" and word[-1] in "dt":  # "proceed" has its plural's sound
                phonemes = phonemes.removesuffix(" z")
            words[word] = f"{words[word]}|{phonemes}" if word in words else phonemes
    words |= {word: f"{words[word]}|{phonemes}" for word, phonemes in _ALSO.items()}
    return words | _POETIC


def listed(word: str) -> tuple[Sound, ...]:
    found = _dictionary().get(word)
    return tuple(tuple(sound.split()) for sound in found.split("|")) if found else ()


@lru_cache(maxsize=20_000)
def look_up(word: str) -> Entry:
    """`word` is in lower case, with a plain apostrophe and no hyphen."""
    if len(word) <= _LONGEST_WORD:
        for spelling in dict.fromkeys((word, _unaccented(word))):
            sounds = _derive(spelling, depth=2)
            if spelling != word and DIAERESIS.search(word):  # It parts two vowels.
                sounds = tuple(s for s in sounds if sum(map(is_vowel, s)) >= spelt_syllables(word))
            if sounds:
                return Entry(sounds)
    return Entry((_guess(word),), guessed=True)


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _derive(word: str, depth: int) -> tuple[Sound, ...]:
    # The dictionary's own forms in 'st are unsound, so these are always built from the stem.
    if (sounds := () if word.endswith("'st") else listed(word)) or not depth:
        return sounds
    for rule in (_respelt, _elided, _inflected, _suffixed, _contracted, _compounded):
        if sounds := next(filter(None, rule(word, depth - 1)), ()):
            return sounds
    return ()


def _respelt(word: str, _: int) -> Iterator[tuple[Sound, ...]]:
    return (listed(re.sub(british, american, word)) for british, american in _BRITISH)


def _elided(word: str, depth: int) -> Iterator[tuple[Sound, ...]]:
    """o'ertake, whate'er."""
    if word.startswith("o'er"):
        yield tuple(listed("o'er")[0] + sound for sound in _derive(word[4:], depth))
    if word.endswith("e'er"):
        yield tuple(sound + listed("e'er")[0] for sound in _derive(word[:-4], depth))


def _stem(stem: str, suffix: str, depth: int) -> tuple[Sound, ...]:
    """Undo the spelling changes that a suffix makes: hop(e)ing, run(n)ing, happ(i)ly."""
    if len(stem) < 2:
        return ()
    spellings = [stem, stem + "e"]
    if suffix[0] in "eiyè'" and re.search("[^aeiou][aeiou][^aeiouwxy]$|v$", stem):
        spellings.reverse()
    spellings += [stem[:-1]] if stem[-1] == stem[-2] else []
    spellings = [stem[:-1] + "y", *spellings] if stem[-1] == "i" else spellings
    if suffix in ("'d", "'st", "est") and listed(stem) and listed(stem + "e"):
        return listed(spellings[0]) + listed(spellings[1])  # rang'd is range, and bar'd either
    return next(filter(None, map(listed, spellings)), ()) or _derive(stem, depth)


def _inflected(word: str, depth: int) -> Iterator[tuple[Sound, ...]]:
    for suffix in ("'s", "s", "es"):
        if word.endswith(suffix) and not word.endswith("ss"):
            stem = word.removesuffix(suffix)
            stems = _stem(stem, suffix, depth) if suffix == "es" else _derive(stem, depth)
            yield tuple(_with_ending(sound, _HISSING, "s", "z") for sound in stems)
    for suffix in ("'d", "ed"):
        if word.endswith(suffix):
            stems = _stem(word.removesuffix(suffix), suffix, depth)
            yield tuple(_with_ending(sound, {"t", "d"}, "t", "d") for sound in stems)


def _with_ending(sound: Sound, alike: set[str], voiceless: str, voiced: str) -> Sound:
    if sound[-1] in alike:
        return (*sound, "ɪ", voiced)
    return (*sound, voiceless if sound[-1] in _VOICELESS else voiced)


def _suffixed(word: str, depth: int) -> Iterator[tuple[Sound, ...]]:
    for suffix, phonemes in _SUFFIXES.items():
        if word.endswith(suffix):
            stems = _stem(word.removesuffix(suffix), suffix, depth)
            yield tuple((*sound, *phonemes.split()) for sound in stems)


def _contracted(word: str, depth: int) -> Iterator[tuple[Sound, ...]]:
    """heav'n, wand'ring: the whole word, less its last weak vowel."""
    if "'" not in word:
        return
    for letter in "eiou":
        sounds = _derive(word.replace("'", letter, 1), depth)
        weak = [(s, i) for s in sounds[:1] for i, p in enumerate(s) if i and p in ("ə", "ɚ")]
        yield tuple((*s[:i], *"ɹ" * (s[i] == "ɚ"), *s[i + 1 :]) for s, i in weak[-1:]) or sounds


def _compounded(word: str, depth: int) -> Iterator[tuple[Sound, ...]]:
    for prefix, phonemes in _PREFIXES.items():
        if word.startswith(prefix) and len(word) > len(prefix) + 2:
            rest = _derive(word.removeprefix(prefix), depth)
            yield tuple((*phonemes.split(), *sound) for sound in rest)
    # shushed is no shu-shed, and bleared no blea-red.
    shortest = 5 if word.endswith("ed") else 3
    for cut in sorted(range(3, len(word) - shortest + 1), key=lambda cut: abs(2 * cut - len(word))):
        joined = tuple(a + b for a in listed(word[:cut])[:1] for b in listed(word[cut:]))
        # The dictionary is full of names and initials, so the parts must agree with the spelling.
        yield tuple(s for s in joined if sum(map(is_vowel, s)) == spelt_syllables(word, cut))


def spelt_syllables(word: str, cut: int = 0) -> int:
    """By the spelling alone; with `cut`, as a compound that is joined there."""
    if cut:
        return spelt_syllables(word[:cut]) + spelt_syllables(word[cut:])
    word = _unaccented(re.sub("[éè]", "a", DIAERESIS.sub("ta", word)))
    groups = len(re.findall("[aeiouy]+", word))
    hiatus = len(re.findall("[^cgst]i[aou]|[^gq]u[ao]|[aeiouy]ing$|ism$|iet", word))
    silent = re.search("[^aeiouy]e$|[^aeiouytd]ed$|[^aeiouycghsxz]es$", word)
    sounded = re.search("(?:[^aeiouyl]l|[bcghtv]r)e[sd]?$", word)
    return max(1, groups + hiatus - bool(silent and not sounded))


def _guess(word: str) -> Sound:
    """Syllables by the spelling, and the ending of a short word that is spelt alike.

    With no such word the ending is "?", which rhymes with anything.
    """
    rime = _RIME.search(_unaccented(word[-8:]))
    models = (sound for onset in _ONSETS for sound in listed(onset + rime[0])) if rime else ()
    model = next(iter(models), ("ˈə", "?"))
    ending = model[next((i for i, phoneme in enumerate(model) if is_vowel(phoneme)), 0) :]
    return ("ə", "t") * (spelt_syllables(word) - sum(map(is_vowel, ending))) + ending
