"""Code, links, formulas, escapes and emphasis within one paragraph."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from bot.core.markdown.maths import FORMULA, readable
from bot.core.markdown.runs import Kind, Mark, Run, marked

_TOKEN = re.compile(
    r"""
      (?P<ticks> `++ )
    | (?P<escape> \\[*_`~\#] )
    | (?P<link> (?:(?<!\S)!)? \[ (?P<label> (?:[^\[\]\n] | \[[^\[\]\n]*+\])++ ) \]
        \( (?P<url> (?:[^\s()] | \([^\s()]*+\))++ ) (?: [ ]"(?P<title> [^"\n]{1,200}+ )" )? \) )
    | (?P<verbatim> https?://[!#-)+-;=?-Z^_a-~]++ | __(?:[a-z][a-z0-9_]{0,40}|[A-Z_]{1,40})__ )
    | (?P<marker> \*++ | _++ | ~++ )
    """
    f"| (?P<formula> {FORMULA} )",
    re.VERBOSE,
)
# Telegram refuses the whole message for one address that it cannot parse.
_WEB_ADDRESS = re.compile(
    r"https?://(?:[a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]{1,62}(?::[1-9][0-9]{0,3})?(?:[/?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_ADDRESS = 2000
# Paths, globs, regular expressions, LaTeX and the shrug.
_REAL_BACKSLASH = re.compile(r"\\[^\W_]|\\\\|\b[A-Za-z]:\\|(?<!\S)[.~]{1,2}\\|[%¯]\\|\\\*\.\w")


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


def read_inline(text: str) -> list[Run]:
    return emphasised(list(_tokens(text)))


def _tokens(text: str) -> Iterator[Run | Marker]:
    backticks = _Backticks(text)
    escapes = not _REAL_BACKSLASH.search(text)
    has_sums = "=" in text or "＝" in text
    at = 0
    while token := _TOKEN.search(text, at):
        yield Run(text[at : token.start()])
        at = token.end()
        if token["ticks"] and (closing := backticks.closing(token)):
            yield _code(text[at:closing])
            at = closing + len(token["ticks"])
        elif token["escape"] and escapes:
            yield Run(token["escape"][1])
        elif token["link"]:
            yield from _link(token)
        elif token["formula"]:
            shown = readable(token[0])
            at = at if shown else token.start() + 1
            yield Run(shown or token[0][0])
        elif token["marker"]:
            yield from markers(text, token.start(), at, has_sums=has_sums)
        else:
            yield Run(token[0])
    yield Run(text[at:])


class _Backticks:
    """Indexes the runs of backticks once, so that unclosed ones cost no search each."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: defaultdict[int, deque[int]] = defaultdict(deque)
        for run in re.finditer(r"`+", text):
            self._starts[len(run[0])].append(run.start())

    def closing(self, opening: re.Match[str]) -> int | None:
        starts = self._starts[len(opening[0])]
        while starts and starts[0] < opening.end():
            starts.popleft()
        if not starts:
            return None
        code = self._text[opening.end() : starts[0]]
        stray = len(opening[0]) == 1 and "\n" in code
        return starts[0] if code.strip() and not stray else None


def _code(code: str) -> Run:
    padded = code[0] == code[-1] == " "
    return Run(code[1:-1] if padded else code, frozenset({Mark(Kind.CODE)}))


def _link(token: re.Match[str]) -> list[Run]:
    url, label = token["url"], token["label"]
    usable = len(url) <= _LONGEST_ADDRESS and url.isprintable() and _WEB_ADDRESS.fullmatch(url)
    if not usable or not label.strip() or "](" in label:
        return [Run(token[0])]
    title = [Run(f" ({token['title']})")] if token["title"] else []
    return marked(read_inline(label), Mark(Kind.LINK, url=url)) + title
