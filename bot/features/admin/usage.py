"""/usage: the tokens spent today, and what is left."""

from sqlmodel import Session

from bot.catalogue import Words
from bot.core import budget
from bot.core.access import Access
from bot.core.cards import Block, card_of, titled
from bot.core.visit import Visit
from storage import spending


async def run(visit: Visit, _text: str) -> None:
    services, words = visit.services, visit.words
    limits, day = services.limits, budget.today(services)

    def read(db: Session) -> tuple[int, int, int]:
        sender = visit.contact.sender
        most = budget.user_tokens(db, services, sender)
        return spending.spent(db, day, sender.id), most, spending.spent(db, day)

    own, most, overall = await visit.read(read)
    lines = [_line(words, "you", own, most)]
    if limits.daily_tokens or Access.OWNER in visit.access:
        lines.append(_line(words, "everyone", overall, limits.daily_tokens))
    renewal = words("usage.renewal", count=budget.hours_to_renewal(services))
    await visit.show(card_of(titled(words("usage.title"), lines), [renewal]))


def _line(words: Words, who: str, spent: int, most: int) -> Block:
    key = "usage.limited" if most else "usage.unlimited"
    return [words(key, who=who, spent=spent, most=most, left=max(most - spent, 0))]
