import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prosody import check, pattern, requested_form, rhymes
from tests.prosody.poems import BUTTERFLY, GORGES, HAIKU, SONNET, SOUTH, marks

UPPER, LOWER = BUTTERFLY.split()


@pytest.mark.parametrize("form", ["蝶恋花", "ci", None])
@pytest.mark.parametrize(
    "reply",
    [
        f"蝶恋花·春深\n{BUTTERFLY}",
        f"蝶恋花\n宋·欧阳修\n{BUTTERFLY}",
        f"《蝶恋花·春深》{UPPER}{LOWER}",
        f"蝶恋花 {UPPER}{LOWER}",
        f"**词牌**：蝶恋花\n**上阕**：{UPPER}\n**下阕：**{LOWER}\n**简析**：闺怨也。",
        f"好的！\n\n**蝶恋花·春深**\n\n{BUTTERFLY}\n\n你觉得怎么样？",
        f"词如下：\n\n### 《蝶恋花》\n\n> {UPPER}\n>\n> {LOWER}\n\n---\n\n赏析\n写闺怨。",
        f"【上阕】\n{UPPER}\n\n下阕：{LOWER}\n\n**注释**\n1. 章台：汉长安街名。\n2. 乱红，落花也。",
        f"```\n{BUTTERFLY}\n```\nThis ci keeps one rhyme all through.",
        f"**{UPPER}**\n**{LOWER}**\n（注：依《词林正韵》第四部）",
        f"{UPPER}\n中仄中平平仄仄，中仄平平。\n{LOWER}\n此调双调六十字。",
        f"{BUTTERFLY}\n\n起句连用三个深字，写庭院之幽邃。结句以花衬人，物我两伤，余味无穷。",
        BUTTERFLY.replace("。", "（韵）。"),
        f"{BUTTERFLY}\n\n词写羁旅。",
        f"蝶恋花·春深\n\n{BUTTERFLY}\n\n以景结情，含蓄不尽。\n\n如需调整，请告诉我。",
        f"蝶恋花·春深，寄友\n\n甲辰暮春，独坐小园，感而赋此。\n\n{BUTTERFLY}",
        f"《秋思》\n{BUTTERFLY}",
        f"{UPPER}(章台\n一作：高台)\n{LOWER}",
    ],
)
def test_a_ci_is_found_in_a_reply(reply, form):
    report = check(reply, form)
    assert (report.form, report.faults, len(report.lines)) == ("蝶恋花", (), 10)


@pytest.mark.parametrize("form", ["haiku", None])
@pytest.mark.parametrize(
    "reply",
    [
        f"Here's a haiku about rain:\n\n{HAIKU}\n\nLet me know if you want another!",
        f"Sure!\n\n**Wet Evening**\n\n{HAIKU}\n\nIt turns on the last line.",
        f"Wet Evening\n{HAIKU}\n— A. Poet",
        f"# Rain\n\n{HAIKU}\n\nSyllable count:\nCold rain on the roof\nthe ket-tle be-gins to sing",
        f"{HAIKU}\n\n- the rain sets the season\n- the kettle stands for company and for warmth",
        f"{HAIKU}\n\n这首俳句写雨夜。",
        HAIKU.replace("\n", " / "),
        HAIKU.replace("\n", "\n\n"),
        "\n".join(f"> *{line}* ({n})  " for line, n in zip(HAIKU.split("\n"), "575", strict=True)),
    ],
)
def test_a_haiku_is_found_in_a_reply(reply, form):
    report = check(reply, form)
    assert (report.form, report.faults) == ("haiku", ())
    assert [reply[line.start : line.end] for line in report.lines] == HAIKU.split("\n")


def test_the_title_is_reported_and_names_the_tune():
    report = check(f"## 浣溪沙·春\n{BUTTERFLY}")
    assert (report.title, report.form, report.passed) == ("浣溪沙·春", "浣溪沙", False)


@pytest.mark.parametrize("form", ["ci", None])
@pytest.mark.parametrize("title", ["蝶恋花·淇上", "蝶恋花 淇上", "蝶恋花", "蝶恋花\n"])
@pytest.mark.parametrize(
    "poem",
    [
        "淇水汤汤向东流去，岸柳含烟翠，旧梦无寻处啊。竹竿籊籊钓清波里，故人一别无归路远。\n"
        "桑叶沃若秋又暮了，雁字回时节，泪落如飞雨下。欲寄相思千万句话，西风吹散斜阳古渡。",
        "淇水流，淇水长，两岸青青柳色黄。故人何处，独立斜阳。\n"
        "风又起，雨又凉，一片相思寄远方。归来燕子，不见檀郎。",
    ],
)
def test_a_title_binds_however_far_off_the_poem_is(poem, title, form):
    report = check(f"{title}\n{poem}", form)
    assert (report.form, report.title, report.passed) == ("蝶恋花", title.strip(), False)


@pytest.mark.parametrize("title", ["", "鹧鸪天·思念\n"])
def test_a_colloquial_draft_is_read_whole(title):
    draft = (
        "我站在河边看着水流，心里想着远方的你。\n风吹过了我的脸，带走了所有的回忆。\n\n"
        "春天来了花又开，可是你还没有回来。\n我希望有一天，我们能够再相见。"
    )
    report = check(title + draft, "鹧鸪天")
    assert (report.variant, report.lines[0].start) == ("55字", len(title))
    assert report.lines[-1].text.endswith("再相见")


@pytest.mark.parametrize(
    ("text", "form"),
    [(f"{BUTTERFLY}\n\n无计留春住。", "蝶恋花"), (f"{GORGES}\n\n夜半钟声到客舟。", "七绝")],
)
def test_a_line_in_the_poems_rhyme_or_measure_is_no_note(text, form):
    assert "line_count" in {fault.code for fault in check(text, form).faults}


def test_a_first_line_that_is_also_a_tunes_name_stays_in_the_poem():
    assert check(SOUTH, "忆江南").lines[0].text == "江南好"


def test_a_shi_may_bear_the_name_of_a_tune():
    assert check(f"《长相思》\n{GORGES}").form == "七绝"


@pytest.mark.parametrize(("poem", "form"), [(HAIKU, "haiku"), (SONNET, "sonnet")])
def test_a_line_too_many_is_not_taken_for_a_note(poem, form):
    assert marks(check(poem + "\nand the night goes on", form).faults) == [("line_count", None, "")]


@pytest.mark.parametrize(
    "text",
    ["", "今天天气很好，我们去公园散步吧。", "Buy milk\nCall the bank about the loan\nSleep"],
)
def test_what_is_not_verse_has_no_form(text):
    assert check(text).form is None


def test_a_reply_in_the_wrong_language_holds_no_verse():
    assert marks(check(HAIKU, "七律").faults) == [("no_verse", None, "")]


@pytest.mark.parametrize("form", [None, "ci", "七律", "sonnet", "ABAB"])
@pytest.mark.parametrize("unit", ["春", "春风，", "la la\n", "(", "a'"])
def test_huge_input_gets_an_answer(unit, form):
    report = check(unit * 3000, form)
    assert report.form is None or not report.passed


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"春风雨月，。\n\n *#>《》（）:/-1'é□\ud800", "蝶恋花", "rain", "a "])
    ),
    st.sampled_from(
        [
            *(None, "ci", "shi", "如梦令", "haiku", "limerick", "AA", "acrostic:AB", "free"),
            *("对联", "古风", "古绝", "排律", "blank verse", "rhyming poem", "terza rima"),
        ]
    ),
)
def test_any_text_gives_lines_and_faults_that_point_into_it(pieces, form):
    text = "".join(pieces)
    report = check(text, form)
    assert all(text[line.start : line.end] == line.text for line in report.lines)
    assert all(0 <= share <= 1 for share in report.shares.values())
    for fault in report.faults + report.advice:
        if fault.column:
            assert report.lines[fault.line - 1].text[fault.column - 1 :].startswith(fault.text)
    assert (check("", text).form is None) == (pattern(text) is None)
    assert (asked := requested_form(text)) is None or ("蝶恋花" in text and pattern(asked))
    assert all(len(found.words) <= 3 for found in rhymes(text, 3))


def test_importing_loads_no_table_and_no_heavy_library():
    heavy = {"opencc", "pydantic", "loop", "prosody.requests"}
    script = f"import sys, prosody; print({heavy} & sys.modules.keys())"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "set()"
