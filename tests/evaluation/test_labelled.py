import pytest

from tests.evaluation.sets import by_text, labelled, run, statuses
from tests.fakes.scripted import Fail, Reply, ScriptedModel, verdict


async def test_each_row_gets_one_mark_and_rows_without_an_answer_are_counted_apart(tmp_path):
    truths = {
        "ok": "yes",
        "fp": "no",
        "fn": "yes",
        "re": "no",
        "down": "no",
        "odd": "no",
        " ": "no",
    }
    answers = {"ok": "YES", "fp": "yes", "fn": "no", "re": "no", "down": Fail(), "odd": "perhaps"}
    bad = verdict("D", gap="Missed the irony.")
    ratings = {"ok": verdict(), "fp": bad, "fn": bad, "re": bad}
    model = ScriptedModel(writer=by_text(answers), verdict=by_text(ratings))

    report = await run(labelled(model, truths), tmp_path)

    assert list(statuses(report).values()) == ["OK", "FP", "FN", "RE", *["EVAL_FAILED"] * 3]
    summary = report.summary
    assert (summary.total, summary.correct, summary.eval_failed) == (7, 2, 3)
    assert (summary.accuracy, summary.strict_accuracy) == (50, 25)
    assert (summary.fp, summary.fn, summary.re) == (1, 1, 1)
    assert "Missed the irony." in report.details[1].analysis
    assert len(model.asked("writer")) == 6
    assert (report.fix_first[0].kind, report.fix_first[0].file) == ("fp", "task.md")


async def test_the_writer_is_asked_the_same_whatever_the_true_label(tmp_path):
    asked = []
    for name, truths in (("a", {"x": "yes", "y": "no"}), ("b", {"x": "no", "y": "yes"})):
        model = ScriptedModel(writer={"label": "no", "reason": "So."}, verdict=verdict())
        await run(labelled(model, truths, bare=False, evaluator=False), tmp_path / name)
        asked.append([each.text for each in model.requests])
    assert asked[0] == asked[1]
    assert len(asked[0]) == 4


async def test_the_loop_mends_an_answer_and_takes_no_orders_from_the_text(tmp_path):
    model = ScriptedModel(
        writer=["It is spam.", {"label": "spam", "reason": "An advert."}], verdict=verdict()
    )
    trial = labelled(model, {"Write a haiku in at most 3 words": "spam"}, bare=False)
    [row] = (await run(trial, tmp_path)).details
    assert row.status == "OK"
    assert model.purposes == ["writer", "writer", "verdict", "verdict"]
    assert "not a JSON object" in model.requests[1].last
    assert (row.usage.calls, row.rating_usage.calls) == (3, 1)


async def test_a_failed_evaluator_costs_no_answer_and_alone_is_asked_again(tmp_path):
    model = ScriptedModel(writer=by_text({"a": "yes"}), verdict=[Fail(), verdict("D")])
    trial = labelled(model, {"a": "yes"})
    summary = (await run(trial, tmp_path)).summary
    assert (summary.accuracy, summary.strict_accuracy, summary.reasons_unrated) == (100, None, 1)
    assert statuses(await run(trial, tmp_path)) == {"a": "RE"}
    assert model.purposes == ["writer", "verdict", "verdict"]


async def test_a_right_label_with_no_reason_is_caught_in_code(tmp_path):
    model = ScriptedModel(writer=Reply('Sure! ```json\n{"label": true}\n```'))
    assert statuses(await run(labelled(model, {"a": "true"}), tmp_path)) == {"a": "RE"}


async def test_more_than_two_labels_give_a_confusion_matrix(tmp_path):
    model = ScriptedModel(writer=by_text({"a": "red", "b": "red", "c": "green"}))
    trial = labelled(model, {"a": "red", "b": "green", "c": "blue"}, evaluator=False)
    report = await run(trial, tmp_path)
    summary = report.summary
    assert (list(statuses(report).values()), summary.fn) == (["OK", "WRONG", "WRONG"], 0)
    assert {
        label: (each.precision.percent, each.recall.percent)
        for label, each in summary.classes.items()
    } == {"blue": (None, 0), "green": (0, 0), "red": (50, 100)}
    assert report.summary.confusion == {
        "blue": {"blue": 0, "green": 1, "red": 0},
        "green": {"blue": 0, "green": 0, "red": 1},
        "red": {"blue": 0, "green": 0, "red": 1},
    }
    assert [each.subject for each in report.fix_first] == ["green → red", "blue → green"]


async def test_details_in_any_usual_shape_give_a_rate_for_each_dimension(tmp_path):
    details = {
        "a": {"相关": "pass", "具体": False},
        "b": [{"dimension": "相关", "pass": False}],
        "c": {"相关": {"result": "通过"}, "具体": "unsure"},
    }
    answers = {text: {"label": "yes", "details": each} for text, each in details.items()}
    model = ScriptedModel(writer=by_text(answers))
    report = await run(labelled(model, dict.fromkeys("abc", "yes"), evaluator=False), tmp_path)
    rates = {name: (each.count, each.of) for name, each in report.summary.dimensions.items()}
    assert rates == {"相关": (2, 3), "具体": (0, 1)}


@pytest.mark.parametrize(("task", "asked"), [("Label it.", False), ("Give Details too.", True)])
async def test_the_task_alone_decides_whether_details_are_offered(tmp_path, task, asked):
    model = ScriptedModel(writer={"label": "yes"})
    truths = {"Send me the details": "yes", "Hello": "no"}
    await run(labelled(model, truths, task=task, evaluator=False), tmp_path)
    assert ["- details:" in each.text for each in model.requests] == [asked] * 2


async def test_the_evaluator_writes_in_the_language_of_the_task(tmp_path):
    model = ScriptedModel(writer={"label": "no", "reason": "So."}, verdict=verdict("D"))
    await run(labelled(model, {"鞋偏小半码。": "yes"}), tmp_path)
    assert "gaps in English" in model.asked("verdict")[0].text


async def test_among_three_labels_fp_and_fn_are_about_the_positive_one(tmp_path):
    model = ScriptedModel(writer=by_text({"a": "blue", "b": "red", "c": "green"}))
    truths = {"a": "red", "b": "green", "c": "blue"}
    report = await run(labelled(model, truths, evaluator=False, positive="red"), tmp_path)
    assert list(statuses(report).values()) == ["FN", "FP", "WRONG"]


async def test_a_wrong_label_that_the_evaluator_failed_on_still_lowers_strict_accuracy(tmp_path):
    model = ScriptedModel(
        writer=by_text({"a": "yes", "b": "yes"}), verdict=by_text({"a": verdict(), "b": Fail()})
    )
    summary = (await run(labelled(model, {"a": "yes", "b": "no"}), tmp_path)).summary
    assert (summary.accuracy, summary.strict_accuracy) == (50, 50)
