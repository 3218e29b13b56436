import pytest

from tests.fakes.bot_api import BOT

HAIKU = "Cold rain on the roof / The kettle begins to sing / Winter at the door"


@pytest.mark.parametrize(
    ("query", "command"),
    [
        ("秋", "/rhyme 秋"),
        ("night", "/rhyme night"),
        (
            "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。",
            "/check 白日依山尽，黄河入海流。欲穷千里目，更上一层楼。",
        ),
        (HAIKU, "/check " + HAIKU.replace(" / ", "\n")),
    ],
)
def test_a_word_gets_its_rhymes_and_a_poem_its_check(api, model, query, command):
    chat = api.private()
    answer = chat.inline(query)
    (result,) = answer["results"]
    assert result["input_message_content"]["message_text"] == chat.ask(command).text
    assert answer["is_personal"]
    assert model.requests == api.refusals == []


@pytest.mark.parametrize(("query", "hint"), [("", "Type a poem"), ("la " * 100, "Too long")])
def test_an_empty_query_or_one_that_telegram_cut_gets_a_hint(api, query, hint):
    answer = api.private().inline(query)
    assert answer["results"] == []
    assert hint in answer["button"]["text"]


def test_a_stranger_gets_no_result(own):
    own.process(REDRAFT_ALLOWED_USERS="@poet").start()
    assert own.api.private().inline("night")["results"] == []


def test_a_result_that_is_sent_to_the_bots_own_chat_is_no_request(api):
    chat = api.private()
    chat.say("Question 1", via_bot=BOT)
    chat.ask("Question 2", "Answer 2")
    assert chat.texts == ["Answer 2"]
