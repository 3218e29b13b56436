"""Find a line among those of 全唐诗 and 全宋词, allowing one character's difference.

The table holds no text. Each line is one 64-bit number: a few bits of each character's hash (the
key), a few more of each (the check), and the number of its poem. The numbers are sorted, so a line
is found by trying every key that differs from its own in one character.
"""

import gzip
import sys
from array import array
from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

from prosody.data import DATA

# By a line's length: each character's bits in the key, and in the check. Shorter lines are
# common property.
BITS = {5: (4, 5), 6: (3, 4), 7: (3, 3), 8: (3, 2), 9: (2, 3)}
POEM_BITS = 17


class Source(NamedTuple):
    author: str
    title: str
    changed: int
    """How many characters differ: 0 or 1."""


def _parts(line: str) -> tuple[int, int]:
    key_bits, check_bits = BITS[len(line)]
    key = check = 0
    for character in line:
        # CRC is linear, so its bits are mixed once more.
        mixed = crc32(character.encode()) * 0x9E3779B1 >> 24
        key = key << key_bits | mixed & (1 << key_bits) - 1
        check = check << check_bits | mixed >> key_bits & (1 << check_bits) - 1
    return key, check


def fingerprint(line: str, poem: int) -> int:
    key, check = _parts(line)
    return (key << BITS[len(line)][1] * len(line) | check) << POEM_BITS | poem


@cache
def _fingerprints(length: int) -> "array[int]":
    table = array("Q", (DATA / f"lines{length}.bin").read_bytes())
    if sys.byteorder == "big":
        table.byteswap()
    return table


@cache
def _poems() -> list[str]:
    """Each poem's author and title, the best known first."""
    return gzip.decompress((DATA / "sources.tsv.gz").read_bytes()).decode().splitlines()


@cache
def _probes(length: int) -> list[tuple[int, int]]:
    """Each way in which one other character can change a key, and the bits of the check that it
    cannot change."""
    key_bits, check_bits = BITS[length]
    return [
        (flip << key_bits * place, ~((1 << check_bits) - 1 << check_bits * place))
        for place in range(length)
        for flip in range(1 << key_bits)
    ]


@lru_cache(maxsize=2048)
def source_of(line: str) -> Source | None:
    """The best-known poem with this very line, or else with one a character away from it.
    `line` is in standard characters."""
    if len(line) not in BITS:
        return None
    table, check_bits = _fingerprints(len(line)), BITS[len(line)][1]
    key, check = _parts(line)
    shift, size, found = check_bits * len(line) + POEM_BITS, len(table), []
    whole = (1 << shift - POEM_BITS) - 1
    for flip, others in _probes(len(line)):
        tried = key ^ flip
        at = bisect_left(table, tried << shift)
        while at < size and (entry := table[at]) >> shift == tried:
            differs = (entry >> POEM_BITS ^ check) & whole
            if not differs & others:
                found.append((int(bool(flip or differs)), entry & (1 << POEM_BITS) - 1))
            at += 1
    if not found:
        return None
    changed, poem = min(found)
    author, title = _poems()[poem].split("\t")
    return Source(author, title, changed)
