import os
import time
from functools import partial

import pytest

from loop.types import BadInputError
from redraft.documents import read_table, read_text
from redraft.documents.child import Limits, in_child
from tests.documents.office import zipped

SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


@pytest.mark.parametrize(
    ("read", "limits"),
    [
        (partial(time.sleep, 600), Limits(seconds=0.2)),
        (partial(os.urandom, 500_000_000), Limits(seconds=600, megabytes=100)),
        (os.abort, Limits(seconds=600)),
    ],
    ids=["time", "memory", "a crash"],
)
def test_a_reader_that_passes_a_limit_is_ended_and_the_file_refused(read, limits):
    with pytest.raises(BadInputError, match="file_too_heavy"):
        in_child("a.docx", read, limits)


def test_what_a_reader_prints_does_not_spoil_its_answer():
    assert in_child("a.docx", partial(os.write, 1, b"noise")) == 5


def test_a_python_file_among_the_hand_ins_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert read_text("a.html", b"<p>Safe</p>") == "Safe"


def test_one_long_string_in_many_cells_is_refused():
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006"
    kinds = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    rows = '<row><c t="s"><v>0</v></c></row>' * 2000
    content = zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{package}/content-types">'
            f'<Override PartName="/xl/workbook.xml" ContentType="{kinds}.sheet.main+xml"/>'
            f'<Override PartName="/xl/s.xml" ContentType="{kinds}.sharedStrings+xml"/></Types>',
            "xl/workbook.xml": f'<workbook xmlns="{SHEET}" xmlns:r="{office}"><sheets>'
            '<sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{package}/relationships">'
            f'<Relationship Id="a" Type="{office}/worksheet" Target="a.xml"/></Relationships>',
            "xl/a.xml": f'<worksheet xmlns="{SHEET}"><sheetData>{rows}</sheetData></worksheet>',
            "xl/s.xml": f'<sst xmlns="{SHEET}"><si><t>{"a" * 32_000}</t></si></sst>',
        }
    )
    with pytest.raises(BadInputError, match="file_unpacks_too_large"):
        read_table("a.xlsx", content)
