from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.checks import author_of, count, language_of, measure
from loop.checks.kinds import Unit

QUATRAIN = "静夜思\n床前明月光，疑是地上霜。\n举头望明月，低头思故乡。"
LETTER = (
    "Subject: Friday\n\nDear Sam,\n\nI am away. Call Ann.\n\nSee you soon.\n\nBest regards,\nLee"
)


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("It's a well-known fact: 3.14 — roughly—will do.", "words", 8),
        ("# Title\n\n- **one** two\n1. [three](https://example.com/a)\n\n---\n> four", "words", 5),
        ("| a | b |\n|---|---|\n| c | d |", "words", 4),
        ("Он сказал 秋 twice", "words", 4),
        ("\u3000\u3000秋天来了， 叶子黄了。\r\n", "words", 10),
        ("**秋天。**来了", "words", 5),
        ("我在2024年学Python。", "words", 7),
        ("我在2024年学Python。", "characters", 15),
        ("**Hi** there!", "characters", 9),
        ("2*3*4 and snake_case_name", "characters", 25),
        ("e\u0301👨‍👩‍👧🇫🇷", "characters", 3),
        ("# Rain\n\none\ntwo\n\nthree\n", "lines", 3),
        ("Dr. Lee paid $3.50 at 5 p.m. on Monday. Was it J. K. Rowling? Yes!", "sentences", 3),
        ('"Stop!" she said. He moved to the U.S. He stayed.', "sentences", 3),
        ("all lower. still two", "sentences", 2),
        ("# Title\n\nA sentence that is\nwrapped.\n\n1. First\n2. Second", "sentences", 3),
        ("他说：“走吧。”我……我没动。天黑了！真的吗？", "sentences", 4),
        ("我读了《谁是凶手？》这本书。", "sentences", 1),
        (LETTER, "sentences", 3),
        (LETTER, "paragraphs", 2),
        ("# Title\n\nOne.\n\n**Part two**\n\nTwo.\n\n***\n\nThree.", "paragraphs", 3),
        ("秋\n天凉了，叶子黄了。\n我想家了。\n该回去了。", "paragraphs", 3),
        ("A paragraph that is wrapped at a\nfixed width, as in an old\nemail.", "paragraphs", 1),
        ("**Rain**\n\none\ntwo\n\nthree\nfour", "stanzas", 2),
        ("- a\n  - detail\n- b\n\n**bold** text\n---\n-5 degrees", "bullets", 2),
        ("1. a\n2) b\n• c\n3、丁\n```\n- code\n```\n3.14 is pi", "bullets", 4),
    ],
)
def test_a_text_is_counted_as_its_reader_would_count_it(text, unit, number):
    assert count(text, unit) == number


@pytest.mark.parametrize(
    ("unit", "number"),
    [("words", 20), ("characters", 20), ("lines", 2), ("sentences", 4), ("stanzas", 1)],
)
def test_verse_is_counted_without_its_title_or_punctuation(unit, number):
    assert count(QUATRAIN, unit, verse=True) == number


def test_a_line_that_introduces_a_poem_is_not_one_of_its_lines():
    assert count("Here is your poem:\n\nrain on the roof\nand then none", "lines", verse=True) == 2


def test_metadata_says_how_the_length_was_counted():
    assert measure(QUATRAIN) == {
        "word_count": 27,
        "has_title": True,
        "counted_as": "characters_with_punctuation",
    }
    assert measure(QUATRAIN, verse=True)["counted_as"] == "characters_without_punctuation"
    assert measure("Two words.") == {"word_count": 2, "has_title": False, "counted_as": "words"}


@pytest.mark.parametrize(
    "text",
    [
        "# Rain\nIt fell.",
        "Ann Lee\nMr. Smith\nEnglish 9\n4 May 2025\nOn Libraries\nThey matter to all of us, daily.",
        "Ann Lee\nDr Wu\nEnglish 9\n\nOn Libraries\n\nLibraries matter.",
        "加油，少年！\n那天下着雨，我一个人走在回家的路上，心里很难过，因为比赛又输了。",
        "Rain\n====\nIt fell.",
        "**Rain**\nIt fell.",
        "Title: Rain\nIt fell.",
        "A wet day\n\nIt fell all day.",
        "Why Do Cats Purr?\n\nNobody is sure.",
        "The Storm\nIt rained all day, and the river rose over the bridge.",
        "Autumn\n\nleaves fall on the pond\nthe old frog is still asleep\nunder the cold mud",
        "Here is your poem:\n\n## Rain\n\nIt fell.",
        "\ufeff《秋》\r\n天凉了。",
        "姓名：李明\n我的母亲\n\u3000\u3000我的母亲是一位老师，她每天起得很早。",
        "登鹳雀楼\n白日依山尽，\n黄河入海流。",
    ],
)
def test_a_real_title_is_found(text):
    assert measure(text)["has_title"] is True


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Rain",
        "It rained.\n\nThen it stopped.",
        "Dear Sam\n\nIt rained all day.",
        "Things to buy:\n\n- milk",
        "An old silent pond\nA frog jumps into the pond\nSplash! Silence again.",
        "An old silent pond\n\nA frog jumps into the pond\n\nSplash and then silence",
        "It rained.\n\n## Later\n\nIt stopped.",
        "- milk\n\n- eggs and a loaf of bread.",
        "Ann Lee\n\nMr. Smith\n\nEnglish 9\n\nLibraries matter to all of us.\n\nThey do.",
        "下雨了！\n我一个人走在回家的路上，心里很难过，因为今天的比赛我们班又输了。",
        "天凉了。\n\n叶子黄了，我想家了。",
        "你见过大海吗？\n那年夏天，我第一次见到了它。",
        "床前明月光\n疑是地上霜\n举头望明月\n低头思故乡",
        "亲爱的妈妈：\n您好！很久没有给您写信了。",
    ],
)
def test_a_first_line_is_not_taken_for_a_title(text):
    assert measure(text)["has_title"] is False


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("用Python写个demo", "zh"),
        ("What does 秋 mean here?", "en"),
        ("これは本です", "en"),
        ("", "en"),
    ],
)
def test_only_a_chinese_text_gets_the_chinese_catalogue(text, language):
    assert language_of(text) == language


@given(st.text("ab 秋。.*#-`>|\n", max_size=60), st.sampled_from(get_args(Unit)), st.booleans())
def test_windows_line_ends_and_a_byte_order_mark_change_no_count(text, unit, verse):
    saved = "\ufeff" + text.replace("\n", "\r\n")
    assert count(saved, unit, verse=verse) == count(text, unit, verse=verse)


BODY = "The library should open on Sundays because people work. It is the only quiet place in town."
ZH_BODY = "我的母亲是一位老师，她每天起得很早。"
SOURCES = 'Works Cited\nExample, Ann. "Opening Hours." Town Review, 2020, pp. 1-20.'


@pytest.mark.parametrize(
    ("text", "author", "has_title"),
    [
        (f"Sunday Doors\nby Ben Sample\n{BODY}", "Ben Sample", True),
        (f"Name: Oyelaran Ade  Class: 9B\n{BODY}", "Oyelaran Ade", False),
        (f"Tove Ek\nMs. Wu\nEnglish 9\n4 May 2025\nDoors\n{BODY}\n{SOURCES}", "Tove Ek", True),
        (f"Sunday Doors\n{BODY}\n{SOURCES}", "", True),
        (f"我的母亲\n初二（3）班 欧阳雪\n{ZH_BODY}", "欧阳雪", True),
        (f"姓名：李明 班级：3班\n{ZH_BODY}\n参考文献\n[1] 胡适. 四十自述. 1933.", "李明", False),
    ],
)
def test_a_name_is_no_title_and_only_a_papers_body_is_counted(text, author, has_title):
    found, body = measure(text), BODY if BODY in text else ZH_BODY
    assert (author_of(text), found["has_title"]) == (author, has_title)
    assert (found["word_count"], count(text, "paragraphs")) == (count(body, "words"), 1)


@pytest.mark.parametrize("title", ["Sunday Doors", "# Anne Frank", "Anna", "王老师", "高山"])
def test_a_title_is_not_taken_for_a_name(title):
    text = f"{title}\n{BODY if title.isascii() else ZH_BODY}"
    assert (author_of(text), measure(text)["has_title"]) == ("", True)


def test_prose_under_the_word_references_is_counted():
    assert count(f"{BODY}\nReferences\n{BODY}", "words") == 35
