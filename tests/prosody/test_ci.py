import json
import re

import pytest
from opencc import OpenCC

from prosody import Aspect, Code, FaultKind, check
from tests.prosody.poems import BODHISATTVA, BUTTERFLY, DREAM, HAIRPIN, marks, on_form

TUNES = {"蝶恋花": BUTTERFLY, "如梦令": DREAM, "菩萨蛮": BODHISATTVA, "钗头凤": HAIRPIN}
TYPINGS = {
    "as printed": str,
    "traditional": OpenCC("s2t").convert,
    "no punctuation": lambda text: re.sub(r"\W", "", text),
    "a clause a line": lambda text: re.sub(r"\W+", "\n", text),
    "spaces": lambda text: re.sub(r"\W+", " ", text),
    "western commas": lambda text: re.sub(r"[^\w\n]", ", ", text),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("typing", TYPINGS)
@pytest.mark.parametrize("tune", TUNES)
@pytest.mark.parametrize("told", ["tune", "ci", None])
def test_a_classic_passes_however_it_is_typed(tune, typing, told):
    text = TYPINGS[typing](TUNES[tune])
    report = check(text, tune if told == "tune" else told)
    assert (report.form, report.faults) == (tune, ())
    assert all(text[line.start : line.end] == line.text for line in report.lines)


@pytest.mark.parametrize("name", ["鹊踏枝", "蝶戀花", "《蝶恋花》", " 蝶恋花·春景 ", "宋词"])
def test_a_tune_answers_to_its_aliases(name):
    assert check(BUTTERFLY, name).form == "蝶恋花"


def test_a_wrong_tone_cites_its_evidence():
    report = check(BUTTERFLY.replace("杨柳", "杨花"), "蝶恋花")
    (fault,) = report.faults
    assert (fault.code, fault.line, fault.column, fault.text) == (Code.WRONG_TONE, 2, 2, "花")
    assert fault.values["expected"] == "仄"
    assert fault.values["share"] > 0.95 and fault.values["poems"] == report.poems > 400
    assert 0.9 < report.shares[Aspect.TONE] < 1


def test_the_tones_of_a_thin_tune_are_only_advice():
    report = check(HAIRPIN.replace("满城春色", "满地春色"), "钗头凤")
    assert report.passed and Aspect.TONE not in report.shares
    assert ("wrong_tone", 3, "地") in marks(report.advice)


def test_the_odd_rhyme_is_blamed_even_when_it_comes_first_and_any_offered_word_mends_it():
    text = BUTTERFLY.replace("几许", "几尺")
    report = check(text, "蝶恋花")
    assert marks(report.faults) == [("off_rhyme", 1, "尺")]
    line = report.lines[0]
    assert line.need.rhyme == "第四部" and "路" not in line.need.rhyme_words
    for word in line.need.rhyme_words:
        assert check(text[: line.end - 1] + word + text[line.end :], "蝶恋花").passed


def test_a_level_word_does_not_hold_an_oblique_rhyme():
    faults = check(BUTTERFLY.replace("章台路", "章台湖"), "蝶恋花").faults
    assert {(fault.kind, fault.line) for fault in faults} == {("rhyme", 5), ("tone", 5)}


def test_each_change_of_rhyme_is_checked_alone():
    assert marks(check(BODHISATTVA.replace("上愁", "上寒"), "菩萨蛮").faults) == [
        ("off_rhyme", 4, "寒")
    ]


def test_a_repeated_phrase_must_repeat():
    report = check(DREAM.replace("知否，知否", "知否，依旧"), "如梦令")
    assert marks(report.faults) == [("refrain", 6, "依旧")]
    assert report.lines[5].need.refrain == "知否"


@pytest.mark.parametrize("form", ["蝶恋花", "ci", None])
@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ("门掩黄昏", "门掩昏", [("line_too_short", 7, "门掩昏")]),
        ("门掩黄昏", "门掩近黄昏", [("line_too_long", 7, "门掩近黄昏")]),
        ("庭院", "庭", [("line_too_short", 1, "庭深深深几许")]),
        ("泪眼", "泪", [("line_too_short", 9, "泪问花花不语")]),
        ("门掩黄昏，", "", [("line_count", None, "")]),
    ],
)
def test_a_wrong_length_is_traced_to_its_line(old, new, blamed, form):
    report = check(BUTTERFLY.replace(old, new), form)
    assert (report.form, marks(report.faults)) == ("蝶恋花", blamed)


@pytest.mark.parametrize(
    "text",
    [
        "淇水流，淇水长，两岸青青柳色黄。故人何处，独立斜阳。"
        "风又起，雨又凉，一片相思寄远方。归来燕子，不见檀郎，泪千行呀呀。",
        "秋风起了叶子黄，一个人走在路上。想起了你的模样，心里面有点悲伤。"
        "这里的夜晚很长，你那里是否一样。月亮挂在天上，照着我的故乡。",
    ],
)
def test_doggerel_does_not_pass_as_a_tune_too_thin_to_fault_it(text):
    report = check(text, "ci")
    assert not report.passed and report.poems >= 10


def test_a_surviving_couplet_is_no_variant_of_its_tune():
    (fault,) = check("彩袖殷勤捧玉钟，当年拚却醉颜红。", "鹧鸪天").faults
    assert (fault.code, dict(fault.values)) == ("line_count", {"expected": 9, "found": 2})


def test_a_rare_variant_is_pointed_out():
    report = check("手里金鹦鹉，胸前绣凤凰。偷眼暗形相。不如从嫁与，作鸳鸯。", "南歌子")
    (advice,) = on_form(report)
    assert report.passed and advice.code is Code.RARE_VARIANT
    assert (advice.values["expected"], advice.values["found"]) == (52, 23)


def test_a_moved_break_is_a_fault_though_the_total_is_right():
    report = check(BUTTERFLY.replace("几许，杨柳", "几，许杨柳"), "蝶恋花")
    broken = [fault for fault in report.faults if fault.kind is FaultKind.STRUCTURE]
    assert [(fault.code, fault.line) for fault in broken] == [
        (Code.LINE_TOO_SHORT, 1),
        (Code.LINE_TOO_LONG, 2),
    ]


def test_a_third_stanza_is_not_taken_for_a_note():
    assert not check(BUTTERFLY + "\n\n" + BUTTERFLY.split()[0], "蝶恋花").passed


def test_a_misplaced_stanza_break_is_advice():
    report = check(BUTTERFLY.replace("\n", "").replace("月暮，", "月暮，\n\n"), "蝶恋花")
    assert report.passed and [line.stanza for line in report.lines] == [1] * 5 + [2] * 5
    assert [dict(advice.values) for advice in on_form(report)] == [{"expected": 5, "found": 6}]


def test_an_unknown_character_is_never_a_fault():
    report = check(BUTTERFLY.replace("台路", "台氪"), "蝶恋花")
    assert report.passed and marks(on_form(report)) == [("unknown_character", 5, "氪")]


@pytest.mark.parametrize("character", "啼遍炉懒迹棹爐懶跡")
def test_characters_listed_under_old_forms_are_known(character):
    assert check("春风" + character + "雨", "中中中中").advice == ()


def test_a_users_own_pattern_is_checked():
    pattern = "中仄平平仄，平平仄仄平（韵）。中平平仄仄，中仄仄平平（韵）。"
    assert check("白日依山尽，黄河入海流。欲穷千里目，更上一层楼。", pattern).passed
    report = check("白云依山尽，黄河入海流。欲穷千里目，更上一层山。", pattern)
    assert marks(report.faults) == [("wrong_tone", 1, "云"), ("off_rhyme", 4, "山")]


def test_the_two_reference_poems_get_their_true_verdicts(shared):
    poems = json.loads((shared / "cases/song-ci.json").read_text(encoding="utf-8"))["poems"]
    hairpin, butterfly = (check(poem["text"]) for poem in poems)
    assert {fault.kind for fault in hairpin.faults} == {FaultKind.RHYME}
    assert "".join(fault.text for fault in hairpin.faults) in ("阔尽哽冷惯短眼", "阔薄诺尽惯短眼")
    assert hairpin.shares[Aspect.RHYME] == pytest.approx(11 / 18)
    assert marks(butterfly.faults) == [("off_rhyme", 1, "字")]


def test_a_line_too_long_to_align_is_told_its_own_length():
    [fault] = check(f"白日依山尽，黄河入海流。{'楼' * 500}，更上一层楼。", "五绝").faults
    assert (fault.line, dict(fault.values)) == (3, {"expected": 5, "found": 500})
