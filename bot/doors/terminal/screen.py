"""The terminal as a `Channel`: cards are printed as styled text, and progress is redrawn."""

import re
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.status import Status
from rich.text import Text

from bot.catalogue import Words
from bot.core.cards import Button, Card, File, Span, Style
from bot.core.markdown import Kind, read_markdown
from bot.core.ports import Address, Urgency

# A model's reply must not be able to move the cursor or retitle the window.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLES = {
    Style.BOLD: "bold",
    Style.ITALIC: "italic",
    Style.UNDERLINE: "green underline",
    Style.STRUCK: "red strike",
    Style.CODE: "cyan",
}
_MARKS = {
    Kind.BOLD: "bold",
    Kind.ITALIC: "italic",
    Kind.STRUCK: "strike",
    Kind.CODE: "cyan",
    Kind.BLOCK: "cyan",
    Kind.QUOTE: "dim",
}
_WITHOUT_COLOUR = {Style.STRUCK: "[-{}-]", Style.UNDERLINE: "[+{}+]"}


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def draw(card: Card, *, styled: bool) -> Text:
    """Unless `styled`, Markdown stays as it was written, and changes are marked with brackets."""
    return Text().join(_span(span, styled) for span in card.spans)


def _span(span: Span, styled: bool) -> Text:
    text = printable(span.text)
    if span.style in {Style.QUOTE, Style.FOLDED}:
        return Text("\n".join(f"│ {line}" for line in text.split("\n")))
    if not styled:
        return Text(_WITHOUT_COLOUR.get(span.style, "{}").format(text))
    if span.style is Style.MARKDOWN:
        return _markdown(text)
    return Text(text, _STYLES.get(span.style, ""))


def _markdown(source: str) -> Text:
    text = Text()
    for run in read_markdown(source):
        text.append(run.text, " ".join(_MARKS[m.kind] for m in run.marks if m.kind in _MARKS))
        for url in {mark.url for mark in run.marks if mark.url} - {run.text}:
            text.append(f" ({url})", "dim")
    return text


class ProgressLine:
    """On standard error. Unless that is a terminal, only steps that take minutes are told."""

    def __init__(self, *, is_slow: bool = False) -> None:
        self._is_slow, self._step = is_slow, ""
        self._console = Console(stderr=True)
        self._status = Status("", console=self._console)

    @property
    def is_seen(self) -> bool:
        return self._console.is_terminal

    def show(self, text: str | None) -> None:
        """Of a long text, the first line and as much of the end as the window holds."""
        # On a status card, the step comes after the draft's preview.
        step = printable(text or "").rpartition("\n\n")[2].partition("\n")[0]
        if self._is_slow and not self.is_seen and step not in {"", self._step}:
            self._step = step
            self._console.print(Text(step), soft_wrap=True)
        elif text and self.is_seen:
            first, *rest = Text(printable(text)).wrap(
                self._console, max(self._console.width - 3, 1)
            )
            room = max(self._console.height - 3, 1)
            self._status.update(Text("\n").join([first, *rest[-room:]]))
            self._status.start()

    def clear(self) -> None:
        self._step = ""
        self._status.stop()
        # One that is started again erases as many lines as it last had, whatever stands there now.
        self._status = Status("", console=self._console)


class Screen:
    def __init__(self, words: Words, *, is_slow: bool = False) -> None:
        self.progress = ProgressLine(is_slow=is_slow)
        self.buttons: list[tuple[str, Button]] = []
        """Those last shown, each with its card's key; the user presses one by its number."""
        self._console = Console(highlight=False, soft_wrap=True)
        self._words = words
        self._last: tuple[str, Card] | None = None

    async def show(
        self,
        address: Address,
        key: str,
        card: Card,
        *,
        urgency: Urgency = Urgency.REPLY,
        reply_to: int | None = None,
    ) -> None:
        if urgency is Urgency.PROGRESS:
            self.progress.show(card.text)
        elif (key, card) != self._last:
            self._last = key, card
            self.progress.clear()
            self._print(key, card)

    def say(self, text: str) -> None:
        self._console.print(Text(printable(text) + "\n", "dim"))

    def _print(self, key: str, card: Card) -> None:
        self._console.print(draw(card, styled=self._console.is_terminal), end="\n\n")
        if card.file:
            self.say(self._words("terminal.file_saved", path=_save(card.file)))
        if card.buttons:
            self.buttons = [(key, button) for row in card.buttons for button in row]
            numbers = count(1)
            rows = (
                "  ".join(f"[/{next(numbers)} {button.label}]" for button in row)
                for row in card.buttons
            )
            self.say("\n".join(rows))


def _save(file: File) -> Path:
    """In the current folder, under a name that is free."""
    wanted = Path(Path(file.name).name)
    names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    path = next(name for name in names if not name.exists())
    path.write_bytes(file.content)
    return path
