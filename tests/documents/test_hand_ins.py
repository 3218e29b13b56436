import pytest

from bot.catalogue import LANGUAGES, Words
from redraft.documents import HandIn, hand_ins, hand_ins_at, joined
from redraft.documents.folders import essays_among
from tests.documents.office import photo, saved, workbook, zipped

ANN = "Our library should open on Sundays.\nMany families work on the other days."
BEN = "Libraries are good and bad, and people have opinions."


def summary(found):
    found = list(found)
    for notice in (notice for each in found for notice in (*each.notes, each.refusal) if notice):
        assert all("{" not in Words(language).notice(notice) for language in LANGUAGES)
    return [
        (each.name, each.author, (each.refusal and each.refusal.code) or each.text)
        for each in found
    ]


def test_a_zip_gives_each_text_and_a_bad_file_costs_only_itself():
    content = zipped(
        {
            "10.txt": f"Name: Ben\n{BEN}",
            "2.docx": b"PK\x03\x04 cut off",
            "Ann Lee_12_assignsubmission_file_/essay.txt": ANN,
            "../up.gdoc": '{"doc_id": "1"}',
            "more.zip": zipped({"a.txt": ANN}),
            "__MACOSX/._10.txt": b"\0\5",
            "~$2.docx": b"\0",
        }
    )
    assert summary(hand_ins("class.zip", content)) == [
        ("2.docx", "", "file_damaged"),
        ("10.txt", "Ben", f"Name: Ben\n{BEN}"),
        ("Ann Lee_12_assignsubmission_file_/essay.txt", "Ann Lee", ANN),
        ("more.zip", "", "file_is_zip"),
        ("up.gdoc", "", "file_link"),
    ]


def test_names_in_a_zip_from_chinese_windows_are_readable():
    content = zipped({"aaaaaaaaaaaa.txt": ANN, "bbbbbbbbbbbb.txt": BEN})
    for stand_in, name in ((b"a" * 12, "张小雨的作文"), (b"b" * 12, "李明我的母亲")):
        content = content.replace(stand_in, name.encode("gbk"))
    names = [each.name for each in hand_ins("a.zip", content)]
    assert names == ["张小雨的作文.txt", "李明我的母亲.txt"]


def test_a_folder_gives_its_texts_with_the_pages_of_one_together(tmp_path):
    assert summary(hand_ins_at(tmp_path)) == [(tmp_path.name, "", "file_no_files")]
    (tmp_path / "ben.txt").write_text(BEN)
    for page in (1, 2):
        (tmp_path / f"ann p{page}.jpg").write_bytes(photo("An essay"))
    ann, ben = hand_ins_at(tmp_path)
    assert (ann.name, len(ann.pictures), ann.notes[0].code) == (
        "ann p1.jpg",
        2,
        "file_pages_joined",
    )
    assert ben.text == BEN


@pytest.mark.parametrize(
    ("paths", "sizes"),
    [
        (["IMG_1.jpg", "IMG_2.jpg", "pupil1.jpg", "philip2.jpg"], [1, 1, 1, 1]),
        (["class/1.jpg", "class/2.jpg"], [1, 1]),
        (["ann/1.jpg", "ann/2.jpg", "ben/essay.docx", "ben/draft.docx"], [2, 1, 1]),
        (["ann-page1.png", "ann-page2.png", "张三第1页.jpg", "张三第2页.jpg"], [2, 2]),
    ],
)
def test_photos_are_one_text_only_where_their_names_say_so(paths, sizes):
    assert [len(pages) for pages in essays_among(paths)] == sizes


def test_a_text_with_a_page_that_cannot_be_read_is_not_graded_in_part():
    [bad] = hand_ins("2.txt", b" ")
    assert summary([joined([HandIn(name="1.txt", parts=(ANN,)), bad])]) == [
        ("1.txt", "", "file_empty")
    ]


def test_each_row_of_form_responses_is_a_text():
    rows = [
        ["Timestamp", "Email Address", "First name", "Surname", "Class", "Write about it"],
        ["2026-03-14 10:22:31", "a@example.org", "Ann", "Lee", "9B", ANN],
        ["2026-03-14 10:23:31", "b@example.org", "", "", "9C", BEN],
        ["2026-03-14 10:24:31", "c@example.org", "Cy", "Wu", "9B", ""],
        ["2026-03-14 10:25:31", "d@example.org", "Di", "Wu", "9B", "https://example.org/d/1"],
    ]
    assert summary(hand_ins("form.xlsx", saved(workbook(rows)))) == [
        ("form.xlsx:2", "Ann Lee", ANN),
        ("form.xlsx:3", "b@example.org", BEN),
        ("form.xlsx:4", "Cy Wu", "file_empty"),
        ("form.xlsx:5", "Di Wu", "file_link"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.txt", "Here is my essay: https://docs.example.org/d/1", "file_link"),
        ("a.csv", "Criterion,Points\nStates a clear claim and supports it,30", "file_no_responses"),
        ("a.csv", "Name,Mark\nAnn,30\nBen,20", "file_no_responses"),
    ],
)
def test_what_is_not_a_pupils_text_gets_advice(name, text, code):
    assert summary(hand_ins(name, text.encode())) == [(name, "", code)]


@pytest.mark.parametrize("second", [BEN, f"{BEN} Truly."], ids=["copied", "own"])
def test_a_question_that_every_row_repeats_is_no_part_of_the_texts(second):
    question = "Should the library open on Sundays?"
    sheet = f'Name,Question,Essay\nAnn,{question},"{BEN}"\nBen,{question},"{second}"'
    assert [each.text for each in hand_ins("a.csv", sheet.encode())] == [BEN, second]


def test_a_text_that_cites_a_link_is_read():
    text = f"{ANN} {BEN} See https://example.org/survey"
    assert summary(hand_ins("a.txt", text.encode())) == [("a.txt", "", text)]
