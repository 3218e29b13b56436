import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.catalogue import Words
from bot.cli.metadata import read_metadata
from loop.rubric import Deduction, Rubric
from loop.types import BadInputError
from tests.documents.office import saved, workbook

RUBRIC = Rubric(deductions=(Deduction(name="Late", field="days_late", deduct=1),))
FIELDS = {"word_count": 1234, "has_title": True, "days_late": 2.5, "counted_as": "given"}
OBJECT = '{"word_count": 1234, "has_title": true, "days_late": 2.5}'
SHEET = [["Class 9"], [], ["File", "Words", "has_title", "days_late"], ["ann", 1234, True, 2.5]]


def read(content, name="meta"):
    return read_metadata(name, content.encode() if isinstance(content, str) else content, RUBRIC)


@pytest.mark.parametrize(
    "content",
    [
        OBJECT,
        OBJECT.encode("utf-16"),
        f'{{"metadata": {OBJECT}}}',
        f'{{"ann.txt": {OBJECT}, "bob.txt": {{"word_count": 1}}}}',
        f'[{{"file": "class/ann.txt", {OBJECT[1:]}]',
        '{"wordCount": "1234", "hasTitle": "True", "days_late": "2.5", "typo_count": null}',
        'file,word_count,has_title,days_late\nbob.txt,1,no,\nANN.TXT,"1,234",yes,2.5',
        "Class 9\n\nFile name;Word count;Has title;Days late\r\nC:\\9\\ann.txt;1 234;1;2,5\r\n;;;",
        "文件名,字数,有无标题,days_late\nann,１２３４字,有,2.5".encode("gbk"),
        "student\tword_count\thas_title\tdays_late\nann\t1234.0\tTRUE\t2.5\nbob\t1\tFALSE\t0",
        "word_count,has_title,days_late\n1.234E+03,true,2.5",
        "field,value\nword_count,1234\nhas_title,true\ndays_late,2.5",
        "word_count,1234\nhas_title,true\ndays_late,2.5",
        saved(workbook(SHEET)),
    ],
    ids=range(14),
)
def test_metadata_as_people_save_it_gives_the_same_fields(content):
    assert read(content).of("class/ann.txt") == FIELDS


def test_yaml_is_read_like_json():
    content = "ann.txt:\n  word_count: 1234\n  has_title: yes\n  days_late: 2.5"
    assert read(content, "meta.yaml").of("ann.txt") == FIELDS


def test_two_fields_are_not_taken_for_a_list_of_pairs():
    assert read('{"typo_count": 2, "class": "9b"}').of("a") == {"typo_count": 2, "class": "9b"}


def test_files_of_one_name_are_told_apart_by_their_folders():
    supplied = read("file,typo_count\n9a/ann.txt,1\n9b/ann.txt,2")
    assert supplied.of("/home/me/9b/ann.txt") == {"typo_count": 2}
    assert supplied.of("ann.txt") is None
    assert supplied.of("9c/ann.txt") is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"typo_count": -1}', "typo_count is “-1”"),
        ('{"typo_count": true}', "whole number"),
        ('{"has_title": "maybe"}', "true or false"),
        ("file;word_count\nann;1.000", "(ann), word_count is “1.000”"),
        ("file;days_late\nann;1,234", "plain number"),
        ("file,word_count\nann,1,234", "Row 2"),
        ("file,word_count\n,12", "names no file"),
        ("file,word_count\nann,1\nann,2", "two different rows"),
        ("word_count,has_title\n1,true\n2,false", "add a column “file”"),
        ('{"word_count": 1,', "not valid JSON"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInputError) as refused:
        read(content)
    assert cause in Words().notice(refused.value.notice)


PIECES = [*'{}[]",;:\n 1.-', "file", "word_count", "has_title", "metadata", "true", "ann"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_content_is_read_or_refused(content):
    try:
        fields = read(content).of("ann.txt") or {}
    except BadInputError as error:
        assert Words().notice(error.notice)
    else:
        assert isinstance(fields.get("word_count", 0), int)
