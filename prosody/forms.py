"""What a form is, and the names that forms go by."""

import re
import unicodedata
from dataclasses import dataclass, field

from prosody import schemes
from prosody.chinese import old_style, shi
from prosody.chinese.sounds import simplify
from prosody.chinese.tunes import TuneBook, Variant
from prosody.report import Family
from prosody.schemes import Scheme
from prosody.terms import Terms

CI, FREE_VERSE, RHYMING, DUILIAN = "ci", "free verse", "rhyming poem", "对联"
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
    shi.PAILU: ("长律", "pailu"),
    old_style.GUJUE: ("古体绝句", "gujue"),
    DUILIAN: ("楹联", "春联", "挽联", "寿联", "婚联", "嵌名联", "对子", "duilian"),
    "五古": ("五言古诗", "五言古风"),
    "七古": ("七言古诗", "七言古风", "七言歌行", "歌行"),
    old_style.ANY: ("古体诗", "乐府诗", "gufeng"),
    "打油诗": ("顺口溜",),
    old_style.QU: ("元曲", "sanqu"),
    FREE_VERSE: ("自由诗", "现代诗", "新诗", "free", "poem"),
    "free haiku": ("modern haiku",),
    "ode": (),
    "elegy": (),
    **schemes.ALIASES,
}
NAMES = {alias: name for name, aliases in ALIASES.items() for alias in (name, *aliases)}

# These name a form only when they stand alone: in a sentence 曲 ends 歌曲, and 诗 is any poem.
_ALONE = {"曲": old_style.QU, "qu": old_style.QU, "乐府": old_style.ANY, "诗": FREE_VERSE}
FAMILIES = {
    CI: Family.CI,
    DUILIAN: Family.DUILIAN,
    old_style.QU: Family.QU,
    **dict.fromkeys((*SHI_FAMILIES, shi.PAILU), Family.SHI),
    **dict.fromkeys((*old_style.WIDTHS, old_style.GUJUE), Family.OLD_STYLE),
}


@dataclass(frozen=True, slots=True)
class Form:
    """A form as it was asked for: Chinese variants, an English scheme, or only a family."""

    name: str
    """Without its terms. Empty where the poem is to show which form it is."""
    family: Family
    variants: tuple[Variant, ...] = ()
    scheme: Scheme | None = None
    terms: Terms = field(default_factory=Terms)

    @property
    def general(self) -> bool:
        """Whether it stands for several forms, as ci and 绝句 do."""
        return self.name == CI or len(SHI_FAMILIES.get(self.name, ())) > 1

    def full_name(self, name: str | None = None) -> str:
        """The name with its terms; `name` is the member that a general form turned out to be."""
        name, words = self.name if name is None else name, list(self.terms.words)
        if "unrhymed" in words:
            words.remove("unrhymed")
            name = f"unrhymed {name}"
        return " ".join(" ".join((name, *words)).split(" ")).strip()


def key_of(name: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", simplify(plain.lower())))


def named_by(key: str, book: TuneBook) -> Form | None:
    """The form with this name or alias, which is spelt as `key_of` gives it."""
    name = NAMES.get(key) or _ALONE.get(key)
    if name is None and key in book.names:
        return Form(book.names[key][0], Family.CI, tuple(book.named(key)))
    if name is None:
        return Form(key, Family.QU) if key in old_style.QU_TUNES else None
    if name in schemes.ALIASES:
        return Form(name, schemes.named(name).family, scheme=schemes.named(name))
    return Form(name, FAMILIES.get(name, Family.FREE))
