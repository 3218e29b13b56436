import pickle

import pytest

from loop import (
    BadInputError,
    Called,
    Evaluated,
    Injection,
    Loop,
    Message,
    Outcome,
    Prompts,
    Status,
)
from tests.fakes.scripted import ScriptedModel, brief, verdict
from tests.loop.samples import NOTE_REQUEST, flat_rubric

DRAFTS = ["first draft", "second draft", "third draft"]


async def test_the_judge_can_be_another_model_with_instructions_and_criteria_of_its_own():
    writer, judge = ScriptedModel("draft", name="w"), ScriptedModel(verdict(extra1="C"), name="j")
    loop = Loop(writer, judge, rounds=1, judge_instructions="Be stern.", criteria=["No puns"])
    outcome = await loop.run(NOTE_REQUEST)
    assert [(call.purpose, call.model) for call in outcome.calls] == [
        ("writer", "w"),
        ("brief", "j"),
        ("judge", "j"),
    ]
    assert "Be stern." in judge.asked("verdict")[0].messages[0].content
    assert "No puns" in writer.requests[0].text
    assert (outcome.status, outcome.score) == (Status.MAX_ROUNDS, 100)


async def test_a_rubrics_own_pass_mark_wins_over_the_setting():
    loop = Loop(ScriptedModel(writer="draft", verdict=verdict("B")), rounds=1, pass_percent=70)
    assert (await loop.run("Go", rubric=flat_rubric(60))).rubric.pass_mark == 42
    assert (await loop.run(NOTE_REQUEST)).status is Status.MAX_ROUNDS


async def test_the_feedback_template_can_be_replaced():
    model = ScriptedModel(writer=DRAFTS, verdict=[verdict("D", gap="{{ 1 + 1 }}"), verdict()])
    await Loop(model, feedback_template="Mend: {{ gaps[0].gap }}").run("Why?")
    assert model.asked("writer")[1].last == "Mend: {{ 1 + 1 }}"


async def test_carried_context_shows_the_writer_every_draft():
    model = ScriptedModel(writer=DRAFTS, verdict=verdict("C"))
    await Loop(model, carry_context=True).run(NOTE_REQUEST)
    seen = [each.content for each in model.asked("writer")[2].messages if each.role == "assistant"]
    assert seen == DRAFTS[:2]


async def test_each_evaluation_is_an_event():
    events = []
    model = ScriptedModel(writer=DRAFTS, verdict=[verdict("C"), verdict()])
    outcome = await Loop(model).run(NOTE_REQUEST, on_event=events.append)
    assert tuple(each.round for each in events if isinstance(each, Evaluated)) == outcome.rounds
    told = [type(each).__name__ for each in events if not isinstance(each, Called)]
    assert sorted(told[:2]) == ["Drafting", "RubricFrozen"]
    assert told[2:] == ["Judging", "Evaluated", "Drafting", "Judging", "Evaluated"]
    assert {each.call for each in events if isinstance(each, Called)} == set(outcome.calls)


async def test_evaluators_are_plain_functions_whose_findings_reach_the_writer():
    async def not_second(draft):
        return "second" not in draft

    model = ScriptedModel(writer=DRAFTS, verdict=verdict())
    evaluators = [lambda draft: "Too early." if "first" in draft else None, not_second]
    outcome = await Loop(model, evaluators=evaluators).run("Why?")
    assert (outcome.reply, model.purposes.count("verdict")) == ("third draft", 1)
    assert "Too early." in model.asked("writer")[1].last
    assert "not_second" in model.asked("writer")[2].last


async def test_an_evaluator_that_raises_is_neither_a_pass_nor_a_fail():
    loop = Loop(ScriptedModel(writer="draft", verdict=verdict()), evaluators=[lambda draft: 1 / 0])
    outcome = await loop.run("Why?")
    assert (outcome.status, outcome.reply) == (Status.UNJUDGED, "draft")


async def test_earlier_messages_of_any_role_reach_the_writer():
    roles = ["assistant", "system", "tool", "user", "user"]
    history = [Message(role=role, content=f"said-{n}") for n, role in enumerate(roles)]
    model = ScriptedModel(writer="draft", verdict=verdict())
    await Loop(model).run("Why?", history=history)
    assert all(each.content in model.asked("writer")[0].text for each in history)


async def test_a_standing_preference_reaches_writer_and_judge_but_not_as_the_users_message():
    model = ScriptedModel(writer="draft", verdict=verdict())
    memory = Injection(source="memory", content="British spelling")
    outcome = await Loop(model).run("Why?", injections=[memory])
    assert all("British spelling" in asked.text for asked in model.requests)
    assert model.asked("writer")[0].last == "Why?"
    assert outcome.rounds[0].injections == (memory,)


async def test_a_turn_can_start_from_an_earlier_round():
    model = ScriptedModel(writer=DRAFTS, verdict=[verdict("C", gap="add gulls"), verdict()])
    first = await Loop(model, rounds=1).run(NOTE_REQUEST)
    second = await Loop(model).run(NOTE_REQUEST, rubric=first.rubric, start_from=first.best)
    assert (second.reply, second.rubric) == ("second draft", first.rubric)
    asked = model.asked("writer")[1]
    assert "add gulls" in asked.last
    assert asked.text.count("concrete pictures") == 1


async def test_a_replayed_turn_gives_the_same_outcome_with_no_model_call():
    recorded, order = {}, []

    async def step(name, work):
        order.append(name)
        if name not in recorded:
            recorded[name] = pickle.dumps(await work())
        return pickle.loads(recorded[name])

    proposal = {"criteria": [{"name": "Polite", "points": 2}]}
    model = ScriptedModel(
        writer=DRAFTS, verdict=[verdict("C"), verdict()], rubric=proposal, brief=brief("write")
    )
    loop = Loop(model, evaluators=[lambda draft: None])
    first = await loop.run("Write an email to my landlord.", step=step)
    made, steps = len(model.requests), list(order)
    assert await loop.run("Write an email to my landlord.", step=step) == first
    assert (len(model.requests), sorted(order)) == (made, sorted(steps * 2))
    assert "prosecutor" in [call.purpose for call in first.calls]
    assert Outcome.model_validate_json(first.model_dump_json()) == first


async def test_a_prompt_file_can_be_overridden_and_the_digest_shows_it(tmp_path):
    (tmp_path / "writer.md").write_text("\ufeffBe a pirate.\r\n")
    prompts = Prompts(tmp_path)
    model = ScriptedModel(writer="Arr", verdict=verdict())
    await Loop(model, prompts=prompts).run("Why?")
    assert model.asked("writer")[0].messages[0].content.startswith("Be a pirate.\n\nToday is")
    assert prompts.digest != Prompts().digest


def test_a_broken_prompt_file_is_refused_at_the_start(tmp_path):
    (tmp_path / "judge.md").write_text("{% if %}")
    with pytest.raises(BadInputError, match=r"judge\.md"):
        Prompts(tmp_path)
