import json
from decimal import Decimal

import pytest

from loop.rubric.parse import export_rubric, find_rubric, read_rubric
from redraft.documents import read_rubric_file
from tests.loop.rubric.summary import summary

ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"]


@pytest.fixture
def folder(shared):
    return shared / "cases" / "rubrics"


def read(path):
    if "request" in path.name:
        return find_rubric(path.read_text("utf-8")).rubric
    return read_rubric_file(path.name, path.read_bytes())


def files(folder):
    return sorted(path for path in folder.iterdir() if path.name != "expected.json")


def test_every_sample_gives_its_reference_values(folder):
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        rubric = read(folder / name)
        found = {
            "total": rubric.total,
            "pass_mark": rubric.pass_mark,
            "points": [dimension.points for dimension in rubric.dimensions],
            "criteria": len(rubric.criteria),
            "warns": bool(rubric.warnings),
        }
        wanted = {"pass_mark": None, "warns": False} | expected
        wanted.pop("note", None)
        assert {key: found[key] for key in wanted} == wanted, name
        assert read_rubric(export_rubric(rubric)) == rubric, name


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_sample_saved_on_windows_reads_the_same(folder, encoding):
    for path in files(folder):
        text = path.read_text("utf-8-sig").replace("\n", "\r\n")
        assert read_rubric_file(path.name, text.encode(encoding)) == read(path), path.name


def test_a_sample_reads_the_same_pasted_as_uploaded(folder):
    for path in files(folder):
        assert read_rubric(path.read_text("utf-8-sig")) == read(path), path.name


def test_a_sample_is_found_under_a_request(folder):
    task = "Write about the sea."
    for path in (path for path in files(folder) if path.suffix != ".csv"):
        found = find_rubric(f"{task}\n\nUse this rubric:\n{path.read_text('utf-8-sig')}")
        assert (found.task, summary(found.rubric)) == (task, summary(read(path))), path.name


@pytest.mark.parametrize("name", ["song-ci-request.txt", "song-ci-request-flattened.txt"])
def test_the_ci_request_keeps_its_poem_and_gives_form_to_code(shared, name):
    request = (shared / "cases" / name).read_text("utf-8")
    found = find_rubric(request)
    assert found.task == request[: request.index("如果按照")].strip()
    aspects = [criterion.aspects for criterion in found.rubric.criteria]
    assert aspects == [("structure",), ("tone",), ("rhyme",), *[()] * 6]
    assert all(each.description for each in found.rubric.criteria + found.rubric.dimensions)


def test_the_exam_rubric_has_its_bands_deductions_and_cap(folder):
    rubric = read(folder / "exam-essay.txt")
    assert summary(rubric) == (
        "60/42: 内容 20 <17-20 12-16 7-11 0-6>; 表达 20 <17-20 12-16 7-11 0-6>; "
        "发展 20 <17-20 12-16 7-11 0-6>; "
        "has_title deduct=2; word_count deduct=1 per=50 min=800; "
        "typo_count deduct=1 per=1 max_deduction=5; word_count below=400 max_score=20"
    )
    assert rubric.checks == ()


def test_a_file_keeps_its_own_ids_and_ratings(folder):
    rubric = read(folder / "prosecutor.json")
    assert [each.id for each in rubric.criteria] == [f"e{n}" for n in range(1, 12)]
    assert rubric.ratings["B"] == Decimal(85)
