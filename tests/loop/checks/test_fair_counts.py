"""Limits that are read, and texts that are counted, as a fair reader would."""

import json

import pytest

from loop import Loop
from loop.checks import measure, parse_checks, run_checks
from loop.checks.kinds import Contains, Count, Form, OneOf
from loop.rubric import limits_of
from tests.fakes.scripted import ScriptedModel, brief, verdict

THAI = "วันนี้ฉันไปโรงเรียนกับน้องสาวและกินข้าวเที่ยงด้วยกัน"
LETTER = "亲爱的舅舅：\n\n您好！\n\n我学会了游泳。\n\n暑假我去看您。\n\n"
LETTER += "祝您\n工作顺利！\n\n外甥 小林\n2026年5月3日"


def exactly(count, unit):
    return Count(unit=unit, min=count, max=count)


@pytest.mark.parametrize(
    ("check", "text", "passes"),
    [
        (Contains(text="oven"), "Both ovens were hot.", True),
        (Contains(text="bake"), "She was baking.", True),
        (Contains(text="old city"), "Two old cities.", True),
        (Contains(text="oven", exact=True), "Both ovens were hot.", False),
        (Contains(text="guest", max=0), "Our guests love it.", False),
        (Contains(text="stop", max=0), "It stopped.", False),
        (Contains(text="guest", max=0, exact=True), "Our guests love it.", True),
        (Contains(text="care", max=0), "Be careful of careers.", True),
        (Contains(text="new", max=0), "No news.", True),
        (OneOf(answers=("yes", "no")), "**Yes.**", True),
        (OneOf(answers=("yes", "no")), "Yes, it is.", False),
        (exactly(3, "emoji"), "Happy day 🎂 👨‍👩‍👧 ❤️, no. 1 ©", True),
        (exactly(2, "bold"), "A **slim hull**, *light*, and __one paddle__.", True),
        (Count(unit="headings", max=0), "# Compost\n\nIt rots.", False),
        (Count(unit="bullets", max=0), "1. It rots.\n2. It feeds.", False),
        (exactly(2, "bullets"), "1. Comfort.\n2. Healing.\n\nSo:\n\n- Calm.\n- Mending.", True),
        (exactly(3, "bullets"), "1. Comfort.\n2. Healing.\n\nSo:\n\n- Calm.\n- Mending.", False),
        (exactly(3, "sentences"), "红茶经过发酵\n汤色红亮\n适合冬天喝", True),
        (exactly(1, "sentences"), "红茶经过发酵，\n适合冬天喝。", True),
        (exactly(2, "paragraphs"), LETTER, True),
        (exactly(2, "sentences"), LETTER, True),
        (exactly(6, "words"), "It was–I think–a trap.", True),
        (exactly(3, "words"), "See pages 10–12.", True),
        (exactly(1, "sentences"), "Am 3. Oktober feiern wir den 35. Jahrestag.", True),
        (exactly(2, "sentences"), "I am 35. Nobody minds.", True),
        (Count(unit="words", min=6), THAI, True),
        (Count(unit="characters", max=6), THAI, False),
        (Count(unit="words", min=9, each="item"), "评论1：很好用。\n\n评论2：很满意。", False),
        (Count(unit="words", max=2, each="item"), "Slogan 1: Drink up\nSlogan 2: Stay cool", True),
    ],
)
def test_a_text_is_counted_as_its_reader_would(check, text, passes):
    assert (run_checks([check], text) == ()) is passes
    assert parse_checks(json.loads(check.model_dump_json())) == (check,)


def test_words_that_code_cannot_count_give_no_figure_for_a_deduction():
    assert "word_count" not in measure(THAI)


def count(quote, unit, **bounds):
    return {"quote": quote, "kind": "count", "unit": unit} | bounds


@pytest.mark.parametrize(
    ("limit", "check"),
    [
        (count("Write a paragraph", "paragraphs", min=1, max=1), exactly(1, "paragraphs")),
        (count("a couple of sentences", "sentences", min=2, max=2), exactly(2, "sentences")),
        (count("a few sentences", "sentences", min=2), None),
        (count("a few sentences", "sentences", min=1, max=1), None),
        (count("No bullet points", "bullets"), Count(unit="bullets", max=0)),
        (count("不要标题", "headings"), Count(unit="headings", max=0)),
        (count("Use bullet points", "bullets"), None),
        (count("at least two emoji", "emoji", min=2), Count(unit="emoji", min=2)),
        (
            {"quote": "both must mention Leeds", "kind": "contains", "text": "Leeds", "min": 2},
            Contains(text="Leeds", min=2),
        ),
        (
            {"quote": "the exact word oven", "kind": "contains", "text": "oven", "exact": True},
            Contains(text="oven", exact=True),
        ),
        (
            {"quote": "only yes or no", "kind": "one_of", "answers": ["yes", "no"]},
            OneOf(answers=("yes", "no")),
        ),
        ({"quote": "only yes or no", "kind": "one_of", "answers": ["yes", "maybe"]}, None),
    ],
)
async def test_a_figure_may_be_a_word_or_zero_but_is_never_the_models_own(limit, check):
    model = ScriptedModel(brief=brief("chat", limits=[limit]))
    read = await Loop(model).read(f"Tell me of mud. {limit['quote']}.")
    assert limits_of(read.rubric) == ((check,) if check else ())


async def test_a_couple_of_poems_is_two():
    model = ScriptedModel(brief=brief("write", "haiku", count=2), verdict=verdict())
    read = await Loop(model).read("a couple of haiku about mud please")
    assert read.rubric.checks == (Form(name="haiku", poems=2),)
