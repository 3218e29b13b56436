"""Stand-ins and self-hosted servers that do less than Telegram."""

import pytest

from tests.fakes.bot_api import BotAPI, Outage
from tests.fakes.bot_api_http import Nonsense
from tests.fakes.process import ForkedRedraft
from tests.process.watching import answers


class Hasty(BotAPI):
    """Never waits for updates, and answers some calls with less than it should."""

    def _get_updates(self, offset=0, **_):
        return True if len(self.calls_to("getUpdates")) == 1 else super()._get_updates(offset)

    def _get_chat_member(self, chat, user_id):
        return {"status": "administrator"} if user_id in chat.admins else True


def test_three_methods_are_enough(own):
    needed = ("getMe", "getUpdates", "sendMessage")
    own.api.chaos = lambda call: None if call.method in needed else Outage(404, "Not Found")
    bot, chat = own.process().start(), own.api.private()
    chat.ask("Question 1 " + "words " * 600, "Answer 1")
    chat.press(chat.ask("/settings", "Rounds"), "1 round")
    chat.wait_for("Rounds: 1")
    own.api.group().ask("/settings rounds 2", "admins")
    assert answers(chat) == ["Answer 1"]
    assert "Traceback" not in bot.log


def test_a_server_that_answers_at_once_and_sparely_is_understood_and_not_hammered(own, tmp_path):
    with Hasty() as api, ForkedRedraft(api, own.model, tmp_path):
        api.wait_until(lambda: len(api.calls_to("getUpdates")) >= 8)
        polls = api.calls_to("getUpdates")
        assert polls[7].at - polls[1].at > 1
        api.private().ask("Question 1", "Answer 1")
        group = api.group()
        group.ask("/settings rounds 2", "admins")
        group.admins.add(group.user["id"])
        group.ask("/settings rounds 2", "Rounds: 2")


NO_ANSWERS = [(200, b"<html>Welcome</html>"), (200, b"[]"), (200, b"{}"), (500, b"null")]
MISSHAPEN = [(200, b'{"ok": true, "result": %s}' % each) for each in (b"null", b"7", b'{"id": 1}')]


@pytest.mark.parametrize("answer", [NO_ANSWERS[0], NO_ANSWERS[1], *MISSHAPEN])
def test_nonsense_at_the_start_gives_a_message(own, answer):
    def chaos(_call):
        raise Nonsense(*answer)

    own.api.chaos = chaos
    bot = own.process().start(wait=False)
    assert bot.wait() == 3
    assert "not that of a Bot API server" in bot.log
    assert "Traceback" not in bot.log


def test_nonsense_later_is_logged_in_a_line_and_the_bot_goes_on(own):
    left = {"getUpdates": NO_ANSWERS[:1] + MISSHAPEN, "sendMessage": NO_ANSWERS[1:] + MISSHAPEN[1:]}
    left["getFile"] = MISSHAPEN[1:2]

    def chaos(call):
        if left.get(call.method):
            raise Nonsense(*left[call.method].pop(0))

    own.api.chaos = chaos
    bot, chats = own.process().start(), [own.api.private() for _ in range(5)]
    for chat in chats:
        chat.say("Question 1")
    for chat in chats:
        chat.wait_for("Answer 1")
    chats[0].upload("request.txt", b"Question 2", caption="See the file.")
    chats[0].wait_for("would not hand over")
    assert not any(left.values())
    assert "Traceback" not in bot.log
