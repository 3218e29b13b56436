"""A line's words: how many syllables they may fairly be counted as, and their stresses."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from prosody.english.lexicon import (
    DIAERESIS,
    Sound,
    is_stressed,
    is_vowel,
    listed,
    look_up,
    spelt_syllables,
)

_WORD = re.compile(
    r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|(?:['’ʼ]|\*+)(?=[^\W\d_]))*"
    r"|[$£€]?(?:\d{1,3}(?:,\d{3})+|\d{1,9})(?:\.\d{1,4})?(?:st|nd|rd|th|s\b|[%°])?|[&+=]"
)
_ARCHAIC = re.compile(r"\b(?:thou|thy|thee|thine|doth|hath|o.er|ere|ye)\b|\w{4}['’]d\b", re.I)
# Paragraphs' words, if kept, would lengthen each full garbage collection, which stalls all threads.
_LONGEST_REMEMBERED = 120

# Dictionaries give these both ways.
_TWO_WAYS = {
    word: counts
    for counts, words in {
        (1, 2): "real cruel fuel jewel jewels toward towards prayer prayers winged",
        (2, 3): "every evening family different several favorite favourite camera chocolate "
        "natural general memory memories history mystery diamond diamonds violet violets "
        "ivory opening interest separate average restaurant caramel fiery families favorites",
        (3, 4): "comfortable vegetable vegetables interesting temperature",
    }.items()
    for word in words.split()
}
# rustling and settling may keep the syllable of their -le, or lose it.
_SYLLABIC_L = re.compile(r"[aeiouy].*[^aeiouylrw]ling$")
_VOWEL = re.compile("[aeiouy]")
_INITIALS = re.compile(r"[A-Z]{2,4}")
# fire and hour are one syllable or two.
_GLIDING = re.compile(r"[iy]re|iring|our")

# Older verse may sound the e of -ed, and say -tion and -cious as two syllables.
_SILENT_ENDING = re.compile("..(?:ed|est|eth)$")
_OPENED = re.compile("[cst]i(?:ons?|ous|ent|ence)$|ocean")
_SIGNS = {"&": "and", "+": "plus", "=": "equals", "%": "percent", "°": "degrees"}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_NUMBER = re.compile(r"([$£€]?)([\d,]+)(?:\.(\d+))?([a-z]*)([%°]?)")

# Words of one syllable, by how seldom they take the beat. Any other takes it by nature.
_ARTICLES = "a an the"
_LIGHT = (
    "and or but nor of to in on at by for from with as than that if my thy his her its our your "
    "their is are was were am be has hath have had do does doth dost did shall will would should "
    "could can may might it he she we they i you ye him them us tis twas th o"
)
_EITHER = (
    "me thee thou mine thine this these those who whom whose which what when where why how while "
    "whilst then there here now so such some no not yet though through till since like up out off "
    "down all each both one more most too own let art wilt shalt hast must been ere o'er oh thus "
    "just once still i'm i'll i've i'd it's that's he's she's we're we'll we've they're you're "
    "you'll you've he'd she'd we'd they'd you'd don't can't won't there's round"
)
_MONOSYLLABLES = {
    word: kind
    for kind, words in (("a", _ARTICLES), ("f", _LIGHT), ("m", _EITHER))
    for word in words.split()
}
# Longer words whose stress is slight, or falls either way.
_SLIGHT = (
    "into unto upon onto without within until before among against about over under after "
    "between beneath even any every cannot therefore wherefore itself myself thyself himself "
    "herself themselves maybe"
)
_UNSTRESSED = frozenset(_SLIGHT.split())
# In a word's shape (see `_elided`): a weak vowel beside another vowel, before l, n or r and
# another weak vowel, or after v or th.
_SLURRED = re.compile(
    r"(?<=[VwR])[wR]|(?<=.)[wR](?=V)|(?:(?<=[Vw].)|(?<=[Vw]..))w(?=L[wR])|(?<=VF)(?:w(?=L)|R)"
)

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    key: str
    """In lower case, with a plain apostrophe."""
    sounds: tuple[Sound, ...]
    guessed: bool
    after_pause: bool = False

    @property
    def syllables(self) -> int:
        return sum(map(is_vowel, self.sounds[0]))


def words(line: str) -> tuple[Word, ...]:
    return _read(line) if len(line) > _LONGEST_REMEMBERED else _remembered(line)


def _read(line: str) -> tuple[Word, ...]:
    shouted, found, end = line.isupper(), [], 0
    for match in _WORD.finditer(line):
        key, sounds, guessed = _pronounced(match[0], shouted)
        paused = line[end : match.start()].strip(" '’‘") not in ("", "-")
        found.append(Word(match[0], match.start(), key, sounds, guessed, paused))
        end = match.end()
    return tuple(found)


_remembered = lru_cache(maxsize=1024)(_read)


@lru_cache(maxsize=20_000)
def _pronounced(text: str, shouted: bool) -> tuple[str, tuple[Sound, ...], bool]:
    key = re.sub("[’ʼ]", "'", unicodedata.normalize("NFC", text).lower().replace("*", ""))
    if number := _NUMBER.fullmatch(key):
        return key, (sum((look_up(part).sounds[0] for part in _spoken(number)), ()),), True
    sounds, guessed = look_up(_SIGNS.get(key, key))
    if _INITIALS.fullmatch(text) and (guessed or not shouted):
        # CPU and UN are spelt out. KOI and US may be a stressed word instead, so both are kept.
        spelt = sum(
            (look_up(letter).sounds[0] if letter != "a" else ("ˈeɪ",) for letter in key), ()
        )
        sounds = (spelt, *sounds) if guessed or key == "un" else (*sounds, spelt)
    return key, sounds, guessed


def _spoken(number: re.Match[str]) -> list[str]:
    currency, whole, fraction, _, sign = number.groups("")
    said = _spell(int(whole.replace(",", "")[:12] or 0))
    if currency and len(fraction) == 2:  # $4.50 is four fifty
        return said + (_spell(int(fraction)) if int(fraction) else [_CURRENCIES[currency]])
    if fraction:
        said += ["point", *(_spell(int(digit))[0] for digit in fraction)]
    return said + [word for word in (_CURRENCIES.get(currency), _SIGNS.get(sign)) if word]


def _spell(number: int) -> list[str]:
    if number < 20:
        return [_ONES.split()[number]]
    if number < 100:
        head, rest = [_TENS.split()[number // 10 - 2]], number % 10
    elif 1000 < number < 10_000 and number % 1000 >= 10 and number % 100 >= 10:  # as a year
        head, rest = _spell(number // 100), number % 100
    elif number < 1000:
        head, rest = [*_spell(number // 100), "hundred"], number % 100
    elif number < 10**6:
        head, rest = [*_spell(number // 1000), "thousand"], number % 1000
    else:
        head, rest = [*_spell(number // 10**6), "million"], number % 10**6
    return head + (_spell(rest) if rest else [])


def is_archaic(text: str) -> bool:
    """Old diction, in which -ed may be sounded and "the" runs into a vowel."""
    return bool(_ARCHAIC.search(text))


def count(line: Sequence[Word]) -> tuple[int, int]:
    """The fewest and the most syllables in plain speech."""
    counts = [_plain(word) for word in line]
    return sum(low for low, _ in counts), sum(high for _, high in counts)


def _plain(word: Word) -> tuple[int, int]:
    counts = [sum(map(is_vowel, sound)) for sound in word.sounds]
    counts += _TWO_WAYS.get(word.key, ())
    if word.guessed and word.key.isalpha():  # A guess must fail no line that may be right.
        fewest = max(word.syllables - (not DIAERESIS.search(word.key)), 1)
        counts += (fewest, max(word.syllables, len(_VOWEL.findall(word.key))))
    if _SYLLABIC_L.search(word.key) and (stems := listed(word.key.removesuffix("ing") + "e")):
        whole = sum(map(is_vowel, stems[0]))
        counts += (whole, whole + 1)
    if _GLIDING.search(word.key):
        said = " ".join(word.sounds[0])
        counts.append(word.syllables - bool(re.search("a[ɪʊ] ɚ", said)))
        counts.append(word.syllables + bool(re.search("a[ɪʊ] ɹ(?! [ˈˌ])", said)))
    return min(counts), max(counts)


def stresses(line: Sequence[Word], marks: str = "") -> str:
    """x or / for each syllable as it is spoken. One that can go either way follows `marks`."""
    kinds = "".join(_kinds(word.key, word.sounds[0]) for word in line)
    marks = marks if len(marks) == len(kinds) else "x" * len(kinds)
    return "".join(
        "/" if kind in "PC" else "x" if kind in "ua" else mark
        for kind, mark in zip(kinds, marks, strict=True)
    )


def readings(word: Word, following: Word | None, archaic: bool) -> tuple[tuple[str, float], ...]:
    """Each way to say the word in verse, as a kind for each syllable, with its cost.

    In a longer word: P has the main stress and S a lesser one; u is weak and beside a stress, and
    o weak but far enough from one to take a beat. A word of one syllable is C (a content word),
    m, f or a (ever lighter). ? is unknown.
    """
    next_sound = following.sounds[0][0] if following else "t"
    before_vowel = word.key in ("the", "to", "many") and is_vowel(next_sound)
    return _readings(word.key, word.sounds, word.guessed, before_vowel, archaic)


@lru_cache(maxsize=20_000)
def _readings(
    key: str, sounds: tuple[Sound, ...], guessed: bool, before_vowel: bool, archaic: bool
) -> tuple[tuple[str, float], ...]:
    word = Word(key, 0, key, sounds, guessed)
    old = 0.3 if archaic else 1.5
    found: list[tuple[str, float]] = []
    for sound in word.sounds:
        kinds = _kinds(word.key, sound)
        if word.guessed and not word.key[-1].isdigit():
            kinds = "?" * len(kinds)
        found.append((kinds, 0.0))
        found += [(_kinds(word.key, shorter), 0.4) for shorter in _elided(sound)]
        if _SILENT_ENDING.search(word.key) and sound[-2:][0] not in ("ɪ", "ə"):
            found.append((_lengthened(kinds), 2 * old))
        if archaic and kinds in ("Pu", "uP", "PS", "SP"):
            found.append((kinds[::-1], 3.0))  # Many words have since moved their stress.
    usual = found[0][0]
    low, high = _plain(word)
    if low < len(usual) and not any(len(kinds) == low for kinds, _ in found):
        found.append((re.sub("[uo?]", "", usual, count=1) if len(usual) > 2 else "C", 0.0))
    if high > len(usual) and not any(len(kinds) == high for kinds, _ in found):
        found.append(("Pu" if len(usual) == 1 else usual + "o", 0.3))
    if (archaic and _OPENED.search(word.key)) or 1 < len(usual) < spelt_syllables(word.key):
        found.append((_lengthened(usual), 1.5))
    if before_vowel:
        found.append((usual[:-1], old))
    if word.key.endswith("est") and archaic and usual[-1] == "u":
        found.append((usual[:-1].replace("P", "C") if len(usual) == 2 else usual[:-1], 1.0))
    if word.key.startswith("spirit"):
        found.append(("C" + usual[2:], old))
    cheapest = dict(sorted(found, key=lambda reading: -reading[1]))
    return tuple(cheapest.items())


def _lengthened(kinds: str) -> str:
    return kinds.replace("C", "P") + ("o" if kinds[-1:] == "u" else "u")


@lru_cache(maxsize=20_000)
def _kinds(key: str, sound: Sound) -> str:
    vowels = [phoneme[0] for phoneme in sound if is_vowel(phoneme)]
    if len(vowels) == 1:
        return _MONOSYLLABLES.get(key, "C")
    kinds = "".join({"ˈ": "P", "ˌ": "S"}.get(vowel, "o") for vowel in vowels)
    kinds = re.sub("o(?=[PS])|(?<=[PS])o", "u", kinds)
    if "P" not in kinds or kinds.count("P") > 1:
        kinds = kinds.replace("P", "S")
    return kinds.replace("P", "S").replace("u", "f") if key in _UNSTRESSED else kinds


def _elided(sound: Sound) -> list[Sound]:
    """Without a weak syllable that verse may slur: be(i)ng, rad(i)ant, mem(o)ry, heav(e)n."""
    shape = "".join(
        "V" if is_stressed(p) else "R" if p == "ɚ" else "w" if is_vowel(p) else _class(p)
        for p in sound
    )
    return [sound[: m.start()] + sound[m.end() :] for m in _SLURRED.finditer(shape)]


def _class(consonant: str) -> str:
    return "L" if consonant in ("l", "n", "ɹ") else "F" if consonant in ("v", "ð") else "c"
