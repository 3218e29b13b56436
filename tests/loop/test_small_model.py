"""A small model is slow and its opinion is rough, so it is asked only where that counts."""

import pytest

from loop import Loop
from loop.model import Abilities
from tests.fakes.scripted import ScriptedModel, brief, verdict
from tests.loop.samples import HAIKU, OTHER_HAIKU

ASK = "Write a haiku about rain"
LONG = HAIKU.replace("Cold rain on the roof", "Cold rain is on the tin roof")
CHINESE = "雨水从海洋蒸发，在高空凝结成云，再落回地面。"
ENGLISH = "Water rises from the sea, gathers in clouds, and then falls back to the ground."


def small(**script):
    model = ScriptedModel(**{"verdict": verdict("C"), "repair": {}} | script)
    model.abilities = Abilities(small=True)
    return model


async def test_it_revises_for_its_own_opinion_only_when_asked_to_try_harder():
    model = small(writer=[HAIKU, OTHER_HAIKU])
    await Loop(model).run(ASK)
    assert model.purposes == ["writer", "verdict"]
    model = small(writer=[HAIKU, HAIKU, HAIKU, OTHER_HAIKU])
    assert OTHER_HAIKU in [
        each.draft for each in (await Loop(model, effort="best").run(ASK)).rounds
    ]


async def test_it_takes_the_first_line_that_fits():
    model = small(writer=LONG, repair={"1": ["Cold rain on the roof", "Wet stuff on the roof"]})
    assert (await Loop(model).run(ASK)).reply == HAIKU
    assert model.purposes == ["writer", "repair", "verdict"]


async def test_it_revises_for_a_fault_and_rates_only_the_draft_that_it_sends():
    worse = LONG.replace("the old dog", "the very old dog")
    model = small(writer=[LONG, worse])
    outcome = await Loop(model, rounds=2).run(ASK)
    assert (outcome.reply, model.purposes.count("verdict")) == (LONG, 1)


@pytest.mark.parametrize(
    ("request_", "reading", "drafts", "sent"),
    [
        ("Why does it rain?", {}, [CHINESE, ENGLISH], ENGLISH),
        ("Say why it rains, in Chinese.", {}, [CHINESE, ENGLISH], CHINESE),
        ("Translate to Chinese: why it rains", {}, [CHINESE, ENGLISH], CHINESE),
        ("Why does it rain?", brief("chat", language="English"), [CHINESE, ENGLISH], ENGLISH),
        ("为什么会下雨？", brief("chat", language="Chinese"), [ENGLISH, CHINESE], CHINESE),
        ("“rain”是怎么来的？", brief("chat", language="English"), [CHINESE, ENGLISH], CHINESE),
    ],
)
async def test_a_reply_in_a_language_that_nobody_used_or_asked_for_goes_back(
    request_, reading, drafts, sent
):
    model = ScriptedModel(brief=reading, writer=drafts, verdict=verdict())
    assert (await Loop(model).run(request_)).reply == sent
    assert len(model.asked("verdict")) == 1
