"""Names languages, and tells when a text is clearly not in the one that was asked for."""

import gcld3
import regex

from loop.text.language_names import ALIASES, DETECTED, ENGLISH_NAMES
from loop.text.scripts import WORD, is_ideographic, is_japanese

MIN_WORDS = 8
"""Fewer words than this may be a name or a borrowed phrase, in any language of their script."""

_SURE = 0.99
"""The detector is often wrong about a line or two at the 0.7 that it calls reliable."""
_MOSTLY = 0.6
_ENOUGH = 0.3
"""A text with this share in the wanted language passes: it may quote, or be bilingual."""

_CODES = {name.casefold(): code for code, name in ENGLISH_NAMES.items()}
# Neighbours that the detector mistakes for each other.
_ALIKE = (
    {"id", "ms"},
    {"bs", "hr", "sr"},
    {"da", "no"},
    {"cs", "sk"},
    {"es", "gl"},
    {"xh", "zu"},
)
_QUALIFIER = regex.compile(
    r"^(?:simplified|traditional|classical|mandarin|british|american|brazilian|plain) |[-_(（].*"
)
_UNREADABLE = regex.compile(r"https?://\S++|[^\P{C}\n]")
_SENTENCE = regex.compile(r"[^.!?\n]{20,}+")


def _standard(code: str) -> str:
    code = code.partition("-")[0]
    return ALIASES.get(code, code)


def language_code(name: str) -> str | None:
    """The ISO code for "French", "法语" or "fr-CA"; None for what names no known language."""
    name = _standard(_QUALIFIER.sub("", name.strip().casefold()).strip())
    return name if name in ENGLISH_NAMES else _CODES.get(name)


def language_name(code: str) -> str:
    """The English name for a code that this module gave."""
    return ENGLISH_NAMES.get(code, code)


def _detected_instead(text: str, accepted: set[str]) -> str | None:
    detector = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=3000)
    [main] = detector.FindTopNMostFreqLangs(text, num_langs=1)
    found = _standard(main.language)
    if found in accepted or main.probability < _SURE or main.proportion < _MOSTLY:
        return None
    # The detector gives one language to all that is in one script, so ask sentence by sentence.
    sentences = _SENTENCE.findall(text)
    kept = [one for one in sentences if _standard(detector.FindLanguage(one).language) in accepted]
    return found if sum(map(len, kept)) <= _ENOUGH * sum(map(len, sentences)) else None


def other_language(text: str, wanted: str) -> str | None:
    """The code of the language that the text is in, if that is clearly not the wanted one."""
    text = _UNREADABLE.sub(" ", text)
    if len(WORD.findall(text)) < MIN_WORDS:
        return None
    if is_ideographic(text):
        found = "ja" if is_japanese(text) else "zh"
        return None if found == wanted else found
    if wanted not in DETECTED:
        # The detector would take it for a neighbour, and be sure.
        return None
    return _detected_instead(text, next((alike for alike in _ALIKE if wanted in alike), {wanted}))
