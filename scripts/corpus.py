"""The poems of the npm package chinese-poetry, and their fixed splits."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

from prosody.chinese.sounds import EITHER, HAN, HAN_RANGES, OBLIQUE, simplify, standard, tone_of
from scripts.tune_facts import MISPRINTED

WHOLE = re.compile(f"(?:[{HAN_RANGES}]+[，。、])+")
# 错错错 is one word said three times, though the corpus prints it as one clause.
TRIPLED = re.compile(r"(?<=。)(.)\1\1。")
NOT_TUNES = {"失调名", "自度曲", "乐语"}
SHORTEST = 14
# Phones have no glyphs past the Basic Multilingual Plane.
LAST_DRAWN = "\uffff"
CLAUSE = re.compile(f"([{HAN_RANGES}□]+)([。？！]?)")
NOTE = re.compile(r"[(（][^)）]*[)）]|[\[\]「」『』《》]")


@dataclass(frozen=True)
class Poem:
    title: str
    filed_under: str
    """The tune that the corpus gives as the title's usual name; often the title itself."""
    text: str
    song: bool
    author: str = ""

    @cached_property
    def characters(self) -> str:
        return "".join(HAN.findall(self.text))

    @cached_property
    def marks(self) -> dict[int, str]:
        """Punctuation by the number of characters before it. The editors put 。 at a rhyme."""
        places = [i for i, character in enumerate(self.text) if character in "，。、"]
        return {place - before: self.text[place] for before, place in enumerate(places)}


def load(package: Path) -> list[Poem]:
    """Every poem that has a tune and no lost or garbled character, once, in the corpus's order."""
    song = sorted(package.glob("dist/songci/ci.song.*0.json"), key=lambda p: int(p.suffixes[1][1:]))
    early = sorted(package.glob("dist/wudaishici/huajianji/*-juan.json"))
    early += package.glob("dist/wudaishici/nantang/poetrys.json")
    if not song or not early:
        raise SystemExit(f"{package} is not an unpacked chinese-poetry package")
    poems: dict[str, Poem] = {}
    for path in song + early:
        for row in json.loads(path.read_text(encoding="utf-8")):
            title, _, usual = simplify(row["rhythmic"]).partition("・")
            title, usual = MISPRINTED.get(title, title), MISPRINTED.get(usual, usual)
            text = re.sub("[？！]", "。", simplify("".join(row["paragraphs"]))).replace("；", "，")
            text = TRIPLED.sub(r"\1、\1、\1。", text)
            filed_under = title if usual in {"", *NOT_TUNES} else usual
            poem = Poem(title, filed_under, text, path in song, simplify(row.get("author", "")))
            named = title not in NOT_TUNES and all(map(HAN.match, title))
            if named and WHOLE.fullmatch(text) and len(poem.characters) >= SHORTEST:
                poems.setdefault(poem.characters, poem)
    return list(poems.values())


def split(poems: list[Poem]) -> tuple[list[Poem], list[Poem]]:
    """The poems to derive from, and every fifth Song poem to measure on."""
    held_out = [poem for poem in poems if poem.song][4::5]
    chosen = set(held_out)
    return [poem for poem in poems if poem not in chosen], held_out


@dataclass(frozen=True)
class Work:
    """Any poem, as clauses in standard characters."""

    author: str
    title: str
    lines: tuple[str, ...]
    rhyme_words: str
    """The last character of each sentence."""
    is_ci: bool

    @cached_property
    def is_regulated(self) -> bool:
        """Whether it is in couplets of five or seven that oppose their tones, with level rhymes."""
        lines = self.lines
        if self.is_ci or len(lines) < 4 or len(lines) % 2 or set(map(len, lines)) not in ({5}, {7}):
            return False
        return all(
            tone_of(second[-1]) != OBLIQUE
            and (tone_of(first[1]) != tone_of(second[1]) or tone_of(first[1]) == EITHER)
            for first, second in zip(lines[::2], lines[1::2], strict=True)
        )

    @property
    def middle_couplets(self) -> list[tuple[str, str]]:
        """Those that a 律诗 makes parallel."""
        lines = self.lines if len(self.lines) == 8 and self.is_regulated else ()
        return list(zip(lines[2:6:2], lines[3:6:2], strict=True))

    @property
    def held_out(self) -> bool:
        """True of every poem by one poet in ten."""
        return crc32(self.author.encode()) % 10 == 0


def _works(paths: Iterable[Path]) -> list[Work]:
    found = []
    for path in paths:
        for row in json.loads(path.read_text(encoding="utf-8")):
            clauses = CLAUSE.findall(standard(NOTE.sub("", "".join(row["paragraphs"]))))
            title = simplify(row.get("rhythmic") or row.get("title", "")).partition("・")[0]
            found.append(
                Work(
                    simplify(row.get("author", "")),
                    MISPRINTED.get(title, " ".join(title.split())),
                    tuple(words for words, _ in clauses),
                    "".join(words[-1] for words, stop in clauses if stop),
                    "rhythmic" in row,
                )
            )
    if not found:
        raise SystemExit("That is not an unpacked chinese-poetry package")
    return found


def tang_shi(package: Path) -> list[Work]:
    return _works(sorted(package.glob("dist/quantangshi/poet.tang.*.json")))


def ci_works(package: Path) -> list[Work]:
    early = [*package.glob("dist/wudaishici/nantang/poetrys.json")]
    early += sorted(package.glob("dist/wudaishici/huajianji/*-juan.json"))
    return _works(early + sorted(package.glob("dist/songci/ci.song.*0.json")))


def anthologised(package: Path) -> list[Work]:
    """唐诗三百首 and 宋词三百首."""
    return _works(sorted(package.glob("dist/*/*三百首.json")))


def works(package: Path) -> list[Work]:
    """The shi of the Tang and the Song, and the ci; each poem once."""
    song_shi = _works(sorted(package.glob("dist/quantangshi/poet.song.*.json")))
    every = tang_shi(package) + song_shi + ci_works(package)
    return list({work.lines: work for work in reversed(every)}.values())[::-1]
