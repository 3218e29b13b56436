import json

from tests.fakes.bot_api import TOKEN, Outage, SendLimits
from tests.fakes.model_server import error
from tests.fakes.scripted import Gate, verdict
from tests.process.watching import answers, echo, eventually, sql

SENDS = ("sendMessage", "editMessageText")


def held_turn(api, model, reply=echo):
    """A chat whose status is up to date, and whose draft waits for `release()`."""
    gate, chat = Gate(reply), api.private()
    model.script(writer=[gate, echo])
    chat.ask("Question 1", "drafting")
    gate.wait_until_reached()
    return chat, gate


def test_a_long_reply_arrives_whole_in_order_and_as_entities(api, model):
    lines = [f"**{number}** 😀 " + "word " * 12 for number in range(160)]
    model.script(writer="\n\n".join(lines))
    chat = api.private()
    chat.ask("Question 1", "159 😀")
    assert len(chat.messages) > 2
    assert " ".join(chat.texts).split() == " ".join(lines).replace("**", "").split()
    assert sum(len(shown.entities) for shown in chat.messages) == 160
    assert not any("parse_mode" in call.parameters for call in api.calls)
    assert api.refusals == []


def test_every_reference_reply_shows_whole(api, model, shared):
    cases = json.loads((shared / "cases/reply-texts.json").read_text("utf-8"))["texts"]
    model.script(writer=lambda asked: cases[int(echo(asked).split()[1])]["reply"])
    chats = [api.private() for _ in cases]
    for number, chat in enumerate(chats):
        chat.say(f"Question {number}")
    for case, chat in zip(cases, chats, strict=True):
        chat.wait_for(case["must_show"])
    assert api.refusals == []


def test_a_flood_wait_is_honoured_in_its_chat_and_stalls_no_other(api):
    flooded, patient = api.private(), api.private()
    api.fail("sendMessage", Outage(429, retry_after=149), chat=flooded)
    api.fail("sendMessage", Outage(429, retry_after=2), chat=patient)
    flooded.say("Question 1")
    api.wait_until(lambda: api.calls_to(*SENDS, chat=flooded))
    patient.ask("Question 2", "Answer 2")
    refused, repeated, *_ = api.calls_to(*SENDS, chat=patient)
    assert repeated.at - refused.at >= 2
    assert len(api.calls_to(*SENDS, chat=flooded)) == 1


def test_a_crowd_is_answered_within_the_send_limits(own):
    api = own.api
    own.process(constants={}).start()
    api.limits = SendLimits()
    chats = [api.private() for _ in range(40)]
    for chat in chats:
        chat.say("/help")
    for _ in range(4):
        chats[0].say("/help")
    api.wait_until(lambda: sum(len(chat.messages) for chat in chats) == 44)
    assert len(api.refusals) <= 4  # A busy machine can bunch calls that were sent apart.


def test_progress_that_is_overtaken_is_never_sent(api, model):
    model.script(writer=["Draft one", "Draft two", "Answer 1"])
    model.script(verdict=[verdict("D", gap="No."), verdict("D", gap="No."), verdict()])
    chat = api.private()
    api.fail("sendMessage", Outage(429, retry_after=3), chat=chat)
    reply = chat.ask("Question 1", "Answer 1")
    assert len(model.asked("verdict")) == 3
    assert len(reply.history) < 6


def test_a_send_that_timed_out_but_arrived_never_doubles_the_answer(api):
    chat = api.private()
    api.fail("sendMessage", Outage(arrives=True), chat=chat, times=2)
    api.fail("editMessageText", Outage(arrives=True), chat=chat)
    chat.ask("Question 1", "Answer 1")
    chat.ask("Question 2", "Answer 2")
    assert answers(chat) == ["Answer 1", "Answer 2"]


def test_stop_clears_a_spare_status_and_leaves_the_answer(api):
    chat = api.private()
    api.fail("sendMessage", Outage(arrives=True), chat=chat)
    answer = chat.ask("Question 1", "Answer 1")
    spare, _ = chat.messages
    chat.press(answer, data=next(iter(spare.buttons.values())))
    chat.press(spare, "Stop")
    api.wait_until(lambda: chat.deleted)
    assert chat.texts == ["Answer 1"]


def test_stop_on_a_spare_status_also_stops_the_running_turn(api, model):
    gate, chat = Gate(echo), api.private()
    model.script(writer=gate)
    api.fail("sendMessage", Outage(arrives=True), chat=chat)
    chat.say("Question 1")
    gate.wait_until_reached()
    spare, status = api.wait_until(lambda: len(chat.messages) == 2 and list(chat.messages))
    chat.press(spare, "Stop")
    assert chat.wait_for("Stopped").id == status.id
    api.wait_until(lambda: chat.messages == [status])
    gate.release()


def test_a_spare_status_that_is_too_old_to_delete_loses_its_button(api):
    chat = api.private()
    api.fail("sendMessage", Outage(arrives=True), chat=chat)
    api.fail("deleteMessage", Outage(400, "Bad Request: message can't be deleted"), chat=chat)
    chat.ask("Question 1", "Answer 1")
    spare, _ = chat.messages
    chat.press(spare, "Stop")
    api.wait_until(lambda: not spare.buttons)


def test_not_modified_counts_as_delivered(api, model):
    judging, chat = Gate(verdict()), api.private()
    model.script(verdict=judging)
    chat.ask("Question 1", "judging")
    api.fail("editMessageText", Outage(500, arrives=True), chat=chat)
    judging.release()
    chat.wait_for("Answer 1")
    chat.ask("/help", "/verdicts")
    edits = api.calls_to("editMessageText", chat=chat)
    assert [call.status for call in edits if call.parameters["text"] == "Answer 1"] == [500, 400]
    assert answers(chat) == ["Answer 1"]


def test_a_bad_request_is_not_repeated_and_does_not_block_the_chat(api):
    chat = api.private()
    api.fail("sendMessage", Outage(400, "Bad Request: TOPIC_CLOSED"), chat=chat)
    chat.say("/cancel")
    chat.ask("/help", "/verdicts")
    assert len(api.calls_to(*SENDS, chat=chat)) == 2


def test_formatting_that_telegram_refuses_does_not_cost_the_text(api):
    chat = api.private()
    api.fail("sendMessage", Outage(400, "Bad Request: can't parse entities"), chat=chat)
    assert chat.ask("/help", "/verdicts").entities == []


def test_a_reply_whose_status_was_deleted_is_sent_anew(api, model):
    chat, gate = held_turn(api, model)
    chat.messages.clear()
    gate.release()
    chat.wait_for("Answer 1")


def test_a_blocked_bot_stops_sending_until_the_user_is_back(running, api, model):
    chat, gate = held_turn(api, model, "word " * 3000)
    chat.blocked = True
    gate.release()
    unsent = f"SELECT 1 FROM outbox WHERE chat_id = {chat.id} AND final AND reply IS NULL"
    eventually(lambda: sql(running.bot.folder / "redraft.db", unsent))
    blocked = f"SELECT 1 FROM chats WHERE external_id = {chat.id} AND blocked"
    assert sql(running.bot.folder / "redraft.db", blocked)
    chat.blocked = False
    chat.ask("Question 2", "Answer 2")
    assert not sql(running.bot.folder / "redraft.db", blocked)
    assert [call.status for call in api.calls_to(*SENDS, chat=chat)].count(403) == 1


def test_a_key_that_the_provider_repeats_reaches_no_chat_log_or_table(own):
    key, chat = "a-key-of-no-known-shape", own.api.private()
    own.model.script(writer=error(401, f"Incorrect API key provided: {key}"))
    bot = own.process(OPENAI_API_KEY=key, REDRAFT_LOG_LEVEL="DEBUG").start()
    chat.ask("Question 1", "did not accept the API key")
    bot.kill()
    stored = b"".join(file.read_bytes() for file in own.file.parent.glob(f"{own.file.name}*"))
    assert b"Incorrect API key" in stored
    for secret in (key, TOKEN.partition(":")[2]):
        assert secret not in bot.log + "".join(chat.texts) + stored.decode("latin-1")


def test_neither_the_token_nor_a_message_reaches_the_log(own):
    bot, chat = own.process(REDRAFT_LOG_LEVEL="DEBUG").start(), own.api.private()
    own.api.fail("sendMessage", Outage(500))
    chat.ask("Question 31337", "Answer 31337")
    own.api.token = "revoked"
    chat.say("/help")
    assert bot.wait() == 2
    assert "no longer accepts TELEGRAM_BOT_TOKEN" in bot.log
    assert "turn=1" in bot.log
    assert TOKEN.partition(":")[2] not in bot.log
    assert " 31337" not in bot.log
