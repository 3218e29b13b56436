"""Apply a form's terms: keep the variants that they allow, or reshape its scheme."""

import re
from dataclasses import replace

from prosody import finding, schemes, terms
from prosody.chinese import ci, old_style, shi
from prosody.chinese.sounds import EITHER, LEVEL, group_tones, simplify
from prosody.chinese.tunes import TuneBook, Variant
from prosody.chinese.verse import Verse
from prosody.forms import (
    CI,
    DUILIAN,
    FAMILIES,
    FREE_VERSE,
    RHYMING,
    SHI_FAMILIES,
    Form,
    key_of,
    named_by,
)
from prosody.report import Family
from prosody.schemes import Scheme
from prosody.terms import Terms

_SET_WORDS = {"acrostic", "endings", "cento"}
_RHYMING = {"book", "group", "rhyme_tone", "rhyme_words", "model"}
ENGLISH_TERMS = {"lines", "stanzas", "foot", "feet", "rhymed"}
# The terms that each kind of Chinese form can take.
_TAKES = {
    Family.CI: _RHYMING | {"variant"},
    Family.CUSTOM: _RHYMING,
    Family.SHI: _RHYMING | {"variant", "width", "lines"},
    Family.OLD_STYLE: _RHYMING | {"width", "lines"},
    Family.QU: {"book", "group", "rhyme_words", "lines"},
    Family.DUILIAN: {"book", "width", "upper"},
}


def free_scheme(form: Form) -> Scheme:
    return Scheme(form.name, growth="stanzas")


def with_terms(form: Form, book: TuneBook) -> Form | None:
    """None if the form cannot take its terms."""
    asked = form.terms.given() - _SET_WORDS
    if max(len(form.terms.acrostic), len(form.terms.endings)) > schemes.LONGEST:
        return None
    if form.terms.model:
        followed = _following(form, book)
        return with_terms(followed, book) if followed else None
    if form.name in ("", FREE_VERSE) and not form.scheme:
        if form.terms.upper:
            form = replace(form, name=DUILIAN, family=Family.DUILIAN)
        elif asked & (_RHYMING | {"width"}) and (asked != {"book"} or form.name):
            form = replace(form, name="" if form.terms.width else old_style.ANY)
            form = replace(form, family=Family.OLD_STYLE)
        elif not asked & ENGLISH_TERMS:
            return form if asked <= {"book"} else None
    if form.scheme or not (form.variants or form.family in FAMILIES.values()):
        rhymed = form.scheme and not form.scheme.foot and form.family is not Family.HAIKU
        takes_book = rhymed and (form.family is Family.CUSTOM or form.name == RHYMING)
        return (
            _english(form) if asked <= ENGLISH_TERMS | ({"book"} if takes_book else set()) else None
        )
    return _chinese(form) if asked <= _TAKES[form.family] else None


def _english(form: Form) -> Form | None:
    asked = form.terms
    if not asked.given() & ENGLISH_TERMS:
        return form
    scheme = form.scheme or free_scheme(form)
    if asked.foot or asked.feet:
        foot = asked.foot or scheme.foot or "iambic"
        counted = tuple(-(-length // len(schemes.FEET[foot])) for length in scheme.lengths)
        feet = ((asked.feet,),) if asked.feet else (counted,) if counted else scheme.feet
        scheme = replace(scheme, foot=foot, feet=feet, lengths=(), example="")
    if asked.rhymed is False:
        unrhymed = re.sub("[A-Z]", "X", scheme.rhymes[0])
        growth = "stanzas" if scheme.growth == "chain" else scheme.growth
        scheme = replace(
            scheme, rhymes=(unrhymed,), rhymed=False, inventive=False, growth=growth, example=""
        )
    elif asked.rhymed and not scheme.rhymes[0].strip("X "):
        scheme = replace(scheme, rhymed=True)
    lines = asked.lines or (asked.stanzas * scheme.size if scheme.growth and scheme.size > 1 else 0)
    if scheme.growth == "chain" and not asked.lines:
        lines = 0  # A closing line or two may follow the tercets.
    scheme = replace(scheme, lines=lines, stanzas=asked.stanzas)
    if lines and len(schemes.shapes(scheme)[0].lines) != lines:
        return None
    if not form.scheme and not (scheme.foot or scheme.rhymed):
        return replace(form, family=Family.FREE, scheme=replace(scheme, family=Family.FREE))
    name = "" if form.name == FREE_VERSE else form.name
    if not name and asked.words == ("rhymed",):
        return Form(RHYMING, Family.VERSE, scheme=schemes.named(RHYMING))
    return replace(form, name=name, family=scheme.family, scheme=scheme, terms=asked)


def _chinese(form: Form) -> Form | None:
    """The form, with only the variants that its terms allow."""
    asked = form.terms
    if form.family is Family.SHI and asked.rhyme_tone not in ("", LEVEL):
        if form.name not in ("绝句", "五绝", "七绝"):
            return None
        if form.name in shi.FORMS and not asked.width:
            asked = terms.with_word(asked, f"{form.name[0]}言", width=shi.FORMS[form.name][0])
        return _chinese(Form(old_style.GUJUE, Family.OLD_STYLE, terms=asked))
    if form.name == CI:
        return None if asked.variant or asked.rhyme_tone else form
    variants = form.variants or _by_rule(form)
    if not variants:
        fixed = old_style.WIDTHS.get(form.name)
        return None if fixed and asked.width not in (0, fixed) else form
    kept = tuple(variant for variant in variants if _allows(asked, variant))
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


def _allows(asked: Terms, variant: Variant) -> bool:
    closing = {variant.tones[places[-1]] for places in variant.rhymes} or {EITHER}
    places = sum(map(len, variant.rhymes))
    grows = variant.tune == shi.PAILU and not asked.lines
    return (
        asked.width in (0, variant.clauses[0][1])
        and asked.lines in (0, len(variant.marks))
        and (
            variant.name == asked.variant
            if "字" in asked.variant
            else asked.variant in variant.name
        )
        and asked.rhyme_tone in ("", variant.tones[-1])
        and (not asked.group or bool(closing & {EITHER, *group_tones(asked.book)[asked.group]}))
        and (len(asked.rhyme_words) <= places or grows or bool(variant.poems))
        and (max(len(asked.acrostic), len(asked.endings)) <= len(variant.marks) or grows)
    )


def _following(form: Form, book: TuneBook) -> Form | None:
    """次韵: the model poem's form, if none was named, and its rhyme words."""
    asked = replace(form.terms, model="")
    for poem in (poem for variant in form.variants for poem in variant.known):
        if (named := key_of(form.terms.model)) == poem.author or (
            len(named) > 2 and poem.opening.startswith(named)
        ):
            return replace(form, terms=_with_rhyme_words(asked, poem.rhyme_words))
    found = finding.passages(form.terms.model, "zh", lambda name: simplify(name) in book.names)
    verse = Verse.read(found[0]) if found else None
    if verse is None or not 3 < len(verse.ends) <= schemes.LONGEST:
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
        if name == old_style.ANY and not asked.lines and len(lengths) == 1:
            asked = terms.with_word(asked, f"{len(verse.ends)}句", lines=len(verse.ends))
    words = "".join(verse.characters[place] for place in places)
    followed = named_by(name, book)
    return replace(followed, terms=_with_rhyme_words(asked, words)) if followed else None


def _with_rhyme_words(asked: Terms, words: str) -> Terms:
    return replace(asked, words=(*asked.words, f"韵脚:{words}"), rhyme_words=words)
