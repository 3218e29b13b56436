"""Where the user chooses a line, or overrules the form or the judge: the cards and buttons."""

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
from bot.core.footer import rated_again, worst_faults
from loop.records import Brief, Offer, Outcome, Round, parts_of

_MOST_LINES = 8
"""A button has room for no more."""
_VERSE_FAULTS = {"structure", "tone", "rhyme", "metre"}


def dictation_card(
    words: Words, turn_id: int, outcome: Outcome, made: Round, changed: Block
) -> Card:
    """The poem with the user's line in it, what that breaks, and their choice."""
    assert made.offer is not None
    # The blame for a broken rhyme may fall on its other line.
    faults = [each for each in made.verdict.faults if each.line in made.offer.lines]
    faults = faults or list(made.verdict.faults)
    why = worst_faults(words, faults, "standing.more_faults")
    options, rows = _numbered(turn_id, made.offer)
    choice = words("last_word.choose" if options else "last_word.none_near")
    blamed = sorted({each.line or 0 for each in faults})[:_MOST_LINES]
    return card_of(
        [markdown(outcome.reply)],
        changed,
        joined([[bold(words("last_word.breaks"))], ["\n".join(why)]]),
        ["\n".join([choice, *options])],
        buttons=[*rows, [button(words("button.keep_mine"), "keep", turn_id, *blamed)]],
    )


def options_card(words: Words, turn_id: int, offer: Offer) -> Card:
    """Lines that the user asked to choose from."""
    options, rows = _numbered(turn_id, offer)
    return card_of(
        [bold(words("piece.options", lines=words.listed(offer.lines), count=len(offer.lines)))],
        ["\n".join(options)],
        [italic(words("piece.options_hint"))],
        buttons=rows,
    )


def _numbered(turn_id: int, offer: Offer) -> tuple[list[str], list[list[Button]]]:
    """A line of text for each option, and a row with its button."""
    texts = {n: f"{n}. {' / '.join(each)}" for n, each in enumerate(offer.options, 1)}
    rows = [[button(shortened(text, 40), "option", turn_id, n)] for n, text in texts.items()]
    return list(texts.values()), rows


def keep_button(words: Words, turn_id: int, outcome: Outcome) -> list[Button]:
    """For a reply whose poem departs from its form."""
    faults = outcome.best.verdict.faults if outcome.best else ()
    departs = any(each.kind in _VERSE_FAULTS for each in faults)
    return [button(words("button.keep"), "keep", turn_id)] if departs else []


def remarks(words: Words, outcome: Outcome, brief: Brief) -> Block:
    """What came of the user's word, beyond the text."""
    return joined([_reconsidered(words, outcome, brief), _stale_annexes(words, outcome, brief)])


def _reconsidered(words: Words, outcome: Outcome, brief: Brief) -> Block:
    """Each rating that this turn had the judge give again, beside the one before."""
    ratings = (*outcome.best.verdict.ratings, *outcome.best.verdict.rulings) if outcome.best else ()
    blocks: list[Block] = [[bold(words("last_word.corrected"))]] * (brief.rubric == "corrected")
    for now in ratings if brief.disputed else ():
        if moved := rated_again(words, now):
            blocks += [[bold(moved)], [now.reasoning]]
    return joined(blocks)


def _stale_annexes(words: Words, outcome: Outcome, brief: Brief) -> Block:
    """Code changed a line, and no writer has seen to the notes or the translation."""
    if not (brief.dictated or brief.option):
        return []
    parts = parts_of(outcome.reply, outcome.rubric)
    return [italic(words("last_word.annexes"))] if parts.notes or parts.translation else []
