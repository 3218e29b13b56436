"""Read a form's name, or a user's own pattern."""

import re
import unicodedata
from dataclasses import dataclass, replace

from prosody import schemes
from prosody.chinese import notation, shi
from prosody.chinese.sounds import HAN, simplify
from prosody.chinese.tunes import TuneBook, Variant
from prosody.report import Family, Pattern

CI, FREE_VERSE = "ci", "free verse"
SHI_FAMILIES = {
    "shi": tuple(shi.FORMS),
    "律诗": ("五律", "七律"),
    "绝句": ("五绝", "七绝"),
    **{name: (name,) for name in shi.FORMS},
}
ALIASES = {
    CI: ("宋词", "词", "song ci", "songci"),
    "shi": ("近体诗", "格律诗", "regulated shi", "regulated verse"),
    "律诗": ("lushi", "lvshi"),
    "绝句": ("jueju",),
    "五绝": ("五言绝句", "wujue"),
    "七绝": ("七言绝句", "qijue"),
    "五律": ("五言律诗", "wulu"),
    "七律": ("七言律诗", "qilu"),
    FREE_VERSE: ("自由诗", "现代诗", "新诗", "free", "poem"),
    **schemes.ALIASES,
}
NAMES = {alias: name for name, aliases in ALIASES.items() for alias in (name, *aliases)}

_ACROSTIC = re.compile(r"(?:acrostic|藏头诗?)\s*[:：\s]\s*(.+)$", re.I)
_LONGEST_NAME = 2000


@dataclass(frozen=True, slots=True)
class Form:
    """A form as it was asked for. It has Chinese variants, or schemes, or is a whole family."""

    name: str
    family: Family
    variants: tuple[Variant, ...] = ()
    schemes: tuple[Pattern, ...] = ()
    acrostic: str = ""


def resolve(name: str, book: TuneBook) -> Form | None:
    if len(name) > _LONGEST_NAME:
        return None
    name = name.strip()
    if not (acrostic := _ACROSTIC.search(name)):
        return _resolve_plain(name, book)
    word = "".join(filter(str.isalnum, acrostic[1])).upper()
    rest = name[: acrostic.start()].strip(" ,;+")
    form = _resolve_plain(rest, book) if rest else Form("", Family.CUSTOM)
    return replace(form, acrostic=word) if form and 0 < len(word) <= schemes.MOST_LINES else None


def key_of(name: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", simplify(plain.lower())))


def _resolve_plain(name: str, book: TuneBook) -> Form | None:
    key = key_of(name)
    # 蝶恋花·春景 is a tune and a subject.
    for candidate in (key, key.partition(" ")[0]) if HAN.match(key) else (key,):
        if form := _named(candidate, book):
            own = notation.PASTED.search(name)
            return _own_tones(own[0]) or form if own else form
    if scheme := schemes.own(" ".join(name.replace("–", "-").split())):
        return Form(scheme.name, scheme.family, schemes=(scheme,))
    return _own_tones(name)


def _own_tones(text: str) -> Form | None:
    variant = notation.parse(text)
    return Form(variant.tune, Family.CUSTOM, (variant,)) if variant else None


def _named(key: str, book: TuneBook) -> Form | None:
    name = NAMES.get(key)
    if name is None:
        return (
            Form(book.names[key][0], Family.CI, tuple(book.named(key)))
            if key in book.names
            else None
        )
    if name in schemes.ALIASES:
        return Form(name, schemes.named(name)[0].family, schemes=schemes.named(name))
    if name in SHI_FAMILIES:
        return Form(name, Family.SHI, shi.variants(name) if name in shi.FORMS else ())
    return Form(name, Family.CI if name == CI else Family.FREE)


def full_name(name: str, acrostic: str) -> str:
    return f"{name} acrostic:{acrostic}".strip() if acrostic else name
