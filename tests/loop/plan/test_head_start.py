import json

import pytest

from benchmarks.briefs import in_hand
from loop import Loop, Message, Prompts
from loop.calls import Calls
from loop.plan import Situation, guess_plan, is_safe_to_start
from loop.turn import Turn
from tests.fakes.scripted import ScriptedModel, brief, verdict
from tests.loop.samples import HAIKU

INTENTS = {"edit": "revise", "workshop": "review"}
SMALL_TALK = (
    Message(role="user", content="What is the capital of Peru?"),
    Message(role="assistant", content="Lima."),
)
# The right reading of each message in the poet's conversations, by its first words.
POET = {
    "写首咏蝉": brief("write", "五律", rubric="given"),
    "我导师": brief("write", "七律"),
    "写四首": brief("write", "五绝", count=4),
    "上联": brief("write", "对联 上联:烟锁池塘柳", count=3),
    "need a sonnet": brief("write", "sonnet"),
    "write me a proper": brief("write", "sonnet", language="Spanish"),
    "Here's one of mine": brief("review", "sonnet", begins="The kettle", ends="beside them."),
    "我填的": brief("review", "浣溪沙", begins="小院秋深", ends="立空廊。"),
    "第八句": brief("options", lines=[8], count=3),
    "拾蜕": brief("restore", version=1),
}


def rows_of(shared, name):
    return map(json.loads, (shared / "cases/conversation" / name).read_text("utf-8").splitlines())


async def turn(message, reading, history=(), piece=None):
    """The outcome, and whether a first draft was thrown away."""
    if reading["intent"] == "options":  # They need no writer, so any draft would be thrown away.
        return None, await starts_at_once(message, history=history, piece=piece)
    text = Prompts().table("example").get(reading["form"], "A reply.")
    model = ScriptedModel({}, brief=reading, writer=text, verdict=verdict())
    steps = []

    async def step(name, work):
        steps.append(name)
        return await work()

    outcome = await Loop(model, rounds=1).run(message, history=history, piece=piece, step=step)
    is_unused = reading["intent"] == "restore" and "write.1.1" in steps
    return outcome, is_unused or any(each.startswith("again") for each in steps)


async def test_the_poets_conversations_throw_away_at_most_one_first_draft_in_ten(shared):
    thrown = []
    for row in rows_of(shared, "poet.jsonl"):
        history, piece = (), None
        for message in (each for each in row["messages"] if each[0] not in "(/"):
            known = (POET[each] for each in POET if message.startswith(each))
            outcome, again = await turn(message, next(known, brief("revise")), history, piece)
            thrown.append(again)
            if outcome is None:
                continue
            said = (("user", message), ("assistant", outcome.reply))
            history += tuple(Message(role=role, content=text) for role, text in said)
            piece = outcome.piece
    assert sum(thrown) <= len(thrown) / 10


@pytest.mark.parametrize("since", [(), SMALL_TALK], ids=["at once", "a turn later"])
async def test_single_requests_throw_away_at_most_one_first_draft_in_ten(shared, since):
    thrown = []
    for row in rows_of(shared, "requests.jsonl"):
        form = row.get("previous") or ("七律" if since or row["intent"] == "chat" else "")
        history, piece = await in_hand(Loop(ScriptedModel()), form) if form else ((), None)
        piece = piece and piece.model_copy(update={"offer": None})
        intent = INTENTS.get(row["intent"], row["intent"])
        reading = brief(intent, row["form"] or "", count=row["count"])
        outcome, again = await turn(row["input"], reading, history + since, piece)
        assert outcome is None or outcome.brief.intent == intent, row["input"]
        thrown += [row["input"] if again else ""]
    assert sum(map(bool, thrown)) <= len(thrown) / 10, list(filter(None, thrown))


async def starts_at_once(message, **given):
    loop, situation = Loop(ScriptedModel()), Situation(message, **given)
    return is_safe_to_start(situation, Turn(Calls(loop), await guess_plan(situation, loop)))


@pytest.mark.parametrize(
    ("message", "starts"),
    [
        ("Why is the sky blue?", True),
        ("What is a sonnet?", True),
        ("Explain tides", True),
        ("Write a haiku about rain", True),
        ("七律 秋兴", False),
        (f"Is this any good?\n{HAIKU}", False),
    ],
)
async def test_a_pasted_poem_or_a_bare_form_waits_for_the_brief(message, starts):
    assert await starts_at_once(message) is starts


@pytest.mark.parametrize(("message", "starts"), [("Why is the sky blue?", True), ("sadder", False)])
async def test_a_few_turns_after_a_poem_a_question_starts_and_a_remark_waits(message, starts):
    poem, _ = await turn("Write a haiku", brief("write", "haiku"))
    history = (Message(role="assistant", content=poem.reply), *SMALL_TALK)
    assert await starts_at_once(message, history=history, piece=poem.piece) is starts


async def test_a_question_starts_at_once_after_a_piece_that_only_answered_one():
    answer, _ = await turn("Explain tides", brief("write", slight=True))
    history = (Message(role="assistant", content=answer.piece.current.text),)
    assert await starts_at_once("Why twice a day?", history=history, piece=answer.piece)
