import pytest
from sqlmodel import select

from bot.catalogue import LANGUAGES
from bot.core.access import Access
from bot.core.cards import plain_card
from bot.core.queueing import Order, queue_turn
from bot.core.turn_kind import TurnKind
from bot.core.visit import Command
from bot.features.chat.help import EXAMPLES
from bot.features.registry import COMMANDS, KINDS
from loop.records import Outcome, Round
from loop.rubric.parse import read_rubric
from storage.tables import Chat
from tests.bot.harness import ANN, GROUP, PRIVATE, REQUEST
from tests.fakes.scripted import verdict

MEMBER = ANN.model_copy(update={"id": 2, "username": "", "is_admin": False})
ELSEWHERE = PRIVATE.model_copy(update={"chat_id": 2})


@pytest.mark.parametrize("language", LANGUAGES)
async def test_help_and_the_menu_list_the_same_commands(bot, language):
    menu = bot.conversation.menu(language)
    page = await bot.send("/help", sender=ANN.model_copy(update={"language": language}))
    assert {"start", "help", "new", "cancel", "retry", "settings", "verdicts"} <= set(menu)
    assert all(f"/{name} — {description}" in page.text for name, description in menu.items())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("example", range(len(EXAMPLES)))
async def test_each_example_can_be_tapped(bot, language, example):
    sender = ANN.model_copy(update={"language": language})
    welcome = await bot.send("/start", sender=sender)
    await bot.press(welcome, list(welcome.buttons)[example], sender=sender)
    assert len(bot.queue) == 1


@pytest.mark.parametrize(
    ("allowed", "admitted"),
    [
        ((), False),
        (("5", "@bob"), False),
        (("@ann",), True),
        ((str(ANN.id),), True),
        (("*",), True),
    ],
)
async def test_only_allowed_users_reach_the_model(bot, allowed, admitted):
    bot.configure(allowed_users=allowed)
    answer = await bot.ask("hello")
    await bot.forge("example:sum")
    assert (bool(bot.model.requests), bool(bot.queue)) == (admitted, admitted)
    assert (str(ANN.id) in answer.text) is not admitted


async def test_a_stranger_is_told_whom_to_ask_and_is_not_stored(bot):
    bot.configure(allowed_users=("@olga",))
    assert "ask @olga" in (await bot.send("hello")).text
    assert await bot.database.read(lambda db: db.exec(select(Chat)).all()) == []
    welcome = await bot.send("/start")
    assert str(ANN.id) in welcome.text
    assert welcome.buttons == {}


async def test_another_chat_reaches_a_turn_by_no_button_and_no_card(bot):
    reply = await bot.two_rounds()
    bot.shown.clear()
    for data in ("verdicts:1", "verdicts:1:1:0", "retry:1", "revise:1", "cancel:1"):
        assert "not stored in this chat" in await bot.forge(data, at=ELSEWHERE)
    reply.card = plain_card("")
    bot.model.script(writer="Something else.")
    for text in ("/verdicts", "/retry", "hello"):
        await bot.ask(text, at=ELSEWHERE, replying_to=reply)
    assert not any("Boats" in shown.text for shown in bot.shown)
    assert "Boats" not in bot.writer_saw


@pytest.mark.parametrize(
    "data",
    [
        *("", "nonsense", "help", "verdicts", "verdicts:-1", "verdicts:²", "verdicts:" + "9" * 40),
        *("settings:rounds:0", "settings:rounds:99", "settings:id:5", "example:x", "revise:"),
    ],
)
async def test_a_malformed_button_gets_a_toast_that_fits(bot, data):
    assert 0 < len(await bot.forge(data)) <= 200
    assert bot.shown == []


async def test_settings_change_in_place_and_apply_to_the_next_turn(bot):
    page = await bot.send("/settings")
    await bot.press(page, "1 round")
    await bot.send("/settings pass 65%")
    assert "● 1 round" in bot.cards[PRIVATE, page.key].buttons
    bot.model.script(verdict=verdict(c1="C"))
    reply = await bot.ask(REQUEST.replace(" (pass mark 80)", ""))
    assert "Passed · 70/100 (pass mark 65)" in reply.text
    assert "Round 1 of 1 · judging…" in [shown.text for shown in bot.shown]


async def test_the_chosen_language_wins_over_the_clients_until_it_is_automatic_again(bot):
    await bot.press(await bot.send("/settings"), "中文")
    assert "语言：中文" in bot.last.text
    assert "已开始新对话" in (await bot.send("/new")).text
    assert "Language: Automatic" in (await bot.send("/settings language auto")).text


@pytest.mark.parametrize("text", ["rounds", "rounds 0", "pass 101", "language fr", "colour red"])
async def test_a_wrong_setting_gets_the_usage(bot, text):
    assert "Write it like this" in (await bot.send(f"/settings {text}")).text


async def test_in_a_group_settings_are_for_admins_and_answers_point_at_their_message(bot):
    page = await bot.send("/settings", at=GROUP)
    assert "admins" in await bot.press(page, "1 round", sender=MEMBER)
    assert "admins" in (await bot.send("/settings rounds 1", at=GROUP, sender=MEMBER)).text
    await bot.ask("hello", at=GROUP, sender=MEMBER)
    assert all(shown.reply_to for shown in bot.shown)
    assert (await bot.ask("hello")).reply_to is None


async def test_an_unknown_command_suggests_the_nearest_but_a_path_is_a_request(bot):
    await bot.conversation.receive(bot.message("/weather", at=GROUP))
    assert bot.shown == []
    assert "Did you mean /verdicts?" in (await bot.send("/Verdict")).text
    assert (await bot.ask("/etc/hosts is what?")).text == "A reply."


class Marking(TurnKind):
    name = "marking"

    def prepare(self, db, turn, loop, history_tokens):
        return turn.request

    async def run(self, run, text):
        rubric = read_rubric(REQUEST.partition("\n\n")[2])
        grade = await run.loop.grade(text, rubric, on_event=run.on_event, step=run.step)
        only = Round(number=1, draft=text, verdict=grade.verdict)
        return Outcome(status=grade.verdict.status, rubric=rubric, rounds=(only,), best_round=1)

    def keep(self, db, turn, outcome):
        pass

    def card(self, words, turn, outcome):
        return plain_card(f"Marked {outcome.score:.0f}")


async def test_a_new_command_and_kind_of_turn_need_only_be_registered(bot):
    async def claim(visit, text):
        await queue_turn(visit, Order(Marking.name, text))
        return True

    bot.commands = {"assess": Command("assess", access=Access.OWNER, claim=claim)} | COMMANDS
    bot.configure(
        kinds=KINDS | {Marking.name: Marking()},
        allowed_users=("@ann", "*"),
    )
    assert (await bot.ask("My own essay.")).text == "Marked 100"
    assert (await bot.ask("/retry")).text == "Marked 100"
    assert "Imagery" in (await bot.send("/verdicts")).text
    assert (await bot.ask("hello", sender=MEMBER)).text == "A reply."
    assert "essay" not in bot.writer_saw
