"""Whole numbers, as they are written in English and in Chinese, or spelled in another language."""

import re
import unicodedata
from decimal import Decimal

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = (
    {word: value for value, word in enumerate(_SMALL.split(), 1)}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {"single": 1}
)
_SCALES = {"hundred": 100, "thousand": 1000}
_DIGITS = dict(zip("零一二三四五六七八九〇两兩", [*range(10), 0, 2, 2], strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10000}
_MULTIPLES = {"k": 1000, "千": 1000, "万": 10000}
_IN_OTHER_WORDS = {
    0: r"\b(?:no|not|none|never|without|zero|avoid)\b|n['’]t\b|[不无無别別没沒勿]",
    1: r"\b(?:once|an?(?! few| couple| pair| dozen| lot| number| handful))\b",
    2: r"\b(?:twice|both|couple|pair)\b|[俩倆双雙]|一[对對]",
    3: r"\bthrice\b",
    12: r"(?<!half a )\bdozen\b",
}

_FIGURES = r"(?:\d{1,2}(?:\.\d)?(?:k\b|[千万])|\d{1,3},\d{3}|\d{1,6})"
ENGLISH_BELOW_HUNDRED = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{'|'.join(_SMALL.split()[:9])}))?"
    rf"|{'|'.join(_SMALL.split())}|zero)\b"
)
_WORD = "|".join(sorted([*_ENGLISH, *_SCALES], key=len, reverse=True))
ENGLISH_NUMBER = (
    rf"(?:{_FIGURES}|(?:a (?=single|hundred|thousand))?(?:{_WORD})"
    rf"(?:(?:[ -]|(?<=hundred) and )(?:{_WORD})){{0,4}}\b)"
)
CHINESE_DIGIT = f"[{''.join(_DIGITS | _PLACES)}]"
CHINESE_NUMBER = rf"(?:{_FIGURES}|{CHINESE_DIGIT}{{1,8}})"


def _may_follow(before: int, word: int) -> bool:
    """Neither "two three" nor "twenty thirty" is one number."""
    return not before or (before >= 20 and not before % 10 and word < 10)


def _english(text: str) -> int | None:
    total = group = 0
    for word in re.findall(_WORD, text):
        if word == "thousand":
            total, group = (group or 1) * 1000, 0
        elif word == "hundred" and group < 100:
            group = (group or 1) * 100
        elif word == "hundred" or not _may_follow(group % 100, _ENGLISH[word]):
            return None
        else:
            group += _ENGLISH[word]
    return total + group


def _chinese(text: str) -> int | None:
    total, digit, place = 0, 0, 10
    for character in text:
        if character in _PLACES:
            place = _PLACES[character]
            total = (total + digit or 1) * place if place > total else total + (digit or 1) * place
            digit = 0
        elif digit:
            return None  # 三五百 is a rough figure
        elif not _DIGITS[character]:
            place = 10
        else:
            digit = _DIGITS[character]
    # A last digit takes the next place down: 一千五 is 1500.
    return total + digit * place // 10


def value_of(number: str) -> int | None:
    """What a match of these patterns stands for; None where it is not one number."""
    if number[0].isdecimal() and number[-1] in _MULTIPLES:
        return int(Decimal(number[:-1]) * _MULTIPLES[number[-1]])
    if number[0].isdecimal():
        return int(number.replace(",", ""))
    return _english(number) if number.isascii() else _chinese(number)


def stands_in(number: int, text: str, language: str = "") -> bool:
    """Whether the text has this number: in digits, in English, in Chinese or in `language`."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"(?<=\d)[. ](?=\d{3}\b)", "", text)  # 1.000 and 1 000
    found = re.findall(rf"(?<![a-z]){ENGLISH_NUMBER}|{CHINESE_NUMBER}", text)
    if number in map(value_of, found):
        return True
    return number > 0 and any(each in text for each in _spellings(number, language))


def is_implied(number: int, text: str) -> bool:
    """Whether a word that is no numeral gives this number, as "both" gives 2 and "no" gives 0."""
    words = _IN_OTHER_WORDS.get(number)
    return words is not None and re.search(words, text, re.IGNORECASE) is not None


def _spellings(number: int, language: str) -> list[str]:
    from unicode_rbnf import RbnfEngine

    if language in {"en", "zh"} or language not in RbnfEngine.get_supported_languages():
        return []
    spelled = RbnfEngine.for_language(language).format_number(number).text_by_ruleset
    return [each.casefold().replace("\u00ad", "") for each in spelled.values()]
