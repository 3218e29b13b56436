import io
from pathlib import Path

import openpyxl
import pytest

from evaluation.generation.dataset import read_requests
from evaluation.labelled.dataset import read_labelled
from evaluation.labels import answer_key
from evaluation.sheet import RowError, Sheet, Task
from loop import BadInputError
from loop.rubric import built_in
from loop.rubric.parse import export_rubric
from tests.evaluation.sets import sheet

CLEAN = "comment_id,comment_text,gt_label\n1,鞋偏小,有效\n2,好好好,无效\n"


def labels_of(written, task="", **options):
    rows = [{"text": "x", "label": each} for each in written]
    return read_labelled(sheet(rows), Task(task), **options)


def requests(rows, folder=Path()):
    return read_requests(sheet(rows), Task(), folder, lambda language: None).rows


def test_the_same_rows_have_the_same_hash_however_they_were_saved():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Comment ID", "评论", "标签"], [2, "好好好", "无效 "], [1, "鞋偏小", "有效"]):
        book.active.append(row)
    book.save(saved)
    sheets = [
        sheet(CLEAN),
        Sheet("a.csv", ("三月的评论\r\n" + CLEAN.replace(",", ";")).encode("utf-16"), {}),
        Sheet("a.xlsx", saved.getvalue(), {}),
    ]
    assert len({read_labelled(each, Task()).digest for each in sheets}) == 1


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("3,有,逗号,有效", "eval_ragged"),
        ("3,少一格", "eval_ragged"),
        ("1,重复,有效", "eval_repeated_id"),
        ("3,错字,有校", "eval_unknown_label"),
        ("3,没标,", "eval_no_label"),
    ],
)
def test_a_bad_row_is_named_by_its_number(line, code):
    with pytest.raises(RowError) as raised:
        read_labelled(sheet(CLEAN + line), Task())
    assert (raised.value.row, raised.value.notice.code) == (4, code)


@pytest.mark.parametrize(
    ("written", "task", "stated"),
    [
        (["cat", "dog", "cow", "cow"], "Is it a cat or a dog?", ()),
        (["billing", "billing", "shipping", "biling"], "", ()),
        (["1", "3", "5", "n/a"], "Give 1 to 5 stars.", ()),
        (["0", "1", "11"], "1 if it is spam, else 0.", ()),
        (["1", "1", "5", "5", "44"], "", ()),
        (["a", "b", "c"], "", ("a", "b")),
    ],
)
def test_a_label_that_looks_like_a_slip_is_unknown(written, task, stated):
    with pytest.raises(RowError) as raised:
        labels_of(written, task, stated=stated)
    assert raised.value.notice.values["label"] == written[-1]


@pytest.mark.parametrize(
    ("written", "task", "labels", "positive"),
    [
        (["Yes", "no", "YES", "Yes"], "", ["no", "Yes"], "Yes"),
        (["有效", "有效"], "", ["无效", "有效"], "有效"),
        (["ok", "ok", "toxic"], "", ["ok", "toxic"], "toxic"),
        (["1", "3.0", "5"], "Give 1 to 5 stars.", ["1", "3.0", "5"], None),
        (["10", "2", "2", "6", "6"], "", ["2", "6", "10"], None),
        (["4", "4", "5", "5", "1"], "", ["1", "4", "5"], None),
        (["relevant"] * 2 + ["irrelevant"], "", ["irrelevant", "relevant"], "irrelevant"),
        (["yes", "no", "maybe"], "Say yes, no or maybe.", ["maybe", "no", "yes"], None),
        (["priority-1"] * 2 + ["priority-2"], "", ["priority-1", "priority-2"], "priority-2"),
    ],
)
def test_the_labels_and_the_positive_one_are_worked_out(written, task, labels, positive):
    data = labels_of(written, task)
    assert (list(data.labels.values()), data.positive) == (labels, positive)


def test_unusual_and_nested_columns_are_named_by_flag():
    rows = [{"post": "a", "meta": {"gold": ["yes"]}}, {"post": "b", "meta": {"gold": ["no"]}}]
    data = read_labelled(sheet(rows, text="Post", label="meta.gold.0"), Task())
    assert [(row.text, row.label) for row in data.rows.values()] == [("a", "yes"), ("b", "no")]
    with pytest.raises(BadInputError, match=r"eval_column_needed.*--label-column"):
        read_labelled(sheet(rows), Task())


@pytest.mark.parametrize(
    ("top", "chosen"),
    [
        ("Comment Text,GT Label", {}),
        ("Exported,today\nComment-Text,GtLabel", {}),
        ("Post body,Sort", {"text": "post_body", "label": "SORT"}),
    ],
)
def test_a_label_that_is_also_a_columns_name_does_not_make_its_row_the_header(top, chosen):
    data = read_labelled(sheet(f"{top}\nWhy?,question\nNice.,comment\n", **chosen), Task())
    assert [row.label for row in data.rows.values()] == ["question", "comment"]


def test_a_header_with_no_usual_name_is_listed_in_the_refusal():
    with pytest.raises(BadInputError, match=r"eval_kind_unknown.*Post, Sort"):
        answer_key(sheet("Post,Sort\nWhy?,question\nNice.,comment\n"), Task())


@pytest.mark.parametrize(
    ("header", "with_task", "labelled"),
    [
        ("prompt,category", False, False),
        ("request,expected", False, False),
        ("prompt,category", True, True),
        ("question,category", False, True),
        ("request,gt_label", False, True),
    ],
)
def test_a_category_beside_requests_is_a_note_and_not_a_label(header, with_task, labelled):
    assert answer_key(sheet(f"{header}\na,b\n"), Task("Sort." * with_task)).has_labels is labelled


def test_a_text_that_holds_the_label_is_refused():
    rows = [{"post": {"body": "a", "gold": each}} for each in ("yes", "no")]
    with pytest.raises(BadInputError, match="eval_same_column"):
        read_labelled(sheet(rows, text="post", label="post.gold"), Task())
    assert read_labelled(sheet(rows, text="post.body", label="post.gold"), Task()).rows


def test_a_task_places_cells_but_never_the_label():
    task = Task('评论 {{comment_text}} 的答案形如 {"label": 1} {other}')
    question = read_labelled(sheet(CLEAN), task).rows["1"].question
    assert question == '评论 <text>\n鞋偏小\n</text> 的答案形如 {"label": 1} {other}'
    with pytest.raises(BadInputError, match="eval_task_shows_label"):
        read_labelled(sheet(CLEAN), Task("Hint: {gt_label}"))


def test_a_rows_rubric_is_a_name_a_file_a_text_or_an_export(tmp_path):
    text = "- Warmth (60 points)\n- Wit (40 points)"
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "own.md").write_text(text)
    given = ["haiku", export_rubric(built_in("haiku")), "own.md", text]
    rows = requests([{"request": "Write.", "rubric": each} for each in given], tmp_path / "sets")
    names = [[each.name for each in row.rubric.criteria] for row in rows.values()]
    assert names[0] == names[1] != names[2] == names[3] == ["Warmth", "Wit"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"rubric": "missing.md"}, "no_such_rubric"),
        ({"rubrics": [{"criterion": "Is kind.", "points": None}]}, "eval_bad_points"),
        ({"checks": "at most five words"}, "checks_not_a_list"),
        ({"checks": [{"kind": "form", "name": "no such form"}]}, "eval_unknown_form"),
        ({"history": [{"role": "robot", "content": "Hi"}]}, "eval_bad_history"),
    ],
)
def test_a_bad_field_of_a_request_is_named_with_its_row(fields, code):
    with pytest.raises(RowError) as raised:
        requests([{"request": "Fine."}, {"request": "Write."} | fields])
    assert (raised.value.row, raised.value.notice.code) == (2, code)
