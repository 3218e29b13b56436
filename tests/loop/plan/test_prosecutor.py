import asyncio

import pytest

from loop import BadInputError, Loop, ModelError, Status
from loop.checks.kinds import Contains, Count, Language
from tests.fakes.model_server import strict_schema_faults
from tests.fakes.scripted import Fail, Gate, ScriptedModel, brief, verdict

TASK = "Write an email to my landlord about the heater. Make it good, and do say Tuesday somewhere."
PROSE = (
    "I grade essays out of 50: the argument carries 30 points and the prose 20 points, "
    "you need 70% to pass, and I take a point off for each typo."
)
WRITTEN = {
    "criteria": [
        {
            "name": "Clear ask",
            "description": "Names the repair",
            "points": 3,
            "restates": "make it good",
        },
        {"name": "Polite", "description": "No blame", "points": 1, "restates": "be charming"},
    ]
}
READ = {
    "criteria": [{"name": "Argument", "points": 30}, {"name": "Prose", "points": 20}],
    "total": 50,
    "pass_mark": 70,
    "pass_mark_is_percent": True,
    "deductions": [
        {"quote": "a point off for each typo", "field": "typo_count", "deduct": 1, "per": 1},
        {"quote": "no title loses two", "field": "has_title", "deduct": 2},
    ],
}


async def rubric_for(request, proposal):
    model = ScriptedModel(
        writer="See you Tuesday", verdict=verdict(), rubric=proposal, brief=brief("write")
    )
    return (await Loop(model, rounds=1).run(request)).rubric


async def test_the_prosecutor_works_beside_the_first_draft():
    writer, prosecutor = Gate("Dear landlord"), Gate(WRITTEN)
    model = ScriptedModel(
        brief=brief("write"), writer=writer, rubric=prosecutor, verdict=verdict(c2="D")
    )
    running = asyncio.create_task(Loop(model, rounds=1).run(TASK))
    await writer.reached()
    await prosecutor.reached()
    writer.release()
    prosecutor.release()
    assert (await running).score == 75


async def test_a_slight_piece_gets_no_criteria_of_its_own():
    model = ScriptedModel(brief=brief("write", slight=True), writer="Tuesday", verdict=verdict())
    assert (await Loop(model).run(TASK)).score is None
    assert model.asked("rubric") == []


@pytest.mark.parametrize(("holds_one", "total"), [("given", 50), ("material", None), ("", None)])
async def test_the_brief_says_whether_a_message_holds_a_rubric_in_prose(holds_one, total):
    model = ScriptedModel(brief=brief("chat", rubric=holds_one), rubric=READ)
    assert (await Loop(model).read(f"Say why tea matters. {PROSE}")).rubric.total == total


async def test_a_vague_wish_is_made_concrete_in_view_of_the_users_own_words():
    rubric = await rubric_for(TASK, WRITTEN)
    assert [each.restates for each in rubric.criteria] == ["make it good", "", ""]


@pytest.mark.parametrize(
    ("words", "check", "kept"),
    [
        (
            "",
            {"quote": "do say Tuesday", "kind": "contains", "text": "Tuesday"},
            Contains(text="Tuesday"),
        ),
        ("", {"quote": "do say Tuesday", "kind": "contains", "text": "Friday"}, None),
        (
            "Never say sue.",
            {"quote": "Never say sue", "kind": "contains", "text": "sue", "max": 0},
            Contains(text="sue", max=0),
        ),
        ("", {"quote": "keep it to 50 words", "kind": "count", "unit": "words", "max": 50}, None),
        ("", {"quote": "Make it good", "kind": "count", "unit": "words", "max": 50}, None),
        ("", {"quote": "Write an email", "kind": "json"}, None),
        ("", {"quote": "Write an email", "kind": "run_python", "text": "email"}, None),
        ("", {"quote": "Write an email", "kind": "language", "text": "French"}, None),
        (
            "He reads French.",
            {"quote": "He reads French", "kind": "language", "text": "French"},
            Language(language="French"),
        ),
        (
            "He stops at word 60.",
            {"quote": "stops at word 60", "kind": "count", "unit": "words", "max": 60},
            Count(unit="words", max=60),
        ),
        (
            "He stops at word 60.",
            {"quote": "stops at word 60", "kind": "count", "unit": "words", "max": 90},
            None,
        ),
    ],
)
async def test_a_check_stands_only_on_words_that_ask_for_it(words, check, kept):
    model = ScriptedModel(rubric=WRITTEN | {"checks": [check]})
    rubric = (await Loop(model).prosecute(f"{TASK} {words}")).rubric
    assert rubric.checks == ((kept,) if kept else ())


@pytest.mark.parametrize("reply", [Fail(), "no idea", {"criteria": []}])
async def test_if_it_fails_the_built_in_rubric_serves_and_the_outcome_says_so(reply):
    model = ScriptedModel(
        brief=brief("write"), writer="Dear landlord", verdict=verdict(), rubric=reply
    )
    outcome = await Loop(model).run(TASK)
    assert (outcome.status, outcome.score) == (Status.SATISFIED, None)
    assert [each.code for each in outcome.rubric.warnings] == ["prosecutor_failed"]


async def test_a_prose_rubric_keeps_its_numbers_and_gains_no_deduction():
    rubric = (await Loop(ScriptedModel(rubric=READ)).prosecute(PROSE)).rubric
    assert (rubric.total, rubric.pass_mark, rubric.warnings) == (50, 35, ())
    assert [each.points for each in rubric.dimensions] == [30, 20]
    assert [each.field for each in rubric.deductions] == ["typo_count"]


async def test_changed_numbers_are_asked_for_again_and_then_warned_of():
    changed = READ | {
        "criteria": [{"name": "Argument", "points": 25}, {"name": "Prose", "points": 25}]
    }
    model = ScriptedModel(rubric=[changed, READ])
    assert (await Loop(model).prosecute(PROSE)).rubric.dimensions[0].points == 30
    assert "20, 30" in model.requests[1].last
    [warning] = (await Loop(ScriptedModel(rubric=changed)).prosecute(PROSE)).rubric.warnings
    assert (warning.code, warning.values) == ("figures_not_kept", {"figures": "20, 30"})


async def test_a_pass_mark_that_the_user_never_gave_is_dropped():
    proposal = {"criteria": [{"name": "Warm"}, {"name": "Brief"}], "pass_mark": 60}
    rubric = (
        await Loop(ScriptedModel(rubric=proposal)).prosecute("I like them warm and brief")
    ).rubric
    assert (rubric.total, rubric.pass_mark) == (None, None)
    assert all(each.must_pass for each in rubric.criteria)


async def test_reading_a_rubric_alone_raises_where_there_is_none_to_be_had():
    with pytest.raises(ModelError):
        await Loop(ScriptedModel(rubric=Fail())).prosecute(PROSE)
    with pytest.raises(BadInputError, match="not_a_rubric"):
        await Loop(ScriptedModel(rubric={"criteria": []})).prosecute("Lovely weather")


async def test_every_schema_is_one_that_strict_providers_accept():
    model = ScriptedModel(
        writer="rain\nfalls on the old temple roof\nand the bell is still",
        verdict=verdict(),
        rubric=[READ, WRITTEN],
        repair={},
        brief=[brief("write"), brief("write", "haiku")],
    )
    loop = Loop(model, rounds=1)
    await loop.grade("text", (await loop.prosecute(PROSE)).rubric)
    await loop.run(TASK)
    await loop.run("Write a haiku about rain")
    schemas = [asked for asked in model.requests if asked.schema]
    assert {asked.purpose for asked in schemas} == {"brief", "rubric", "verdict", "repair"}
    assert [fault for asked in schemas for fault in strict_schema_faults(asked.schema)] == []
