"""Tells emphasis from the stars and underscores of sums, globs, names and faces."""

from dataclasses import dataclass

import regex

from bot.doors.telegram.render.runs import Kind, Mark, Run

_KINDS = {"*": Kind.ITALIC, "_": Kind.ITALIC, "**": Kind.BOLD, "__": Kind.BOLD, "~~": Kind.STRUCK}

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]"
_IN_WORD = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"


def _rule(before: str, after: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    return regex.compile(before, regex.V1), regex.compile(after, regex.V1)


# Each rule is what must hold at a marker's start and at its end; one rule that holds is enough.
_UNDERSCORE_OPENS = [_rule(r"(?<![\p{L}\p{N}/\\.$^)\]}@])", r"[\p{L}\p{N}\p{Pi}\"'*`\[「《]")]
_UNDERSCORE_CLOSES = [_rule(r"(?<=[^\s/\\])(?<![A-Za-z0-9]_\w{1,40})", r"(?![\p{L}\p{N}({]|\.\w)")]
_OPENS = {
    "*": [_rule(rf"(?<!{_IN_WORD}|[)\]}}）/\\.^$+%])", r"\.\.\.|[^\s.,;/\p{Pe}]")],
    "**": [
        _rule(rf"(?<!{_IN_WORD}|[)\]/\\])", r"(?!/\S{0,80}?/\*\*)[^\s,\p{Pe}]"),
        _rule(r"", rf"{_UNSPACED}|[「《“]"),
        _rule(r"(?<=\p{L})", r"\p{L}{2,20}\*\*(?!\d)"),  # A stressed syllable: to**day**.
    ],
    "_": _UNDERSCORE_OPENS,
    "__": _UNDERSCORE_OPENS,
    "~~": [_rule(rf"(?<!{_IN_WORD})", r"\S")],
}
_CLOSES = {
    "*": [_rule(r"(?<=[^\s(/^])", rf"(?!{_IN_WORD}|\.[a-z])")],
    "**": [
        _rule(r"(?<=[^\s(/])", r"(?!\d)"),
        _rule(r"(?<=\*\*[^\s*/]{1,40})", r"\d"),  # Not the power in "**kwargs or x**2".
        _rule(r"(?<=/)", r"(?!/)"),
    ],
    "_": _UNDERSCORE_CLOSES,
    "__": _UNDERSCORE_CLOSES,
    "~~": [_rule(r"(?<=\S)", r"")],
}
_BETWEEN_WORDS = regex.compile(r"(?<=\w)\*\w")
_SHORT_FACTOR = regex.compile(r"(?<=\w)\*(?:\w|\d{1,20})\*\w")


@dataclass(frozen=True)
class Marker:
    text: str
    opens: bool
    closes: bool


def markers(text: str, start: int, end: int, *, has_sums: bool) -> list[Run | Marker]:
    """What the run of stars, underscores or tildes at text[start:end] could be."""
    run = text[start:end]
    pieces = [run[:2], run[2]] if len(run) == 3 else [run]
    if not all(piece in _KINDS for piece in pieces):
        return [Run(run)]
    opens, closes = (
        any(before.match(text, start) and after.match(text, end) for before, after in rules)
        for rules in (_OPENS[pieces[0]], _CLOSES[pieces[0]])
    )
    # Chinese has no spaces to tell 长*宽*高 from 这是*重点*内容.
    times = (_BETWEEN_WORDS if has_sums else _SHORT_FACTOR).match(text, start)
    return [Marker(piece, opens and not times, closes) for piece in pieces]


def emphasised(tokens: list[Run | Marker]) -> list[Run]:
    """Markers that pair up become marks; the others are text."""
    paired = _paired(tokens)
    active: set[str] = set()
    runs = []
    for index, token in enumerate(tokens):
        if index in paired:
            active ^= {token.text}
        elif token.text:
            marks = frozenset(Mark(_KINDS[marker]) for marker in active)
            runs.append(Run(token.text, marks | token.marks if isinstance(token, Run) else marks))
    return runs


def _paired(tokens: list[Run | Marker]) -> set[int]:
    waiting: dict[str, int] = {}
    paired: set[int] = set()
    for index, token in enumerate(tokens):
        if not isinstance(token, Marker):
            continue
        if token.closes and token.text in waiting:
            paired |= {waiting.pop(token.text), index}
        elif token.opens:
            waiting[token.text] = index
    return paired
