import csv
import json

import pytest

from tests.bot.essays import (
    ESSAY,
    PROPOSAL,
    PROSE,
    RUBRIC,
    TYPO,
    UNMARKED,
    UNTITLED,
    as_docx,
    zip_bomb,
)
from tests.bot.features.grading.classroom import unzipped
from tests.bot.harness import WRITE, with_length
from tests.documents.office import photo, zipped
from tests.fakes.scripted import Fail, verdict


@pytest.fixture
def put(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_worked_example_gives_its_figures(redraft, model, put, shared):
    model.script(verdict=verdict("B", e1="A", e4="A", e9="A"))
    metadata = put("m.json", '{"word_count": 856, "has_title": true, "typo_count": 2}')
    rubric = str(shared / "cases/rubrics/prosecutor.json")
    essay = put("a.txt", "图书馆\n\n图书馆不向来者索取什么。")
    done = redraft("grade", essay, "--rubric", rubric, "--metadata", metadata, "--json")
    (report,) = lines(done)
    summary = report["scoring_summary"]
    assert list(summary["dimension_scores_100"].values()) == [92.5, 85, 88, 90]
    figures = ("weighted_total_score_100", "quality_score", "total_deduction", "final_score")
    assert [summary[each] for each in figures] == [89.43, 53.66, 2, 51.66]
    assert summary["deductions"]["错别字检查"]["deduction_value"] == 2
    assert (done.returncode, len(report["evaluation_details"])) == (0, 11)


@pytest.mark.parametrize(
    ("length", "deducted", "final", "code"), [(720, 6, 41, 1), (799, 5, 42, 0), (399, 13, 20, 1)]
)
def test_an_exam_essay_earns_points_within_bands(
    redraft, model, put, shared, length, deducted, final, code
):
    typos = [("以经", "已经"), ("再家", "在家"), ("高性", "高兴"), ("以经", "已经")]
    model.script(
        verdict=verdict(
            c1={"rating": "一等", "points": 18},
            c2={"rating": "二等", "points": 15},
            c3={"rating": "二等", "points": 14},
            typos=[{"quote": wrong, "correction": right} for wrong, right in typos],
        )
    )
    essay = put("a.txt", ("我以经再家了，心里很高性。" * 70)[: length - 1] + "。")
    rubric = str(shared / "cases/rubrics/exam-essay.txt")
    done = redraft("grade", essay, "--rubric", rubric, "--json")
    summary = lines(done)[0]["scoring_summary"]
    figures = [summary[each] for each in ("quality_score", "total_deduction", "final_score")]
    assert (figures, done.returncode) == ([47, deducted, final], code)


def test_bad_files_among_a_class_lose_none_of_the_others(redraft, model, put, tmp_path):
    model.script(verdict=verdict(typos=[TYPO]))
    files = [
        put("ann.docx", as_docx(ESSAY)),
        put("scan.pdf", b"%PDF-1.7"),
        put("bomb.docx", zip_bomb()),
        put("novel.txt", "word " * 9000),
        str(tmp_path / "absent.txt"),
        put("bob.txt", UNTITLED.encode("utf-16")),
    ]
    table = tmp_path / "marks.csv"
    done = redraft("grade", *files, "--rubric", put("r.txt", RUBRIC), "--json", "--csv", str(table))
    assert done.returncode == 2
    assert [each["file"] for each in lines(done)] == files
    assert [each["score"] for each in lines(done)] == [49, None, None, None, None, 48]
    for said in ("is a PDF", "30 MB", "novel.txt has 45,000", "[6/6]", "2 of 6 graded"):
        assert said in done.stderr
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [row["final_score"] for row in rows] == ["49.00", "", "", "", "", "48.00"]
    assert "is a PDF" in rows[1]["notes"]
    assert model.purposes == ["verdict", "verdict"]


def test_a_prose_rubric_and_the_task_are_read_once_for_all_the_files(redraft, model, put):
    model.script(rubric=PROPOSAL, brief=WRITE)
    files = [put(f"{number}.txt", ESSAY) for number in range(3)]
    done = redraft("grade", *files, "--rubric", put("r.txt", PROSE), "--task", "On libraries.")
    assert done.stdout.count("Clear line of thought · A") == 3
    assert model.purposes == ["rubric", "brief", "verdict", "verdict", "verdict"]
    assert all("On libraries." in asked.text for asked in model.asked("verdict"))


@pytest.mark.parametrize("failures", [0, 1])
def test_the_task_is_read_once_for_all_the_files_unless_that_fails(redraft, model, put, failures):
    model.script(brief=["No idea."] * failures + [with_length("Ten words are plenty", max=10)])
    files = [put(f"{number}.txt", ESSAY) for number in range(6)]
    rubric = put("r.txt", RUBRIC)
    done = redraft("grade", *files, "--rubric", rubric, "--task", "Ten words are plenty.")
    assert done.stdout.count("and the limit is 10.") == 6 - failures
    assert len(model.asked("brief")) == 1 + failures


def test_each_file_takes_its_own_row_of_the_metadata(redraft, put):
    files = [put(name, ESSAY) for name in ("ann.md", "bob.md", "cy.md")]
    table = put("m.csv", "File;Typos;Word count\nbob;9;\nann.md;1;700\n")
    done = redraft("grade", *files, "--rubric", put("r.txt", RUBRIC), "--metadata", table)
    assert "no row for" in done.stderr
    assert [line for line in done.stdout.splitlines() if line.startswith("Total")] == [
        f"Total: {score}/50" for score in (49, 45, 50)
    ]
    assert "Length: 700. That figure comes from the metadata file." in done.stdout


@pytest.mark.parametrize(
    ("rubric", "answer", "status", "code"),
    [
        (RUBRIC, verdict("C"), "needs_revision", 1),
        (UNMARKED, verdict("C"), "satisfied", 0),
        (RUBRIC, Fail("key"), "unjudged", 1),
    ],
    ids=["below the mark", "no mark", "no judge"],
)
def test_the_exit_code_follows_the_verdict(redraft, model, put, rubric, answer, status, code):
    model.script(verdict=answer)
    done = redraft("grade", "-", "--rubric", put("r.txt", rubric), "--json", stdin=ESSAY)
    assert (lines(done)[0]["status"], done.returncode) == (status, code)


def test_bad_options_are_refused_before_any_call(redraft, model, put, tmp_path):
    essay = put("ann.txt", ESSAY)
    for options, cause in {
        ("--csv", essay): "one of the files being read",
        ("--csv", str(tmp_path / "no/marks.csv")): "cannot be written",
        ("--metadata", put("m.csv", "file,typo_count\nzed,1")): "No row of m.csv",
    }.items():
        done = redraft("grade", essay, "--rubric", "email", "--json", *options)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr
    assert not model.requests


def test_a_folder_with_a_zip_and_a_form_gives_lines_a_table_and_pages(
    redraft, model, put, tmp_path
):
    (tmp_path / "class").mkdir()
    put("class/ann.txt", ESSAY)
    put("class/late.zip", zipped({"bob.docx": as_docx(UNTITLED), "cy.gdoc": '{"doc_id": "1"}'}))
    put("class/form.csv", f'Name,Essay\nDee Li,"{UNTITLED}"\nDee Li,"{UNTITLED} Trams too."\n')
    outputs = ("--csv", "marks.csv", "--pages", "pupils.zip", "--json")
    done = redraft("grade", "class", "--rubric", put("class/r.txt", RUBRIC), *outputs)
    assert [(line["file"], line["score"]) for line in lines(done)] == [
        ("class/ann.txt", 50),
        ("class/form.csv:2", 48),
        ("class/form.csv:3", 48),
        ("class/bob.docx", 48),
        ("class/cy.gdoc", None),
    ]
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["pupil"] for row in csv.DictReader(table)] == ["ann", "Dee Li", "bob", "cy"]
    pages = unzipped((tmp_path / "pupils.zip").read_bytes())
    assert list(pages) == ["ann.html", "Dee Li.html", "bob.html"]
    assert "<ins> Trams too.</ins>" in pages["Dee Li.html"]
    assert "Lowest 48 · median 48 · highest 50" in done.stderr


def test_a_jobs_own_files_in_the_folder_are_not_graded_on_a_second_run(redraft, put, tmp_path):
    (tmp_path / "class").mkdir()
    put("class/ann.txt", ESSAY)
    table = put("class/m.csv", "Name,File,Remark\nAnn,ann.txt,Handed in on the last day\n")
    given = ("--rubric", put("class/r.txt", RUBRIC), "--metadata", table, "--json")
    outputs = ("--csv", "class/marks.csv", "--pages", "class/pupils.zip")
    for _ in range(2):
        done = redraft("grade", "class", *given, *outputs)
        assert [line["file"] for line in lines(done)] == ["class/ann.txt"]


def test_a_photo_is_graded_by_its_transcript_under_a_corrected_rubric(redraft, model, put):
    model.script(writer=UNTITLED, amendment={"criteria": [], "remove": ["c2"]})
    rubric = ("--rubric", put("r.txt", UNMARKED), "--correct", "forget style")
    [line] = lines(redraft("grade", put("ann.jpg", photo("A page")), *rubric, "--json"))
    assert (line["transcript"], line["score"], line["usage"]["calls"]) == (UNTITLED, 30, 2)


def test_standard_input_is_no_pupils_name(redraft, model, put, tmp_path):
    model.script(verdict=verdict())
    table, pages = tmp_path / "marks.csv", tmp_path / "pupils.zip"
    outputs = ("--csv", str(table), "--pages", str(pages))
    redraft(
        "grade", "-", "--rubric", put("r.txt", RUBRIC), *outputs, stdin="# Trams\n\nThey glide."
    )
    assert next(csv.DictReader(table.read_text("utf-8-sig").splitlines()))["pupil"] == ""
    assert list(unzipped(pages.read_bytes())) == ["Trams.html"]
