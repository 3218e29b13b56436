from pathlib import Path

import pytest

from evaluation.judging.dataset import read_judging
from evaluation.judging.trial import JudgingTrial
from evaluation.sheet import RowError, Sheet, Task
from loop import BadInputError, Loop
from loop.rubric.parse import read_rubric
from tests.evaluation.sets import run, sheet, statuses
from tests.fakes.scripted import Fail, ScriptedModel, verdict


def read(table, rubric=None, **options):
    return read_judging(table, Task(), Path(), lambda language: rubric, **options)


async def hear(table, path, entry=None, rubric=None, **options):
    """Unless told otherwise, the judge gives a text such as `grade B` that rating."""
    model = ScriptedModel(entry or (lambda asked: verdict(asked.last.split("grade ")[1][0])))
    data = read(table, rubric)
    return await run(JudgingTrial(data, Loop(model), {}, **options), path, data.kind)


def percents(rates):
    return {name: each.percent for name, each in rates.items()}


async def test_verdicts_give_false_passes_recall_and_kappa_beside_the_baseline(tmp_path):
    given = [("A", [True, True])] * 3 + [("D", [True]), ("A", [True, False]), ("D", "fail")]
    rows = [{"prompt": "Go.", "response": f"grade {a}", "strict": b} for a, b in given]
    report = await hear(sheet(rows, truth="strict"), tmp_path)
    assert percents(report.summary.rates) == {
        "accuracy": 66.7,
        "false_pass_rate": 50,
        "failure_recall": 50,
        "false_fail_rate": 25,
        "invented_quotes": None,
    }
    assert percents(report.summary.baselines) == {"always_pass": 66.7}
    assert report.summary.coefficients["kappa"].value == pytest.approx(0.25)


async def test_swapping_a_pair_changes_nothing_and_a_tie_is_not_right(tmp_path):
    given = [("A", "C", 1), ("C", "A", 2), ("A", "C", 2), ("B", "B", 1)]
    rows = [
        {"input": "Go.", "output_1": f"grade {a}", "output_2": f"grade {b}", "label": label}
        for a, b, label in given
    ]
    report = await hear(sheet(rows), tmp_path)
    assert list(statuses(report).values()) == ["OK", "OK", "WRONG", "TIE"]
    assert (report.summary.accuracy, report.summary.rates["ties"].percent) == (50, 25)


async def test_scores_give_a_correlation_and_need_something_to_judge_by(tmp_path):
    table = sheet("text,score\ngrade A,5\ngrade C,3.5\ngrade D,1\n")
    report = await hear(table, tmp_path, rubric=read_rubric("- Wit (5 points)\n- Ease (5 points)"))
    assert [each.score for each in report.details] == [100, 50, 0]
    assert report.summary.coefficients["spearman"].value == pytest.approx(1)
    with pytest.raises(BadInputError, match="eval_nothing_to_judge_by"):
        read(table)


async def test_invented_quotes_are_counted_and_a_failed_judge_is_not(tmp_path):
    quoting = verdict(asked={"evidence": ["the sea", "the moon"]})
    table = sheet("prompt,response,label\nGo.,By the sea.,pass\nGo.,Inland.,fail\n")
    summary = (await hear(table, tmp_path, [quoting, Fail()])).summary
    assert summary.rates["invented_quotes"].percent == 50
    assert (summary.accuracy, summary.eval_failed) == (100, 1)


@pytest.mark.parametrize(("with_checks", "status"), [(False, "FP"), (True, "OK")])
async def test_code_helps_the_judge_only_when_asked(tmp_path, with_checks, status):
    table = sheet("prompt,response,label\nAnswer in at most 2 words.,This has four words.,fail\n")
    report = await hear(table, tmp_path, verdict(), with_checks=with_checks)
    assert report.details[0].status == status


@pytest.mark.parametrize(
    ("content", "truths"),
    [
        ("prompt,chosen,rejected\nGo.,a,b\n", ["1"]),
        ("prompt,response_a,response_b,winner\nGo.,a,b,B\nGo.,a,b,tie\n", ["2", "tie"]),
        ("prompt,output_1,output_2,label\nGo.,a,b,0\nGo.,a,b,1\n", ["1", "2"]),
        ("prompt,response,label\nGo.,a,1\nGo.,a,0\n", ["pass", "fail"]),
    ],
)
def test_usual_ways_to_write_the_truth_are_read(content, truths):
    assert [row.truth for row in read(sheet(content)).rows.values()] == truths


def test_an_unusual_verdict_is_refused_until_the_passing_label_is_named():
    table = sheet("prompt,response,label\nGo.,a,keep\nGo.,b,drop\n")
    with pytest.raises(RowError, match="eval_unknown_verdicts"):
        read(table)
    assert [row.truth for row in read(table, passing="keep").rows.values()] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("name", "baseline"),
    [("ifeval-gpt4.jsonl", {"always_pass": 75.5}), ("llmbar-natural.json", {"longer_wins": 56})],
)
async def test_the_baselines_of_public_sets_are_the_known_ones(shared, tmp_path, name, baseline):
    table = Sheet(name, (shared / "data" / "judging" / name).read_bytes(), {})
    summary = (await hear(table, tmp_path, verdict())).summary
    assert percents(summary.baselines) == baseline
    # Not quite 0, since code alone fails one answer, whose Python does not parse.
    assert summary.coefficients["kappa"].value == pytest.approx(0, abs=0.01)


def test_the_judge_is_never_shown_the_true_label():
    rows = [{"prompt": "Go.", "response": "Gone.", "meta": {"gold": "pass"}}]
    with pytest.raises(BadInputError, match="eval_task_shows_label"):
        read_judging(sheet(rows, truth="meta.gold"), Task("{meta}"), Path(), lambda language: None)
    with pytest.raises(BadInputError, match="eval_same_column"):
        read(sheet(rows, response="meta", truth="meta.gold"))


def test_a_slip_for_the_label_of_a_pass_is_not_taken_for_a_fail():
    labels = ("approved", "approved", "unapproved", "aproved")
    rows = [{"prompt": "Go.", "response": "Gone.", "label": each} for each in labels]
    with pytest.raises(RowError) as raised:
        read(sheet(rows), passing="approved")
    assert raised.value.row == 4


async def test_a_marked_text_is_put_to_the_judge_as_grade_puts_it(tmp_path):
    rubric, task = read_rubric("- Wit (5 points)\n- Ease (5 points)"), "Amuse me in 50 words."
    data = read(sheet(f"prompt,text,score\n{task},A pun.,5\n{task},A jest.,4\n"), rubric)
    tested, grading = (ScriptedModel(verdict(), brief={"intent": "write"}) for _ in range(2))
    await run(JudgingTrial(data, Loop(tested), {}), tmp_path, data.kind)
    await Loop(grading).grade("A pun.", rubric, task=task, proofread=True)
    assert grading.asked("verdict")[0].text in [each.text for each in tested.asked("verdict")]
    assert len(tested.asked("brief")) == 1


async def test_a_false_fail_that_a_claim_caused_is_shown_with_that_claim(tmp_path):
    claim = {"quote": "It is 63", "program": "420 * 0.16", "stated": "63"}
    rows = [{"prompt": "What is 15% of 420?", "response": "It is 63.", "label": "pass"}]
    [trouble] = (await hear(sheet(rows), tmp_path, verdict(claims=[claim]))).fix_first
    assert trouble.kind == "false_fail"
    assert trouble.examples[0].comment.values["program"] == "420 * 0.16"
