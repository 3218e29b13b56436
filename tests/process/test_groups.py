from tests.bot.essays import RUBRIC
from tests.fakes.bot_api import BOT, person
from tests.fakes.scripted import Gate
from tests.process.watching import answers, echo, eventually, sql

NAME = f"@{BOT['username']}"


def test_it_answers_only_when_mentioned_replied_to_or_commanded(running, api, model):
    group, file = api.group(), running.bot.folder / "redraft.db"
    stored = len(sql(file, "SELECT 1 FROM inbox"))
    group.say("Question 1, among ourselves")
    group.say("/help@another_bot")
    group.say("/weather")
    asking = group.say(f"{NAME} Question 2")
    reply = group.wait_for("Answer 2")
    group.ask("Question 3", "Answer 3", reply_to=reply, user=person(5))
    group.ask(f"/help{NAME}", "/verdicts")
    assert len(group.messages) == 3
    assert reply.reply_to == asking["message_id"]
    assert not any(NAME in asked.text or "ourselves" in asked.text for asked in model.requests)
    assert len(sql(file, "SELECT 1 FROM inbox")) == stored + 4


def test_each_topic_has_its_own_session_and_queue(api, model):
    gate, forum = Gate(echo), api.group(forum=True)
    model.script(writer=[gate, echo])
    forum.say(f"{NAME} Question 9", topic=70)
    gate.wait_until_reached()
    assert forum.ask(f"{NAME} Question 1", "Answer 1", topic=80).topic == 80
    gate.release()
    assert forum.wait_for("Answer 9").topic == 70
    assert forum.ask(f"{NAME} Question 2", "Answer 2", topic=1).topic == 0
    assert "Answer" not in model.asked("writer")[-1].text
    assert api.refusals == []


def test_settings_are_for_admins(api):
    admin, member = person(11), person(12)
    group = api.group(user=member, admins=[11])
    group.ask("/settings rounds 2", "admins")
    settings = group.ask("/settings rounds 2", "Rounds: 2", user=admin)
    tap = group.press(settings, "1 round")
    assert "admins" in api.wait_until(lambda: api.toasts.get(tap))


def test_an_admin_needs_no_command_to_be_known_as_one(api):
    group = api.group(user=person(12), admins=[11])
    group.ask(f"{NAME} {RUBRIC}", "admins")
    group.ask(f"{NAME} {RUBRIC}", "now the chat’s rubric", user=person(11))


def test_an_anonymous_admin_is_an_admin(api):
    group = api.group(user=person(1087968824) | {"is_bot": True})
    group.ask("/settings rounds 2", "Rounds: 2", sender_chat=group.json)


def test_a_paste_is_joined_although_only_its_first_piece_mentions_the_bot(api):
    group = api.group()
    with api.changed:
        group.say(f"{NAME} Question 1 " + "words " * 660)
        group.say("Question 9", user=person(5))
        group.say("Question 2")
    group.wait_for("Answer")
    assert answers(group) == ["Answer 2"]


def test_a_group_that_becomes_a_supergroup_keeps_its_history_and_its_open_turn(api, model):
    gate, group = Gate(echo), api.group(kind="group")
    model.script(writer=[echo, gate, echo])
    group.ask(f"{NAME} Question 1", "Answer 1")
    group.ask(f"{NAME} Question 2")
    gate.wait_until_reached()
    supergroup = group.become_supergroup(-1_001_234_567_890)
    gate.release()
    supergroup.wait_for("Answer 2")
    supergroup.ask(f"{NAME} Question 3", "Answer 3")
    assert "Answer 1" in model.asked("writer")[-1].text
    assert answers(supergroup) == ["Answer 2", "Answer 3"]


def test_nothing_stays_under_the_old_id_of_a_group_that_was_idle_when_it_moved(running, api):
    group, file = api.group(kind="group"), running.bot.folder / "redraft.db"
    group.ask(f"{NAME} Question 1", "Answer 1")
    cards = f"SELECT 1 FROM outbox WHERE chat_id = {group.id}"
    eventually(lambda: sql(file, f"{cards} AND rank IS NULL"))
    supergroup = group.become_supergroup(-1_001_234_567_891)
    supergroup.ask(f"{NAME} Question 2", "Answer 2")
    eventually(lambda: not sql(file, cards))
    assert answers(supergroup) == ["Answer 2"]
