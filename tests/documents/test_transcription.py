from dataclasses import replace

import pytest

from loop import Prompts
from loop.model import Abilities, FailureKind
from redraft.documents import HandIn, picture_reader, transcribe
from tests.documents.office import photo
from tests.fakes.scripted import Fail, Reply, ScriptedModel

PAGE = photo("An essay")
PAGES = HandIn(name="eli.docx", parts=("by Eli Sample", PAGE, PAGE))


def seeing(*answers):
    model = ScriptedModel(list(answers))
    model.abilities = Abilities(images=True)
    return picture_reader(model, Prompts())


async def test_each_page_is_read_by_the_model_and_put_in_its_place():
    def first(asked):
        assert "Correct nothing" in asked.last and len(asked.messages[-1].images) == 1
        return "It costs to much."

    found = await transcribe(PAGES, seeing(first, "The end."))
    assert (found.text, found.author) == (
        "by Eli Sample\nIt costs to much.\nThe end.",
        "Eli Sample",
    )
    assert (found.transcribed, found.pictures, found.notes) == (True, (), ())


async def test_a_page_without_writing_is_mentioned():
    found = await transcribe(PAGES, seeing("One page.", "NO TEXT"))
    assert (found.text, found.notes[0].code) == ("by Eli Sample\nOne page.", "file_blank_pictures")


@pytest.mark.parametrize(
    ("answers", "code", "failure"),
    [
        ((), "file_no_reader", None),
        (("NO TEXT",), "file_no_writing", None),
        (("One page.", Fail("key")), "file_picture_failed", FailureKind.KEY),
        ((Reply("Half a", cut_off=True),), "file_picture_failed", FailureKind.OUT_OF_TOKENS),
    ],
)
async def test_a_name_above_unread_pictures_is_never_a_text_to_grade(answers, code, failure):
    found = await transcribe(PAGES, seeing(*answers) if answers else None)
    assert (found.text, found.pictures, found.refusal.code) == ("", (), code)
    assert (found.failure and found.failure.kind) == failure


async def test_a_typed_text_goes_on_without_pictures_that_nothing_can_read():
    found = await transcribe(replace(PAGES, parts=("word " * 60, PAGE)), None)
    assert (found.text, found.transcribed) == ("word " * 60, False)
    assert [note.code for note in found.notes] == ["file_pictures_left_out"]


@pytest.mark.ocr
@pytest.mark.parametrize("model", [None, ScriptedModel("It cannot see.")], ids=["none", "blind"])
async def test_ocr_keeps_the_errors_and_joins_the_lines_of_a_paragraph(model):
    lines = [
        "Some say that it costs to much, but the building is heated",
        "anyway and it is definately cheaper than the reading tutors",
        "that we pay for.",
    ]
    page = HandIn(name="a.jpg", parts=(photo("\n".join(["Sunday Doors", *lines])),))
    found = await transcribe(page, picture_reader(model, Prompts()))
    assert found.text == f"Sunday Doors\n{' '.join(lines)}"
