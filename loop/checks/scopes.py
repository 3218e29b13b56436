"""Finds what a scoped check is about: each item, line, sentence or paragraph, or one part."""

import re
from dataclasses import replace
from itertools import takewhile

from loop.checks.kinds import NUMBERED_PART, Check, Count, Scoped
from loop.checks.titles import find_title
from loop.text.markup import Role, Row, blocks, filled, plain, read_rows
from loop.text.scripts import runs_words_together
from loop.text.sentences import split_sentences

Rows = list[Row]

_NUMBERED_LABEL = re.compile(r"(\D{1,20}?)[\d一二三四五六七八九十]{1,2}\s*[:：]\s*")
_LABELLED = re.compile(r"[【\[][^】\]]{1,20}[】\]]|[^\s.。,，:：][^.。,，:：]{0,24}[:：]")


def can_count(check: Check, text: str) -> bool:
    """False for the words or sentences of a script that does not set them apart."""
    needs_breaks = isinstance(check, Count) and check.unit in {"words", "sentences"}
    return not (needs_breaks and runs_words_together(text))


def is_located(check: Check, text: str) -> bool:
    """False where the text does not show what the check is about: then the judge decides."""
    is_shown = not isinstance(check, Scoped) or bool(rows_in_scope(check, read_rows(text)))
    return is_shown and can_count(check, text)


def rows_in_scope(check: Scoped, rows: Rows) -> list[Rows]:
    """The rows of each thing that is to be checked. Empty where none can be told apart."""
    if check.each:
        return _units(check.each, rows)
    if not check.part:
        return [rows]
    if check.part == "title":
        title = find_title(rows)
        return [[replace(title.row, text=title.text)]] if title else []
    if numbered := NUMBERED_PART.fullmatch(check.part):
        units, place = _units(numbered[1], rows), int(numbered[2])
        return units[-1:] if place < 0 else units[place - 1 : place]
    return _labelled(check.part, rows)


def _units(kind: str, rows: Rows) -> list[Rows]:
    if kind == "item":
        return _items(rows)
    title = find_title(rows)
    body = blocks([row for row in rows if not title or row.number > title.row.number])
    if kind == "paragraph":
        return body
    if kind == "line":
        return [[row] for block in body for row in block]
    return [
        [replace(block[0], role=Role.TEXT, text=sentence)]
        for block in body
        for sentence in split_sentences(" ".join(row.text for row in block))
    ]


def _items(rows: Rows) -> list[Rows]:
    """Only a list shows where its items end: a bare paragraph may be one, or a remark on them."""
    rows = _with_numbered_labels(rows)
    bullets = [row for row in rows if row.role is Role.BULLET]
    indent = min((row.indent for row in bullets), default=0)
    starts = [rows.index(row) for row in bullets if row.indent < indent + 2]
    items = [
        [rows[start], *takewhile(lambda row: row.role is Role.TEXT, rows[start + 1 :])]
        for start in starts
    ]
    # A bold lead with its text further down is a heading, and not the item.
    return items if len(items) > 1 and not any(_is_bare_lead(each) for each in items) else []


def _with_numbered_labels(rows: Rows) -> Rows:
    """Rows such as "Review 1: …" and "Review 2: …" are the items of a list too."""
    labels = [_NUMBERED_LABEL.match(row.text) if row.role is Role.TEXT else None for row in rows]
    if len({found[1] for found in labels if found}) != 1 or any(
        row.role is Role.BULLET for row in rows
    ):
        return rows
    return [
        replace(row, role=Role.BULLET, text=row.text[found.end() :]) if found else row
        for row, found in zip(rows, labels, strict=True)
    ]


def _is_bare_lead(item: Rows) -> bool:
    return len(item) == 1 and item[0].text[-1:] in ":："


def _labelled(label: str, rows: Rows) -> list[Rows]:
    """From a heading to the next, or from "Label:" to the end of its paragraph."""
    opening = re.compile(rf"[【\[]?{re.escape(label)}(?:[】\]][:：]?|\s*[:：]|$)\s*", re.IGNORECASE)
    for place, row in enumerate(rows):
        if not (found := opening.match(row.text)):
            continue
        below = list(takewhile(lambda each: not _opens_a_part(each), rows[place + 1 :]))
        if rest := row.text[found.end() :]:
            return [[replace(row, role=Role.TEXT, text=rest), *takewhile(_is_filled, below)]]
        # Several paragraphs under a last heading may be the part, or the part and what follows it.
        is_open_ended = len(below) == len(rows) - place - 1 and len(blocks(below)) > 1
        return [below] if plain(filled(below)) and not is_open_ended else []
    return []


def _opens_a_part(row: Row) -> bool:
    labelled = row.role is Role.TEXT and (row.emphasised or bool(_LABELLED.match(row.text)))
    return row.role is Role.HEADING or labelled


def _is_filled(row: Row) -> bool:
    return row.role is not Role.BLANK
