import pytest

from evaluation.generation.dataset import read_requests
from evaluation.generation.trial import GenerationTrial
from evaluation.sheet import Task
from loop import Loop
from tests.evaluation.sets import run, sheet
from tests.fakes.scripted import Fail, ScriptedModel, verdict

RUBRIC = "- Warmth (50 points)\n- Wit (50 points)"
SHORT = [{"kind": "count", "unit": "words", "max": 3}]


async def generate(model, row, path, **options):
    data = read_requests(sheet([row]), Task(), path, lambda language: None)
    return await run(GenerationTrial(data, Loop(model), {}, **options), path, "generation")


def counts(change):
    return change.first.count, change.final.count, change.rated_by


async def test_first_drafts_stand_beside_final_replies(tmp_path):
    model = ScriptedModel(writer=["Flat.", "Warm."], verdict=[verdict("C"), verdict()])
    report = await generate(model, {"request": "A toast.", "rubric": RUBRIC}, tmp_path)
    summary = report.summary
    assert counts(summary.rates["pass_rate"]) == (0, 1, "steering_judge")
    assert counts(summary.criteria["Wit"]) == counts(summary.dimensions["Wit"])
    assert summary.mean_score == {"first": 50, "final": 100}
    assert summary.rates["checks_passed"].final.of == 0
    assert (summary.mean_rounds, summary.usage.calls, summary.rating_usage.calls) == (2, 5, 0)


async def test_a_first_draft_that_code_sent_back_is_rated_afterwards(tmp_path):
    model = ScriptedModel(writer=["This is far too long.", "Hi."], verdict=verdict())
    summary = (await generate(model, {"request": "Say hi.", "checks": SHORT}, tmp_path)).summary
    assert counts(summary.rates["checks_passed"]) == (0, 1, "code")
    assert counts(summary.criteria["asked"]) == (1, 1, "steering_judge")
    assert (summary.usage.calls, summary.rating_usage.calls) == (4, 1)


async def test_a_first_draft_gets_no_credit_for_its_repair(tmp_path):
    written = "Rain on the window\nthe kettle sings\nnobody comes home"
    model = ScriptedModel(
        writer=written, repair={"2": ["the kettle begins to sing"]}, verdict=verdict()
    )
    row = {"request": "Write a poem.", "checks": [{"kind": "form", "name": "haiku"}]}
    [result] = (await generate(model, row, tmp_path)).details
    assert (result.rounds, result.first.text) == (1, written)
    assert (result.first.checks_passed, result.final.checks_passed) == (False, True)
    assert len(model.asked("brief")) == 1
    assert (result.usage + result.rating_usage).calls == len(model.requests)


async def test_an_independent_judge_has_the_last_word_and_sees_the_history(tmp_path):
    model, other = ScriptedModel(writer="Hi.", verdict=verdict()), ScriptedModel(verdict("D"))
    row = {"request": "Greet me.", "history": [{"role": "user", "content": "I am Ada."}]}
    report = await generate(model, row, tmp_path, independent=Loop(model, other))
    assert counts(report.summary.rates["pass_rate"]) == (0, 0, "independent_judge")
    assert "I am Ada." in other.requests[0].text
    assert "judges_disagree" in [each.kind for each in report.fix_first]


async def test_the_bare_model_is_sent_the_request_alone_and_never_revises(tmp_path):
    model = ScriptedModel(writer="This is far too long.", verdict=verdict())
    report = await generate(model, {"request": "Say hi.", "checks": SHORT}, tmp_path, bare=True)
    assert [each.text for each in model.asked("writer")] == ["Say hi."]
    assert report.summary.pass_rate == 0
    assert (report.summary.usage.calls, report.summary.rating_usage.calls) == (1, 2)
    [trouble] = report.fix_first
    assert (trouble.kind, trouble.cause, trouble.file) == ("check", "bare", "")


@pytest.mark.parametrize(("task", "file"), [("", "prompts/writer.md"), ("task.md", "task.md")])
async def test_the_prompt_to_change_is_the_operators_own_where_there_is_one(tmp_path, task, file):
    model = ScriptedModel(writer="This is far too long.", verdict=verdict())
    row = {"request": "Say hi.", "checks": SHORT}
    assert (await generate(model, row, tmp_path, task_file=task)).fix_first[0].file == file


async def test_an_unjudged_reply_is_neither_a_pass_nor_a_fail_but_code_still_counts(tmp_path):
    model = ScriptedModel(writer="Hi.", verdict=Fail())
    report = await generate(model, {"request": "Say hi.", "checks": SHORT}, tmp_path)
    assert (report.summary.pass_rate, report.summary.eval_failed) == (None, 1)
    assert report.summary.rates["checks_passed"].final.percent == 100
    assert report.details[0].worth_retrying


@pytest.mark.parametrize("bare", [False, True])
async def test_a_row_whose_brief_a_service_lost_is_tried_again(tmp_path, bare):
    model = ScriptedModel(writer="Hi.", verdict=verdict(), brief=Fail())
    [result] = (await generate(model, {"request": "Say hi."}, tmp_path, bare=bare)).details
    assert result.worth_retrying


async def test_a_false_claim_fails_a_reply_and_is_no_broken_limit(tmp_path):
    claim = {"quote": "It is 36", "program": "420 * 0.15", "stated": "36"}
    model = ScriptedModel(writer="It is 36.", verdict=verdict(claims=[claim]))
    report = await generate(model, {"request": "What is 15% of 420?"}, tmp_path)
    assert report.summary.pass_rate == 0
    assert report.summary.rates["checks_passed"].final.of == 0
    assert [each.kind for each in report.fix_first] == ["evidence"]
