"""Stand-ins and self-hosted servers that do less than Telegram."""

from tests.fakes.bot_api import BotAPI, Outage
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
