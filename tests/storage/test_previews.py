from storage.delivery import outbox
from storage.delivery.outbox import OutboxMessage, Rank, Slot

SLOT = Slot(1, 0, "turn:1")


async def test_a_preview_needs_a_sent_status_and_yields_to_every_reply(database):
    def story(db):
        outbox.put(db, SLOT, {"text": "status"}, final=False)
        assert outbox.put_preview(db, SLOT, {"text": "early"}, first=True) is None
        card = outbox.next_due(db, 1).card
        outbox.remember_message(
            db, OutboxMessage(card_id=card.id, part=0, chat_id=1, message_id=5, digest="")
        )
        assert outbox.put_preview(db, SLOT, {"text": "a"}, first=True) is Rank.FIRST_PROGRESS
        assert outbox.put_preview(db, SLOT, {"text": "ab"}, first=False) is Rank.FIRST_PROGRESS
        outbox.put(db, Slot(1, 0, "answer:2"), {"text": "help"}, final=True)
        assert outbox.next_due(db, 1).card.key == "answer:2"
        outbox.put(db, SLOT, {"text": "reply"}, final=True)
        assert outbox.put_preview(db, SLOT, {"text": "late"}, first=False) is None

    await database.transact(story)
