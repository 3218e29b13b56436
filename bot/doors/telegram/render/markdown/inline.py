"""Code, links, formulas, escapes and emphasis within one paragraph."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from bot.doors.telegram.render.markdown.emphasis import Marker, emphasised, markers
from bot.doors.telegram.render.markdown.maths import FORMULA, readable
from bot.doors.telegram.render.runs import Kind, Mark, Run, marked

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
