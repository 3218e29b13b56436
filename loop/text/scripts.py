"""What a word is in each script, and whether a text is Chinese."""

import unicodedata
from typing import Literal

import regex

IDEOGRAPHIC = r"\p{Han}\p{Hiragana}\p{Katakana}"
"""The scripts that are counted by the character, as the inside of a character class."""

IDEOGRAPH = regex.compile(f"[{IDEOGRAPHIC}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_RUN_TOGETHER = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{IDEOGRAPHIC}]]"
_BREAK = rf"\s{IDEOGRAPHIC}—―…\u3000-\u303f，！？：；（）"
# As in a word processor, "well-known", "don't", "3.14" and a web address are one word each.
# A dash parts two words, but not the figures of a range.
WORD = regex.compile(
    rf"(?V1)[{IDEOGRAPHIC}]|{_LETTER}(?:(?:(?!--|\.\.\.|–(?!\d))[^{_BREAK}])*(?:{_LETTER}|\p{{M}}))?"
)
_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"", "\ufeff\u200b\u00ad")


def is_ideographic(text: str) -> bool:
    """Whether Chinese or Japanese characters outnumber the words of other scripts."""
    return 2 * len(IDEOGRAPH.findall(text)) > len(WORD.findall(text))


def runs_words_together(text: str) -> bool:
    """Whether much of it is in a script that marks neither words nor sentences, such as Thai."""
    return 10 * len(_RUN_TOGETHER.findall(text)) > len(text)


def is_japanese(text: str) -> bool:
    """Whether it has more kana than the odd borrowed の of a Chinese text."""
    return 10 * len(_KANA.findall(text)) > len(IDEOGRAPH.findall(text))


def language_of(text: str) -> Literal["en", "zh"]:
    """Which of the two catalogue languages suits a text: "zh" for Chinese, otherwise "en"."""
    return "zh" if is_ideographic(text) and not is_japanese(text) else "en"


def folded(text: str) -> str:
    """The text as it is compared: one case, straight quotes, single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).casefold().split())
