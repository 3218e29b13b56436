import random
from contextlib import suppress

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.catalogue import LANGUAGES, Words
from loop.types import BadInputError
from redraft.documents import read_table, read_text
from tests.documents.office import add_table, photo, saved, workbook, zipped

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
TEXTS = {
    "内容（20分）\n语言（10分）": [*UNICODE, "gbk"],
    "家乡有一条小河，河水很清。": ["utf-8", "utf-16", "gbk"],
    "Привет! Это моё сочинение.": ["cp1251"],
    "吾輩は猫である。名前はまだ無い。": ["cp932"],
    "Plot 20分\nStyle 10分": ["gbk", "big5"],
    "內容（20分）\n結構與修辭（10分）": [*UNICODE, "big5", "gbk"],
    "我的家鄉有一條小河，河水很清。": ["big5"],
    "It’s a café — “naïve” résumés cost £5.\nGröße": UNICODE,
    "The rent is £1,275 a month, and it’s due on the first.": ["cp1252"],
    "Élève sérieux, très motivé.": ["cp1252"],
    "Zażółć gęślą jaźń, bo źle się dzieje w mieście.": ["cp1250", "iso8859-2"],
    "Öğrenciler sabah erkenden okula gidiyor ve çalışıyor.": ["cp1254"],
    "Οι μαθητές πηγαίνουν στο σχολείο κάθε πρωί.": ["cp1253"],
    "התלמידים הולכים לבית הספר בכל בוקר.": ["cp1255"],
    "يذهب التلاميذ إلى المدرسة كل صباح.": ["cp1256"],
    "Ученики ходят в школу каждое утро.": ["koi8-r", "cp866"],
    "✓ 提到退款\n✓ 语气礼貌": ["gb18030"],
    "Don’t": ["cp1252"],
    "Plain text": UNICODE,
}


def understated(archive):
    """The same archive, claiming that its part unpacks to 100 bytes."""
    size = archive.rindex(b"PK\x01\x02") + 24
    return archive[:size] + (100).to_bytes(4, "little") + archive[size + 4 :]


BOMB = zipped({"word/document.xml": bytes(40_000_000)})
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
REFUSED = [
    ("file_damaged_pdf", b"%PDF-1.7\n"),
    ("file_damaged_picture", b"\xff\xd8\xff\xe0"),
    ("file_image", photo("An essay")),
    ("file_heic", b"\0\0\0\x18ftypheic"),
    ("file_encrypted", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")),
    ("file_other_office", OLD_OFFICE),
    ("file_archive", b"Rar!\x1a\x07"),
    ("file_is_zip", zipped({"a.txt": "a"})),
    ("file_unpacks_too_large", BOMB),
    ("file_damaged", understated(BOMB)),
    ("file_damaged", saved(docx.Document())[:-200]),
    ("file_damaged", zipped({"word/document.xml": "<"})),
    ("file_damaged", zipped({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'})),
    ("file_damaged", b"<html>Kept" + b"<div>" * 5000 + b"lost"),
    ("file_empty", b" \r\n"),
    ("file_empty", saved(docx.Document())),
    ("file_is_workbook", saved(workbook([["a"]]))),
    ("file_not_text", "家乡有一条小河，河水很清。".encode("utf-16-le")),
    ("file_not_text", random.Random(1).randbytes(2000)),
    ("file_not_text", ("家乡有一条小河" * 3).encode()[:-1]),
]


@pytest.mark.parametrize(
    ("text", "encoding"), [(text, each) for text, encodings in TEXTS.items() for each in encodings]
)
def test_a_short_text_is_the_same_in_any_encoding(text, encoding):
    assert read_text("a.txt", text.replace("\n", "\r\n").encode(encoding)) == text


def test_a_stray_zero_byte_is_dropped():
    assert read_text("a.txt", b"Plot\0: ten points") == "Plot: ten points"


def test_an_accent_far_into_a_long_text_is_read():
    text = "plain words " * 30_000 + "café"
    assert read_text("a.txt", text.encode()) == text


def test_a_word_file_gives_paragraphs_and_tables_in_order_whatever_its_name():
    document = docx.Document()
    document.add_paragraph("Before")
    add_table(document, [["a", "b\nc"]])
    document.add_paragraph("After", "List Bullet")
    assert read_text("a.txt", saved(document)) == "Before\n\na\tb c\n\n- After"


def test_tracked_changes_are_read_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Kept ")
    for tag, text in (("w:ins", "new"), ("w:del", "old")):
        change = docx.oxml.OxmlElement(tag)
        change.append(paragraph.add_run(text).element)
        paragraph._p.append(change)
    assert read_text("a.docx", saved(document)) == "Kept new"


@pytest.mark.parametrize(("code", "content"), REFUSED, ids=[code for code, _ in REFUSED])
def test_a_file_that_cannot_be_read_is_refused_by_name_and_cause(code, content):
    with pytest.raises(BadInputError) as refusal:
        read_text("essay.docx", content)
    assert refusal.value.notice.code == code
    assert all("essay.docx" in Words(each).notice(refusal.value.notice) for each in LANGUAGES)


def test_a_file_over_the_limit_is_refused_and_not_cut():
    with pytest.raises(BadInputError, match="file_too_large"):
        read_text("a.txt", b"abc", max_bytes=2)


@given(st.sampled_from([b"", b"\xff\xfe", b'[{"', b'a,"']), st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(opening, rest):
    with suppress(BadInputError):
        assert read_text("a", opening + rest).strip()
    with suppress(BadInputError):
        assert read_table("a", opening + rest).header
