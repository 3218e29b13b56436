import asyncio

import pytest

from loop import BadInputError, Loop, ModelError, Status
from loop.records import Limit
from loop.types import MAX_REQUEST_CHARACTERS
from tests.fakes.scripted import Fail, Gate, Reply, ScriptedModel, Slow, brief, verdict
from tests.loop.samples import NOTE_REQUEST

DRAFTS = ["first draft", "second draft", "third draft"]


async def test_plain_chat_costs_a_brief_a_draft_and_a_verdict_when_the_first_draft_passes():
    model = ScriptedModel(brief=brief("chat"), writer="Paris.", verdict=verdict())
    outcome = await Loop(model).run("What is the capital of France?")
    assert (outcome.status, outcome.reply, outcome.score) == (Status.SATISFIED, "Paris.", None)
    assert model.beside_the_brief == ["writer", "verdict"]
    assert outcome.usage.calls == 3


async def test_a_draft_that_falls_short_goes_back_with_its_gap():
    model = ScriptedModel(writer=DRAFTS, verdict=[verdict(c1="D", gap="add gulls"), verdict()])
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert [each.verdict.status for each in outcome.rounds] == ["needs_revision", "satisfied"]
    assert [each.verdict.final_score for each in outcome.rounds] == [60, 100]
    feedback = model.asked("writer")[1].last
    assert "Imagery (D): add gulls" in feedback
    assert "Keep what already passes: Diction; Feeling; Ending" in feedback


async def test_deductions_and_typos_go_back_apart_from_the_judges_gaps():
    request = (
        "Write an essay on libraries.\n\nRubric (50 points, pass mark 45)\n- Argument: 30 points\n"
        "- Style: 20 points\nDeduct 1 point for each typo, up to 5 points."
    )
    typos = [{"quote": "recieve", "correction": "receive"}]
    model = ScriptedModel(
        writer=["Towns recieve much.", "Towns receive much."],
        verdict=[verdict(c1="D", gap="say what", typos=typos), verdict()],
    )
    await Loop(model).run(request)
    gaps, _, rest = model.asked("writer")[1].last.partition("\n\nAlso mend:\n")
    assert gaps.endswith("Argument (D): say what")
    assert "cost 1 points: typo_count is 1.\n- Typo: recieve should be receive" in rest


async def test_a_judge_who_shrugs_b_at_everything_does_not_clear_the_mark():
    outcome = await Loop(ScriptedModel(writer=DRAFTS, verdict=verdict("B"))).run(NOTE_REQUEST)
    assert (outcome.status, outcome.limit, outcome.score) == (Status.MAX_ROUNDS, Limit.ROUNDS, 75)
    assert outcome.reply == "third draft"  # The later wins a tie.


async def test_the_reply_is_the_best_draft_and_the_writer_revises_that_one():
    ratings = [verdict("B"), verdict("C", asked="A"), verdict("D", asked="A")]
    model = ScriptedModel(writer=DRAFTS, verdict=ratings)
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert (outcome.reply, outcome.best_round) == ("first draft", 1)
    third = model.asked("writer")[2].text
    assert "first draft" in third
    assert "second draft" not in third
    assert "did worse" in third


async def test_a_well_made_piece_on_the_wrong_subject_fails_and_loses_to_a_lower_score():
    model = ScriptedModel(writer=DRAFTS, verdict=[verdict(asked="D"), verdict("C", asked="A")])
    outcome = await Loop(model, rounds=2).run(NOTE_REQUEST)
    assert outcome.rounds[0].verdict.final_score == 100
    assert (outcome.status, outcome.best_round, outcome.score) == (Status.MAX_ROUNDS, 2, 50)


async def test_an_impossible_rubric_stops_the_turn_and_says_why():
    model = ScriptedModel(writer=DRAFTS, verdict=verdict("C", impossible="long and short at once"))
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert (outcome.status, len(outcome.rounds)) == (Status.FAILED, 1)
    assert outcome.rounds[0].verdict.impossible == "long and short at once"


async def test_a_judge_that_is_down_keeps_the_draft_unchecked():
    outcome = await Loop(ScriptedModel(writer=DRAFTS, verdict=Fail())).run(NOTE_REQUEST)
    assert (outcome.status, outcome.reply, outcome.score) == (Status.UNJUDGED, "first draft", None)
    assert outcome.failure.kind == "provider"


async def test_a_judge_that_fails_later_leaves_the_judged_draft_as_the_reply():
    model = ScriptedModel(writer=DRAFTS, verdict=[verdict("C"), Fail()])
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert (outcome.status, outcome.limit) == (Status.MAX_ROUNDS, Limit.JUDGE_FAILED)
    assert (outcome.reply, outcome.rounds[1].verdict.status) == ("first draft", Status.UNJUDGED)


async def test_a_writer_that_fails_at_once_is_an_error_and_later_is_not():
    with pytest.raises(ModelError) as raised:
        await Loop(ScriptedModel(writer=Fail("key"))).run("Hello")
    assert raised.value.failure.kind == "key"
    model = ScriptedModel(writer=["first draft", Fail()], verdict=verdict("C"))
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert (outcome.reply, outcome.limit) == ("first draft", Limit.WRITER_FAILED)


async def test_a_writer_that_repeats_itself_ends_the_turn():
    model = ScriptedModel(writer="the same", verdict=verdict("C"))
    outcome = await Loop(model).run(NOTE_REQUEST)
    assert (outcome.status, outcome.limit) == (Status.MAX_ROUNDS, Limit.REPEATED)
    assert model.beside_the_brief == ["writer", "verdict", "writer"]


async def test_a_turn_out_of_time_sends_its_best_draft():
    model = ScriptedModel(writer=["first draft", Slow(60, "late")], verdict=verdict("C"))
    outcome = await Loop(model, seconds=0.5).run(NOTE_REQUEST)
    assert (outcome.reply, outcome.limit) == ("first draft", Limit.TIME)


async def test_stopping_cancels_the_call_in_flight_and_keeps_the_rounds():
    gate, stop = Gate("second draft"), asyncio.Event()
    model = ScriptedModel(writer=["first draft", gate], verdict=verdict("C"))
    running = asyncio.create_task(Loop(model).run(NOTE_REQUEST, stop=stop))
    await gate.reached()
    stop.set()
    outcome = await running
    assert (outcome.status, outcome.reply) == (Status.CANCELLED, "first draft")


async def test_a_failed_check_or_a_cut_off_draft_costs_no_judge_call():
    drafts = ["one two three four five six", Reply("one", cut_off=True), "one two"]
    model = ScriptedModel(writer=drafts, verdict=verdict())
    outcome = await Loop(model).run("Describe rain in at most 3 words.")
    assert model.beside_the_brief == ["writer", "writer", "writer", "verdict"]
    assert [[f.kind for f in r.verdict.faults] for r in outcome.rounds] == [
        ["count"],
        ["cut_off"],
        [],
    ]
    assert "6" in model.asked("writer")[1].last
    assert outcome.status is Status.SATISFIED


async def test_where_every_draft_is_faulty_the_least_faulty_is_judged_but_cannot_pass():
    drafts = ["a b c d e", Reply("f g h i j", cut_off=True)]
    model = ScriptedModel(writer=drafts, verdict=verdict())
    outcome = await Loop(model, rounds=2).run("Use at most 3 words. " + NOTE_REQUEST)
    assert model.beside_the_brief == ["writer", "writer", "verdict"]
    assert (outcome.status, outcome.reply, outcome.score) == (Status.MAX_ROUNDS, "a b c d e", 100)


@pytest.mark.parametrize(
    ("request_text", "drafts"),
    [
        ("Explain tides in at most 3 words.", ["a b c d", "a b c d e f g h"]),
        ("Write a limerick about rain", ["The rain\nagain\non the pane\nin the lane", "It rains."]),
    ],
    ids=["words", "lines"],
)
async def test_of_two_drafts_that_miss_a_count_the_nearer_is_sent(request_text, drafts):
    model = ScriptedModel(writer=drafts, verdict=verdict(), repair={})
    outcome = await Loop(model, rounds=2).run(request_text)
    assert (len(outcome.rounds), outcome.reply) == (2, drafts[0])


@pytest.mark.parametrize(
    ("request_text", "code"),
    [(" \u200b\n", "empty_request"), ("a" * (MAX_REQUEST_CHARACTERS + 1), "request_too_long")],
    ids=["empty", "long"],
)
async def test_a_bad_request_is_refused_before_any_call(request_text, code):
    model = ScriptedModel("unused")
    with pytest.raises(BadInputError) as raised:
        await Loop(model).run(request_text)
    assert (raised.value.notice.code, model.requests) == (code, [])
