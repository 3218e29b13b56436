import pytest
from telegram import Message, User

from bot.doors.telegram import actions, update_fields
from tests.fakes.bot_api import BOT, BotAPI, person

ME = User.de_json(BOT)
NAME = ME.name


@pytest.fixture
def group():
    return BotAPI().group(forum=True)


def parsed(chat, text=None, later=0, **details):
    message = chat.compose(text, **details)
    return Message.de_json(message | {"date": 1_800_000_000 + later})


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("nice weather", False),
        (f"{NAME} a haiku", True),
        (f"😀 a haiku, {NAME.upper()}", True),
        (f"{NAME}写一首诗", True),
        (f"{NAME}_two a haiku", False),
        (f"write to me{NAME}.org", False),
        ("/help", True),
        (f"/help{NAME}", True),
        ("/help@another_bot", False),
        ("/usr/bin is full", False),
    ],
)
def test_in_a_group_only_what_is_addressed_to_the_bot_is_for_it(group, text, wanted):
    assert update_fields.is_for(ME, parsed(group, text)) is wanted


def test_a_message_in_a_topic_that_the_bot_opened_is_not_a_reply_to_it(group):
    assert not update_fields.is_for(ME, parsed(group, "hello all", topic=7))


def test_other_bots_and_service_messages_get_no_answer(group):
    assert not update_fields.is_for(ME, parsed(group, "/help", user=person(5) | {"is_bot": True}))
    assert not update_fields.is_for(ME, parsed(group.api.private(), new_chat_title="Poets"))


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (f"{NAME}, a haiku", "a haiku"),
        (f"{NAME}：写一首诗", "写一首诗"),
        (f"a haiku {NAME}", "a haiku"),
        (f"/grade{NAME} essay\nText", "/grade essay\nText"),
        (f"ask {NAME}_two", f"ask {NAME}_two"),
    ],
)
def test_the_bots_own_name_is_taken_out(text, rest):
    assert update_fields.without_name(ME, text) == rest


@pytest.mark.parametrize(
    ("details", "topic"),
    [({"topic": 7}, 7), ({"topic": 1}, 0), ({"message_thread_id": 40}, 0), ({}, 0)],
)
def test_neither_the_general_topic_nor_a_reply_thread_is_a_topic(group, details, topic):
    message = parsed(group, "hello", **details)
    assert update_fields.address_of(message.chat, message).topic_id == topic


@pytest.mark.parametrize(
    ("first", "between"), [("a" * 4096, ""), ("😀" * 2048, ""), ("a" * 3900, "\n")]
)
def test_pieces_are_joined_as_they_were_cut(group, first, between):
    pieces = [parsed(group, first), parsed(group, "rest", later=1)]
    assert actions.continues_paste(*pieces)
    assert actions.paste_text(pieces) == f"{first}{between}rest"


@pytest.mark.parametrize(
    "second",
    [{"text": "/cancel"}, {"later": 60}, {"user": person(9)}, {"topic": 7}],
)
def test_a_command_a_later_message_or_another_voice_is_no_piece(group, second):
    assert not actions.continues_paste(
        parsed(group, "a" * 4096), parsed(group, **{"text": "b"} | second)
    )


def test_a_short_message_is_never_waited_on(group):
    assert not actions.may_go_on(parsed(group, "a" * 2000))
