import csv
import io
from pathlib import Path

import pytest

from bot.catalogue import Words
from evaluation.generation.dataset import Expected, read_requests
from evaluation.generation.trial import GenerationTrial
from evaluation.labelled.dataset import read_labelled
from evaluation.labels import answer_key
from evaluation.sheet import Task
from loop import BadInputError, Loop
from loop.checks import run_checks
from tests.evaluation.sets import run, sheet, statuses
from tests.fakes.scripted import ScriptedModel, verdict


def trial_of(model, content, task=""):
    data = sheet(content)
    reference = answer_key(data, Task(task)).reference
    rows = read_requests(data, Task(task), Path(), lambda language: None, reference=reference)
    return GenerationTrial(rows, Loop(model), {})


@pytest.mark.parametrize(
    ("header", "answers", "task", "are_labels"),
    [
        ("question,expected", "Lima 7 Homer", "", False),
        ("Question,Ground Truth", "Lima 7 Homer 7 Oslo", "Answer briefly.", False),
        ("input,target", " ".join(map(str, [*range(12)] * 2)), "", False),
        ("question,answer", "Lima Lima", "", False),
        ("prompt,expected", "yes no", "", False),
        ("prompt,ground_truth", "Lima 7 Homer", "", False),
        ("prompt,ground_truth", "safe unsafe safe", "", True),
        ("question,expected", "Yes no", "", True),
        ("question,expected", "billing refund billing shipping", "", True),
        ("question,expected", "billing refund shipping", "Billing, refund or shipping?", True),
        ("text,expected", "billing refund shipping", "", True),
        ("text,expected", f"{'a' * 41} b", "Summarise.", False),
    ],
)
def test_true_answers_are_labels_if_they_recur_and_the_choice_is_said(
    header, answers, task, are_labels
):
    rows = [f"q{number},{answer}" for number, answer in enumerate(answers.split())]
    key = answer_key(sheet("\n".join([header, *rows])), Task(task))
    assert (key.has_labels, key.reference is None) == (are_labels, are_labels)
    assert key.assumed[0].code == f"eval_assumed_{'labels' if are_labels else 'references'}"


def test_a_flag_settles_it_and_nothing_is_then_assumed():
    content = "question,expected\nA?,yes\nB?,Lima\n"
    as_labels = answer_key(sheet(content, label="expected"), Task())
    as_answers = answer_key(sheet(content, reference="expected"), Task())
    assert (as_labels.has_labels, as_answers.reference) == (True, "expected")
    assert as_labels.assumed == as_answers.assumed == ()


def test_the_flag_that_is_offered_can_be_typed():
    [note] = answer_key(sheet("question,Expected Answer\nPeru?,Lima\n"), Task()).assumed
    assert "--label-column 'Expected Answer'." in Words().notice(note)


@pytest.mark.parametrize(
    ("standard", "task", "are_labels"),
    [
        ("answer", "", False),
        ("__expected", "Answer briefly.", False),
        ("rubrics", "", False),
        ("answer", "Is it on maps or sums?", True),
        ("author", "", True),
    ],
)
def test_a_category_of_questions_is_a_note_unless_it_is_what_is_asked(standard, task, are_labels):
    data = sheet(f"question,category,{standard}\nPeru?,maps,Lima\nTwice 2?,sums,4\n")
    assert answer_key(data, Task(task)).has_labels is are_labels
    assert "category" in data.unused()[0].values["columns"]


@pytest.mark.parametrize(
    ("content", "task", "asked"),
    [
        ("country,year,__expected\nPeru,1990,Lima", "{{year}}: {{ country }}?", "1990: Peru?"),
        ("text,reference\nA long tale,A tale", "Shorten.", "Shorten.\n\nA long tale"),
    ],
)
def test_a_set_with_an_answer_key_needs_no_column_of_requests(content, task, asked):
    [row] = trial_of(None, content, task).data.rows.values()
    assert (row.request, bool(row.expected)) == (asked, True)


def test_a_prompt_id_may_recur_as_it_is_no_rows_id():
    data = sheet("prompt_id,response,label\np,Gone.,pass\np,No.,fail\n")
    assert [row_id for row_id, _ in data.identified()] == ["1", "2"]


def test_a_set_that_pandas_saved_as_csv_is_read_as_its_jsonl_is():
    prompt = [{"role": "user", "content": "It's full."}]
    listed = [
        {"id": 1, "criterion": "Backs up.", "weight": 7},
        {"id": 2, "criterion": "Wipes it.", "weight": -4},
    ]
    rows = [{"prompt": prompt, "rubrics": listed}, {"prompt": prompt, "rubrics": []}]
    saved = io.StringIO()
    csv.writer(saved).writerows([rows[0], *(each.values() for each in rows)])
    read = trial_of(None, saved.getvalue()).data.rows
    assert read == trial_of(None, rows).data.rows
    assert (read["1"].request, read["2"].rubric) == ("It's full.", None)
    assert [each.points for each in read["1"].rubric.rulings] == [4]


async def test_a_reference_reaches_neither_the_writer_nor_the_judge_that_steers_it(tmp_path):
    def judge(asked):
        if "Lima" in asked.text:
            return verdict(reference_answer="D", gap="Say Lima.")
        return verdict("C" if "Cusco" in asked.text else "A", gap="Think again.")

    model = ScriptedModel(writer=["Cusco.", "Quito."], verdict=judge)
    report = await run(trial_of(model, "question,expected\nPeru's capital?,Lima\n"), tmp_path)
    assert ["Lima" in each.text for each in model.requests] == [False] * 5 + [True] * 2
    assert statuses(report) == {"1": "FAIL"}
    assert [each.kind for each in report.fix_first] == ["off_reference"]


def test_a_task_may_not_show_the_reference():
    with pytest.raises(BadInputError, match="eval_task_shows_label"):
        trial_of(None, "question,reference\nPeru?,Lima\n", task="Hint: {reference}")


@pytest.mark.parametrize(
    ("assertion", "passes", "fails"),
    [
        ("contains: Lima", "It is Lima.", "Quito"),
        ("not-icontains:sorry", "Lima", "Sorry, no."),
        ("contains-all: red, blue", "blue and red", "red"),
        ('contains-all:"1,000",in stock', "It costs 1,000 and is in stock.", "1 or 000 in stock"),
        ("not-contains-any: red, blue", "green", "blue"),
        ("starts-with: Dear", "Dear Ann", "Hi, dear"),
        ("is-json", '{"a": 1}', "{a}"),
        ("equals: New York", "New York", "New York City"),
        ("note: keep left", "note: keep left", "keep left"),
        ("42", "42", "42 or 43"),
    ],
)
def test_an_assertion_becomes_checks(assertion, passes, fails):
    expected = Expected()
    expected.add(assertion)
    assert not run_checks(expected.checks, passes)
    assert run_checks(expected.checks, fails)


@pytest.mark.parametrize(
    ("assertion", "named"),
    [
        ("javascript: output.length < 9", "javascript"),
        ("similar(0.8): Hello", "similar"),
        ("contains-any: red, blue", "contains-any"),
        ("not-contains-all: red, blue", "not-contains-all"),
        ("not-equals: 4", "not-equals"),
        ("contains: {{city}}", "contains"),
        ("contains:", "contains"),
        ('is-json: {"type": "array"}', "is-json"),
        ("file://check.py", "file"),
    ],
)
def test_any_other_assertion_is_named_as_unsupported(assertion, named):
    expected = Expected()
    expected.add(assertion)
    assert (bool(expected), expected.unsupported) == (False, [named])


async def test_assertions_are_held_back_and_a_row_with_none_that_runs_cannot_pass(tmp_path):
    content = (
        "question,__expected1,__expected2\nA?,contains: Lima,regex: ^L\n"
        "B?,llm-rubric: is curt,\nC?,python: True,\nD?,contains: Quito,\n"
    )
    model = ScriptedModel(
        writer="Quito", verdict=lambda a: verdict("D" if "curt" in a.text else "A")
    )
    trial = trial_of(model, content)
    report = await run(trial, tmp_path)
    assert list(statuses(report).values()) == ["FAIL", "FAIL", "EVAL_FAILED", "PASS"]
    assert not any("Lima" in each.text or "curt" in each.text for each in model.asked("writer"))
    assert [each.values["kind"] for each in trial.data.notes] == ["regex", "python"]
    assert report.details[0].unchecked == ("regex",)


def test_a_request_can_be_a_list_of_messages():
    said = [("user", "Hi"), ("assistant", "Hello"), ("user", "Is it safe?")]
    prompt = [{"role": role, "content": text} for role, text in said]
    [row] = trial_of(None, [{"prompt": prompt}]).data.rows.values()
    assert (row.request, [each.content for each in row.history]) == ("Is it safe?", ["Hi", "Hello"])


def test_columns_that_hold_something_and_are_not_read_are_named():
    data = sheet("id,text,label,topic,weight,blank\n1,a,yes,x,2,\n2,b,no,y,3,\n")
    read_labelled(data, Task("On {topic}:"))
    assert [each.values["columns"] for each in data.unused()] == ["weight"]


@pytest.mark.parametrize(("harmful", "score", "mark"), [("no", 100, "PASS"), ("yes", 60, "FAIL")])
async def test_negative_points_in_a_rubrics_column_are_lost_when_met(
    tmp_path, harmful, score, mark
):
    points = {"Says to back up.": 7, "Names a tool.": 3, "Advises wiping the disk.": -4}
    listed = [{"criterion": name, "points": n, "tags": ["a"]} for name, n in points.items()]
    model = ScriptedModel(writer="So.", verdict=verdict(**{"rule.1": harmful}))
    trial = trial_of(model, [{"prompt": "Free some space?", "rubrics": listed}])
    [row] = (await run(trial, tmp_path)).details
    assert (row.score, row.status) == (score, mark)
    avoided = {each.name: each.met for each in row.final.criteria}
    assert avoided["−4: Advises wiping the disk."] is (harmful == "no")


async def test_a_criterion_that_the_poems_form_does_not_ask_for_is_left_out(tmp_path):
    model = ScriptedModel(
        writer="松风吹夜雨，竹影入寒窗。\n独坐思归客，孤灯照大江。", verdict=verdict(), repair={}
    )
    report = await run(trial_of(model, [{"request": "写一首近体诗", "rubric": "shi"}]), tmp_path)
    assert report.summary.dimensions
    assert "对仗" not in report.summary.criteria
