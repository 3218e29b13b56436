"""Names languages, and tells when a text is clearly not in the one that was asked for."""

from functools import cache

import regex

from loop.text.scripts import WORD, is_ideographic, is_japanese

MIN_WORDS = 8
"""Fewer words than this may be a name or a borrowed phrase, in any language of their script."""

# The detector knows the English names. These are the native and the Chinese ones.
_OTHER_NAMES = {
    "zh": "中文 汉语 漢語 华语 華語 普通话 简体中文 繁体中文 繁體中文 文言文 mandarin zho cn",
    "en": "英文 英语 英語 eng",
    "ja": "日文 日语 日語 日本語",
    "ko": "韩文 韩语 韓文 韓語 한국어",
    "fr": "法文 法语 法語 français francais",
    "de": "德文 德语 德語 deutsch",
    "es": "西班牙文 西班牙语 西班牙語 español espanol",
    "pt": "葡萄牙文 葡萄牙语 português",
    "it": "意大利文 意大利语 italiano",
    "ru": "俄文 俄语 俄語 русский",
    "uk": "乌克兰语 українська",
    "ar": "阿拉伯文 阿拉伯语 العربية",
    "hi": "印地语 हिन्दी हिंदी",
    "th": "泰文 泰语 ไทย",
    "vi": "越南文 越南语",
    "nl": "荷兰语 nederlands",
    "fa": "波斯语 farsi فارسی",
    "no": "norsk nb nn",
    "he": "希伯来语 iw עברית",
    "jv": "jw",
}
_ALIASES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}
# Neighbours that the detector mistakes for each other.
_ALIKE = ({"id", "ms"}, {"bs", "hr", "sr"}, {"da", "no"}, {"cs", "sk"}, {"en", "sco"}, {"es", "gl"})
_QUALIFIER = regex.compile(
    r"^(?:simplified|traditional|classical|mandarin|british|american|brazilian|plain) |[-_(（].*"
)
_UNREADABLE = regex.compile(r"https?://\S++|\p{C}")


def _standard(code: str) -> str:
    code = code.partition("-")[0]
    return _ALIASES.get(code, code)


@cache
def _names() -> dict[str, str]:
    """The English name of each language that can be detected, by its code."""
    import pycld2

    detected = set(pycld2.DETECTED_LANGUAGES)
    known = [(name, code) for name, code in pycld2.LANGUAGES if name in detected]
    return {
        _standard(code): name.replace("_", " ").title()
        for name, code in reversed(known)
        if not name.startswith("X_")
    }


def language_code(name: str) -> str | None:
    """The ISO code for "French", "法语" or "fr-CA"; None for a language that cannot be detected."""
    name = _standard(_QUALIFIER.sub("", name.strip().casefold()).strip())
    codes = (code for code, english in _names().items() if name in {code, english.casefold()})
    return next(codes, None)


def language_name(code: str) -> str:
    """The English name for a code that this module gave."""
    return _names().get(code, code)


def _shares(text: str) -> dict[str, int]:
    """The percentage of the text in each of its main languages; empty where that is unclear."""
    import pycld2

    reliable, _, found = pycld2.detect(text, isPlainText=True)
    shares = {_standard(code): percent for _, code, percent, _ in reversed(found) if code != "un"}
    return shares if reliable else {}


def other_language(text: str, wanted: str) -> str | None:
    """The code of the language that the text is in, if that is clearly not the wanted one."""
    text = _UNREADABLE.sub(" ", text)
    if len(WORD.findall(text)) < MIN_WORDS:
        return None
    if is_ideographic(text):
        found = "ja" if is_japanese(text) else "zh"
        return None if found == wanted else found
    shares = _shares(text)
    accepted = next((alike for alike in _ALIKE if wanted in alike), {wanted})
    if not shares or sum(shares.get(code, 0) for code in accepted) >= 30:
        return None
    found = max(shares, key=shares.__getitem__)
    return found if shares[found] >= 60 else None
