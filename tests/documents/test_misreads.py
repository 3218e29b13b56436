"""Files whose text is not simply what their bytes say."""

import io
import json

import docx
import pytest
from PIL import Image

from redraft.documents import hand_ins, read_photo, read_text
from tests.documents.office import pdf, saved, zipped

LINES = "The bus leaves at six\nand comes back at nine\nwith nobody on it."
ATTEMPT = "Essay 2_cd34_attempt_2026-01-05-10-00-00"
RECEIPT = "Name: Cy Dale (cd34)\n\nSubmission Field:\n{}\n\nComments:\nNone.\n"
NOTHING_TYPED = "There is no student submission text data for this assignment."


def read(name, content):
    (found,) = hand_ins(name, content)
    return found


@pytest.mark.parametrize("entries", ["", "/Rotate 90", "/Rotate 180", "/Rotate 270"])
@pytest.mark.parametrize("matrix", ["1 0 0 1 72 700", "0 1 -1 0 100 72", "0 -1 1 0 500 700"])
def test_a_turned_page_keeps_its_lines_in_order(matrix, entries):
    assert read_text("a.pdf", pdf(f"%{matrix} Tm\n{LINES}", entries=entries)) == LINES


@pytest.mark.parametrize("extra", ["%.7 .7 -.7 .7 200 300 Tm\nSAMPLE", "%1 0 0 1 300 130 Tm\n7"])
def test_a_watermark_and_a_page_number_are_left_out(extra):
    assert read_text("a.pdf", pdf(f"{LINES}\n{extra}")) == LINES


@pytest.mark.parametrize(
    ("broken", "whole"), [("deter-\nmined", "determined"), ("well-\nknown", "well-known")]
)
def test_a_hyphen_at_a_lines_end_stays_only_between_two_words(broken, whole):
    line = "The people who run the village library on weekday afternoons are very"
    assert whole in read_text("a.pdf", pdf(f"{line} {broken} to all who come."))


@pytest.mark.parametrize(
    "annotation",
    ["/Subtype/FreeText/Contents(A shed.)", "/Subtype/Widget/FT/Tx/T(answer)/V(A shed.)"],
)
def test_what_is_typed_on_a_page_or_into_its_form_is_read(annotation):
    drawn = "BT /F 12 Tf 2 4 Td (A shed.) Tj ET"
    appearance = (
        f"9 0 obj\n<</Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F 3 0 R>>>>"
        f"/Length {len(drawn)}>>stream\n{drawn}\nendstream\nendobj\ntrailer"
    )
    entries = f"/Annots[<<{annotation}/F 4/Rect[72 600 272 620]/AP<</N 9 0 R>>>>]"
    content = pdf("Name a place.", entries=entries).replace(b"trailer", appearance.encode())
    assert read_text("a.pdf", content).split() == ["Name", "a", "place.", "A", "shed."]


def test_a_page_with_pen_strokes_is_read_as_a_picture():
    ink = "/Annots[<</Subtype/Ink/Rect[72 500 300 600]/InkList[[80 510 290 590]]>>]"
    assert len(read("a.pdf", pdf("Answer below.", entries=ink)).pictures) == 1


def test_superscripts_and_symbols_are_kept_in_word():
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text, is_raised in [
        ("10", 0),
        ("-3", 1),
        (" on the 1", 0),
        ("st", 1),
        (", x", 0),
        ("n", 1),
    ]:
        paragraph.add_run(text).font.superscript = bool(is_raised)
    paragraph.add_run(" 42 ").italic = True
    paragraph.add_run("\uf070").font.name = "Symbol"
    assert read_text("a.docx", saved(document)) == "10⁻³ on the 1st, x^n 42 π"


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.html", rb"<html><p>10<sup>4</sup> <i>7</i>", "10⁴ 7"),
        ("a.rtf", rb"{\rtf1 10{\super 4} and 2\super 3\nosupersub  {\i 7}\par}", "10⁴ and 2³ 7"),
        ("a.rtf", rb'{\rtf1 x {\field{\*\fldinst SYMBOL 163 \\f "Symbol"}{\fldrslt}} 2}', "x ≤ 2"),
        (
            "a.rtf",
            rb"{\rtf1\uc1 {\field{\*\fldinst"
            rb"{EQ \\o\\ad(\\s\\up 9(shan),\u23665?)}}{\fldrslt}}\u27700?}",
            "山水",
        ),
    ],
)
def test_superscripts_symbols_and_guided_characters_are_kept_in_other_formats(name, content, text):
    assert read_text(name, content) == text


def test_a_flat_document_is_refused_and_not_read_as_xml():
    flat = b'<?xml version="1.0"?>\n<office:document office:version="1.3"></office:document>'
    assert read("a.fodt", flat).refusal.code == "file_other_office"


@pytest.mark.parametrize(
    ("files", "texts"),
    [
        (
            {".txt": RECEIPT.format(NOTHING_TYPED), "_essay.txt": "Buses are free."},
            ["Buses are free."],
        ),
        ({".txt": RECEIPT.format("Trams are better.")}, ["Trams are better."]),
        ({".txt": RECEIPT.format(NOTHING_TYPED)}, [""]),
    ],
)
def test_blackboards_receipt_counts_only_for_what_was_typed_into_it(files, texts):
    found = list(hand_ins("a.zip", zipped({ATTEMPT + end: text for end, text in files.items()})))
    assert [(each.author, each.text, bool(each.refusal)) for each in found] == [
        ("cd34", text, not text) for text in texts
    ]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["王磊", "刘芳"], "gbk"),
        (["Zoë Krüger", "Inés Muñoz"], "cp437"),
        (["Иван Петров", "Анна"], "cp866"),
        (["김민수", "이서연"], "cp949"),
    ],
)
def test_names_in_a_zip_from_windows_are_read(names, encoding):
    stand_ins = [chr(65 + n) * len(name.encode(encoding)) for n, name in enumerate(names)]
    archive = zipped({f"{each}.txt": "A text." for each in stand_ins})
    for stand_in, name in zip(stand_ins, names, strict=True):
        archive = archive.replace(f"{stand_in}.txt".encode(), f"{name}.txt".encode(encoding))
    assert {each.name for each in hand_ins("a.zip", archive)} == {f"{name}.txt" for name in names}


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("RGB", "TIFF")])
def test_a_scan_of_35_megapixels_is_read(mode, kind):
    Image.new(mode, (5000, 7000), "white").save(file := io.BytesIO(), kind, compression="tiff_lzw")
    assert len(read("scan", file.getvalue()).pictures) == 1
    assert read_photo("scan", file.getvalue()).height == 1568


def test_the_reported_files_are_read_rightly_or_not_at_all(shared):
    folder = shared / "cases" / "reports"
    right = {
        "radicals.pdf": "我家门前有一条小河，河水很清，长着青草。",
        "arabic.pdf": "قال المعلم إن الأطفال يحبون الكلام عن الرحلات.",
        "no_unicode_map.pdf": "",
    }
    for row in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
        if "judge read" in row["got"]:
            name = row["input"]["file"]
            found = read(name, (folder / name).read_bytes())
            assert found.text != row["got"]["judge read"]
            assert found.text == right.get(name, found.text)
            assert found.text or found.pictures or found.refusal.code == "file_other_office"
