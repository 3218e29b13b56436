import pytest
from sqlmodel import select

from bot.core.owner_link import owner_link
from bot.core.ports import Address, Sender
from storage.tables import OwnerLink
from tests.bot.harness import ANN, GROUP

BOB = {
    "sender": Sender(id=42, username="Bobby", language="en"),
    "at": Address(platform="telegram", chat_id=42),
}


async def opening(bot):
    return "/start " + (await owner_link(bot.services, "a_bot")).partition("?start=")[2]


async def bob_is_in(bot):
    return (await bot.ask("hello", **BOB)).text == "A reply."


async def test_a_link_makes_one_owner_and_then_no_link_works(bot):
    bot.configure(allowed_users=())
    first, second = await opening(bot), await opening(bot)
    stored = await bot.database.read(lambda db: db.exec(select(OwnerLink.digest)).all())
    assert first[-20:] not in "".join(stored)
    assert "incomplete" in (await bot.send(first[:-1], **BOB)).text
    assert "private chat" in (await bot.send(first, at=GROUP)).text

    opened = bot.message(first)
    for _ in range(2):
        await bot.conversation.receive(opened)
        assert "now this bot’s owner" in bot.last.text
    for link in (first, second):
        assert "has been used" in (await bot.send(link, **BOB)).text
    assert not await bob_is_in(bot)
    assert (await bot.ask("hello")).text == "A reply."
    assert await owner_link(bot.services, "a_bot") is None


async def test_the_settings_go_before_a_link(bot):
    bot.configure(allowed_users=())
    link = await opening(bot)
    bot.configure(allowed_users=("42",))
    assert await owner_link(bot.services, "a_bot") is None
    assert "has been used" in (await bot.send(link)).text

    bot.configure(allowed_users=())
    await bot.send(link)
    bot.configure(allowed_users=("42",))
    assert "Only the bot’s owner" in (await bot.send("/allow 7")).text
    await bot.send(f"/deny {ANN.id}", **BOB)
    assert "private" in (await bot.send("hello")).text


async def test_the_later_decision_holds_whether_by_id_or_by_name(bot):
    bot.configure(allowed_users=("@ann",))
    assert not await bob_is_in(bot)
    for order in ("/allow 7, 42", "/deny @BOBBY", "/allow 42", "/deny 042", "/allow @bobby"):
        await bot.send(order)
        assert await bob_is_in(bot) is order.startswith("/allow")
    listed = (await bot.send("/allow")).text
    assert listed.startswith("Owner\n@ann\n\nAllowed\n7, @bobby\n\nDenied\n42")


@pytest.mark.parametrize("name", ["42", "@BOBBY"])
async def test_a_denial_goes_before_the_settings_and_stops_queued_turns(bot, name):
    bot.configure(allowed_users=("@ann", "*"))
    await bot.send("hello", **BOB)
    assert "Only the bot’s owner" in (await bot.send("/deny 7", **BOB)).text
    await bot.send(f"/deny {name}")
    await bot.work()
    assert not await bob_is_in(bot)
    assert (bot.cancelled, bot.model.requests) == ([1], [])


async def test_a_denial_that_is_cut_short_leaves_no_turn_waiting(bot):
    bot.configure(allowed_users=("@ann", "*"))
    waiting = [await bot.send(text, **BOB) for text in ("one", "two", "three")]

    async def unqueue_and_crash(turn_id):
        bot.queue.remove(turn_id)
        raise RuntimeError("killed")

    bot.cancel = unqueue_and_crash
    with pytest.raises(RuntimeError, match="killed"):
        await bot.send("/deny 42")
    await bot.work()
    assert all("Stopped" in bot.cards[each.address, each.key].text for each in waiting)


@pytest.mark.parametrize("typed", ["my friend", "*", "-5", "9" * 30, "@" + "a" * 40, "42 and", "0"])
async def test_what_is_not_a_user_lets_nobody_in(bot, typed):
    bot.configure(allowed_users=("@ann",))
    assert (await bot.send(f"/allow {typed}")).text.startswith("Give ids")
    assert "Allowed" not in (await bot.send("/allow")).text


async def test_the_owner_cannot_be_shut_out(bot):
    bot.configure(allowed_users=("@ann",))
    assert "always allowed" in (await bot.send(f"/deny 42 {ANN.id}")).text
    assert "Denied" not in (await bot.send("/deny")).text


async def test_help_groups_every_command_and_shows_the_owners_only_to_the_owner(bot):
    bot.configure(allowed_users=("@ann", "*"))
    page = await bot.send("/help")
    assert page.messages == 1
    assert "For the owner\n/allow" in page.text
    ungrouped = page.text.partition("About me\n")[2].partition("\n\n")[0]
    assert [line.split()[0] for line in ungrouped.splitlines()] == ["/start", "/help"]
    assert "owner" not in (await bot.send("/help", **BOB)).text
