"""The words that may follow a form's name: a rhyme book, a length, a metre, set words."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from prosody.chinese.sounds import CILIN, HAN, PINGSHUI, TONGYUN, XINYUN, simplify

BOOKS = {"新韵": XINYUN, "通韵": TONGYUN, "平水韵": PINGSHUI, "词林正韵": CILIN}
LINE_NAMES = ("mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa")
MOST_LINES = 400
"""A longer poem cannot be asked for, and gets no advice: each line's look-ups take time."""

_VARIANT = r"\d{2,3}字(?:·\d)?|[平仄]起(?:首句不?入韵)?|首句不?入韵"
_NUMBER = r"\d{1,3}|[一二两三四五六七八九十]{1,3}"
RHYME_NAMES = "东冬江支微鱼虞齐佳灰真文元寒删先萧肴豪歌麻阳庚青蒸尤侵覃盐咸"


@dataclass(frozen=True, slots=True)
class Terms:
    """What is asked beyond the form's name. Empty or 0 means that nothing was said."""

    words: tuple[str, ...] = ()
    """Each term in its usual spelling, to stand after the name."""
    book: str = ""
    group: str = ""
    rhyme_tone: str = ""
    variant: str = ""
    cento: bool = False
    width: int = 0
    """Characters a line."""
    lines: int = 0
    stanzas: int = 0
    foot: str = ""
    feet: int = 0
    rhymed: bool | None = None
    acrostic: str = ""
    endings: str = ""
    """藏尾."""
    rhyme_words: str = ""
    upper: str = ""
    """A given 上联, with ， between its clauses."""
    model: str = ""
    """The poem whose rhyme words are to be followed (次韵), or its author."""

    def given(self) -> set[str]:
        """The names of the fields that are set."""
        unset = Terms()
        return {f for f in self.__slots__ if getattr(self, f) != getattr(unset, f)} - {"words"}


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    tens, ten, ones = text.replace("两", "二").rpartition("十")
    digit = {character: value for value, character in enumerate("一二三四五六七八九", 1)}
    return (10 * digit.get(tens, 1) if ten else 0) + digit.get(ones, 0)


def _foot(word: str) -> str:
    return word.lower().replace("anapes", "anapaes")


# A term's pattern, and how a match gives its usual spelling and its fields.
_Term = tuple[str, dict[str, Any]]
_Reader = Callable[[re.Match[str]], _Term]
_WORDS: dict[str, _Reader] = {
    "(un|non-)?rhym(?:ed|ing)": lambda m: ("un" * bool(m[1]) + "rhymed", {"rhymed": not m[1]}),
    "(?:中华)?(新韵|通韵)|(平水韵|词林正韵)": lambda m: (
        m[1] or m[2],
        {"book": BOOKS[m[1] or m[2]]},
    ),
    "押?([平仄])声?韵格?": lambda m: (f"{m[1]}韵", {"rhyme_tone": m[1]}),
    "集句": lambda m: (m[0], {"cento": True}),
    "([三四五六七])言": lambda m: (m[0], {"width": _number(m[1])}),
    f"({_NUMBER})([韵句行])": lambda m: (m[0], {"lines": _number(m[1]) * (1 + (m[2] == "韵"))}),
    _VARIANT: lambda m: (m[0], {"variant": m[0]}),
    r"(\d{1,3})[ -]lines?": lambda m: (f"{m[1]} lines", {"lines": int(m[1])}),
    r"(\d{1,2})[ -]stanzas?": lambda m: (f"{m[1]} stanzas", {"stanzas": int(m[1])}),
    r"(\d{1,2})[x×](\d{1,2})": lambda m: (
        f"{m[1]}x{m[2]}",
        {"stanzas": int(m[1]), "lines": int(m[1]) * int(m[2])},
    ),
    "(?:in )?(iambic|trochaic|anapa?estic|dactylic)": lambda m: (
        _foot(m[1]),
        {"foot": _foot(m[1])},
    ),
    f"(?:in )?({'|'.join(LINE_NAMES)})met(?:er|re)": lambda m: (
        f"{m[1].lower()}meter",
        {"feet": LINE_NAMES.index(m[1].lower()) + 1},
    ),
}
# A group's name is told from a subject (三月, 七夕) only by looking it up, which `forms` does.
_GROUP = re.compile(
    f"押?(?:[上下]平|[上去入]声)?(第\\w+?部|[一二三四五六七八九十]+\\w|[{RHYME_NAMES}](?=韵))韵?"
)
_KEYS = {
    "acrostic": "acrostic",
    "藏头": "acrostic",
    "藏尾": "endings",
    "韵脚": "rhyme_words",
    "上联": "upper",
    "次韵": "model",
    "步韵": "model",
}
_KEY = re.compile(f"({'|'.join(_KEYS)})诗?\\s*[:：\\s]\\s*", re.I)
_LAST_WORDS = re.compile(r"\s+(?:\d+ )?[^\sA-Z]+$")


def group_named(word: str) -> str:
    """The part of a word that may name a rhyme group: 十一尤 of 押十一尤韵."""
    found = _GROUP.fullmatch(word)
    return found[1] if found else ""


def read(text: str, *, glued: bool = False) -> tuple[str, Terms] | None:
    """The rest of the text, and its terms; None if one is empty or two contradict each other.

    With `glued`, a term need not be set apart, as in 平韵满江红.
    """
    rest, keyed = _split_keyed(text)
    rest, found = simplify(rest), []
    for pattern, reader in _WORDS.items():
        bounded = pattern if glued else rf"(?<![\w-])(?:{pattern})(?![\w-])"
        found += [reader(match) for match in re.finditer(bounded, rest, re.I)]
        rest = re.sub(bounded, " ", rest, flags=re.I)
    found = _with_one_variant(found)
    fields: dict[str, Any] = {}
    for _, values in found + keyed:
        for name, value in values.items():
            empty = not value and name != "rhymed"
            if empty or fields.setdefault(name, value) != value:
                return None
    words = tuple(dict.fromkeys(word for word, _ in found + keyed if word))
    terms = Terms(words, **fields)
    return (rest.strip(" ,;+"), terms) if terms.lines <= MOST_LINES else None


def _with_one_variant(found: list[_Term]) -> list[_Term]:
    """平起 and 首句入韵 name one variant together, wherever each stands."""
    halves = sorted(word for word, _ in found if re.fullmatch("[平仄]起|首句不?入韵", word))
    if len(halves) != 2 or not re.fullmatch(_VARIANT, whole := "".join(halves)):
        return found
    return [(whole, {"variant": whole}) if term[0] in halves else term for term in found]


def with_word(terms: Terms, word: str, **fields: Any) -> Terms:
    """The terms and one more, which stands before any that has a key."""
    words = sorted((*terms.words, word), key=lambda each: ":" in each)
    return replace(terms, words=tuple(words), **fields)


def _split_keyed(text: str) -> tuple[str, list[_Term]]:
    """A key's value runs to the next key, less any terms at its end."""
    keys = list(_KEY.finditer(simplify(text)))
    rest, found = text[: keys[0].start()] if keys else text, []
    for key, end in zip(keys, [*(k.start() for k in keys[1:]), len(text)], strict=False):
        value, name = text[key.end() : end].strip(), _KEYS[key[1].lower()]
        while (last := _LAST_WORDS.search(value)) and _is_term(simplify(last[0].strip())):
            rest, value = rest + last[0], value[: last.start()]
        if name == "upper":
            value = "，".join(re.findall(f"(?:{HAN.pattern})+", value))
        elif name != "model":
            value = "".join(filter(str.isalnum, value)).upper()
        label = "acrostic" if name == "acrostic" else key[1]
        found.append(("" if name == "model" else f"{label}:{value}", {name: value}))
    return rest, found


def _is_term(word: str) -> bool:
    return len(group_named(word)) > 1 or any(re.fullmatch(pattern, word) for pattern in _WORDS)
