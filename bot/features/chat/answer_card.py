"""The card that carries a reply: the text, what changed in it, its verdict and its buttons."""

import prosody
from bot.catalogue import Words
from bot.core.cards import (
    Block,
    Button,
    Card,
    Span,
    Style,
    bold,
    button,
    card_of,
    italic,
    joined,
    markdown,
    shortened,
)
from bot.core.changes import changes
from bot.core.claims import evidence_line
from bot.core.footer import footnote, verdict_lines
from bot.features.verse.scansion import MOST_SHOWN, scansion_card
from loop.records import Brief, Intent, Offer, Outcome, Status, lines_of, rewritten
from loop.rubric import form_of

_LONGEST_COMPARED = 2000
"""Characters. What changed in a longer text is in /verdicts."""


def answer_card(words: Words, turn_id: int, outcome: Outcome, version: int | None = None) -> Card:
    brief, best = outcome.brief or Brief(), outcome.best
    if best and best.offer:
        return _options_card(words, turn_id, best.offer)
    if brief.intent is Intent.REVIEW:
        return _review_card(words, turn_id, outcome, brief)
    reply, notes = [markdown(outcome.reply)], verdict_lines(words, outcome)
    is_version = (
        brief.intent in {Intent.REVISE, Intent.RESTORE} and version and not (best and best.aside)
    )
    changed = (
        _what_changed(words, outcome, brief, version or 0)
        if is_version and (notes or brief.lines or brief.intent is Intent.RESTORE)
        else []
    )
    evidence = [italic(evidence_line(words, outcome))]
    if not notes:
        return card_of(reply, changed, evidence)
    footer = joined([[italic(notes[0])], ["\n".join(notes[1:])], evidence])
    return card_of(reply, changed, footer, buttons=_buttons(words, turn_id, outcome, brief))


def _buttons(words: Words, turn_id: int, outcome: Outcome, brief: Brief) -> list[list[Button]]:
    """In two rows: four buttons side by side would cut the labels short on a phone."""
    first = [button(words("button.verdicts"), "verdicts", turn_id)]
    second = [button("👍", "vote", turn_id, "up"), button("👎", "vote", turn_id, "down")]
    # More rounds cannot meet an impossible rubric, and what the user chose is not to be redone.
    if (
        outcome.status is not Status.FAILED
        and brief.intent is not Intent.RESTORE
        and not brief.option
    ):
        first.append(button(words("button.revise"), "revise", turn_id))
        if not any(each.idea for each in outcome.rounds):
            second.insert(0, button(words("button.harder"), "harder", turn_id))
    return [first, second]


def _what_changed(words: Words, outcome: Outcome, brief: Brief, version: int) -> Block:
    """Verse by whole lines, which read better than their changed characters do; prose by words."""
    if brief.intent is Intent.RESTORE:
        return [bold(words("piece.restored", number=version))]
    title = [bold(words("piece.version", number=version))]
    recast = brief.form and not brief.lines
    if not brief.text or recast or max(len(brief.text), len(outcome.reply)) > _LONGEST_COMPARED:
        return title
    if not form_of(outcome.rubric):
        return joined([title, changes(brief.text, outcome.reply) or []])
    old = lines_of(brief.text, outcome.rubric)
    new = rewritten(brief.text, outcome.reply, outcome.rubric, brief.lines)
    if not brief.lines and len(new) > len(old) / 2:
        return title
    marked: list[Block] = [
        [
            words("verdicts.line", line=number),
            Span(text=old[number - 1].text, style=Style.STRUCK),
            " → " if text else "",
            Span(text=text, style=Style.UNDERLINE),
        ]
        for number, text in sorted(new.items())
    ]
    partners = [number for number in new if brief.lines and number not in brief.lines]
    listed = words.listed(partners)
    note = words("piece.partners", lines=listed, count=len(partners)) if partners else ""
    return joined([title, *marked, [note]])


def _options_card(words: Words, turn_id: int, offer: Offer) -> Card:
    lines = words.listed(offer.lines)
    numbered = {n: f"{n}. {' / '.join(each)}" for n, each in enumerate(offer.options, 1)}
    return card_of(
        [bold(words("piece.options", lines=lines, count=len(offer.lines)))],
        ["\n".join(numbered.values())],
        [italic(words("piece.options_hint"))],
        buttons=[
            [button(shortened(text, 40), "option", turn_id, n)] for n, text in numbered.items()
        ],
    )


def _review_card(words: Words, turn_id: int, outcome: Outcome, brief: Brief) -> Card:
    """Code's findings come first. The verdict on the critique matters only if it fell short."""
    findings, has_faults = own_text_findings(words, brief)
    row = [button(words("button.verdicts"), "verdicts", turn_id)]
    row += [button(words("button.mend"), "mend", turn_id)] if has_faults else []
    notes = "\n".join(footnote(words, outcome))
    return card_of(findings, [markdown(outcome.reply)], [italic(notes)], buttons=[row])


def own_text_findings(words: Words, brief: Brief) -> tuple[Block, bool]:
    """What code found in the user's own text, and whether that has faults."""
    if brief.unchecked or not brief.form:
        key = "standing.unchecked" if brief.unchecked else "piece.no_form"
        return [italic(words(key, form=brief.unchecked))], False
    report = prosody.check(brief.text, brief.form)
    return scansion_card(words, report, most=MOST_SHOWN).spans, bool(report.faults)
