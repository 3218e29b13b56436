"""The checks that look for given words: anywhere, at an edge, or as the title."""

import regex

from loop.checks.kinds import Contains, Edge, Title, occurrences_allowed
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


def contains_faults(check: Contains, text: str, rows: list[Row]) -> list[Fault]:
    phrase = folded(check.text)
    found = max(_occurrences(phrase, view) for view in _views(phrase, text, rows))
    low, high = occurrences_allowed(check)
    line = None
    if found < low:
        code, limit = "phrase_missing" if low == 1 else "phrase_too_rare", low
    elif high is not None and found > high:
        code, limit = "phrase_too_frequent" if high else "phrase_forbidden", high
        line = next((row.number for row in rows if _occurrences(phrase, folded(row.text))), None)
    else:
        return []
    values: Values = {"count": found, "limit": limit}
    return [Fault(kind=check.kind, code=code, line=line, text=check.text, values=values)]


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
