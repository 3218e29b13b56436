import pytest

from prosody import check
from tests.prosody.poems import TOWER, marks

DAWN = "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"
LUTE = (
    "善鼓云和瑟，常闻帝子灵。冯夷空自舞，楚客不堪听。苦调凄金石，清音入杳冥。"
    "苍梧来怨慕，白芷动芳馨。流水传潇浦，悲风过洞庭。曲终人不见，江上数峰青。"
)
WANDERER = "慈母手中线，游子身上衣。临行密密缝，意恐迟迟归。谁言寸草心，报得三春晖。"
AUTUMN = "枯藤老树昏鸦，小桥流水人家，古道西风瘦马。夕阳西下，断肠人在天涯。"


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (DAWN, "古绝"),
        (LUTE, "排律"),
        (LUTE, "排律 六韵"),
        (WANDERER, "五古"),
        (WANDERER, "古风"),
        (AUTUMN, "天净沙"),
        ("海内存知己，天涯若比邻", "对联"),
        ("上联：天增岁月人增寿\n下联：春满乾坤福满门\n横批：四季长安", "对联"),
        ("海纳百川，有容乃大；\n壁立千仞，无欲则刚。", "对联"),
        ("天涯若比邻", "对联 上联:海内存知己"),
        ("上联：海内存知己\n\n下联：天涯若比邻", "对联 上联:海内存知己"),
    ],
)
def test_a_classic_passes_in_its_form(text, form):
    assert check(text, form).faults == ()


@pytest.mark.parametrize(
    ("text", "form", "blamed"),
    [
        (DAWN.replace("多少", "何处"), "古绝", [("off_rhyme", 4, "处")]),
        (LUTE, "排律 八韵", [("line_count", None, "")]),
        (LUTE.replace("动芳馨", "动芳香"), "排律", [("off_rhyme", 8, "香")]),
        (WANDERER.replace("迟迟归", "迟迟还"), "五古", [("off_rhyme", 4, "还")]),
        (WANDERER.replace("身上衣", "身上的衣"), "五古", [("line_too_long", 2, "游子身上的衣")]),
        (WANDERER, "五古 八句", [("line_count", None, "")]),
        (AUTUMN.replace("天涯", "天边"), "曲", [("off_rhyme", 5, "边")]),
        ("海内存知己，天下若比邻", "对联", [("not_opposed", 2, "下")]),
        ("海内存知己，天涯若邻", "对联", [("line_too_short", 2, "天涯若邻")]),
        ("天涯若比邻，海内存知己", "对联", [("wrong_tone", 1, "邻"), ("wrong_tone", 2, "己")]),
        ("海外存知己，天涯若比邻", "对联 上联:海内存知己", [("given_line", 1, "海外存知己")]),
        ("海内存知己", "对联 上联:海内存知己", [("line_count", None, "")]),
    ],
)
def test_a_departure_is_blamed_where_it_stands(text, form, blamed):
    assert marks(check(text, form).faults) == blamed


def test_an_oblique_quatrain_is_recognised_and_never_held_to_a_group_that_does_not_exist():
    assert check(DAWN).form == "古绝"
    report = check(DAWN, "五绝")
    assert "old_style" in {each.code for each in report.advice}
    assert {f.values["expected"] for f in report.faults if f.kind == "rhyme"} == {"平声韵"}


def test_radical_signs_from_a_pdf_are_read_as_the_characters_they_look_like():
    report = check("⽩⽇依⼭尽，黄河⼊海流。欲穷千⾥⽬，更上⼀层楼。", "五绝")
    assert report.passed and report.lines[0].text == "⽩⽇依⼭尽"


def test_a_variant_character_is_checked_as_its_usual_form():
    assert (
        marks(check(TOWER.replace("日", "粧"), "五绝").faults)
        == [
            (code, line, "粧")
            for code, line, _ in marks(check(TOWER.replace("日", "妆"), "五绝").faults)
        ]
        != []
    )


def test_a_character_does_not_rhyme_in_a_group_where_only_a_look_alike_belongs():
    text = "一夜西风入梦寒，小楼灯火照更残。明朝欲问归何处，独向空山学坐禅。"
    assert marks(check(text, "七绝").faults) == [("off_rhyme", 4, "禅")]


def test_a_text_in_no_form_still_has_its_tones_and_groups():
    (line,) = check("一车载尽闺中梦").lines
    assert (line.heard, line.groups) == ("仄平仄仄平中中", ("一东", "一送"))


@pytest.mark.parametrize(
    "form", ["古风", "七言", "曲", "对联", "排律", "ci 十一尤", "rhyming poem"]
)
def test_a_single_character_is_faulted_under_a_name_that_can_be_checked_again(form):
    report = check("春", form)
    assert report.faults and check("春", report.form).form == report.form


@pytest.mark.parametrize("form", ["古风", "对联", "古绝", "七绝 韵脚:天眠船", "rhyming poem"])
def test_a_text_whose_only_chinese_is_a_gloss_holds_no_verse(form):
    assert "no_verse" in {fault.code for fault in check("（春）a ", form).faults}
