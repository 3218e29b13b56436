"""The checks that look for given words: anywhere, at an edge, as the reply or as its title."""

import regex

from loop.checks.kinds import Contains, Edge, OneOf, Title, occurrences_allowed
from loop.checks.titles import find_title
from loop.text.markup import Role, Row, filled, plain, without_marks
from loop.text.scripts import IDEOGRAPHIC, folded
from loop.types import Fault, Values

_UNSPACED = rf"{IDEOGRAPHIC}\p{{Hangul}}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}\p{{Tibetan}}"
_WORD_PART = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}\p{{Mc}}\p{{Mn}}]--[{_UNSPACED}\ufe0f]]")
_WRAPPERS = " \"'«»„「」『』"
_CLOSING = ".!?…。！？~～"


def _splits_a_word(text: str, at: int) -> bool:
    return at > 0 and bool(_WORD_PART.match(text, at - 1) and _WORD_PART.match(text, at))


def _occurrences(phrase: str, text: str) -> int:
    found, start = 0, text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        whole = not (_splits_a_word(text, start) or _splits_a_word(text, end))
        found += whole
        start = text.find(phrase, end if whole else start + 1)
    return found


def _views(phrase: str, text: str, rows: list[Row]) -> list[str]:
    """The text as it is read; and as it is typed, where the phrase might be Markdown itself."""
    only_words = phrase.replace(" ", "").isalnum()
    return [folded(view) for view in ([plain(rows)] if only_words else [plain(rows), text])]


def _inflections(phrase: str, text: str) -> set[str]:
    """The phrase with each regular English inflection of its last word that the text has."""
    head, space, word = phrase.rpartition(" ")
    if not regex.fullmatch("[a-z]{3,}", word):
        return set()
    from snowballstemmer import stemmer  # Slow to import, and most checks need none.

    stem = stemmer("english").stemWord
    # A stem alone would also join "care" and "careful", so the ending must be an inflection's.
    alike = set(regex.findall(rf"\b{word[:-1]}[a-z]*(?:s|ed|ing)\b", text))
    return {head + space + each for each in alike if stem(each) == stem(word)}


def contains_faults(check: Contains, text: str, rows: list[Row]) -> list[Fault]:
    phrase, views = folded(check.text), _views(folded(check.text), text, rows)
    forms = {phrase} | (set() if check.exact else _inflections(phrase, views[0]))
    found = max(sum(_occurrences(form, view) for form in forms) for view in views)
    low, high = occurrences_allowed(check)
    line = None
    if found < low:
        code, limit = "phrase_missing" if low == 1 else "phrase_too_rare", low
    elif high is not None and found > high:
        code, limit = "phrase_too_frequent" if high else "phrase_forbidden", high
        at = (row for row in rows for form in forms if _occurrences(form, folded(row.text)))
        line = next((row.number for row in at), None)
    else:
        return []
    values: Values = {"count": found, "limit": limit}
    return [Fault(kind=check.kind, code=code, line=line, text=check.text, values=values)]


def one_of_faults(check: OneOf, rows: list[Row]) -> list[Fault]:
    def bare(text: str) -> str:
        return folded(text).strip(_WRAPPERS + _CLOSING)

    if bare(plain(rows)) in map(bare, check.answers):
        return []
    values: Values = {"answers": " / ".join(check.answers)}
    return [Fault(kind=check.kind, code="not_one_of", values=values)]


def _is_at_edge(check: Edge, view: str) -> bool:
    phrase = folded(check.text)
    if unwrapped := phrase.strip(_WRAPPERS):
        phrase, view = unwrapped, view.strip(_WRAPPERS)
    if check.kind == "starts_with":
        return view.startswith(phrase) and not _splits_a_word(view, len(phrase))
    # Closing punctuation may follow words. Where they have their own, it is part of the demand.
    if phrase[-1:].isalnum():
        view = view.rstrip(_WRAPPERS + _CLOSING)
    return view.endswith(phrase) and not _splits_a_word(view, len(view) - len(phrase))


def edge_faults(check: Edge, text: str, rows: list[Row]) -> list[Fault]:
    if any(_is_at_edge(check, view) for view in _views(check.text, text, rows)):
        return []
    lines = filled(rows) or [Row(1, Role.BLANK)]
    shown = len(check.text) + 10
    if check.kind == "starts_with":
        code, row, found = "wrong_start", lines[0], lines[0].text[:shown]
    else:
        code, row, found = "wrong_end", lines[-1], lines[-1].text[-shown:]
    values: Values = {"expected": check.text}
    return [Fault(kind=check.kind, code=code, line=row.number, text=found, values=values)]


def _bare_title(title: str) -> str:
    return folded(without_marks(title.lstrip("# "))).strip(_WRAPPERS + "《》<>")


def title_faults(check: Title, rows: list[Row]) -> list[Fault]:
    title = find_title(rows)
    if check.text is None:
        return [] if title else [Fault(kind=check.kind, code="no_title")]
    # A first line that is just the wanted words is the title, whatever it looks like.
    candidates = [row.text for row in filled(rows)[:1]] + ([title.text] if title else [])
    if _bare_title(check.text) in map(_bare_title, candidates):
        return []
    values: Values = {"expected": check.text}
    if title is None:
        return [Fault(kind=check.kind, code="title_missing", values=values)]
    line = title.row.number
    return [Fault(kind=check.kind, code="wrong_title", line=line, text=title.text, values=values)]
