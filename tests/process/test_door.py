from urllib.parse import urlsplit

from tests.fakes.socks_proxy import SocksProxy
from tests.process.watching import eventually, sql

SHARED_ID = 1087968824


def test_anonymous_admins_are_let_in_group_by_group_even_if_their_shared_id_is_listed(own):
    owner, ours, theirs = own.api.private(), own.api.group(), own.api.group()
    own.process(REDRAFT_ALLOWED_USERS=f"{owner.id},{SHARED_ID}").start()
    ours.say_anonymously("/rhyme day")
    ours.wait_for(f"/allow {ours.id}")
    owner.ask(f"/allow {SHARED_ID}", "share that id")
    owner.ask(f"/allow {ours.id}", str(ours.id))
    ours.wait_for("way", after=ours.say_anonymously("/rhyme day"))
    theirs.wait_for("is private", after=theirs.say_anonymously("/rhyme day"))


def test_a_daily_piece_stops_when_its_topic_is_deleted(running, api):
    forum, file = api.group(forum=True), running.bot.folder / "redraft.db"
    forum.admins.add(forum.user["id"])
    for topic in (70, 80):
        forum.ask("/daily 08:00 UTC Question 1", "08:00", topic=topic)
    forum.deleted_topics.add(70)
    forum.say("/help", topic=70)
    eventually(lambda: sql(file, "SELECT topic_id FROM dailies WHERE topic_id > 0") == [(80,)])


def test_telegram_and_the_model_are_reached_through_a_socks_proxy(own):
    with SocksProxy() as proxy:
        own.process(ALL_PROXY=proxy.url).start()
        own.api.private().ask("Question 1", "Answer 1")
    servers = (own.api.url, own.model.env["OPENAI_BASE_URL"])
    assert proxy.ports == {urlsplit(url).port for url in servers}
