import csv

import pytest

from tests.bot.essays import ESSAY, RUBRIC, TYPO, UNTITLED, as_docx, zip_bomb
from tests.documents.office import saved, workbook
from tests.fakes.scripted import brief, verdict

ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 10)
)


def upload(chat, name, content, expect, **details):
    return chat.wait_for(expect, after=chat.upload(name, content, **details))


def test_a_teacher_uploads_a_rubric_and_a_class_and_gets_the_marks(api, model):
    chat = api.private()
    model.script(brief=brief("write"))
    sheet = workbook([["Criterion", "Points"], ["Argument", 30], ["Style", 20]])
    upload(chat, "r.xlsx", saved(sheet), "Assignment\nOn towns.", caption="/rubric On towns.")
    chat.ask("/grade", "Grading is on")
    chat.upload("scan.pdf", b"%PDF-1.7")
    chat.upload("ann.docx", as_docx(ESSAY))
    for number in range(3):
        chat.upload(f"{number}.txt", UNTITLED.encode("utf-16"))
    chat.wait_for("scan.pdf is a PDF")
    chat.wait_for("2.txt\nScored 50/50")
    done = chat.ask("/done", "4 of 5 graded")
    rows = list(csv.DictReader(done.document[1].decode("utf-8-sig").splitlines()))
    assert [row["file"] for row in rows] == [
        "scan.pdf",
        "ann.docx",
        *(f"{n}.txt" for n in range(3)),
    ]
    assert model.purposes == ["brief"] + ["verdict"] * 4


def test_a_text_that_is_replied_to_is_graded_and_then_revised(api, model):
    chat = api.private()
    model.script(
        writer="# Libraries\n\nThey lend warmth.",
        verdict=[verdict(c1="C", typos=[TYPO]), verdict()],
    )
    chat.ask(RUBRIC, "now the chat’s rubric")
    sent = chat.upload("ann.md", ESSAY.encode())
    chat.wait_for("What shall I do with ann.md?")
    card = chat.ask("/grade", "Not passed · 34/50", reply_to=sent)
    chat.press(card, "Revise it for me")
    assert "They lend warmth." in chat.wait_for("Passed · 50/50").text


def test_an_exported_rubric_is_uploaded_again(api):
    chat = api.private()
    first = chat.ask(f"/rubric {RUBRIC}", "now the chat’s rubric")
    chat.press(first, "Export")
    name, content = chat.wait_for("To use it again").document
    assert upload(chat, name, content, "now the chat’s", caption="/rubric").text == first.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.png", b"\x89PNG\r\n", "is a picture"),
        ("r.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("r.docx", zip_bomb(), "limit of 30 MB"),
        ("r.yaml", ALIAS_BOMB.encode(), "limit of 20,000 values"),
        ("r.csv", b"Criterion,Points\nArgument,-5\nStyle,20", "more than 0"),
    ],
    ids=["picture", "encrypted", "zip bomb", "alias bomb", "negative points"],
)
def test_an_unusable_upload_is_refused_with_its_cause(api, model, name, content, cause):
    assert upload(api.private(), name, content, cause, caption="/rubric")
    assert not model.requests
