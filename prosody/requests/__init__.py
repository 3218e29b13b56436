"""Which form a request asks to have written, as far as its wording shows.

A wrong answer forces a form on a reply that never wanted one, so any doubt gives None.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prosody import forms, schemes
from prosody.chinese import notation
from prosody.chinese.sounds import HAN_RANGES, simplify
from prosody.lookup import pattern
from prosody.requests.mentions import ACROSTIC, Mention, mentions, strength
from prosody.terms import RHYME_NAMES

# The instruction stands at the start or the end of a long request.
_READ = 1500
_GENERAL = (forms.FREE_VERSE, ACROSTIC, forms.CI, "shi", "律诗", "绝句", "sonnet")
_QUOTED = re.compile(r'```.*?```|“[^“”]{12,}”|"[^"\n]{12,}"|「[^「」]{12,}」|^>[^\n]*', re.S | re.M)
_NUMBERS = {
    name: number
    for names in (
        "two three four five six seven eight nine ten",
        "两 三 四 五 六 七 八 九 十",
        "2 3 4 5 6 7 8 9 10",
    )
    for number, name in enumerate(names.split(), 2)
}
_NUMBER = "|".join(_NUMBERS)
_COUNTED = re.compile(rf"(?<![\w-])({_NUMBER}) (?:(?!lines? )[a-z]+ )?$|({_NUMBER})[首阕副]")
_VERSIONS = re.compile(rf"({_NUMBER})(?: options| versions|个版本)")
_SEVERAL = re.compile(r"\b(?:some|several|a few) (?:\w+ )?$|[几多数]首|一组")
_FOR_EACH = re.compile(r" (?:for|about|on) (?:each|every|different)\b")
_ANOTHER = re.compile(r"(?:\b(?:and|or|then|plus) (?:an?|one|another) |[和或及、]一[首阕])$")
_WAIVED = re.compile(
    r"(?:n't|\bnot|\bno|\bwithout|\bignor\w+)(?: \w+){0,4} (?:rhym|5-7-5|syllab|met[er]|rules)"
    r"|\b(?:loose|free-?form|american sonnet)\b"
    r"|\bin (?:french|spanish|german|italian|russian|japanese)\b"
    r"|(?:不[必用要拘限]|无需|不讲究?)(?:遵守|考虑|讲究|严格|拘泥于?|管)*(?:格律|平仄)|自度"
)
_TERM = re.compile(
    r"[新通平仄]韵|集句|(?<=[押限])(?:[一二三四五六七八九十]+\w韵?|\w韵)|[五七]言|(?<!\w)[四六八十]韵"
    rf"|[平仄]起(?:首句不?入韵)?|首句不?入韵|(?<= )[一二三四五六七八九十]+[{RHYME_NAMES}](?!\w)"
    r"|\b(?:unrhymed|(?:(?:iambic|trochaic|anapa?estic|dactylic) )?"
    r"(?:tri|tetra|penta|hexa)met(?:er|re))\b"
    r"|(?<![\d/-])\d{1,2}(?:-\d{1,2}){2,}(?![\d/-])(?= syllab)"
)
_LETTERS = re.compile(
    r"(?<![A-Za-z])(?:[A-NX]{2,14}(?:[ ,/-]+[A-NX]{2,8})*|[a-g]{4}(?: [a-g]{2,4})*)(?![A-Za-z])"
)
_EACH_LINE = re.compile(r"\b(\d{1,2})[ -]syllables? (?:per|a|in each|each|in every) line")
_SPELLS = re.compile(
    rf"[“\"「『‘']([{HAN_RANGES}]{{2,16}}|[A-Za-z ]{{2,40}})[.,]?[”\"」』’']"
    rf"|(?:藏[头頭尾](?:[诗詩]|字|内容)?[是为為：:\s]+|用 )([{HAN_RANGES}]{{2,16}})(?!\w)"
    r"|\b([A-Z]{2,}(?: [A-Z]{2,})*)\b|(?<=[a-z] )([A-Z][a-z]+)[.!]?$"
)
# The poets whose ci are most often answered in their own rhymes, and their other names.
_FOLLOWED = {
    "苏轼": ("东坡", "子瞻"),
    "辛弃疾": ("稼轩",),
    "李清照": ("易安",),
    "姜夔": ("白石",),
    "陆游": ("放翁",),
    "秦观": ("少游",),
    "周邦彦": ("清真", "美成"),
    "柳永": ("耆卿",),
    "李煜": ("后主",),
    "岳飞": ("武穆",),
}
_TO_ANSWER = re.compile(
    rf"^(上联)[：:\s]+([{HAN_RANGES}，]{{4,}}?)\W*(?:求|请?对)?下联|^[步次](韵)(?:一首)?[：:\s]+(.{{20,}})",
    re.S,
)


class Requested(NamedTuple):
    form: str
    poems: int = 1
    """0 is several, with no number."""
    waived: bool = False
    """The request frees the poem from the form's rules, or wants it in another language."""


def requested_form(request: str) -> str | None:
    """The form, as `check` takes it, of the one poem that the request asks for."""
    asked = requested(request)
    return asked.form if asked and asked.poems == 1 and not asked.waived else None


def requested(request: str) -> Requested | None:
    request, text = _read(request)
    if given := _given_pattern(text):
        return Requested(given)
    found = mentions(text)
    rated = [(strength(each, text), each) for each in found]
    ordered = [each for rank, each in rated if rank == 2]
    # A form to follow names the poem only where the order says no more than "a poem".
    vague = all(each.form in _GENERAL and not re.search("现代诗|自由诗", text) for each in ordered)
    wanted = ordered + [each for rank, each in rated if rank == 1 and vague]
    if not wanted or any(_ANOTHER.search(each.before) for each in found[1:]):
        return None
    form = _one_of(wanted, request, text)
    if form is None:
        return None
    is_loose = form == forms.FREE_VERSE or form.startswith((ACROSTIC, "古风"))
    in_chinese = (
        form.endswith(("sonnet", "tanka"))
        and not text.isascii()
        and not re.search("英[文语]|[a-z]{3}", text)
    )
    return Requested(
        form,
        _count(ordered or wanted, text),
        not is_loose and bool(in_chinese or _WAIVED.search(text)),
    )


def named_form(message: str) -> str | None:
    """The one form that a message names, whether or not it asks for it."""
    message, text = _read(message)
    found = mentions(text)
    return _one_of(found, message, text) if found else None


def _read(request: str) -> tuple[str, str]:
    if len(request) > 2 * _READ:
        request = f"{request[:_READ]}\n{request[-_READ:]}"
    return request, simplify(_QUOTED.sub("…", request).replace("’", "'")).lower()


def _given_pattern(text: str) -> str | None:
    """Tones, an upper line or a poem that the request brings, to be written to."""
    if (found := _TO_ANSWER.match(text)) and (
        shown := pattern(f"{found[1] or '次韵'}:{found[2] or found[4]}")
    ):
        return shown.name
    tones = max(notation.PASTED.findall(text), key=len, default="").rstrip("(（[ \n")
    variant = notation.parse(tones)
    asks = re.search("[写填作]一?[首阕词]|创作|(?:write|compose) ", text)
    wonders = re.search("检查|对不对|是否|什么|如何|怎么|写了|check", text)
    return (
        tones
        if variant and len(variant.marks) > 1 and variant.length >= 10 and asks and not wonders
        else None
    )


def _one_of(wanted: list[Mention], request: str, text: str) -> str | None:
    """A general word gives way to a particular one; two particular forms are two poems."""
    names = {each.form for each in wanted}
    for general in _GENERAL:
        names -= {general} if len(names) > 1 else set()
    if len(names) > 1:
        return None
    form = forms.FREE_VERSE if ACROSTIC in names else names.pop()
    for term in _terms(request, text):
        base = "" if form == forms.FREE_VERSE else form
        is_implied = (
            term in form or (term[1:] == "言" and form[0] == term[0]) or (term == "rhymed" and base)
        )
        if not is_implied and (shown := pattern(f"{base} {term}".strip())):
            form = shown.name
    shown = pattern(form)
    return shown.name if shown else None


def _terms(request: str, text: str) -> Iterator[str]:
    """The words that may qualify a form's name. Those that do not fit it are passed over."""
    # Without a word about rhyme, ABBA is a band.
    if re.search("rhym|scheme|韵", text):
        letters = [
            each for each in _LETTERS.findall(request) if len(schemes.letters_of(each) or "") > 3
        ]
        yield from (
            (each.upper() for each in letters[:1])
            if letters
            else ["rhymed"] * bool(re.search(r"(?<!non-)(?<!not )\brhyming\b", text))
        )
    yield from _EACH_LINE.findall(text)[:1]
    for term in _TERM.finditer(text.replace("普通话", "新韵")):
        if not re.search(
            r"(?:\bnot?|不[要用])\W*$", term.string[max(0, term.start() - 6) : term.start()]
        ):
            yield term[0]
    if (key := re.search("acrostic|藏[头尾]", text)) and (spelt := _SPELLS.search(request)):
        yield f"{key[0]}:{spelt[spelt.lastindex or 0].replace(' ', '').upper()}"
    if re.search("[原次步]韵", text):
        named = (poet for poet in _FOLLOWED if re.search("|".join((poet, *_FOLLOWED[poet])), text))
        yield from (f"次韵:{poet}" for poet in named)


def _count(ordered: list[Mention], text: str) -> int:
    first = ordered[0]
    if found := _COUNTED.search(first.before) or _VERSIONS.search(text):
        is_length = (
            found[0].endswith(" ")
            and first.form.endswith(("couplets", forms.FREE_VERSE))
            and "poems" not in text
        )
        return 1 if is_length else _NUMBERS[found[found.lastindex or 0]]
    if first.form.startswith("blank verse") and "poems" not in text:
        return 1  # "Some blank verse" is one poem.
    again = [each for each in ordered[1:] if each.form == first.form and "再" in each.before]
    return 0 if again or _SEVERAL.search(first.before) or _FOR_EACH.match(first.after) else 1
