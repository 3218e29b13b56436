import pytest

from loop.checks import parse_checks, run_checks
from loop.checks.kinds import Contains, Count, Edge, Form
from loop.checks.scopes import is_located
from tests.loop.samples import CI, JUEJU

PAPER = """# Tides of the north

**Abstract**
Three short words.

**Method**
We watched the sea for a year. It rose.

Keywords: moon, sea, time, salt"""


@pytest.mark.parametrize(
    ("scope", "most", "within"),
    [
        ({"part": "abstract"}, 2, ["Three short words."]),
        ({"part": "Abstract"}, 3, []),
        ({"part": "Keywords"}, 3, ["moon, sea, time, salt"]),
        ({"part": "title"}, 3, ["Tides of the north"]),
        ({"part": "line -1"}, 4, ["Keywords: moon, sea, time, sa…"]),
        ({"each": "line"}, 5, ["We watched the sea for a year…"]),
    ],
)
def test_a_count_is_taken_of_its_part_alone(scope, most, within):
    faults = run_checks([Count(unit="words", max=most, **scope)], PAPER)
    assert [each.within for each in faults] == within


def test_a_chinese_label_and_each_item_and_sentence_are_found():
    text = "【摘要】茶之源流。\n\n正文很长很长很长很长。"
    assert not run_checks([Count(unit="words", max=5, part="摘要")], text)
    listed = "Ideas:\n- Tea is hot\n  and sweet\n- Coffee is not"
    assert [each.within for each in run_checks([Contains(text="tea", each="item")], listed)] == [
        "Coffee is not"
    ]
    [fault] = run_checks(
        [Edge(kind="starts_with", text="So", each="sentence")], "So it goes. And on."
    )
    assert fault.within == "And on."


@pytest.mark.parametrize("scope", [{"part": "Summary"}, {"each": "item"}, {"part": "paragraph 9"}])
def test_what_cannot_be_found_is_neither_a_fault_nor_located(scope):
    check = Count(unit="words", max=1, **scope)
    assert (run_checks([check], PAPER), is_located(check, PAPER)) == ((), False)


@pytest.mark.parametrize(
    ("words", "text", "passes"),
    [
        ("故事讲完了", "小猫到家了。故事讲完了。", True),
        ("Any questions", 'Cats nap. "Any questions?"', True),
        ("Any questions?", "Cats nap. Any questions.", False),
        ("Any questions", "Any questions? Ask.", False),
    ],
)
def test_closing_punctuation_may_follow_the_last_words(words, text, passes):
    assert (not run_checks([Edge(kind="ends_with", text=words)], text)) is passes


@pytest.mark.parametrize("between", ["\n\n", "\n"])
def test_several_poems_are_told_apart_and_their_lines_numbered_throughout(between):
    body = JUEJU.partition("\n\n")[2].replace("\n", "")
    text = between.join([body, body.replace("不肯休", "不肯还"), body])
    assert [(each.kind, each.line) for each in run_checks([Form(name="七绝", poems=3)], text)] == [
        ("rhyme", 8)
    ]


def test_a_poem_in_stanzas_is_one_and_a_note_is_none():
    text = f"{CI}\n\n{CI}\n\n这两首词写的都是秋夜，一首写渡口，一首写客愁。"
    assert run_checks([Form(name="浣溪沙", poems=2)], text) == ()


def test_a_scope_is_read_from_json():
    [check] = parse_checks({"kind": "count", "unit": "words", "max": 5, "each": "item"})
    assert check.each == "item"
