import docx
import pytest

from loop.rubric.parse import Unsure
from redraft.documents import read_rubric_file
from tests.documents.office import add_table, saved, workbook
from tests.loop.rubric.summary import summary

ROWS = [["Criterion", "Points"], ["Plot", 7.5], ["Prose", 2.5]]


@pytest.mark.parametrize(
    "text",
    [
        "Criterion;Points\r\nPlot;7,5\r\n;\r\nProse;2,5\r\nTotal;10\r\n",
        "sep=;\nCriterion;Points\nPlot;7,5\nProse;2,5",
        "Year 9 stories,,\n,,\n,Criterion,Points\n,Plot,7.5\n,Prose,2.5\n",
        "Points\tCriterion\n7.5\tPlot\n2.5\tProse\n",
        "Plot,7.5\nProse,2.5\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert summary(read_rubric_file("r.csv", text.encode("utf-16"))) == "10: Plot 7.5; Prose 2.5"


def test_a_workbook_is_read_whatever_its_name_and_keeps_its_sheet_of_notes():
    rubric = read_rubric_file("r.csv", saved(workbook([["Be kind."]], ROWS)))
    assert (summary(rubric), rubric.description) == ("10: Plot 7.5; Prose 2.5", "Be kind.")


@pytest.mark.parametrize("other", [ROWS, [["Late work loses 2 points."]]])
def test_a_workbook_with_more_on_another_sheet_is_handed_over_whole(other):
    unsure = read_rubric_file("r.xlsx", saved(workbook(ROWS, other)))
    assert isinstance(unsure, Unsure)
    assert unsure.text.endswith(str(other[-1][-1]))


def test_cells_formatted_as_percentages_are_percentages():
    book = workbook([["Criterion", "Points"], ["Plot", 0.6], ["Prose", 0.3]])
    book.active["B2"].number_format = book.active["B3"].number_format = "0%"
    expected = "100: Plot 60; Prose 30; rubric_total_disagrees"
    assert summary(read_rubric_file("r.xlsx", saved(book))) == expected


def test_a_word_table_with_merged_cells_and_rules_around_it_is_read():
    document = docx.Document()
    document.add_heading("作文评分标准（满分60分）")
    rows = [
        ["维度", "项目", "分值"],
        ["内容", "立意", "20"],
        ["", "选材", "10"],
        ["表达", "语言", "30"],
    ]
    table = add_table(document, rows)
    table.cell(1, 0).merge(table.cell(2, 0))
    document.add_paragraph("缺标题扣2分。")
    assert summary(read_rubric_file("r.docx", saved(document))) == (
        "60: 内容 30 (立意 20, 选材 10); 表达 30 (语言 30); has_title deduct=2"
    )


def test_words_own_lists_give_the_nesting():
    document = docx.Document()
    for text, style in [
        ("Story (10 points)", "List Number"),
        ("Plot (6 points)", "List Bullet 2"),
        ("Pace (4 points)", "List Bullet 2"),
        ("Voice (5 points)", "List Number"),
    ]:
        document.add_paragraph(text, style)
    expected = "15: Story 10 (Plot 6, Pace 4); Voice 5"
    assert summary(read_rubric_file("r.docx", saved(document))) == expected
