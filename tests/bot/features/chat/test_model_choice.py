import pytest

from tests.bot.harness import ANN, GROUP
from tests.fakes.scripted import ScriptedModel

LONG_NAME = "an-organisation/" + "Very-Long-" * 8


@pytest.fixture(autouse=True)
def listed(bot):
    bot.configure(writers={LONG_NAME: ScriptedModel("Another reply.", name=LONG_NAME)})


async def test_a_chosen_writer_serves_that_chat_alone_and_the_judge_stays(bot):
    await bot.press(await bot.send("/model"), LONG_NAME)
    assert f"● {LONG_NAME}" in bot.last.buttons
    assert (await bot.ask("Say something.")).text == "Another reply."
    assert bot.model.purposes == ["brief", "verdict"]
    assert (await bot.ask("Say something.", at=GROUP)).text == "A reply."
    await bot.send("/model default")
    assert (await bot.ask("Say something.")).text == "A reply."


async def test_a_model_that_is_not_listed_cannot_be_chosen_or_kept(bot):
    assert LONG_NAME in (await bot.send("/model dearest")).text
    assert await bot.forge("model:dearest")
    await bot.send(f"/model {LONG_NAME.lower()}")
    bot.configure(writers={})
    assert (await bot.ask("Say something.")).text == "A reply."
    assert "REDRAFT_WRITER_MODELS" in (await bot.send("/model")).text


async def test_in_a_group_it_is_for_admins(bot):
    member = ANN.model_copy(update={"is_admin": False})
    assert "admins" in (await bot.send("/model", at=GROUP, sender=member)).text
