import pytest
from sqlmodel import delete

from storage.feedback.votes import Vote
from storage.tables import Chat
from tests.bot.features.feedback.story import BOB, passing, rows
from tests.bot.harness import ANN, GROUP, REQUEST


async def votes(bot):
    return {(vote.turn_id, vote.sender_id): vote.liked for vote in await rows(bot, Vote)}


async def test_each_user_has_one_vote_and_can_change_it_or_take_it_back(bot):
    reply = await passing(bot, at=GROUP)
    assert "thank you" in await bot.press(reply, "👍")
    await bot.press(reply, "👍")
    await bot.press(reply, "👍", sender=BOB)
    await bot.press(reply, "👎")
    assert await votes(bot) == {(1, ANN.id): False, (1, BOB.id): True}
    await bot.forge("vote:1:none", at=GROUP)
    assert await votes(bot) == {(1, BOB.id): True}
    assert bot.last is reply


@pytest.mark.parametrize("data", ["vote", "vote:1", "vote:1:yes", "vote:9:up", "vote:x:up"])
async def test_a_forged_vote_is_refused(bot, data):
    await passing(bot)
    assert "Noted" not in await bot.forge(data)
    assert await votes(bot) == {}


async def test_no_vote_counts_from_another_chat_from_a_stranger_or_before_the_reply(bot):
    await passing(bot)
    await bot.send(REQUEST)
    bot.configure(allowed_users=(str(ANN.id),))
    await bot.forge("vote:1:down", at=GROUP)
    await bot.forge("vote:1:down", sender=BOB)
    await bot.forge("vote:2:down")
    assert await votes(bot) == {}


async def test_votes_are_erased_with_their_chat(bot):
    await bot.press(await passing(bot), "👎")
    await bot.database.transact(lambda db: db.exec(delete(Chat)))
    assert await votes(bot) == {}
