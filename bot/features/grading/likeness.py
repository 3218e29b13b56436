"""Finds the texts of a class that are nearly the same, from a small sample of each."""

import heapq
import re
from zlib import crc32

_WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")
_SAMPLE = 128
_FEWEST = 12
"""Two answers of a few words can be the same by chance."""
_SHARED = 0.6
"""A copy with one word in ten changed keeps about 70% of its runs of three words."""


class Likeness:
    def __init__(self) -> None:
        self._groups: list[tuple[set[int], list[str]]] = []

    def add(self, name: str, text: str) -> None:
        words = _WORD.findall(text.casefold())
        runs = {crc32(" ".join(words[at : at + 3]).encode()) for at in range(len(words) - 2)}
        # The smallest hashes are the same sample in every text that has those runs.
        sample = set(heapq.nsmallest(_SAMPLE, runs))
        if len(sample) < _FEWEST:
            return
        for first, names in self._groups:
            if len(sample & first) >= _SHARED * max(len(sample), len(first)):
                names.append(name)
                return
        self._groups.append((sample, [name]))

    @property
    def alike(self) -> list[list[str]]:
        """The names of each set of texts that are nearly the same."""
        return [names for _, names in self._groups if len(names) > 1]
