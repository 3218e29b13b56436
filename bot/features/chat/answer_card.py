"""The card that carries a reply."""

from bot.catalogue import Words
from bot.core.cards import Card, button, card_of, italic, joined, markdown
from bot.core.footer import footnote
from loop.outcome import Outcome
from loop.verdict import Status


def answer_card(words: Words, turn_id: int, outcome: Outcome) -> Card:
    reply, notes = [markdown(outcome.reply)], footnote(words, outcome)
    if not notes:
        return card_of(reply)
    footer = joined([[italic(notes[0])], ["\n".join(notes[1:])]])
    row = [button(words("button.verdicts"), "verdicts", turn_id)]
    if outcome.status is not Status.FAILED:  # More rounds cannot meet an impossible rubric.
        row.append(button(words("button.revise"), "revise", turn_id))
    # On a row of their own: four buttons side by side would cut the labels short on a phone.
    thumbs = [button("👍", "vote", turn_id, "up"), button("👎", "vote", turn_id, "down")]
    return card_of(reply, footer, buttons=[row, thumbs])
