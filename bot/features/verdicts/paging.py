"""Packs blocks into pages that each fit one message."""

from collections.abc import Iterable, Iterator

from bot.core.cards import Block, Span, Style, joined, spans_of

# Telegram allows 4,096 UTF-16 units and 100 entities; the rest is room for a heading.
_MOST_UNITS = 3600
_MOST_STYLED = 90


def paginate(blocks: Iterable[Block]) -> list[list[Span]]:
    """Only a block larger than a page is cut."""
    pages: list[list[Span]] = [[]]
    for block in blocks:
        spans = spans_of(block)
        if _fits(together := joined([pages[-1], spans], "\n\n")):
            pages[-1] = together
        elif _fits(spans):
            pages.append(spans)
        else:
            pages[-1] += spans_of(["\n\n"] if pages[-1] else [])
            _spill(pages, spans)
    return pages


def _spill(pages: list[list[Span]], spans: list[Span]) -> None:
    for piece in (piece for span in spans for piece in _pieces(span)):
        if not _fits([*pages[-1], piece]):
            pages.append([])
        pages[-1].append(piece)


def _pieces(span: Span) -> Iterator[Span]:
    """Cut after a line or a word where there is one, in pieces that fit even if all are emoji."""
    most, rest = _MOST_UNITS // 2 - 100, span.text
    while len(rest) > most:
        cut = rest.rfind("\n", most // 2, most) + 1 or rest.rfind(" ", most // 2, most) + 1 or most
        yield Span(text=rest[:cut], style=span.style)
        rest = rest[cut:]
    yield Span(text=rest, style=span.style)


def _fits(spans: list[Span]) -> bool:
    units = sum(len(span.text.encode("utf-16-le", "replace")) for span in spans) // 2
    styled = sum(span.style is not Style.PLAIN for span in spans)
    return units <= _MOST_UNITS and styled <= _MOST_STYLED
