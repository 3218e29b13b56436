"""Derive the list of English words to offer as rhymes, commonest first.

    python -m scripts.derive_words FILE

FILE is spellchecker/resources/en.json.gz, from the pyspellchecker package.
"""

import argparse
import gzip
import json
from pathlib import Path

from prosody.data import DATA
from prosody.english.lexicon import is_vowel, listed

KEPT = 20_000
# Words that cannot well end a line, and words that nobody should be offered.
UNFIT = """
the and to an as at or nor but if than its their our your my into onto per via
ass bitch chink cock coon cum cunt dick dyke fag faggot fuck fucked fucking gook jap kike negro
nigger piss porn porno pussy rape raped retard shit slut sluts spic tit tits twat whore
"""
SHORT_WORDS = "be by do go he in is it me no of on so up us we"


def is_fit(word: str) -> bool:
    sounds = listed(word)
    if not sounds or not word.isalpha():
        return False
    if word in UNFIT.split() or (len(word) < 3 and word not in SHORT_WORDS.split()):
        return False
    # An abbreviation is said with more vowels than it is spelt with.
    return 0 < sum(map(is_vowel, sounds[0])) <= sum(letter in "aeiouy" for letter in word)


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive the English words to offer as rhymes.")
    parser.add_argument("file", type=Path, help="words and their counts, as gzipped JSON")
    counts = json.loads(gzip.decompress(parser.parse_args().file.read_bytes()))
    ranked = [word for word in sorted(counts, key=lambda word: -counts[word]) if is_fit(word)]
    (DATA / "english_words.txt").write_text("\n".join(ranked[:KEPT]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
