"""Numbers as rubrics spell them: 20, ２０, 2,5, 1,000, 二十 and two."""

import re
from decimal import ROUND_HALF_UP, Decimal

from loop.text.numerals import CHINESE_DIGIT, ENGLISH_BELOW_HUNDRED, value_of

DIGITS = r"(?<![\d.])(?:\d{1,3},\d{3}|\d{1,6}(?:\.\d{1,6}|,\d{1,2})?|\.\d{1,3})(?!\d)"
# 万分 means "extremely", and no rubric has so many points.
HAN = CHINESE_DIGIT.replace("万", "") + "{1,7}"
NUMBER = rf"(?:{DIGITS}|{HAN}|(?<![\w-]){ENGLISH_BELOW_HUNDRED})"
POINTS = r"(?:(?:points?|pts?|marks?)(?![a-z])|分(?![钟鐘之析别]))"
PERCENT = r"(?:%|per ?cent\b)"

_NUMBER = re.compile(NUMBER, re.IGNORECASE | re.ASCII)
_PLAIN = re.compile(r"\d{1,6}(?:\.\d{1,6})?", re.ASCII)
_HALF_WIDTH = str.maketrans(
    "０１２３４５６７８９％．／＝＋－−＿｜\u00a0\u202f\u2009\u3000", "0123456789%./=+--_|    "
)


def half_width(text: str) -> str:
    """Plain digits, signs and spaces, one character for one, so that positions still hold."""
    return text.translate(_HALF_WIDTH)


def number(spelled: str) -> Decimal:
    """The value of something that `NUMBER` matched."""
    if re.fullmatch(r"\d*[.,]\d+", spelled) and not re.search(r",\d{3}", spelled):
        return Decimal(spelled.replace(",", "."))
    value = value_of(spelled.lower())
    if value is None:  # Digit by digit: 八五分 is 85.
        return Decimal("".join(str(value_of(digit)) for digit in spelled))
    return Decimal(value)


def numbers_in(text: str) -> set[Decimal]:
    """The numbers in a text, each read in its likeliest way."""
    return set(map(number, _NUMBER.findall(half_width(text))))


def figures_in(text: str) -> set[Decimal]:
    """Every number that the text may be stating: `4,2` is a decimal, or two cells of a table."""
    return numbers_in(text) | set(map(number, _PLAIN.findall(half_width(text))))


def rounded(value: Decimal) -> Decimal:
    """To two places, without trailing zeros."""
    return Decimal(shown(value.quantize(Decimal("0.01"), ROUND_HALF_UP)))


def shown(value: Decimal) -> str:
    return f"{value.normalize():f}"


def length_in_words(text: str) -> float:
    """A rough length that compares across scripts: two Chinese characters make a word."""
    return len(re.findall(r"[A-Za-z']+", text)) + len(re.findall(r"[一-鿿]", text)) / 2
