import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.catalogue import LANGUAGES, Words
from loop.types import BadInputError
from redraft.documents import read_table, write_csv
from tests.documents.office import saved, workbook

RECORDS = [{"name": "Ana, Jr", "score": "3"}, {"name": "李明", "score": "4"}]
SAVINGS = {
    "commas": ('name,score\n"Ana, Jr",3\n李明,4\n', [2, 3]),
    "semicolons": ("name;score\r\nAna, Jr;3\r\n;\r\n李明;4", [2, 4]),
    "tabs": ("name\tscore\t\nAna, Jr\t3\t\n李明\t4\t\n", [2, 3]),
    "a declared separator": ("sep=|\nname|score\nAna, Jr|3\n李明|4\n", [3, 4]),
    "title rows": ('Class 9\n\n name , score\n"Ana, Jr",3\n李明,4\n', [4, 5]),
    "json": ('[{"name": "Ana, Jr", "score": 3},\n{"score": "4", "name": "李明"}]', [1, 2]),
    "wrapped json": (
        '{"rows": [\n{"name":"Ana, Jr","score":3},{"name":"李明","score":4}]}',
        [1, 2],
    ),
    "jsonl": ('{"name": "Ana, Jr", "score": 3}\n\n{"name": "李明", "score": 4}\n', [1, 3]),
    "a code fence": ('```\n{"name":"Ana, Jr","score":3}\n{"name":"李明","score":4}\n```', [2, 3]),
}


def records(table):
    return [table.record(row) for row in table.rows]


@pytest.mark.parametrize(("text", "numbers"), SAVINGS.values(), ids=list(SAVINGS))
def test_a_table_is_the_same_however_saved_and_rows_keep_their_numbers(text, numbers):
    table = read_table("data.csv", text.encode("gbk"))
    assert (records(table), [row.number for row in table.rows]) == (RECORDS, numbers)


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    rows = [["Class 9"], [], ["name", "score"], ["Ana, Jr", 3.0], ["李明", 4]]
    content = saved(workbook([["by", "me"]], rows))
    table = read_table("data.xlsx", content, columns=["Name"])
    assert (records(table), [row.number for row in table.rows]) == (RECORDS, [4, 5])


def test_names_of_column_groups_are_not_the_header():
    table = read_table("a.csv", b"Who,,Marks\nid,name,score\n1,Ana,3\n2,Li,4\n")
    assert table.header == ("id", "name", "score")


def test_a_row_after_a_cell_of_many_lines_has_its_own_line_number():
    table = read_table("a.csv", f'a,b\n"x\n{"y" * 300_000}",1\nz,2\n'.encode())
    assert [row.number for row in table.rows] == [2, 4]


def test_repeated_names_and_ragged_rows_stay_visible():
    table = read_table("a.csv", b"a,a,b\n1,2,3\n1,2\n1,2,3,4\n1,2,3\n")
    assert records(table)[1] == {"a": "1", "a 2": "2", "b": ""}
    assert [table.is_ragged(row) for row in table.rows] == [False, True, True, False]


@pytest.mark.parametrize(
    ("content", "code", "values"),
    [
        (b"a\n1\n2\n3\n4\n", "file_too_many_rows", {"limit": 3}),
        (b'a,b\n1,2\n"3,4\n5,6\n', "file_open_quote", {"line": 3}),
        (b'{"a": 1}\n{"a": 2}\n{"a": \n', "file_bad_json", {"line": 3}),
        (b'[{"a": 1}, 5]', "file_row_not_object", {"line": 2}),
        (b"[" * 100_000, "file_too_deep", {}),
        (saved(workbook([[None] * 1500 + ["far"]])), "file_sheet_too_large", {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_its_place_or_limit(content, code, values):
    with pytest.raises(BadInputError) as refusal:
        read_table("a.csv", content, max_rows=3)
    notice = refusal.value.notice
    assert (notice.code, notice.values | values) == (code, notice.values)
    assert all("a.csv" in Words(each).notice(notice) for each in LANGUAGES)


def test_written_csv_has_a_mark_and_no_formulas():
    content = write_csv([["=1+1", " @a", "-2+3", "a;=b", -2, Decimal("1E+1"), None, "李"]])
    assert content == "\ufeff'=1+1,' @a,'-2+3,a;'=b,-2,10,,李\r\n".encode()


@given(st.lists(st.lists(st.text('ab ,;"\n\t李', max_size=6), min_size=2, max_size=2), max_size=4))
def test_what_the_csv_module_writes_is_read_back(rows):
    rows = [[f"x{cell}" for cell in row] for row in rows]
    buffer = io.StringIO()
    csv.writer(buffer).writerows([["first", "second"], *rows])
    table = read_table("a.csv", buffer.getvalue().encode(), columns=["first"])
    assert [list(row.cells) for row in table.rows] == rows
