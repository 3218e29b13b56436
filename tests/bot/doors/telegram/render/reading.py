"""Renders as the bot would, and reads the result back as Telegram would."""

from itertools import combinations

from bot.core.cards import Card, Span, Style
from bot.doors.telegram.render import render

FIXED_WIDTH = {"code", "pre"}
QUOTES = {"blockquote", "expandable_blockquote"}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def covered(part, entity):
    """Raises if the entity cuts a surrogate pair."""
    encoded = part.text.encode("utf-16-le")
    return encoded[2 * entity.offset : 2 * (entity.offset + entity.length)].decode("utf-16-le")


def assert_acceptable(part):
    assert part.text.strip()
    assert "\0" not in part.text
    assert units(part.text) <= 4096
    assert len(part.entities) <= 100
    for entity in part.entities:
        assert 0 <= entity.offset < entity.offset + entity.length <= units(part.text)
        assert covered(part, entity).strip()
        assert (entity.type == "text_link") == bool(entity.url)
    for outer, inner in combinations(part.entities, 2):
        assert outer.offset <= inner.offset
        if inner.offset < outer.offset + outer.length:
            assert inner.offset + inner.length <= outer.offset + outer.length
            assert outer.type != inner.type
            assert outer.type not in FIXED_WIDTH
            assert inner.type not in QUOTES
            assert inner.type not in FIXED_WIDTH or outer.type in QUOTES


def sent(*spans, file=None):
    parts = render(Card(spans=spans, file=file))
    for part in parts:
        assert_acceptable(part)
    return parts


def reply(text):
    return sent(Span(text=text, style=Style.MARKDOWN))


def formatting(*parts):
    return [(entity.type, covered(part, entity)) for part in parts for entity in part.entities]
