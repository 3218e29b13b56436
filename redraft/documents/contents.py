"""What a file turns out to hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from loop.types import Notice

Part = str | bytes
"""Text, or a JPEG picture of text."""

_MAX_HEADING_WORDS = 15
_MOST_HIDDEN = 1000
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ON_THE_LINE = "0123456789+-−=()"
_RAISED = str.maketrans(_ON_THE_LINE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")


@dataclass(frozen=True)
class Document:
    parts: tuple[Part, ...]
    notes: tuple[Notice, ...] = ()
    """What was left out."""
    lost_tables: bool = False
    """Whether it seems to have had tables, whose cells are now plain lines."""
    title: str = ""
    """Of a page from the web."""

    @property
    def text(self) -> str:
        """Without what the pictures say."""
        return "\n".join(part for part in self.parts if isinstance(part, str)).strip("\n")

    @property
    def pictures(self) -> tuple[bytes, ...]:
        return tuple(part for part in self.parts if isinstance(part, bytes))


@dataclass(frozen=True)
class Workbook:
    sheets: list[list[list[str]]]
    """The rows of each visible sheet that has any text. A hidden row is there, but empty."""
    notes: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Archive:
    """A zip of other files, within the limits."""


def notes_on(name: str, **counts: int) -> tuple[Notice, ...]:
    """A note for each code whose count is not zero."""
    return tuple(
        Notice(code=code, values={"name": name, "count": int(count)})
        for code, count in counts.items()
        if count
    )


def hidden_note(name: str, passages: Iterable[str]) -> tuple[Notice, ...]:
    """A note that quotes the text that was left out as hidden, if there was any."""
    text = " ".join(" ".join(passages).split())
    shown = text[:_MOST_HIDDEN] + "…" * (len(text) > _MOST_HIDDEN)
    return (Notice(code="file_hidden_words", values={"name": name, "text": shown}),) if text else ()


def has_few_words(text: str, most: int = _MAX_HEADING_WORDS) -> bool:
    """By default, so few that beside a picture or a link they are only a name or a heading."""
    return not any(islice(_WORD.finditer(text), most, None))


def raised(text: str) -> str:
    """A superscript as plain text: 10⁴ and x^n, but 1st."""
    if set(text.strip()) <= set(_ON_THE_LINE):
        return text.translate(_RAISED)
    is_mark = text.strip().lower() in {"st", "nd", "rd", "th", "e", "er", "o", "a", "®", "™", "tm"}
    return text if is_mark else f"^{text}"


def list_label(marker: str, number: int) -> str:
    """What stands before an item of a list whose marker is, say, `upper_roman`."""
    if marker == "bullet":
        return "-"
    label = str(number)
    if marker.endswith("alpha") and 0 < number <= 26:
        label = chr(ord("a") + number - 1)
    elif marker.endswith("roman") and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN[number % 10]
    return f"{label.upper() if marker.startswith('upper') else label}."
