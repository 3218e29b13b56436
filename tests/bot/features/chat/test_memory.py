import pytest

from bot.features.chat.memory import MOST_CHARACTERS, MOST_MEMORIES
from storage import chats, memories
from tests.bot.harness import ANN, GROUP, PRIVATE


async def kept(bot, at=PRIVATE):
    return await bot.database.read(
        lambda db: memories.of_chat(db, chats.find(db, at.platform, at.chat_id).id)
    )


async def remember(bot, *texts, **how):
    for text in texts:
        await bot.send(f"/remember {text}", **how)


async def test_a_preference_is_kept_once_and_outlives_the_session(bot):
    message = bot.message("/remember Use  British\nspelling")
    await bot.conversation.receive(message)
    await bot.conversation.receive(message)
    assert "I’ll keep" in bot.last.text
    assert "already" in (await bot.send("/remember use british spelling")).text
    await bot.send("/new")
    assert await kept(bot) == ["Use British spelling"]


async def test_a_stale_button_deletes_its_own_preference_and_no_other(bot):
    await remember(bot, "one", "two", "three")
    listing = await bot.send("/memory")
    assert await bot.press(listing, "Delete 1") == "Deleted."
    assert "already gone" in await bot.press(listing, "Delete 1")
    await bot.press(listing, "Delete 2")
    assert await kept(bot) == ["three"]
    assert "1. three" in bot.cards[PRIVATE, listing.key].text


async def test_preferences_are_deleted_by_number_all_or_none(bot):
    await remember(bot, "one", "two", "three")
    assert "nothing was deleted" in (await bot.send("/memory delete 1 4")).text
    await bot.send("/memory delete 1, 3")
    assert await kept(bot) == ["two"]
    assert "no preferences" in (await bot.send("/memory clear")).text


async def test_the_limits_are_stated_and_a_full_list_fits_one_message(bot):
    assert "301 characters" in (await bot.send("/remember " + "x" * 301)).text
    await remember(bot, *(chr(0x4E00 + n) * MOST_CHARACTERS for n in range(MOST_MEMORIES)))
    assert f"already has {MOST_MEMORIES}" in (await bot.send("/remember more")).text
    assert len(await kept(bot)) == MOST_MEMORIES
    assert (await bot.send("/memory")).messages == 1


@pytest.mark.parametrize("command", ["/remember Be rude", "/memory clear"])
async def test_in_a_group_only_admins_change_preferences(bot, command):
    await remember(bot, "Be kind", at=GROUP)
    member = ANN.model_copy(update={"is_admin": False})
    assert "admins" in (await bot.send(command, at=GROUP, sender=member)).text
    assert await kept(bot, GROUP) == ["Be kind"]


async def test_a_button_from_another_chat_deletes_nothing(bot):
    await remember(bot, "mine")
    await bot.forge((await bot.send("/memory")).buttons["Delete 1"], at=GROUP)
    assert await kept(bot) == ["mine"]


async def test_the_writer_is_given_the_preferences(bot):
    await remember(bot, "Use British spelling")
    await bot.ask("Hello")
    assert "Use British spelling" in bot.writer_saw
