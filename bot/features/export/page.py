"""Renders the exported page, with each verdict's quotes and faults highlighted in its draft.

The page has no script and loads nothing, and its content security policy forbids both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, product
from pathlib import Path
from typing import Literal

from jinja2 import Environment

import prosody
from bot.catalogue import Words, describe
from bot.core.cards import shortened
from bot.core.changes import changes
from bot.core.claims import claim_grounds, claim_heading
from bot.core.footer import circumstances, name_of
from bot.core.templating import base_style, encodable, page_environment
from bot.features.export.entries import AnsweredTurn, Entry
from bot.features.grading.report import additions
from bot.features.grading.rubric_cards import deduction_reason, rule_line, ruling_line, scale_lines
from loop.checks import places_of
from loop.records import Verdict
from loop.rubric import ASKED
from loop.text import locate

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
        claim_heading=partial(claim_heading, words),
        claim_grounds=partial(claim_grounds, words),
        name_of=partial(name_of, words),
        additions=partial(additions, words),
        rule_line=partial(rule_line, words),
        deduction_reason=partial(deduction_reason, words),
        ruling_line=partial(ruling_line, words),
        scale_lines=partial(scale_lines, words),
        describe_check=partial(describe, words),
    )
    environment.filters.update(headline=_headline)
    environment.tests["turn"] = lambda entry: isinstance(entry, AnsweredTurn)
    return environment


def _headline(entry: Entry) -> str:
    text = entry.request if isinstance(entry, AnsweredTurn) else entry.name or entry.text
    return shortened(text.strip().partition("\n")[0], _TITLE_CHARACTERS)


@dataclass(frozen=True)
class Highlight:
    start: int
    end: int
    kind: Literal["met", "unmet", "fault"]
    number: int | None = None
    """For evidence: the place of its rating in the verdict, from 1."""


@dataclass(frozen=True)
class Stretch:
    text: str
    kinds: tuple[str, ...]
    """Of every highlight that covers it."""
    numbers: tuple[int, ...]
    """The ratings whose evidence ends here."""


def highlighted(draft: str, verdict: Verdict) -> list[Stretch]:
    """The whole draft, cut wherever a highlight starts or ends, since highlights can overlap."""
    highlights = [*_evidence(draft, verdict), *_typos(draft, verdict), *_faults(draft, verdict)]
    edges = sorted({0, len(draft), *(edge for h in highlights for edge in (h.start, h.end))})
    return [
        Stretch(
            draft[start:end],
            tuple(sorted({h.kind for h in highlights if h.start <= start < h.end})),
            tuple(sorted({h.number for h in highlights if h.number and h.end == end})),
        )
        for start, end in pairwise(edges)
    ]


def _evidence(draft: str, verdict: Verdict) -> Iterator[Highlight]:
    for number, rating in enumerate(verdict.ratings, 1):
        for quote in rating.evidence:
            if place := locate(quote, draft):
                yield Highlight(*place, "met" if rating.met else "unmet", number)


def _typos(draft: str, verdict: Verdict) -> Iterator[Highlight]:
    for typo in verdict.typos:
        yield from (Highlight(*place, "fault") for place in places_of(typo, draft))


def _faults(draft: str, verdict: Verdict) -> Iterator[Highlight]:
    """A verse fault counts lines as its form does, without the title and by clause in Chinese."""
    placed = [f for f in verdict.faults if f.kind in set(prosody.Aspect) and f.line and f.text]
    if not placed or not verdict.form:
        return
    lines = prosody.check(draft, verdict.form).lines
    for fault, line in product(placed, lines):
        start = line.start + (fault.column or 1) - 1
        if fault.line == line.number and draft.startswith(fault.text, start):
            yield Highlight(start, start + len(fault.text), "fault")
