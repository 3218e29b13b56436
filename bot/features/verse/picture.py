"""Draws a checked poem as a picture, in which the tones line up whatever the client's font."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from bot.features.verse import marked_poem
from bot.features.verse.marked_poem import ADVICE, BLANK, MISSING, of_line
from prosody import Line, Report

# Pillow looks for these in the system's font folders: Linux's first, then macOS's and Windows's.
SYSTEM_FONTS = (
    "NotoSansCJK-Regular.ttc",
    "NotoSerifCJK-Regular.ttc",
    "SourceHanSans-Regular.ttc",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "PingFang.ttc",
    "Hiragino Sans GB.ttc",
    "msyh.ttc",
    "simsun.ttc",
)
MOST_LINES = 60

_LARGE, _SMALL, _CELL, _MARGIN, _GUTTER = 40, 22, 54, 40, 56
_MOST_CELLS, _MOST_LETTERS = 16, 80
_INK, _GREY, _RED, _AMBER, _PAPER = "#1d1d1f", "#77777c", "#c62828", "#a86400", "#fffdf7"
_WASH = {_RED: "#fbdcdc", _AMBER: "#fcefc9"}
_JAPANESE = ("Noto Sans CJK JP", "Noto Serif CJK JP")
_UNASSIGNED = "\U0010ffff"


def find_font(setting: Path | None) -> Path | None:
    """The font of the setting, or else one of the system's; None unless it draws Chinese."""
    for name in (setting,) if setting else SYSTEM_FONTS:
        try:
            font = ImageFont.truetype(name, _SMALL)
        except OSError:
            continue
        if bytes(font.getmask("韵")) != bytes(font.getmask(_UNASSIGNED)):
            return Path(str(font.path))
    return None


def _face(path: Path, size: int) -> FreeTypeFont:
    """A collection has a face for each region, and the first is often the Japanese one."""
    first = ImageFont.truetype(path, size)
    return ImageFont.truetype(path, size, index=2) if first.getname()[0] in _JAPANESE else first


@dataclass(frozen=True)
class _Text:
    x: float
    y: float
    text: str
    font: FreeTypeFont
    colour: str = _INK
    washed: bool = False


def draw(report: Report, heading: str, legend: str, font: Path) -> bytes:
    """A PNG of the poem's first lines."""
    large, small = _face(font, _LARGE), _face(font, _SMALL)
    medium = _face(font, (_LARGE + _SMALL) // 2)
    texts, y = [_Text(_MARGIN, _MARGIN, heading, medium)], _MARGIN + 70.0
    lines = report.lines[:MOST_LINES]
    for before, line in zip((lines[0], *lines), lines, strict=False):
        y += 30 * (line.stanza != before.stanza)
        chinese = marked_poem.is_chinese(line)
        colour = _RED if of_line(report.faults, line) else _GREY
        texts.append(_Text(_MARGIN, y + (42 if chinese else 8), str(line.number), small, colour))
        row = (
            _chinese(report, line, y, large, small)
            if chinese
            else _english(report, line, y, medium, small)
        )
        texts += row
        y += 102 if chinese else 82
    texts += [
        _Text(_MARGIN, y + 16 + 32 * n, row, small, _GREY)
        for n, row in enumerate(legend.split("\n"))
    ]
    width = max(each.x + each.font.getlength(each.text) for each in texts) + _MARGIN
    image = Image.new("RGB", (round(width), round(texts[-1].y) + _SMALL + _MARGIN), _PAPER)
    pen = ImageDraw.Draw(image)
    for each in texts:
        if each.washed:
            right, size = each.x + each.font.getlength(each.text), each.font.size
            box = (each.x - 4, each.y + size * 0.15, right + 4, each.y + size * 1.4)
            pen.rounded_rectangle(box, 6, _WASH[each.colour])
    for each in texts:
        pen.text((each.x, each.y), each.text, each.colour, each.font)
    saved = BytesIO()
    image.save(saved, "PNG")
    return saved.getvalue()


def _chinese(
    report: Report, line: Line, y: float, large: FreeTypeFont, small: FreeTypeFont
) -> Iterator[_Text]:
    """Over each character stands the tone that is wanted; where none is, the one that it has."""
    text, marks = marked_poem.cells(report, line)
    tones = line.need.tones if line.need.tones[:-1].strip("中") else line.heard
    for cell, mark in enumerate(marks[:_MOST_CELLS]):
        x = _MARGIN + _GUTTER + cell * _CELL
        colour = _INK if mark == BLANK else _AMBER if mark == ADVICE else _RED
        character = "□" if mark == MISSING else text[cell : cell + 1]
        yield _Text(
            x + (_LARGE - _SMALL) / 2,
            y,
            tones[cell : cell + 1],
            small,
            _GREY if mark == BLANK else colour,
        )
        yield _Text(x, y + 28, character, large, colour, washed=mark != BLANK)
    x = _MARGIN + _GUTTER + min(len(marks), _MOST_CELLS) * _CELL + 8
    if len(marks) > _MOST_CELLS:
        yield _Text(x, y + 42, "…", small)
    elif line.need.rhyme or report.form is None:
        kept = line.need.rhyme in ("", *line.groups)
        yield _Text(x, y + 42, marked_poem.rhyme_groups(line), small, _GREY if kept else _RED)


def _english(
    report: Report, line: Line, y: float, font: FreeTypeFont, small: FreeTypeFont
) -> Iterator[_Text]:
    text, left = (
        line.text[:_MOST_LETTERS] + "…" * (len(line.text) > _MOST_LETTERS),
        _MARGIN + _GUTTER,
    )
    spots = {
        fault.column - 1: (len(fault.text), colour)
        for faults, colour in ((report.advice, _AMBER), (report.faults, _RED))
        for fault in of_line(faults, line)
        if fault.column
    }
    at = 0
    for start, (length, colour) in sorted(spots.items()):
        if at <= start < _MOST_LETTERS:
            yield _Text(left + font.getlength(text[:at]), y, text[at:start], font)
            at = start + length
            yield _Text(left + font.getlength(text[:start]), y, text[start:at], font, colour, True)
    yield _Text(left + font.getlength(text[:at]), y, text[at:], font)
    miscounted = any(fault.column is None for fault in of_line(report.faults, line))
    notes = (
        " ".join(line.heard[: _MOST_LETTERS // 2]),
        f"({len(line.heard)})",
        line.pattern and f"· {line.pattern}",
    )
    yield _Text(left, y + 42, "  ".join(notes), small, _RED if miscounted else _GREY)
