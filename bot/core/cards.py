"""Cards, which Telegram and the terminal can both show, and the functions that build them."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import partial

from loop.types import Frozen

_MOST_BYTES = 64


class Style(StrEnum):
    PLAIN = "plain"
    BOLD = "bold"
    ITALIC = "italic"
    UNDERLINE = "underline"
    STRUCK = "struck"
    CODE = "code"
    """Telegram copies it on a tap."""
    BLOCK = "block"
    """Fixed width."""
    QUOTE = "quote"
    FOLDED = "folded"
    """A quote that opens on a tap."""
    MARKDOWN = "markdown"
    """A model's reply. Text in any other style is shown exactly as it is."""


class Span(Frozen):
    text: str
    style: Style = Style.PLAIN


class Button(Frozen):
    label: str
    data: str
    """At most 64 bytes. It comes back from the client, so it can be forged."""


class File(Frozen):
    name: str
    content: bytes

    model_config = Frozen.model_config | {"ser_json_bytes": "base64", "val_json_bytes": "base64"}


class Card(Frozen):
    spans: tuple[Span, ...]
    """Joined as they stand: line breaks are part of the text."""
    buttons: tuple[tuple[Button, ...], ...] = ()
    file: File | None = None
    """Sent as a document, with the text as its caption."""
    preview: int = 0
    """Counts a turn's previews from 1. One only ever replaces a message, and may be dropped."""
    background: bool = False
    """It is one of many, such as a class's marks, and is sent after the chat's other cards."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


Block = Sequence[str | Span]


def _styled(style: Style, text: str) -> Span:
    return Span(text=text, style=style)


bold = partial(_styled, Style.BOLD)
italic = partial(_styled, Style.ITALIC)
code = partial(_styled, Style.CODE)
quote = partial(_styled, Style.QUOTE)
folded = partial(_styled, Style.FOLDED)
markdown = partial(_styled, Style.MARKDOWN)


def spans_of(block: Block) -> list[Span]:
    spans = (Span(text=each) if isinstance(each, str) else each for each in block)
    return [span for span in spans if span.text]


def joined(blocks: Iterable[Block], separator: str = "\n") -> list[Span]:
    """Empty blocks are left out."""
    between = Span(text=separator)
    return [span for spans in map(spans_of, blocks) if spans for span in (between, *spans)][1:]


def titled(title: str, lines: Sequence[Block]) -> Block:
    """Nothing at all where there are no lines."""
    return joined([[bold(title)], *lines]) if lines else []


def card_of(
    *blocks: Block, buttons: Iterable[Sequence[Button]] = (), file: File | None = None
) -> Card:
    """Blocks with an empty line between them."""
    rows = tuple(tuple(row) for row in buttons if row)
    return Card(spans=tuple(joined(blocks, "\n\n")), buttons=rows, file=file)


def plain_card(text: str) -> Card:
    return card_of([text])


def shortened(text: str, most: int) -> str:
    """On one line, and with an ellipsis where it was cut."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def button(label: str, command: str, *arguments: object) -> Button:
    """The command's `press` is given the arguments, joined by colons."""
    data = ":".join([command, *map(str, arguments)])
    if len(data.encode()) > _MOST_BYTES:
        raise ValueError(f"a button of {command} holds over {_MOST_BYTES} bytes")
    return Button(label=label, data=data)


def marked(label: str, current: bool) -> str:
    return f"● {label}" if current else label


def in_rows(buttons: list[Button], across: int) -> list[list[Button]]:
    return [buttons[start : start + across] for start in range(0, len(buttons), across)]
