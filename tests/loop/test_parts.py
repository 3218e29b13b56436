import pytest

from loop.checks.kinds import Form
from loop.records import Parts, lines_of, parts_of
from loop.rubric import Rubric

POEM = "野渡无人水自流，一灯摇影下孤舟。\n篙声惊起沙边鹭，飞入芦花不肯休。"
ENGLISH = "No one at the ford; the water runs.\nOne lamp sways down to a lonely boat."
FREE = "the kettle ticks\n\nher coat still hangs\nbeside the door"


def under(form):
    return Rubric(checks=(Form(name=form),) if form else ())


@pytest.mark.parametrize(
    "annexes",
    [
        f"— 注释 —\n首句用韦应物诗意。\n\n— 译文 —\n{ENGLISH}",
        f"---\n\n**小注：**首句用韦应物诗意。\n\n### English translation\n{ENGLISH}",
        f"首句用韦应物诗意。\n\n【英译】\n{ENGLISH}",
    ],
)
def test_a_poem_is_told_from_its_title_notes_and_translation(annexes):
    parts = parts_of(f"**夜渡**\n\n{POEM}\n\n{annexes}", under("七绝"))
    assert parts == Parts(title="夜渡", body=POEM, notes="首句用韦应物诗意。", translation=ENGLISH)


def test_the_notes_of_free_verse_are_not_numbered():
    text = f"# Coat\n\n{FREE}\n\nNotes:\nThe coat is her mother's."
    assert len(lines_of(text, under("free verse"))) == 3
    assert parts_of(text, under("free verse")).body == FREE


def test_prose_keeps_a_section_of_its_own_that_is_called_notes():
    body = "We met at ten.\n\n## Notes\nBring the keys."
    parts = parts_of(f"# Minutes\n\n{body}\n\n— Translation —\n十点开会。", under(None))
    assert parts == Parts(title="Minutes", body=body, translation="十点开会。")


def test_a_text_that_opens_with_such_a_heading_is_all_body():
    text = "— Translation —\nWe met at ten."
    assert parts_of(text, under(None)) == Parts(body=text)
