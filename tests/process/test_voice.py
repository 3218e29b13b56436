from tests.fakes.bot_api import BOT
from tests.fakes.bot_api_chat import forwarded_from
from tests.fakes.scripted import Gate, verdict
from tests.process.watching import echo


def test_without_a_transcriber_the_setting_is_named_and_nothing_is_fetched(api):
    chat, downloads = api.private(), len(api.calls_to("getFile"))
    chat.voice(b"OggS")
    chat.wait_for("REDRAFT_TRANSCRIBE_MODEL")
    assert len(api.calls_to("getFile")) == downloads


def test_voice_notes_are_transcribed_shown_and_answered(own):
    heard = ["Question 1", "Question 2", "Question 3", ""]
    own.model.script(writer=echo, verdict=verdict(), transcription=heard)
    own.process(REDRAFT_TRANSCRIBE_MODEL="ears").start()
    chat, group = own.api.private(), own.api.group()

    chat.voice(b"OggS one")
    chat.wait_for("Answer 1")
    assert chat.texts == ["I heard:\nQuestion 1", "Answer 1"]
    sent = own.model.asked("transcription")[0].body
    assert (sent["filename"], sent["audio"]) == ("audio.ogg", b"OggS one")

    chat.voice(b"OggS two", **forwarded_from("Pat"))
    chat.wait_for("Answer 2")
    assert '"Forwarded from Pat">\nQuestion 2' in own.model.asked("writer")[-1].text

    group.ask(f"@{BOT['username']} answer this", "Answer 3", reply_to=group.voice(b"OggS three"))

    chat.wait_for("heard no words", after=chat.voice(b"OggS"))
    chat.wait_for("up to 10 minutes", after=chat.voice(b"OggS", seconds=601))
    assert len(own.model.asked("transcription")) == 4


def test_an_order_to_stop_does_not_wait_for_a_transcription(own):
    writing, hearing = Gate("Too late"), Gate("Question 9")
    own.model.script(writer=[writing, writing, echo], transcription=[hearing, hearing])
    own.process(REDRAFT_TRANSCRIBE_MODEL="ears").start()
    chat = own.api.private()
    first = chat.ask("Question 1", "drafting")
    asked = chat.say("Question 2")
    chat.voice(b"OggS")
    hearing.wait_until_reached()
    writing.wait_until_reached()

    chat.press(first, "Stop")
    assert chat.wait_for("Stopped") is first
    writing.wait_until_reached(2)
    chat.say("Question 3")
    chat.say("/cancel")
    chat.wait_for("Stopped before", after=asked)
    chat.ask("/cancel", "will not answer that recording")
    chat.wait_for("Answer 3")

    chat.voice(b"OggS")
    hearing.wait_until_reached(2)
    chat.ask("/cancel all", "will not answer that recording")
    assert not any("I heard" in text or "othing" in text for text in chat.texts)
