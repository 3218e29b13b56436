"""Fills in the page. It has no script and loads nothing, and its policy forbids both."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment

from bot.catalogue import Words, describe
from bot.core.cards import shortened
from bot.core.changes import changes
from bot.core.footer import circumstances, name_of
from bot.core.templating import (
    base_style,
    encodable,
    language_tag,
    page_environment,
)
from bot.features.export.entries import AnsweredTurn, Entry
from bot.features.export.highlights import highlighted
from bot.features.grading.report import additions
from bot.features.grading.rubric_cards import amount, ruling_line, scale_lines
from loop.checks import language_of
from loop.rubric import ASKED

_TEMPLATES = Path(__file__).parent / "templates"
_TITLE_CHARACTERS = 90


def export_page(entries: Sequence[Entry], words: Words) -> str:
    """An HTML document that can always be encoded as UTF-8."""
    page = _environment(words).get_template("page.html")
    return encodable(page.render(entries=entries, style=base_style()))


@cache
def _environment(words: Words) -> Environment:
    environment = page_environment(_TEMPLATES, words)
    environment.globals.update(
        ASKED=ASKED,
        highlighted=highlighted,
        changes=changes,
        circumstances=partial(circumstances, words),
        name_of=partial(name_of, words),
        additions=partial(additions, words),
        amount=partial(amount, words),
        ruling_line=partial(ruling_line, words),
        scale_lines=partial(scale_lines, words),
        describe_check=partial(describe, words),
    )
    environment.filters.update(
        headline=_headline, language=lambda text: language_tag(language_of(text))
    )
    environment.tests["turn"] = lambda entry: isinstance(entry, AnsweredTurn)
    return environment


def _headline(entry: Entry) -> str:
    text = entry.request if isinstance(entry, AnsweredTurn) else entry.name or entry.text
    return shortened(text.strip().partition("\n")[0], _TITLE_CHARACTERS)
