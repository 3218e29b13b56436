"""Derive the tune table and the ranking of rhyme characters from the Song ci.

    python -m scripts.derive_tunes PACKAGE

PACKAGE is the unpacked npm package chinese-poetry 2.0.1.
"""

import argparse
import json
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from prosody.chinese.sounds import EITHER, readings, tone_of
from prosody.chinese.tunes import THIN
from prosody.data import DATA
from scripts import corpus, tune_facts
from scripts.corpus import LAST_DRAWN, Poem
from scripts.variants import cluster, describe, same_shape, well_known

# A shape that one poem alone has, among this many of its tune, is more likely a copying error.
LONE_SHAPE_DOUBTED = 30
# So is a rare shape that is one character off a shape this many times commoner.
SLIP_RATIO = 10
# A reading is offered last if it is under this share of a two-toned character's uses (不 as fōu).
SELDOM_RHYMED = 0.01


def derive(poems: list[Poem]) -> list[str]:
    """The table's rows, the commonest tune first."""
    tunes, aliases = _sort_into_tunes(poems)
    stanzas = tune_facts.stanzas()
    rows = []
    for tune, members in sorted(tunes.items(), key=lambda item: (-len(item[1]), item[0])):
        variants = []
        lengths: Counter[int] = Counter()
        shapes = cluster(members)
        credible = _credible(shapes)
        for alike in (shape for shape in shapes if shape in credible or well_known(shape)):
            length = len(alike[0].characters)
            lengths[length] += 1
            name = f"{length}字" + (f"·{lengths[length]}" if lengths[length] > 1 else "")
            row = {"name": name, **describe(alike, stanzas.get((tune, length), []))}
            variants.append(row if alike in credible else row | {"exceptional": True})
        names = " ".join([tune, *(name for name, _ in aliases[tune].most_common() if name != tune)])
        packed = json.dumps(variants, ensure_ascii=False, separators=(",", ":"))
        rows.append("\t".join((names, " ".join(map(str, lengths)), packed)))
    return rows


def _credible(shapes: list[list[Poem]]) -> list[list[Poem]]:
    """Without the shapes that are more likely errors, which would excuse a writer's miscount."""
    total = sum(map(len, shapes))

    def is_slip(shape: list[Poem], usual: list[Poem]) -> bool:
        one_off = abs(len(shape[0].characters) - len(usual[0].characters)) == 1
        return one_off and len(shape) < THIN and len(usual) >= SLIP_RATIO * len(shape)

    def is_fragment(shape: list[Poem]) -> bool:
        """Only the Five Dynasties sang one stanza of a tune that has two."""
        half = 2 * len(shape[0].characters) <= len(shapes[0][0].characters)
        return half and len(shapes[0]) >= SLIP_RATIO * len(shape) and all(p.song for p in shape)

    return [
        shape
        for shape in shapes
        if (len(shape) > 1 or total < LONE_SHAPE_DOUBTED or shape is shapes[0])
        and not is_fragment(shape)
        and not any(is_slip(shape, usual) for usual in shapes)
    ]


def _sort_into_tunes(poems: list[Poem]) -> tuple[dict[str, list[Poem]], dict[str, Counter[str]]]:
    """The corpus files some poems under a tune that only shares a name, so shape decides."""
    stated = tune_facts.aliases()
    tunes: dict[str, list[Poem]] = defaultdict(list)
    aliases: dict[str, Counter[str]] = defaultdict(Counter)
    claims = []
    for poem in poems:
        own = _renamed(poem.title)
        claimed = stated.get(own, _renamed(poem.filed_under))
        if claimed == own:
            tunes[own].append(poem)
        else:
            claims.append((poem, own, claimed))
    models = {tune: list(members) for tune, members in tunes.items()}
    for poem, own, claimed in claims:
        if claimed in models:
            fits = any(same_shape(poem, model) for model in models[claimed])
        else:
            fits = own not in models
        tune = claimed if fits else own
        tunes[tune].append(poem)
        aliases[tune][poem.title] += 1
    for alias, tune in (*stated.items(), *tune_facts.RENAMED.items()):
        aliases[tune][alias] += 0
    return _without_strays(tunes, aliases), aliases


def _without_strays(
    tunes: dict[str, list[Poem]], aliases: dict[str, Counter[str]]
) -> dict[str, list[Poem]]:
    """A name that nearly always means another tune is no tune of its own."""
    for tune, names in list(aliases.items()):
        for name, count in names.items():
            if name != tune and tune in tunes and 0 < 4 * len(tunes.get(name, ())) <= count:
                del tunes[name]
    return tunes


def _renamed(name: str) -> str:
    return tune_facts.RENAMED.get(name, name)


def rank_rhyme_characters(poems: list[Poem]) -> list[str]:
    """Each character in each reading in which it rhymes with the sentence before, by count."""
    counts: Counter[str] = Counter()
    uses = Counter("".join(poem.characters for poem in poems))
    for poem in poems:
        ends = [poem.characters[end - 1] for end, mark in poem.marks.items() if mark == "。"]
        for before, character in pairwise(ends):
            heard = {(r.tone, r.group) for r in readings(before)}
            shared = heard & {(r.tone, r.group) for r in readings(character)}
            if len(shared) == 1 and before != character:
                counts[" ".join((character, *shared.pop()))] += 1

    def is_obscure(entry: str) -> bool:
        return tone_of(entry[0]) == EITHER and counts[entry] < SELDOM_RHYMED * uses[entry[0]]

    ranked = (e for e, count in counts.most_common() if count > 1 and e[0] <= LAST_DRAWN)
    return sorted(ranked, key=is_obscure)


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive the tables of Chinese verse.")
    parser.add_argument("package", type=Path, help="the unpacked chinese-poetry package")
    poems = corpus.load(parser.parse_args().package)
    tables = {"tunes.tsv": derive(poems), "rhyme_characters.txt": rank_rhyme_characters(poems)}
    for name, rows in tables.items():
        (DATA / name).write_text("\n".join(rows) + "\n", encoding="utf-8")
        print(f"{name}: {len(rows)} rows from {len(poems)} poems")


if __name__ == "__main__":
    main()
