"""Recognises the criteria that are wholly about verse form, which code can score."""

import re

from loop.rubric.parse.vocabulary import pattern

_ORDER = ("structure", "tone", "rhyme", "metre")
_TERMS = (
    (("structure", "tone", "rhyme"), pattern(r"格律|[词詞][谱譜律]")),
    (
        ("structure",),
        pattern(
            r"[词詞]牌名?(?:[结結][构構]|格式|字[数數]|句式)?|句[数數]|分片"
            r"|(?:fourteen|14)[ -]lines?"
            r"|\b(?:line count|(?:verse|stanza|sonnet) (?:structure|form)|quatrains?|couplet)\b"
        ),
    ),
    (("tone",), pattern(r"平仄|[声聲][调調律]|粘[对對]|\b(?:tonal|tone) patterns?\b")),
    (
        ("rhyme",),
        pattern(
            r"[押用出落叶][韵韻]|[韵韻][脚腳部式]|\brhym(?:es?|ing)(?: scheme| pattern)?\b"
            r"|\b(?:abab|abba|aabba|aabb|cdcd|efef|gg|cde|cdc|dcd)\b"
        ),
    ),
    (
        ("metre",),
        pattern(
            r"5 ?[-–/] ?7 ?[-–/] ?5|五七五|音[节節步][数數]?"
            r"|\b(?:(?:iambic )?(?:penta|tetra)met(?:er|re)"
            r"|met(?:er|re)|syllables?(?: count| pattern| structure)?)\b"
        ),
    ),
)
_FILLER = pattern(
    r"[规規][范範则則]|正[确確]|[准準][确確]|[严嚴][格谨]|符合|遵守|合乎|要求|合[规律]|无误"
    r"|[与與和及的性度]"
    r"|\b(?:and|the|an?|of|in|is|are|it|has|with|correct(?:ly|ness)?|accura(?:te|cy)|strict(?:ly)?"
    r"|follows?|keeps?|uses?|written|exact(?:ly)?|proper|pattern|structure|form|ten|three"
    r"|per line)\b"
)
_LABEL = pattern(r"form|structure|format|形式|[结結][构構]|格式")
_GLOSS = re.compile(r"(?<=[一-鿿]) ?[(（][A-Za-z &]{1,40}[)）]")
# A judgement of taste, or of meaning, which no table of tones can make.
_TASTE = pattern(
    r"\b(?:fresh|natural|forced|feel|effective|enhanc|support|serve|music|pleas|surpris|invent"
    r"|creativ|original|smooth|flow|meaning|mood|image|volta|turn|clich|clever|skil|beaut|vivid"
    r"|emotion)"
    r"|自然|[优優]美|和[谐諧]|流[畅暢]|新[颖穎]|巧|[对對]仗|[过過]片|意[境象]|情|美感|生硬|凑|上口"
)


def aspects_of(name: str, description: str = "") -> tuple[str, ...]:
    """The sides of verse form that a criterion is wholly about; none if it is about more."""
    name = _GLOSS.sub("", name).strip()
    if _LABEL.fullmatch(name):
        return _wholly(description)
    aspects = _wholly(name)
    if aspects and description:
        mentions_form = any(source.search(description) for _, source in _TERMS)
        return aspects if mentions_form and not _TASTE.search(description) else ()
    return aspects


def _wholly(text: str) -> tuple[str, ...]:
    found: set[str] = set()
    for aspects, source in _TERMS:
        text, count = source.subn(" ", text)
        found.update(aspects if count else ())
    if any(character.isalnum() for character in _FILLER.sub("", text)):
        return ()
    return tuple(aspect for aspect in _ORDER if aspect in found)
