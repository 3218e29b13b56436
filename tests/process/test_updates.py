from itertools import count

import pytest

from tests.fakes.bot_api import Outage
from tests.fakes.scripted import Gate
from tests.process.watching import answers, echo

MEDIA = {"file_id": "f", "file_unique_id": "f", "width": 1, "height": 1, "duration": 1}
STICKER = MEDIA | {"type": "regular", "is_animated": False, "is_video": False}


def test_plain_chat_is_one_message_and_three_model_calls(api, model):
    chat = api.private()
    reply = chat.ask("Question 1", "Answer 1")
    assert (chat.texts, reply.buttons) == (["Answer 1"], {})
    assert sorted(model.purposes) == ["brief", "verdict", "writer"]


def test_the_command_menu_is_set_in_both_languages(api):
    api.wait_until(lambda: set(api.menus) == {"", "zh"})
    assert api.menus[""].keys() == api.menus["zh"].keys() >= {"verdicts", "cancel"}
    assert api.menus[""]["cancel"] != api.menus["zh"]["cancel"]
    api.wait_until(lambda: set(api.descriptions) == {"", "zh"})
    assert "I check my work" in api.descriptions[""]


def test_a_message_during_a_turn_waits_in_sight_while_commands_and_other_chats_go_on(api, model):
    gate, chat = Gate(echo), api.private()
    model.script(writer=[gate, echo])
    chat.say("Question 1")
    gate.wait_until_reached()
    waiting = chat.ask("Question 2", "Waiting")
    chat.ask("/help", "/verdicts")
    api.private().ask("Question 3", "Answer 3")
    assert answers(chat) == []
    gate.release()
    assert chat.wait_for("Answer 2") is waiting
    assert answers(chat) == ["Answer 1", "Answer 2"]


def test_messages_of_the_same_second_are_answered_in_order(api, model):
    chats = [api.private() for _ in range(3)]
    for number in range(4):
        for index, chat in enumerate(chats):
            chat.say(f"Question {index}{number}")
    for index, chat in enumerate(chats):
        chat.wait_for(f"Answer {index}3")
        assert answers(chat) == [f"Answer {index}{number}" for number in range(4)]


def test_cancel_ends_the_call_in_flight_and_the_next_turn_runs(own):
    # With one slot, the next call can only start once the first has been cut off.
    gate, chat = Gate(echo), own.api.private()
    own.model.script(writer=[gate, echo])
    bot = own.process(REDRAFT_MAX_CONCURRENT_CALLS=1).start()
    status = chat.ask("Question 1")
    gate.wait_until_reached()
    chat.say("/cancel")
    assert chat.wait_for("Stopped before a draft") is status
    chat.ask("Question 2", "Answer 2")
    assert own.model.beside_the_brief == ["writer", "writer", "verdict"]
    assert "ERROR" not in bot.log


def test_the_stop_button_is_answered_with_a_toast(api, model):
    model.script(writer=Gate(echo))
    chat = api.private()
    tap = chat.press(chat.ask("Question 1"), "Stop")
    assert api.wait_until(lambda: api.toasts.get(tap)) == "Stopped."


def test_an_edit_stops_the_turn_and_is_answered_in_its_place(api, model):
    model.script(writer=[gate := Gate(echo), echo])
    chat = api.private()
    message = chat.say("Question 1")
    gate.wait_until_reached()
    chat.edit(message, "Question 2")
    api.wait_until(lambda: chat.texts == ["Answer 2"])
    gate.release()


def test_an_edit_of_a_cut_paste_is_not_taken_for_the_whole_request(api):
    chat = api.private()
    first = chat.say("Question 1 " + "word " * 500)
    chat.ask("and its end", "Answer 1")
    chat.edit(first, "Question 2")
    chat.wait_for("I have not read this edit")
    assert chat.texts[0] == "Answer 1"


def test_only_the_latest_request_is_answered_again_when_edited(running, api):
    chat, logged = api.private(), len(running.bot.lines)
    message = chat.say("Question 1")
    chat.wait_for("Answer 1")
    chat.edit(message, "Question 2")
    chat.wait_for("Answer 2")
    chat.ask("Question 3", "Answer 3")
    chat.edit(message, "Question 4")
    chat.wait_for("I have not read this edit")
    chat.edit(message, "Question 5")
    chat.ask("Question 6", "Answer 6")
    assert [each[:8] for each in chat.texts] == ["Answer 2", "Answer 3", "I have n", "Answer 6"]
    assert "ERROR" not in "".join(running.bot.lines[logged:])


def test_an_update_that_comes_again_is_handled_once(api):
    chat = api.private()
    update = api.push(message=chat.compose("Question 1"))
    chat.wait_for("Answer 1")
    api.push(**update)
    chat.ask("Question 2", "Answer 2")
    assert chat.texts == ["Answer 1", "Answer 2"]


def test_update_ids_may_start_again(api):
    chat = api.private()
    first = api.push(message=chat.compose("Question 1"))
    chat.wait_for("Answer 1")
    api.wait_until(lambda: not api.unconfirmed)
    api.update_ids = count(first["update_id"] - 1)
    later = first["message"]["date"] + 7 * 86_400  # Telegram does this after a quiet week.
    chat.ask("Question 2", "Answer 2", date=later)
    chat.ask("Question 3", "Answer 3", date=later)


def test_updates_that_make_no_sense_do_not_stop_the_rest(api):
    chat = api.private()
    with api.changed:
        api.push(message={"text": "no chat, id or date"})
        api.push(something_new={"id": 1})
        api.push(message=chat.compose("/help") | {"entities": [{"type": "bold"}]})
        chat.say("Question 1 \0 \ud83d")
    chat.wait_for("Answer 1")


def test_polling_outlasts_errors(api):
    for outage in (Outage(500), Outage(429), Outage(arrives=False), Outage(404, "Not Found")):
        api.fail("getUpdates", outage)
    chat = api.private()
    chat.ask("Question 1", "Answer 1")
    chat.ask("Question 2", "Answer 2")


@pytest.mark.parametrize(
    ("content", "language", "said"),
    [
        ({"sticker": STICKER}, "en", "can't read stickers"),
        ({"voice": MEDIA}, "zh-hans", "听不了语音"),
        ({"video": MEDIA, "caption": "Question 1"}, "en", "can't watch videos"),
        ({"location": {"latitude": 1, "longitude": 1}}, "en", "only read text"),
    ],
)
def test_what_is_not_text_gets_one_sentence(api, model, content, language, said):
    api.private(language=language).ask(None, said, **content)
    assert model.requests == []


def test_an_album_gets_one_sentence(api):
    chat = api.private()
    with api.changed:
        for _ in range(3):
            chat.say(video=MEDIA, media_group_id="album")
    chat.ask("Question 1", "Answer 1")
    assert len(chat.messages) == 2


def test_a_paste_that_was_cut_is_one_request(own):
    own.process(constants={"bot.doors.telegram.actions._PASTE_SECONDS": 3600}).start()
    chat, first = own.api.private(), "Question 1 " + "words " * 680 + "unbro"
    sent = chat.say(first)
    own.api.wait_until(lambda: own.api.calls_to("sendChatAction") and not own.api.unconfirmed)
    chat.ask("ken. Question 2", "Answer 2", date=sent["date"])
    assert chat.texts == ["Answer 2"]
    assert f"{first}ken." in own.model.asked("writer")[0].text


def test_a_long_message_that_has_no_second_piece_is_answered_after_some_typing(api):
    chat = api.private()
    chat.ask("Question 1 " + "words " * 650, "Answer 1")
    assert api.calls_to("sendChatAction", "sendMessage", chat=chat)[0].method == "sendChatAction"


def test_a_document_is_downloaded_although_telegram_stumbles(api):
    api.fail("getFile", Outage(500))
    chat = api.private()
    chat.upload("request.txt", b"Question 7", caption="See the file.")
    chat.wait_for("Answer 7")


def test_a_document_over_the_limit_is_refused_without_a_download(api):
    chat, downloads = api.private(), len(api.calls_to("getFile"))
    chat.upload("novel.txt", b"x", size=21 * 2**20)
    assert "novel.txt" in chat.wait_for("20 MB").text
    assert len(api.calls_to("getFile")) == downloads


def test_a_reply_to_an_older_answer_opens_that_turn(api):
    chat = api.private()
    first = chat.ask("Question 1", "Answer 1")
    chat.ask("Question 2", "Answer 2")
    assert "Question 2" not in chat.ask("/verdicts", "Question 1", reply_to=first).text


def test_a_stranger_is_told_their_id_and_costs_nothing(own):
    own.process(REDRAFT_ALLOWED_USERS="@poet").start()
    stranger = own.api.private()
    stranger.upload("request.txt", b"Question 1")
    assert "@poet" in stranger.wait_for(str(stranger.id)).text
    assert own.api.calls_to("getFile") == own.model.requests == []
    own.api.private(username="Poet").ask("Question 2", "Answer 2")


def test_a_summary_made_after_one_reply_reaches_a_later_turn(own):
    own.model.script(summary={"summary": "It began with one."})
    with own.process(REDRAFT_HISTORY_TOKENS="20"):
        chat = own.api.private()
        for number in (1, 2, 3):
            chat.ask(f"Question {number}", f"Answer {number}")
        chat.ask("/memory", "It began with one.")
    assert "It began with one." in own.model.asked("writer")[-1].text
