from loop.model import shrink_image
from tests.bot.features.chat.test_photos import photo
from tests.fakes.model_server import NO_VISION, Streamed
from tests.fakes.scripted import Gate, brief, verdict


def test_the_status_shows_the_draft_then_the_review_and_becomes_the_reply(api, model):
    rest, judging, chat = Gate(" falls."), Gate(verdict()), api.private()
    writing = Gate(Streamed("Cold rain", rest))
    model.script(writer=writing, verdict=judging)
    status = chat.ask("Question 1", "drafting")
    writing.release()
    assert chat.wait_for("Cold rain", previews=True) is status
    assert "not yet checked" in status.text
    assert list(status.buttons) == ["Stop"]
    rest.release()
    assert "Cold rain falls." in chat.wait_for("judging", previews=True).text
    judging.release()
    chat.wait_for("Cold rain falls.")
    assert (chat.texts, api.refusals) == (["Cold rain falls."], [])
    assert len(api.calls_to("sendMessage", chat=chat)) == 1


def test_a_plain_question_shows_its_first_words_while_the_brief_is_still_being_read(api, model):
    reading, rest, chat = Gate(brief("chat")), Gate(" scatters blue."), api.private()
    model.script(brief=reading, writer=Streamed("The air", rest))
    chat.say("Why is the sky blue?")
    reading.wait_until_reached()
    assert "not yet checked" in chat.wait_for("The air", previews=True).text
    reading.release()
    rest.release()
    chat.wait_for("The air scatters blue.")
    assert sorted(model.purposes) == ["brief", "verdict", "writer"]


def test_a_long_preview_stays_one_message_and_goes_when_the_turn_is_stopped(api, model):
    writing, chat = Gate(Streamed("😀 **a** " * 900, Gate("end"))), api.private()
    model.script(writer=writing)
    status = chat.ask("Question 1", "drafting")
    writing.release()
    chat.press(chat.wait_for("😀", previews=True), "Stop")
    assert chat.wait_for("Stopped") is status
    assert len(api.calls_to("sendMessage", chat=chat)) == 1
    assert "😀" not in status.text


def test_previews_can_be_switched_off(api, model):
    chat = api.private()
    chat.ask("Question 1", "Answer 1")
    chat.ask("/settings previews off", "Previews: off")
    chat.ask("Question 2", "Answer 2")
    assert [bool(asked.body.get("stream")) for asked in model.asked("writer")] == [True, False]


def test_an_album_of_photos_reaches_the_chosen_writer_or_gets_a_clear_refusal(own):
    own.model.script(writer=["Answer 1", NO_VISION], verdict=verdict())
    own.process(REDRAFT_WRITER_MODELS="other").start()
    chat = own.api.private()
    chat.ask("/model other", "Writer: other")
    with own.api.changed:
        chat.photo(photo(20).content, media_group_id="g")
        chat.photo(photo(30).content, media_group_id="g", caption="Which is redder?")
    chat.wait_for("Answer 1")
    asked = own.model.asked("writer")[0]
    sent = [shrink_image(photo(width).content).data for width in (20, 30)]
    assert (asked.model, [image.data for image in asked.messages[-1].images]) == ("other", sent)
    chat.wait_for("cannot see pictures", after=chat.photo(photo().content, caption="And this?"))
