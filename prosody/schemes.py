"""Forms that are told by rhyme letters, metre and refrains: the English ones, and a user's own."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import cycle, product
from string import ascii_uppercase
from typing import Any

from prosody.data import DATA
from prosody.report import Family, LinePattern, Pattern, Unit

LONGEST = 100
"""Lines, in a scheme or an acrostic that a user sets."""
FEET = {
    "iambic": "x/",
    "loose iambic": "x/",
    "trochaic": "/x",
    "anapaestic": "xx/",
    "dactylic": "/xx",
}
# How many stanzas of a form with no set length are shown to a writer.
_STANZAS_SHOWN = {"chain": 3, "pantoum": 4, "ghazal": 5}

_TABLE: dict[str, dict[str, Any]] = tomllib.loads((DATA / "schemes.toml").read_text("utf-8"))
ALIASES = {name: tuple(row.get("aliases", ())) for name, row in _TABLE.items()}

_OWN = re.compile(
    r"(?P<before>\d[\d\s,/-]*)?(?:syllables?)?[\s,;:+]*"
    r"(?P<letters>[a-z][a-z\s,/-]*?)??[\s,;:+(]*"
    r"(?P<after>\d[\d\s,/-]*)?(?:syllables?)?\)?",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Scheme:
    """A form's rules, from which `shapes` makes the patterns for a poem of any length."""

    name: str
    family: Family = Family.VERSE
    rhymes: tuple[str, ...] = ("X",)
    """Each way to rhyme: a letter a line, X where it need not rhyme, a space between stanzas."""
    rhymed: bool | None = None
    """True where any rhyme scheme will do, and False where there must be none."""
    inventive: bool = False
    """Whether a scheme of the poet's own will do too, if every line rhymes in it."""
    lengths: tuple[int, ...] = ()
    """Syllables a line, over and over, in a form with no beat."""
    foot: str = ""
    feet: tuple[tuple[int, ...], ...] = ()
    """Each way to measure the lines: feet a line, over and over."""
    refrains: tuple[tuple[int, ...], ...] = ()
    """A line's number, and that of the line it repeats."""
    end_words: str = ""
    """For each line, the line whose last word it has. The lines left over hold all those words."""
    growth: str = ""
    """How a form of no set length goes on: stanzas (fresh rhymes), chain, pantoum or ghazal."""
    fewest: int = 1
    """Stanzas."""
    lines: int = 0
    stanzas: int = 0
    """The length that was asked for, if any."""
    example: str = ""

    @property
    def size(self) -> int:
        """The lines of the form, or of one stanza if it grows."""
        return len(self.rhymes[0].replace(" ", ""))


@cache
def named(name: str) -> Scheme:
    """`name` is a key of ALIASES."""
    row = {key: _frozen(value) for key, value in _TABLE[name].items() if key != "aliases"}
    rhymes = [letters for kind in row.pop("kinds", ()) for letters in named(kind).rhymes]
    for entry in row.pop("rhymes", ("X",)):
        # "A|B + C|D" stands for each of the first two with each of the others.
        rhymes += map(" ".join, product(*(part.split("|") for part in entry.split(" + "))))
    family = Family(row.pop("family", Family.VERSE))
    return Scheme(name, family, tuple(dict.fromkeys(rhymes)), **row)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def letter(index: int) -> str:
    """The name of a poem's nth rhyme, from 0. X is kept for lines with none."""
    times, place = divmod(index, ascii_uppercase.index("X"))
    return f"{ascii_uppercase[place]}{times or ''}"


def amend(pattern: Pattern, lines: list[LinePattern]) -> Pattern:
    """The same stanzas with other lines in them."""
    rest = iter(lines)
    return replace(pattern, stanzas=tuple(tuple(next(rest) for _ in s) for s in pattern.stanzas))


def letters_of(text: str) -> str | None:
    """A rhyme scheme in its plain form. New letters must come in order, so no word is one."""
    stanzas = re.findall("[A-Z]+", text.upper())
    if all(len(stanza) == 1 for stanza in stanzas):
        stanzas = ["".join(stanzas)]
    rhymed = "".join(stanzas).replace("X", "")
    used = "".join(dict.fromkeys(rhymed))
    in_order = ascii_uppercase.startswith(used) and len(used) < len(rhymed) <= LONGEST
    return " ".join(stanzas) if in_order else None


def letters_and_lengths(text: str) -> tuple[str, tuple[int, ...]] | None:
    """Read "ABAB CDCD", "5-7-5", both, or neither."""
    parts = _OWN.fullmatch(text) if len(text) <= 3 * LONGEST else None
    if not parts or (parts["before"] and parts["after"]):
        return None
    lengths = tuple(map(int, re.findall(r"\d+", parts["before"] or parts["after"] or "")))
    letters = letters_of(parts["letters"]) if parts["letters"] else ""
    return (letters, lengths) if letters is not None and all(0 < n <= 30 for n in lengths) else None


def own(text: str) -> Scheme | None:
    """Read "ABAB CDCD", "5-7-5", both ("ABAB 8-6-8-6", "AABB 10"), or "sonnet" and its letters."""
    rest = text.lower().removeprefix("sonnet")
    letters, lengths = letters_and_lengths(rest) or ("", ())
    count = len(letters.replace(" ", "")) or len(lengths)
    if rest != text.lower():
        sonnet = replace(
            named("sonnet"),
            name=f"sonnet {letters}",
            rhymes=(letters,),
            inventive=False,
            example="",
        )
        return sonnet if count == 14 and not lengths else None
    if count < 2 or (lengths and count % len(lengths)):
        return None
    name = f"{letters} {'-'.join(map(str, lengths))}".strip()
    # A user's scheme for one stanza holds for each stanza.
    growth = "stanzas" if letters and " " not in letters else ""
    return Scheme(name, Family.CUSTOM, (letters or "X" * count,), lengths=lengths, growth=growth)


@lru_cache(maxsize=256)
def shapes(scheme: Scheme, lines: int = 0) -> tuple[Pattern, ...]:
    """The patterns nearest in length to a poem of so many lines, the usual one first.

    With 0, those to show a writer.
    """
    return tuple(
        _pattern(scheme, letters, feet, scheme.lines or lines)
        for letters in scheme.rhymes
        for feet in scheme.feet or ((),)
    )


def _pattern(scheme: Scheme, letters: str, feet: tuple[int, ...], count: int) -> Pattern:
    stanzas = _grown(scheme, letters, count) if scheme.growth else list(map(list, letters.split()))
    total = sum(map(len, stanzas))
    repeats, ends_as = _echoes(scheme, total)
    measures, numbers = _measures(scheme, feet), iter(range(1, total + 1))

    def line(rhyme: str, number: int) -> LinePattern:
        length, stress = next(measures)
        rhyme = "" if rhyme[0] == "X" else rhyme
        return LinePattern(
            length, "", stress, rhyme, repeats.get(number), ends_as=ends_as.get(number)
        )

    return Pattern(
        scheme.name,
        scheme.family,
        "" if scheme.family is Family.CUSTOM and not scheme.foot else "en",
        Unit.SYLLABLES,
        tuple(tuple(line(rhyme, next(numbers)) for rhyme in stanza) for stanza in stanzas),
        ALIASES.get(scheme.name, ()),
        letters if letters.strip("X ") else "-".join(map(str, scheme.lengths)),
        metre=scheme.foot,
        extensible=bool(scheme.growth) and not scheme.lines,
        rhymed=scheme.rhymed,
        example=scheme.example,
    )


def _measures(scheme: Scheme, feet: tuple[int, ...]) -> Iterator[tuple[int | None, str]]:
    """Each line's syllables and beat. With a foot and no count of them, the length is free."""
    if not scheme.foot:
        return cycle([(length, "") for length in scheme.lengths] or [(None, "")])
    beats = [FEET[scheme.foot] * count for count in feet]
    if scheme.family is Family.LIMERICK:
        beats = [beat.removeprefix("x") if beat.startswith("xx") else beat for beat in beats]
    elif scheme.foot == "dactylic":
        beats = [beat[:-1] for beat in beats]
    return cycle([(len(beat), beat) for beat in beats] or [(None, FEET[scheme.foot])])


def _grown(scheme: Scheme, letters: str, lines: int) -> list[list[str]]:
    """The rhyme of each line of each stanza. A number after a letter makes it a fresh rhyme."""
    size = len(letters)
    if size == 1:
        even = scheme.lines and scheme.stanzas and not scheme.lines % scheme.stanzas
        stanzas = scheme.stanzas if even else 1
        return [["X"] * (max(lines, 2) // stanzas if lines else 4)] * stanzas
    if scheme.growth == "chain":
        count, left = divmod(lines or 3 * _STANZAS_SHOWN["chain"] + 1, size)
        names = [letter(n) for n in range(count + 3)]
        chain = [[names[n], names[n + 1], names[n]] for n in range(max(count, scheme.fewest))]
        return [*chain, [names[len(chain)]] * left] if left else chain
    count = round(lines / size) if lines else _STANZAS_SHOWN.get(scheme.growth, 1)
    count = max(count, scheme.fewest)
    return [[f"{each}{n if n > 1 else ''}" for each in letters] for n in range(1, count + 1)]


def _echoes(scheme: Scheme, lines: int) -> tuple[dict[int, int], dict[int, int]]:
    """By line number: the line that it repeats, and the line whose last word it repeats."""
    if scheme.growth == "pantoum":
        return {line: line - 3 for line in range(5, lines, 2)}, {}
    if scheme.growth == "ghazal":
        return {}, dict.fromkeys(range(2, lines + 1, 2), 1)
    sources = enumerate(map(int, scheme.end_words.replace(" ", "")), 1)
    return {r[0]: r[1] for r in scheme.refrains}, {n: source for n, source in sources if source < n}
