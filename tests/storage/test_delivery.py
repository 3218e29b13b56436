from contextlib import closing
from datetime import timedelta

import pytest
from sqlmodel import Session, select

from storage import Database, chats
from storage.columns import now
from storage.delivery import inbox, outbox
from storage.delivery.inbox import InboxEntry
from storage.delivery.outbox import OutboxCard, OutboxMessage, Rank, Slot
from storage.migrations import upgrade

CHAT = -1_002_000_000_000
SLOT = Slot(CHAT, 0, "turn:1")


@pytest.fixture
def db(database):
    with Session(database.engine, expire_on_commit=False) as session, session.begin():
        yield session


def entry(key, chat_id=CHAT, text="hello"):
    return InboxEntry(key=key, chat_id=chat_id, payload={"text": text})


def sent(db, chat_id=CHAT, message_id=10):
    card = outbox.next_due(db, chat_id).card
    message = OutboxMessage(
        card_id=card.id, part=0, chat_id=chat_id, message_id=message_id, digest=""
    )
    outbox.remember_message(db, message)
    outbox.finish(db, card)


def test_updates_wait_in_the_order_they_came(db):
    assert inbox.add(db, [entry("9"), entry("1", text="a NUL \0 and half a pair \ud83d")]) == {
        "9",
        "1",
    }
    assert [each.key for each in inbox.unhandled(db)] == ["9", "1"]


def test_a_handled_update_leaves_only_its_key_and_is_not_taken_again(db):
    inbox.add(db, [entry("1")])
    inbox.mark_handled(db, ["1"])
    assert inbox.add(db, [entry("1"), entry("2")]) == {"2"}
    kept = db.exec(select(InboxEntry).filter_by(key="1")).one()
    assert (kept.chat_id, kept.payload) == (None, None)


def test_purging_never_takes_an_unhandled_update(db):
    inbox.add(db, [entry("1"), entry("2")])
    inbox.mark_handled(db, ["1"])
    inbox.purge(db, now() + timedelta(days=1))
    assert db.exec(select(InboxEntry.key)).all() == ["2"]


def test_later_progress_replaces_earlier_but_never_a_reply(db):
    outbox.put(db, SLOT, {"n": 1}, final=False)
    outbox.put(db, SLOT, {"n": 2}, final=False)
    assert outbox.next_due(db, CHAT).card.progress == {"n": 2}
    outbox.put(db, SLOT, {"n": 3}, final=True)
    sent(db)
    assert outbox.put(db, SLOT, {"n": 4}, final=False) is None
    assert outbox.next_due(db, CHAT) is None


def test_replies_go_before_first_statuses_and_those_before_progress(db):
    outbox.put(db, SLOT, {}, final=False)
    sent(db)
    assert outbox.put(db, SLOT, {"n": 1}, final=False) is Rank.LATER_PROGRESS
    outbox.put(db, SLOT._replace(key="status"), {"n": 2}, final=False)
    outbox.put(db, SLOT._replace(key="reply"), {"n": 3}, final=True)
    assert outbox.ranks(db) == {CHAT: Rank.REPLY}
    order = []
    while due := outbox.next_due(db, CHAT):
        order.append(due.card.key)
        outbox.finish(db, due.card)
    assert order == ["reply", "status", "turn:1"]


def test_a_card_that_was_replaced_while_it_was_sent_stays_due(db):
    outbox.put(db, SLOT, {"n": 1}, final=False)
    as_read = outbox.next_due(db, CHAT).card
    db.expunge(as_read)
    outbox.put(db, SLOT, {"n": 2}, final=True)
    outbox.finish(db, as_read)
    assert outbox.next_due(db, CHAT).card.reply == {"n": 2}


def test_a_sent_card_keeps_no_text_and_is_found_only_within_its_chat(db):
    outbox.put(db, SLOT, {"n": 1}, final=True)
    sent(db, message_id=10)
    assert db.exec(select(OutboxCard.progress, OutboxCard.reply)).one() == (None, None)
    assert outbox.slot_of(db, CHAT, 10) == SLOT
    assert outbox.slot_of(db, 5, 10) is None


def test_unsent_cards_follow_a_group_to_its_new_id(db):
    outbox.put(db, SLOT, {"n": 1}, final=False)
    sent(db)
    outbox.put(db, SLOT, {"n": 2}, final=True, reply_to=3)
    outbox.move(db, CHAT, -7)
    card, messages = outbox.next_due(db, -7)
    assert (card.reply, card.reply_to, messages) == ({"n": 2}, None, {})
    assert outbox.ranks(db) == {-7: Rank.REPLY}


def test_erasing_takes_one_chat_and_leaves_the_others(db):
    for chat_id in (CHAT, 5):
        inbox.add(db, [entry(str(chat_id), chat_id)])
        outbox.put(db, SLOT._replace(chat_id=chat_id), {}, final=True)
        sent(db, chat_id)
    inbox.erase(db, CHAT)
    outbox.erase(db, CHAT, {})
    assert [each.chat_id for each in inbox.unhandled(db)] == [5]
    assert db.exec(select(OutboxCard.chat_id)).all() == [5]
    assert db.exec(select(OutboxMessage.chat_id)).all() == [5]


def test_a_database_from_before_the_inbox_keeps_its_chats(database_url):
    with closing(Database(database_url)) as database:
        upgrade(database.engine, "0001")
        with database.engine.begin() as connection:
            connection.exec_driver_sql(
                "INSERT INTO chats (platform, external_id, told_of_small_model, created_at) "
                f"VALUES ('telegram', {CHAT}, false, CURRENT_TIMESTAMP)"
            )
        database.migrate()
        with Session(database.engine) as db:
            assert chats.find(db, "telegram", CHAT)
            assert inbox.add(db, [entry("1")]) == {"1"}
