"""Fences, quotes, tables, headings, rules and lists. Line breaks and indentation are kept."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from bot.core.markdown.inline import read_inline
from bot.core.markdown.maths import readable
from bot.core.markdown.runs import Kind, Mark, Run, joined, marked, text_of

_FENCE = re.compile(r"(?P<indent>[ \t]*+)(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`~]*+)")
_LANGUAGE = re.compile(r"[A-Za-z][A-Za-z0-9_+#.-]{0,31}")
# Not ">>> 1 + 1", ">= 5" or ">_<".
_QUOTE = re.compile(r" {0,3}>(?: |$|(?=[^\W\d_]|[*“「《]))")
_HEADING = re.compile(r" {0,3}(?P<level>#{1,6})[ \t]++(?P<title>\S.*)")
_RULE = re.compile(r" {0,3}(?:-{3,}+|\*{3})\s*+")
_BULLET = re.compile(r"^([ \t]*+)[-*](?= ++[^\s*-]| ++\*++\S| ++-++\S)")
_ITEM = re.compile(r"\s*+(?:[-*+•]|\d++[.)])\s")
_DETAILS = re.compile(r"</?(?:details(?: open)?|summary)>")
_FORMULA_ENDS = {"$$": "$$", r"\[": r"\]"}
_MOST_FORMULA_LINES = 40

_Block = tuple[list[Run], int]
"""What a block shows, and the index of the line after it."""


DIVIDER = re.compile(r"(?=[^|]*+\|)(?=[^-]*+-)[-|: \t]++")

_PHONE_COLUMNS = 34
_LONGEST_LABEL = 60
"""A record repeats every label, so long ones would bury the values."""
_GAP = "  "

_Row = list[list[Run]]


def read_markdown(text: str) -> list[Run]:
    return joined(_blocks(re.split(r"\r\n?|\n", text), quoted=False), "\n")


def _blocks(lines: list[str], *, quoted: bool) -> Iterator[list[Run]]:
    bulleted = _has_list(lines)
    paragraph: list[str] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        block = (
            _fence(lines, at)
            or _formula(lines, at)
            or _table(lines, at)
            or _html_table(lines, at)
            or _details(lines, at)
            or _single_line(lines, at)
        )
        if not block and not quoted:  # Telegram cannot nest quotes: inner markers stay as text.
            block = _quote(lines, at)
        if paragraph and (block or _ITEM.match(line)):
            yield read_inline("\n".join(paragraph))
            paragraph = []
        if block:
            runs, at = block
            yield runs
        else:
            paragraph.append(_BULLET.sub(r"\1•", line) if bulleted else line)
            at += 1
    if paragraph:
        yield read_inline("\n".join(paragraph))


def _has_list(lines: list[str]) -> bool:
    """One dash is a signature or a minus, and dashes among pluses are a diff."""
    bullets = sum(1 for line in lines if _BULLET.match(line))
    return bullets > 1 and not any(line.startswith("+ ") for line in lines)


def _fence(lines: list[str], at: int) -> _Block | None:
    opening = _FENCE.fullmatch(lines[at])
    if not opening or at + 1 == len(lines):
        return None
    fence, info = opening["fence"], opening["info"].strip()
    if fence[0] == "~" and not info and not lines[at + 1].strip():
        return None  # An ornament between stanzas.
    end = next((i for i in range(at + 1, len(lines)) if _closes(lines[i], fence)), len(lines))
    code = [line.removeprefix(opening["indent"]) for line in lines[at + 1 : end]]
    if not any(line.strip() for line in code):
        return [Run("\n".join(lines[at : end + 1]))], end + 1
    language = info if _LANGUAGE.fullmatch(info) else None
    if info and not language:
        code.insert(0, info)
    return marked([Run("\n".join(code))], Mark(Kind.BLOCK, language=language)), end + 1


def _closes(line: str, fence: str) -> bool:
    bare = line.strip()
    return bare.startswith(fence) and not bare.strip(fence[0])


def _formula(lines: list[str], at: int) -> _Block | None:
    """One that is set off over several lines, of which some may look like items of a list."""
    closing = _FORMULA_ENDS.get(lines[at].strip())
    if closing is None:
        return None
    following = [line.strip() for line in lines[at + 1 : at + _MOST_FORMULA_LINES]]
    if closing not in following:
        return None
    end = at + following.index(closing) + 2
    shown = readable("\n".join(lines[at:end]).strip())
    return ([Run(shown)], end) if shown else None


def _quote(lines: list[str], at: int) -> _Block | None:
    inner = []
    while at < len(lines) and (marker := _QUOTE.match(lines[at])):
        inner.append(lines[at][marker.end() :])
        at += 1
    if not inner:
        return None
    if not any(line.strip() for line in inner):
        return [Run("\n".join(lines[at - len(inner) : at]))], at
    return marked(joined(_blocks(inner, quoted=True), "\n"), Mark(Kind.QUOTE)), at


def _table(lines: list[str], at: int) -> _Block | None:
    if at + 1 == len(lines) or "|" not in lines[at] or not DIVIDER.fullmatch(lines[at + 1]):
        return None
    end = next((i for i in range(at + 2, len(lines)) if "|" not in lines[i]), len(lines))
    return read_table(lines[at:end]), end


def _html_table(lines: list[str], at: int) -> _Block | None:
    if not lines[at].lstrip().startswith(("<table>", "<table ")):
        return None
    end = next((i for i in range(at, len(lines)) if lines[i].rstrip().endswith("</table>")), None)
    if end is None:
        return None
    import lxml.html

    table = lxml.html.fromstring("\n".join(lines[at : end + 1]))
    rows = [
        [
            " ".join(" ".join(cell.itertext()).split()).replace("|", r"\|")
            for cell in row.xpath("td|th")
        ]
        for row in table.iter("tr")
    ]
    if not rows or table.tag != "table":
        return None
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    captions = (read_inline(each.text_content()) for each in table.iter("caption"))
    return joined(
        [*captions, read_table([header, "|-" * len(rows[0]) + "|", *body])], "\n"
    ), end + 1


def _details(lines: list[str], at: int) -> _Block | None:
    """Telegram shows no such tags. The summary is bold, and what it would fold stands below it."""
    if not _DETAILS.match(lines[at].strip()) and not lines[at].rstrip().endswith("</details>"):
        return None
    line = re.sub(r"<summary>(.*?)</summary>\s*", r"**\1**\n", lines[at])
    return read_inline(_DETAILS.sub("", line).strip()), at + 1


def _single_line(lines: list[str], at: int) -> _Block | None:
    line = lines[at]
    if not line.strip():
        return [Run(line)], at + 1
    if heading := _HEADING.fullmatch(line):
        title = heading["title"].rstrip().removesuffix(" " + heading["level"])
        return marked(read_inline(title), Mark(Kind.BOLD)), at + 1
    if _RULE.fullmatch(line) and at > 0 and not lines[at - 1].strip():
        return [Run("─" * 10)], at + 1
    return None


def read_table(lines: list[str]) -> list[Run]:
    header, *body = rows = [_row(line) for line in (lines[0], *lines[2:])]
    dividers = _cells(lines[1])
    if body and all(len(row) == len(dividers) for row in rows):
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        narrow = sum(widths) + len(_GAP) * (len(widths) - 1) <= _PHONE_COLUMNS
        if narrow and all(_fits_a_grid(cell) for row in rows for cell in row):
            return _grid(rows, widths, dividers)
        if max(map(_width, header)) <= _LONGEST_LABEL:
            return joined((_record(header, row) for row in body), "\n\n")
    # With uneven rows there is no telling which value belongs to which column.
    return joined(map(read_inline, lines), "\n")


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [cell.strip().replace(r"\|", "|") for cell in (cells if cells[-1] else cells[:-1])]


def _row(line: str) -> _Row:
    return [[_with_breaks(run) for run in read_inline(cell)] for cell in _cells(line)]


def _with_breaks(run: Run) -> Run:
    return run if run.has(Kind.CODE) else Run(re.sub(r"<br ?/?>", "\n", run.text), run.marks)


def _width(cell: list[Run]) -> int:
    return cell_len(text_of(cell))


def _fits_a_grid(cell: list[Run]) -> bool:
    """A grid is plain text, where a link would lose its address and a deletion its meaning."""
    return not any(run.has(Kind.LINK, Kind.STRUCK) or "\n" in run.text for run in cell)


def _grid(rows: list[_Row], widths: list[int], dividers: list[str]) -> list[Run]:
    lines = [_GAP.join(map(_padded, row, widths, dividers)).rstrip() for row in rows]
    lines.insert(1, _GAP.join("-" * width for width in widths))
    return marked([Run("\n".join(lines))], Mark(Kind.BLOCK))


def _padded(cell: list[Run], width: int, divider: str) -> str:
    padding = " " * (width - _width(cell))
    flush_right = divider.endswith(":") and not divider.startswith(":")
    return padding + text_of(cell) if flush_right else text_of(cell) + padding


def _record(header: _Row, row: _Row) -> list[Run]:
    first, *rest = map(_labelled, header, row)
    return joined([marked(first, Mark(Kind.BOLD)), *rest], "\n")


def _labelled(label: list[Run], value: list[Run]) -> list[Run]:
    name = text_of(label)
    if not name:
        return value
    return [*label, Run("：" if cell_len(name[-1]) > 1 else ": "), *value]
