"""Derive each character's Mandarin readings, and the standard forms of variant characters.

    python -m scripts.derive_characters FOLDER

FOLDER holds the Unicode Character Database with Unihan: Debian's unicode-data puts it in
/usr/share/unicode.
"""

import argparse
import bz2
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from prosody.chinese.sounds import old_readings
from prosody.data import DATA

TONE_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
# Readings that belong only to a place name or an old usage, and would excuse a wrong tone.
DISUSED = """
车jū 叶xié 石dàn 南nā 无mó 万mò 单chán 骑jì 胜shēng 红gōng 说yuè 有yòu 于xū 区ōu 同tòng 通tòng
沙shà 郎làng 侯hòu 虹jiàng 浆jiàng 别biè 凉liàng 句gōu 读dòu 伯bǎi 轴zhòu 片piān 据jū 排pǎi 经jìng
"""


def unihan(folder: Path, name: str) -> dict[str, dict[str, str]]:
    """Each field's value for each character."""
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    with bz2.open(folder / f"Unihan_{name}.txt.bz2", "rt", encoding="utf-8") as rows:
        for row in rows:
            if row.startswith("U+"):
                point, field, value = row.rstrip("\n").split("\t")
                fields[field][chr(int(point[2:], 16))] = value
    return fields


def numbered(syllable: str) -> str:
    """lǜ as lv4; a neutral tone is 0."""
    parts = unicodedata.normalize("NFD", syllable).replace("u\u0308", "v")
    tone = next((number for mark, number in TONE_MARKS.items() if mark in parts), "0")
    return re.sub("[^a-z]", "", parts) + tone


def mandarin(readings: dict[str, dict[str, str]]) -> list[str]:
    """A row for each syllable. The readings are 通用规范汉字字典's, or else Unihan's usual one."""
    characters = defaultdict(list)
    for character, usual in readings["kMandarin"].items():
        if not "\u4e00" <= character <= "\u9fff":
            continue
        listed = re.findall(r":(\S+)", readings["kTGHZ2013"].get(character, "")) or usual.split()
        said = {numbered(each) for each in listed if character + each not in DISUSED.split()}
        for syllable in {each for each in said if each[-1] != "0"} or said:
            characters[syllable].append(character)
    return [f"{syllable} {''.join(found)}" for syllable, found in sorted(characters.items())]


def variants(fields: dict[str, dict[str, str]], said: dict[str, str]) -> list[str]:
    """Each character that the rhyme book lacks, with one that it has and that is said alike."""
    pairs: dict[str, str] = {}
    for field in ("kZVariant", "kSimplifiedVariant", "kTraditionalVariant", "kSemanticVariant"):
        for character, value in fields[field].items():
            for point in re.findall(r"U\+(\w+)", value):
                other = chr(int(point, 16))
                alike = said.get(character, "") == said.get(other)
                if alike and old_readings(other) and not old_readings(character):
                    pairs.setdefault(character, other)
    return [character + other for character, other in sorted(pairs.items())]


def radicals(folder: Path) -> list[str]:
    """Each radical sign, with the character that it looks like."""
    table = (folder / "EquivalentUnifiedIdeograph.txt").read_text(encoding="utf-8")
    rows = re.findall(r"^(2[EF]\w\w)(?:\.\.(\w+))? *; (\w+)", table, re.M)
    return [
        chr(point) + chr(int(character, 16))
        for first, last, character in rows
        for point in range(int(first, 16), int(last or first, 16) + 1)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive the tables of characters.")
    parser.add_argument("folder", type=Path, help="the Unicode Character Database")
    folder = parser.parse_args().folder
    readings = unihan(folder, "Readings")
    tables = {
        "mandarin.txt": mandarin(readings),
        "variants.txt": radicals(folder)
        + variants(unihan(folder, "Variants"), readings["kMandarin"]),
    }
    for name, rows in tables.items():
        (DATA / name).write_text("\n".join(rows) + "\n", encoding="utf-8")
        print(f"{name}: {len(rows)} rows")


if __name__ == "__main__":
    main()
