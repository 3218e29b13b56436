"""Read a form as it was typed: a name or a user's own pattern, and the terms that follow it."""

import re
from dataclasses import replace

from prosody import schemes, terms
from prosody.chinese import notation, old_style
from prosody.chinese.sounds import CILIN, HAN, MODERN, PINGSHUI, group_tones
from prosody.chinese.tunes import TuneBook
from prosody.form_terms import ENGLISH_TERMS, free_scheme, with_terms
from prosody.forms import Form, key_of, named_by
from prosody.report import Family
from prosody.terms import Terms

_SUBJECT = re.compile(r"\s?[·・•](?!\d|[新通平仄][韵韻]\b)[^\s(（]*")
# A word after a name is the poem's subject, unless it sounds like a demand.
_DEMAND = re.compile("[韵言句字体格律仄藏联押部阕]|[a-z0-9]")
_LONGEST_NAME = 2000


def resolve(name: str, book: TuneBook) -> Form | None:
    """None if any part of the name is not understood, or the parts cannot hold together."""
    if len(name) > _LONGEST_NAME:
        return None
    name = name.strip()
    if whole := named_by(key_of(name), book) or _own_tones(name):
        return with_terms(whole, book)
    for glued in (False, True):
        rest, asked = terms.read(_SUBJECT.sub("", name), glued=glued) or ("", Terms())
        if (form := _read(rest, asked, book)) and (form := with_terms(form, book)):
            return form
    return None


def _own_tones(text: str) -> Form | None:
    variant = notation.parse(text)
    return Form(variant.tune, Family.CUSTOM, (variant,)) if variant else None


def _read(rest: str, asked: Terms, book: TuneBook) -> Form | None:
    """The form in what the terms have left: a name, and perhaps a group, letters or a subject."""
    if (pasted := notation.PASTED.search(rest)) and (form := _own_tones(pasted[0].strip())):
        before = key_of(rest[: pasted.start()])
        return replace(form, terms=asked) if not before or named_by(before, book) else None
    words = key_of(rest).split()
    for word in words:
        if (group := _group(word, asked.book)) and not asked.group and not named_by(word, book):
            asked = terms.with_word(asked, group[1], book=group[0], group=group[1])
            words = [other for other in words if other != word]
    if not words:
        return Form("", Family.CUSTOM, terms=asked) if asked.given() else None
    for count in range(min(len(words), 3), 0, -1):
        if form := named_by(" ".join(words[:count]), book):
            return _followed_by(replace(form, terms=asked), " ".join(words[count:]), rest)
    scheme = schemes.own(" ".join(rest.replace("–", "-").split()))
    if scheme is None and asked.given() & ENGLISH_TERMS:
        return _followed_by(Form("", Family.CUSTOM, terms=asked), " ".join(words), rest)
    return Form(scheme.name, scheme.family, scheme=scheme, terms=asked) if scheme else None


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
    scheme = form.scheme or (
        free_scheme(form) if form.family in (Family.FREE, Family.CUSTOM) else None
    )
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
