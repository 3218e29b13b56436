"""The card that carries a reply: the text, what changed in it, its verdict and its buttons."""

import prosody
from bot.catalogue import Words
from bot.core.cards import (
    Block,
    Button,
    Card,
    bold,
    button,
    card_of,
    italic,
    joined,
    markdown,
    shortened,
)
from bot.core.changes import added, changes, removed
from bot.core.footer import footnote, grounds, shortfalls, verdict_lines
from bot.core.word_file import word_file
from bot.features.chat import last_word
from bot.features.verse.scansion import folded_scansion
from loop.checks import as_meant
from loop.records import (
    Brief,
    Intent,
    Outcome,
    Round,
    Status,
    Verdict,
    Version,
    lines_of,
    name_of_text,
    rewritten,
)
from loop.rubric import Rubric, form_of

_LONGEST_COMPARED = 2000
"""Characters. What changed in a longer text is in /verdicts."""


def answer_card(words: Words, turn_id: int, outcome: Outcome, version: int | None = None) -> Card:
    brief, best = outcome.brief or Brief(), outcome.best
    if best and best.offer and brief.intent is Intent.OPTIONS:
        return last_word.options_card(words, turn_id, best.offer)
    if brief.intent is Intent.REVIEW:
        return _review_card(words, turn_id, outcome, brief)
    if brief.intent is Intent.RESTORE and brief.word_file:  # The file follows, and has the text.
        name = words("verdicts.title", request=shortened(name_of_text(outcome.reply), 40))
        return card_of([bold(name), " · ", words("piece.version", number=version)])
    reply, notes = [markdown(outcome.reply)], verdict_lines(words, outcome)
    is_change = brief.intent in {Intent.REVISE, Intent.RESTORE} or brief.keeps_the_text
    is_version = is_change and version and not (best and best.aside)
    changed = (
        _what_changed(words, outcome, brief, version or 0)
        if is_version and (notes or brief.lines or brief.mends or brief.intent is Intent.RESTORE)
        else []
    )
    if best and best.offer:
        return last_word.dictation_card(words, turn_id, outcome, best, changed)
    changed = joined([changed, last_word.remarks(words, outcome, brief)])
    evidence = [italic("\n".join(grounds(words, outcome)))]
    if not notes:
        is_alone = not (changed or evidence[0].text) or brief.intent is Intent.CHAT
        copy = [] if is_alone else [button(words("button.copy"), "copy", turn_id)]
        return card_of(reply, changed, evidence, buttons=[copy])
    footer = joined([[italic(notes[0])], ["\n".join(notes[1:])], evidence])
    return card_of(reply, changed, footer, buttons=_buttons(words, turn_id, outcome, brief))


def _buttons(words: Words, turn_id: int, outcome: Outcome, brief: Brief) -> list[list[Button]]:
    """Only those that fit the reply. Over three in a row would be cut short on a phone."""
    best, is_piece = outcome.best, brief.intent is not Intent.CHAT
    # More rounds cannot meet an impossible rubric, and what the user chose is not to be redone.
    may_redo = outcome.status is not Status.FAILED and not brief.is_users_choice
    falls_short = outcome.status is not Status.SATISFIED or (best and _has_room(best.verdict))
    is_one_idea = not (
        brief.lines or brief.keeps_the_text or any(each.idea for each in outcome.rounds)
    )
    fitting = {
        "verdicts": True,
        "revise": may_redo and falls_short,
        "harder": may_redo and is_piece and is_one_idea,
    }
    first = [button(words(f"button.{key}"), key, turn_id) for key, fits in fitting.items() if fits]
    copy = [button(words("button.copy"), "copy", turn_id)] if is_piece else []
    votes = [button("👍", "vote", turn_id, "up"), button("👎", "vote", turn_id, "down")]
    return [first, last_word.keep_button(words, turn_id, outcome), copy + votes]


def _has_room(verdict: Verdict) -> bool:
    """Whether a further round would have anything to go by."""
    return bool(verdict.faults or verdict.gaps or shortfalls(verdict))


def _what_changed(words: Words, outcome: Outcome, brief: Brief, version: int) -> Block:
    """Verse by whole lines, which read better than their changed characters do; prose by words."""
    if brief.intent is Intent.RESTORE:
        key = "draft_taken" if brief.draft else "taken_up" if brief.piece else "restored"
        return [bold(words(f"piece.{key}", number=version, piece=brief.piece))]
    title = [bold(words("piece.version", number=version))]
    recast = brief.form and not (brief.lines or brief.mends)
    if not brief.text or recast or max(len(brief.text), len(outcome.reply)) > _LONGEST_COMPARED:
        return title
    if not form_of(outcome.rubric):
        return joined([title, changes(brief.text, outcome.reply) or []])
    old = lines_of(brief.text, outcome.rubric)
    new = rewritten(brief.text, outcome.reply, outcome.rubric, brief.lines)
    is_light = brief.lines or (brief.mends and changes(brief.text, outcome.reply))
    if not is_light and len(new) > len(old) / 2:
        return title
    marked: list[Block] = [
        [
            words("verdicts.line", line=number),
            removed(old[number - 1].text),
            " → " if text else "",
            added(text),
        ]
        for number, text in sorted(new.items())
    ]
    partners = [number for number in new if brief.lines and number not in brief.lines]
    listed = words.listed(partners)
    note = words("piece.partners", lines=listed, count=len(partners)) if partners else ""
    return joined([title, *marked, [note]])


def attached_word_file(words: Words, outcome: Outcome) -> Card | None:
    """Where the message asked for one, and the reply is a text to put in it."""
    best, brief = outcome.best, outcome.brief
    if not (best and brief and brief.word_file) or best.aside or brief.intent is Intent.OPTIONS:
        return None
    return word_card(words, as_version(best, outcome.rubric))


def word_card(words: Words, version: Version) -> Card:
    return card_of([words("pieces.word_file")], file=word_file(words, [version]))


def as_version(sent: Round, rubric: Rubric) -> Version:
    return Version(text=sent.draft, rubric=rubric, verdict=sent.verdict, request="")


def _review_card(words: Words, turn_id: int, outcome: Outcome, brief: Brief) -> Card:
    """The critique comes first. The verdict on it matters only if it fell short."""
    findings, has_faults = own_text_findings(words, brief)
    choices = [button(words(f"button.{each}"), each, turn_id) for each in ("mend", "keep")]
    rows = [choices if has_faults else [], [button(words("button.verdicts"), "verdicts", turn_id)]]
    notes = "\n".join(footnote(words, outcome))
    return card_of([markdown(outcome.reply)], findings, [italic(notes)], buttons=rows)


def own_text_findings(words: Words, brief: Brief) -> tuple[Block, bool]:
    """What code found in the user's own text, and whether that has faults."""
    if brief.unchecked or not brief.form:
        key = "standing.unchecked" if brief.unchecked else "piece.no_form"
        return [italic(words(key, form=brief.unchecked))], False
    report, _ = as_meant(prosody.check(brief.text, brief.form), (), own=True)
    return folded_scansion(words, report), bool(report.faults)
