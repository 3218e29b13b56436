"""Read a form: its name or a user's own pattern, and the terms that follow it."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from prosody import finding, schemes, terms
from prosody.chinese import ci, notation, old_style, shi
from prosody.chinese.sounds import (
    CILIN,
    EITHER,
    HAN,
    LEVEL,
    MODERN,
    PINGSHUI,
    group_tones,
    simplify,
)
from prosody.chinese.tunes import TuneBook, Variant
from prosody.chinese.verse import Verse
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
_FAMILIES = {
    CI: Family.CI,
    DUILIAN: Family.DUILIAN,
    old_style.QU: Family.QU,
    **dict.fromkeys((*SHI_FAMILIES, shi.PAILU), Family.SHI),
    **dict.fromkeys((*old_style.WIDTHS, old_style.GUJUE), Family.OLD_STYLE),
}
_SET_WORDS = {"acrostic", "endings", "cento"}
_RHYMING = {"book", "group", "rhyme_tone", "rhyme_words", "model"}
_ENGLISH = {"lines", "stanzas", "foot", "feet", "rhymed"}
# The terms that each kind of Chinese form can take.
_TAKES = {
    Family.CI: _RHYMING | {"variant"},
    Family.CUSTOM: _RHYMING,
    Family.SHI: _RHYMING | {"variant", "width", "lines"},
    Family.OLD_STYLE: _RHYMING | {"width", "lines"},
    Family.QU: {"book", "group", "rhyme_words", "lines"},
    Family.DUILIAN: {"book", "width", "upper"},
}
_SUBJECT = re.compile(r"\s?[·・•](?!\d|[新通平仄][韵韻]\b)[^\s(（]*")
# A word after a name is the poem's subject, unless it sounds like a demand.
_DEMAND = re.compile("[韵言句字体格律仄藏联押部阕]|[a-z0-9]")
_LONGEST_NAME = 2000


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


def resolve(name: str, book: TuneBook) -> Form | None:
    """None if any part of the name is not understood, or the parts cannot hold together."""
    if len(name) > _LONGEST_NAME:
        return None
    name = name.strip()
    if whole := _named(key_of(name), book) or _own_tones(name):
        return _with_terms(whole, book)
    for glued in (False, True):
        rest, said = terms.read(_SUBJECT.sub("", name), glued=glued) or ("", Terms())
        if (form := _read(rest, said, book)) and (form := _with_terms(form, book)):
            return form
    return None


def _own_tones(text: str) -> Form | None:
    variant = notation.parse(text)
    return Form(variant.tune, Family.CUSTOM, (variant,)) if variant else None


def _named(key: str, book: TuneBook) -> Form | None:
    name = NAMES.get(key) or _ALONE.get(key)
    if name is None and key in book.names:
        return Form(book.names[key][0], Family.CI, tuple(book.named(key)))
    if name is None:
        return Form(key, Family.QU) if key in old_style.QU_TUNES else None
    if name in schemes.ALIASES:
        return Form(name, schemes.named(name).family, scheme=schemes.named(name))
    return Form(name, _FAMILIES.get(name, Family.FREE))


def _read(rest: str, said: Terms, book: TuneBook) -> Form | None:
    """The form in what the terms have left: a name, and perhaps a group, letters or a subject."""
    if (pasted := notation.PASTED.search(rest)) and (form := _own_tones(pasted[0].strip())):
        before = key_of(rest[: pasted.start()])
        return replace(form, terms=said) if not before or _named(before, book) else None
    words = key_of(rest).split()
    for word in words:
        if (group := _group(word, said.book)) and not said.group and not _named(word, book):
            said = terms.with_word(said, group[1], book=group[0], group=group[1])
            words = [other for other in words if other != word]
    if not words:
        return Form("", Family.CUSTOM, terms=said) if said.said() else None
    for count in range(min(len(words), 3), 0, -1):
        if form := _named(" ".join(words[:count]), book):
            return _followed_by(replace(form, terms=said), " ".join(words[count:]), rest)
    scheme = schemes.own(" ".join(rest.replace("–", "-").split()))
    if scheme is None and said.said() & _ENGLISH:
        return _followed_by(Form("", Family.CUSTOM, terms=said), " ".join(words), rest)
    return Form(scheme.name, scheme.family, scheme=scheme, terms=said) if scheme else None


def _group(word: str, book: str) -> tuple[str, str] | None:
    """The book and the group that a word names."""
    name = terms.group_named(word)
    for each in ((book,) if book else (PINGSHUI, CILIN, *MODERN)) if name else ():
        for group in group_tones(each):
            if name in (group, group[-1]):
                return each, group
    return None


def _followed_by(form: Form, more: str, typed: str) -> Form | None:
    """After a Chinese name comes a subject; after an English one, rhyme letters or syllables."""
    if not more:
        return form
    if HAN.search(more):
        if form.family is Family.QU and more in old_style.QU_TUNES:
            return replace(form, name=more)
        demand = _DEMAND.search(more) or _group(more, "")
        return form if HAN.search(typed.replace(more, "")) and not demand else None
    letters, lengths = schemes.letters_and_lengths(more) or ("", ())
    scheme = form.scheme or (_free(form) if form.family in (Family.FREE, Family.CUSTOM) else None)
    if scheme is None or not (letters or lengths):
        return None
    if letters:
        if scheme.size > 1 and len(letters.replace(" ", "")) != scheme.size:
            return None
        growth = "" if " " in letters else scheme.growth
        scheme = replace(scheme, rhymes=(letters,), rhymed=None, inventive=False, growth=growth)
    step = len(schemes.FEET.get(scheme.foot, ""))
    if lengths and step and not any(length % step for length in lengths):
        scheme = replace(scheme, feet=(tuple(length // step for length in lengths),))
    elif lengths:
        scheme = replace(scheme, lengths=lengths, foot="", feet=())
    name = " ".join(filter(None, (form.name, letters, "-".join(map(str, lengths)))))
    return replace(form, name=name, family=scheme.family, scheme=replace(scheme, example=""))


def _free(form: Form) -> Scheme:
    return Scheme(form.name, growth="stanzas")


def _with_terms(form: Form, book: TuneBook) -> Form | None:
    said = form.terms.said() - _SET_WORDS
    if max(len(form.terms.acrostic), len(form.terms.endings)) > schemes.MOST_LINES:
        return None
    if form.terms.model:
        followed = _following(form, book)
        return _with_terms(followed, book) if followed else None
    if form.name in ("", FREE_VERSE) and not form.scheme:
        if form.terms.upper:
            form = replace(form, name=DUILIAN, family=Family.DUILIAN)
        elif said & (_RHYMING | {"width"}) and (said != {"book"} or form.name):
            form = replace(form, name="" if form.terms.width else old_style.ANY)
            form = replace(form, family=Family.OLD_STYLE)
        elif not said & _ENGLISH:
            return form if said <= {"book"} else None
    if form.scheme or not (form.variants or form.family in _FAMILIES.values()):
        rhymed = form.scheme and not form.scheme.foot and form.family is not Family.HAIKU
        takes_book = rhymed and (form.family is Family.CUSTOM or form.name == RHYMING)
        return _english(form) if said <= _ENGLISH | ({"book"} if takes_book else set()) else None
    return _chinese(form) if said <= _TAKES[form.family] else None


def _english(form: Form) -> Form | None:
    said = form.terms
    if not said.said() & _ENGLISH:
        return form
    scheme = form.scheme or _free(form)
    if said.foot or said.feet:
        foot = said.foot or scheme.foot or "iambic"
        counted = tuple(-(-length // len(schemes.FEET[foot])) for length in scheme.lengths)
        feet = ((said.feet,),) if said.feet else (counted,) if counted else scheme.feet
        scheme = replace(scheme, foot=foot, feet=feet, lengths=(), example="")
    if said.rhymed is False:
        unrhymed = re.sub("[A-Z]", "X", scheme.rhymes[0])
        growth = "stanzas" if scheme.growth == "chain" else scheme.growth
        scheme = replace(
            scheme, rhymes=(unrhymed,), rhymed=False, inventive=False, growth=growth, example=""
        )
    elif said.rhymed and not scheme.rhymes[0].strip("X "):
        scheme = replace(scheme, rhymed=True)
    lines = said.lines or (said.stanzas * scheme.size if scheme.growth and scheme.size > 1 else 0)
    if scheme.growth == "chain" and not said.lines:
        lines = 0  # A closing line or two may follow the tercets.
    scheme = replace(scheme, lines=lines, stanzas=said.stanzas)
    if lines and len(schemes.shapes(scheme)[0].lines) != lines:
        return None
    if not form.scheme and not (scheme.foot or scheme.rhymed):
        return replace(form, family=Family.FREE, scheme=replace(scheme, family=Family.FREE))
    name = "" if form.name == FREE_VERSE else form.name
    if not name and said.words == ("rhymed",):
        return Form(RHYMING, Family.VERSE, scheme=schemes.named(RHYMING))
    return replace(form, name=name, family=scheme.family, scheme=scheme, terms=said)


def _chinese(form: Form) -> Form | None:
    """The form, with only the variants that its terms allow."""
    said = form.terms
    if form.family is Family.SHI and said.rhyme_tone not in ("", LEVEL):
        if form.name not in ("绝句", "五绝", "七绝"):
            return None
        if form.name in shi.FORMS and not said.width:
            said = terms.with_word(said, f"{form.name[0]}言", width=shi.FORMS[form.name][0])
        return _chinese(Form(old_style.GUJUE, Family.OLD_STYLE, terms=said))
    if form.name == CI:
        return None if said.variant or said.rhyme_tone else form
    variants = form.variants or _by_rule(form)
    if not variants:
        fixed = old_style.WIDTHS.get(form.name)
        return None if fixed and said.width not in (0, fixed) else form
    kept = tuple(variant for variant in variants if _allows(said, variant))
    if form.general and len({variant.tune for variant in kept}) == 1:
        form = replace(form, name=kept[0].tune)
    return replace(form, variants=kept) if kept else None


def _by_rule(form: Form, lines: int = 0) -> tuple[Variant, ...]:
    if form.name == old_style.GUJUE:
        return old_style.quatrains()
    if form.name == shi.PAILU:
        count = max(shi.SHORTEST_PAILU, (form.terms.lines or lines or 12) // 2 * 2)
        return shi.variants(form.name, 5, count) + shi.variants(form.name, 7, count)
    names = SHI_FAMILIES.get(form.name, ())
    return tuple(variant for name in names for variant in shi.variants(name, *shi.FORMS[name]))


def variants_for(form: Form, lines: int) -> tuple[Variant, ...]:
    """The form's variants for a poem of so many lines. Only those of 排律 depend on it."""
    if form.name != shi.PAILU:
        return form.variants
    return tuple(v for v in _by_rule(form, lines) if _allows(form.terms, v)) or form.variants


def _allows(said: Terms, variant: Variant) -> bool:
    closing = {variant.tones[places[-1]] for places in variant.rhymes} or {EITHER}
    places = sum(map(len, variant.rhymes))
    grows = variant.tune == shi.PAILU and not said.lines
    return (
        said.width in (0, variant.clauses[0][1])
        and said.lines in (0, len(variant.marks))
        and (variant.name == said.variant if "字" in said.variant else said.variant in variant.name)
        and said.rhyme_tone in ("", variant.tones[-1])
        and (not said.group or bool(closing & {EITHER, *group_tones(said.book)[said.group]}))
        and (len(said.rhyme_words) <= places or grows or bool(variant.poems))
        and max(len(said.acrostic), len(said.endings)) <= len(variant.marks) + 99 * grows
    )


def _following(form: Form, book: TuneBook) -> Form | None:
    """次韵: the model poem's form, if none was named, and its rhyme words."""
    said = replace(form.terms, model="")
    for poem in (poem for variant in form.variants for poem in variant.known):
        if (named := key_of(form.terms.model)) == poem.author or (
            len(named) > 2 and poem.opening.startswith(named)
        ):
            return replace(form, terms=_with_rhyme_words(said, poem.rhyme_words))
    found = finding.passages(form.terms.model, "zh", lambda name: simplify(name) in book.names)
    verse = Verse.read(found[0]) if found else None
    if verse is None or not 3 < len(verse.ends) <= schemes.MOST_LINES:
        return None
    lengths = {end - start for start, end in verse.clauses}
    shape = shi.shaped(verse, tuple(shi.FORMS))
    if form.family is Family.CI or not (form.name or len(lengths) == 1):
        fit = ci.fit(verse, form.variants) if form.variants else ci.identify(verse, book)
        if fit.wrong_lines:
            return None
        name = fit.variant.tune
        places = sorted(place for places in fit.variant.rhymes for place in places)
    else:
        places = old_style.rhyme_places(verse)
        level = verse.tones[-1] != "仄"
        name = form.name or (shape if shape and level else old_style.ANY)
        if name == old_style.ANY and not said.lines and len(lengths) == 1:
            said = terms.with_word(said, f"{len(verse.ends)}句", lines=len(verse.ends))
    words = "".join(verse.characters[place] for place in places)
    followed = _named(name, book)
    return replace(followed, terms=_with_rhyme_words(said, words)) if followed else None


def _with_rhyme_words(said: Terms, words: str) -> Terms:
    return replace(said, words=(*said.words, f"韵脚:{words}"), rhyme_words=words)
