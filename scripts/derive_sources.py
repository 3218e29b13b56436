"""Derive the fingerprints by which a line borrowed from 全唐诗 or 全宋词 is traced.

    python -m scripts.derive_sources PACKAGE

PACKAGE is the unpacked npm package chinese-poetry 2.0.1.
"""

import argparse
import gzip
from collections import Counter
from pathlib import Path

from prosody.chinese.borrowing import BITS, POEM_BITS, fingerprint
from prosody.data import DATA
from scripts import corpus
from scripts.corpus import Work

LONGEST_TITLE = 16


def ranked(package: Path) -> list[Work]:
    """The poem that a reader would name first: one in an anthology, then the Tang before the Song,
    and then by how much of its poet is anthologised."""
    chosen = corpus.anthologised(package)
    fame = Counter(work.author for work in chosen)
    works = corpus.tang_shi(package) + corpus.ci_works(package)
    return sorted(chosen, key=lambda w: (w.is_ci, -fame[w.author])) + sorted(
        works, key=lambda w: (w.is_ci, -fame[w.author])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive the fingerprints of old lines.")
    parser.add_argument("package", type=Path, help="the unpacked chinese-poetry package")
    sources: dict[str, int] = {}
    lines: dict[str, int] = {}
    for work in ranked(parser.parse_args().package):
        title = work.title if len(work.title) <= LONGEST_TITLE else work.title[:LONGEST_TITLE] + "…"
        for line in work.lines:
            if len(line) in BITS and line not in lines and "□" not in line:
                lines[line] = sources.setdefault(f"{work.author}\t{title}", len(sources))
    if len(sources) >> POEM_BITS:
        raise SystemExit(f"{len(sources)} poems cannot be numbered in {POEM_BITS} bits")
    for length in BITS:
        numbers = sorted(
            fingerprint(line, poem) for line, poem in lines.items() if len(line) == length
        )
        (DATA / f"lines{length}.bin").write_bytes(
            b"".join(n.to_bytes(8, "little") for n in numbers)
        )
    (DATA / "sources.tsv.gz").write_bytes(gzip.compress("\n".join(sources).encode(), mtime=0))
    print(f"{len(lines)} lines of {len(sources)} poems")


if __name__ == "__main__":
    main()
