"""Whether two English words rhyme, and which words rhyme with one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from math import inf, log

from prosody.data import DATA
from prosody.english.lexicon import Sound, is_stressed, is_vowel, listed
from prosody.english.syllables import Word
from prosody.report import RhymeSet
from prosody.rhyme_schemes import Match

# Vowels that poets have long rhymed with each other, given the same closing consonants.
_NEIGHBOURS = "i-ɪ ʊ-u ʌ-ʊ ɑ-oʊ ɛ-eɪ i-ɛ ɪ-ɛ ɑ-æ i-eɪ"
_BEFORE_R = "ɛ-ɪ ɔ-ʊ ʌ-ɑ ʌ-ɛ ʌ-ɪ ʌ-ɔ ɑ-ɔ"
_BEFORE_NASAL = f"{_NEIGHBOURS} ʌ-ɑ ʌ-u ʌ-oʊ oʊ-aʊ"
_BY_CONSONANT = {"ɹ": _BEFORE_R, **dict.fromkeys("mnŋ", _BEFORE_NASAL)}
_ALIKE = {"z": "s", "ð": "θ", "v": "f", "m": "n", "ŋ": "n"}
# The consonants that may close a rhyme. A vowel or an r is "".
_ANY_CLOSE = frozenset(("", *"pbtdkɡfθsʃʒnl", "t͡ʃ", "d͡ʒ"))
# Sounds that can stand for each other in a slant rhyme.
_KIN = tuple(
    set(kin.split())
    for kin in (
        "p t k", "b d ɡ", "m n ŋ", "f v θ ð", "s z ʃ ʒ", "t͡ʃ d͡ʒ ʃ ʒ z", "t d", "p b", "k ɡ",
        "i ɪ", "ɪ ɛ", "ɛ æ", "ʌ ʊ u", "ʌ ɑ", "ɑ ɔ oʊ", "ə ɚ",
    )
)  # fmt: skip
# In "know it" and "show it" the rhyme starts a word early.
LEANING = {"it", "me", "thee", "him", "her", "them", "us", "you", "not"}
_FARTHEST_SLANT = 1.7
# How much a rare word is held back among slant rhymes.
_RARITY = 0.15
_REMEMBERED = 20_000
_SPELT_RIME = re.compile(r"([aeiouy]+[^aeiouy]*?)(?:e?[sd]|'[sd]|e)?$")


def _plain(phonemes: Sound) -> Sound:
    """Without stress marks, and without the differences that many accents lack."""
    said = " ".join(phoneme.lstrip("ˈˌ") for phoneme in phonemes)
    said = re.sub("(?<=a[ɪʊ]) ɹ", " ɚ", re.sub("ɔ(?!ɪ| ɹ)", "ɑ", said)).replace("i ɹ", "ɪ ɹ")
    first, *rest = said.split()
    return (first, *("ə" if phoneme == "ɪ" else phoneme for phoneme in rest))


@lru_cache(maxsize=_REMEMBERED)
def rime(sound: Sound) -> Sound:
    """From the last stressed vowel on."""
    stressed = [index for index, phoneme in enumerate(sound) if is_stressed(phoneme)]
    return _plain(sound[stressed[-1] :]) if stressed else _last_syllable(sound)


@lru_cache(maxsize=_REMEMBERED)
def _rimes(sound: Sound) -> set[Sound]:
    """A word may rhyme from its main stress too: "window" has a lesser one on its end."""
    main = [index for index, phoneme in enumerate(sound) if phoneme[0] == "ˈ"]
    return {rime(sound), *(_plain(sound[index:]) for index in main)}


@lru_cache(maxsize=_REMEMBERED)
def _last_syllable(sound: Sound) -> Sound:
    vowels = [index for index, phoneme in enumerate(sound) if is_vowel(phoneme)]
    return _plain(sound[vowels[-1] if vowels else 0 :])


@lru_cache(maxsize=_REMEMBERED)
def _can_bear_rhyme(sound: Sound) -> bool:
    """The last syllable is stressed, or far enough from the stress to take a beat: memory."""
    vowels = [phoneme for phoneme in sound if is_vowel(phoneme)]
    return len(vowels) < 2 or is_stressed(vowels[-1]) or not is_stressed(vowels[-2])


@lru_cache(maxsize=_REMEMBERED)
def _closes(sounds: tuple[Sound, ...]) -> frozenset[str]:
    """Roughly how a word ends. Words that share none are no rhyme of any kind, and most pairs
    in a poem are dismissed so."""
    if any(sound[-1] == "?" for sound in sounds):
        return _ANY_CLOSE
    ends = (_ALIKE.get(sound[-1], sound[-1]) for sound in sounds)
    return frozenset(end if end in _ANY_CLOSE else "" for end in ends)


def match(one: Word, other: Word) -> Match:
    if _closes(one.sounds).isdisjoint(_closes(other.sounds)):
        return Match.NONE
    pairs = list(product(one.sounds, other.sounds))
    if any(_rimes(a) & _rimes(b) for a, b in pairs):
        return Match.FULL
    alike = spelt_alike(one, other)
    return Match.NEAR if any(_near(a, b, alike) for a, b in pairs) else Match.NONE


def spelt_alike(one: Word, other: Word) -> bool:
    return _SPELT_RIME.findall(one.key[-10:]) == _SPELT_RIME.findall(other.key[-10:])


def is_homograph(word: Word) -> bool:
    """Whether one syllable has several full vowels, as in "wound" and "tear"."""
    return word.syllables == 1 and len({rime(s)[0] for s in word.sounds} - {"ə", "ɚ"}) > 1


def is_loose(one: Word, other: Word) -> bool:
    """Whether the endings share their spelling, vowel or consonants, or a weak last syllable."""
    return spelt_alike(one, other) or any(
        rime(a)[0] == rime(b)[0]
        or () != rime(a)[1:] == rime(b)[1:]
        or _last_syllable(a) == _last_syllable(b)
        or _distance(rime(a), rime(b)) <= _FARTHEST_SLANT
        for a, b in product(one.sounds, other.sounds)
    )


def _near(one: Sound, other: Sound, spelt_alike: bool) -> bool:
    if "?" in (one[-1], other[-1]):
        return True
    if _without_r(rime(one)) == _without_r(rime(other)):
        return True
    (vowel, *coda), (other_vowel, *other_coda) = rime(one), rime(other)
    if not (_can_bear_rhyme(one) or _can_bear_rhyme(other)):
        # Both end weakly, so the stressed syllables must be alike as well: "ever" and "river".
        same_end = _last_syllable(one) == _last_syllable(other)
        return same_end and (vowel == other_vowel or coda == other_coda)
    (vowel, *coda), (other_vowel, *other_coda) = map(_split_r, map(_last_syllable, (one, other)))
    if [_ALIKE.get(p, p) for p in coda] != [_ALIKE.get(p, p) for p in other_coda]:
        return False
    vowels = frozenset((vowel, other_vowel))
    if len(vowels) == 1 or (spelt_alike and coda[:1] == other_coda[:1]):
        return True
    weak = [sound for sound in (one, other) if rime(sound) != _last_syllable(sound)]
    if weak and all(map(_can_bear_rhyme, weak)) and ("ə" in vowels or vowels == {"i", "aɪ"}):
        return True
    pairs = _BY_CONSONANT.get("".join(coda[:1]), _NEIGHBOURS).split()
    # One liberty at a time: another vowel, or another consonant, but for s and z.
    same_coda = "".join(coda).replace("z", "s") == "".join(other_coda).replace("z", "s")
    return bool(coda) and same_coda and any(vowels == set(p.split("-")) for p in pairs)


@lru_cache(maxsize=_REMEMBERED)
def _without_r(ending: Sound) -> str:
    """As it is said in England, where Quaker rhymes with Jamaica, and morn with dawn."""
    said = re.sub(r" ɹ(?! [aeiouæɑɔəɚɛɪʊʌ])", "", " ".join(ending))
    return re.sub("(?<= )ɚ", "ə", said).replace("ɔ", "ɑ")


def old_rhyme(word: Word, other: Word) -> bool:
    """Whether they rhyme once an ending takes a beat: buri-ed and dead, affecti-on and gone."""
    ending = _last_syllable(other.sounds[0])
    if word.key.endswith("ed") and word.syllables > 1:
        return ending in (("ɛ", "d"), ("ɪ", "d"), ("ə", "d"))
    return word.key.endswith("ion") and ending in (("ɑ", "n"), ("oʊ", "n"), ("ʌ", "n"))


def _split_r(syllable: Sound) -> Sound:
    return ("ʌ", "ɹ", *syllable[1:]) if syllable[0] == "ɚ" else syllable


@cache
def _by_rime() -> dict[Sound, list[str]]:
    index = defaultdict(list)
    for word in _ranks():
        for sound in listed(word)[:1]:
            index[rime(sound)].append(word)
    return index


def endings(words: Sequence[Word]) -> Sequence[Word]:
    """The last word, and with the word before it if it can lean on that."""
    if len(words) < 2 or words[-1].key not in LEANING:
        return words[-1:]
    weak = tuple(phoneme.lstrip("ˈˌ") for phoneme in words[-1].sounds[0])
    joined = replace(words[-1], sounds=tuple(sound + weak for sound in words[-2].sounds))
    return [words[-1], joined]


def phrase_rhymes(words: Sequence[Word]) -> tuple[RhymeSet, ...]:
    """Full rhymes, then slant ones, from the last stress: "know it" gives "poet" and "show it"."""
    if not words:
        return ()
    *alone, ending = endings(words)
    if not alone:
        return rhymes(ending) + slant_rhymes(ending)
    single = tuple(word for each in rhymes(ending)[:1] for word in each.words)
    pairs = (f"{word} {ending.key}" for each in rhymes(words[-2])[:1] for word in each.words)
    full = RhymeSet("", "".join(rime(ending.sounds[0])), "", (*single, *pairs))
    return (full, *slant_rhymes(ending))


def rhymes(word: Word) -> tuple[RhymeSet, ...]:
    """Full rhymes for each way to say the word, commonest first."""
    found = []
    for sound in dict.fromkeys(map(rime, word.sounds)):
        others = tuple(other for other in _by_rime().get(sound, ()) if other != word.key)
        if others:
            found.append(RhymeSet("", "".join(sound), "", others))
    return tuple(found)


def slant_rhymes(word: Word) -> tuple[RhymeSet, ...]:
    """Words that end nearly alike, the nearest first: with the same consonants after another
    vowel, or the same vowel before other consonants."""
    full = set(map(rime, word.sounds))
    ending = rime(word.sounds[0])
    if word.guessed and ending[-1] == "?":
        return ()
    near = []
    for other, words in _by_rime().items():
        if other not in full and (distance := _distance(ending, other)) <= _FARTHEST_SLANT:
            near += [(distance, _ranks()[each], each) for each in words if each != word.key]
    nearest = sorted(near, key=lambda entry: entry[0] + _RARITY * log(entry[1] + 100))
    found = tuple(each for _, _, each in nearest)
    return (RhymeSet("", "".join(ending), "", found, slant=True),) if found else ()


@cache
def _ranks() -> dict[str, int]:
    words = (DATA / "english_words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}


def _distance(one: Sound, other: Sound) -> float:
    """What it costs to turn one ending into the other, sound by sound."""
    if abs(len(one) - len(other)) > 1 or sum(map(is_vowel, one)) != sum(map(is_vowel, other)):
        return inf
    if len(one) != len(other):
        short, long = sorted((one, other), key=len)
        shortened = (long[:i] + long[i + 1 :] for i in range(1, len(long)))
        return 1 + min(_distance(short, each) for each in shortened)
    # With no consonant to share, another vowel is no rhyme at all.
    return inf if len(one) == 1 else sum(map(_unlikeness, one, other))


def _unlikeness(one: str, other: str) -> float:
    if one == other:
        return 0.0
    if is_vowel(one) != is_vowel(other):
        return inf
    return 0.6 if any({one, other} <= kin for kin in _KIN) else 1.0 if is_vowel(one) else 1.4
