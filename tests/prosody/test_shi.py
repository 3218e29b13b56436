import pytest

from prosody import check
from tests.prosody.poems import GORGES, GRASS, TOWER, marks, on_form


@pytest.mark.parametrize("told", ["shi", None])
@pytest.mark.parametrize(
    ("text", "form", "variant"),
    [
        (TOWER, "五绝", "仄起首句不入韵"),
        (GORGES, "七绝", "平起首句入韵"),
        (GRASS, "五律", "平起首句不入韵"),
    ],
)
def test_a_classic_passes_and_its_form_is_named(text, form, variant, told):
    report = check(text, told)
    assert (report.form, report.variant, report.faults) == (form, variant, ())


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        (TOWER.replace("黄河", "大河"), [("lone_level", 2, "大")]),
        (TOWER.replace("一层", "高层"), [("three_level", 4, "高")]),
        (TOWER.replace("一层楼", "一层山"), [("off_rhyme", 4, "山")]),
        (TOWER.replace("一层楼", "一层流"), [("repeated_rhyme", 4, "流")]),
        (TOWER.replace("欲穷千里目", "极目千山外"), [("not_opposed", 3, "目")]),
        (GRASS.replace("不尽，春风吹", "未尽，春风绿"), [("unrescued", 3, "未")]),
        (GORGES.replace("千里江陵", "江陵"), [("line_too_short", 2, "江陵一日还")]),
    ],
)
def test_each_fault_has_its_own_name(text, blamed):
    assert marks(check(text, "shi").faults) == blamed


@pytest.mark.parametrize(
    "text",
    [
        TOWER.replace("黄河入", "大河归"),
        TOWER.replace("欲穷千里目", "遥看万山色"),
        GRASS.replace("不尽", "未尽"),
    ],
)
def test_a_rescued_line_is_no_fault(text):
    assert check(text, "shi").faults == ()


def test_a_couplet_that_does_not_adhere_is_named():
    report = check("渭城朝雨浥轻尘，客舍青青柳色新。劝君更尽一杯酒，西出阳关无故人。", "七绝")
    assert "not_adhering" in {fault.code for fault in report.faults}


def test_only_the_first_line_may_borrow_a_neighbouring_rhyme():
    borrowed = check(GORGES.replace("彩云间", "彩云端"), "七绝")
    assert borrowed.passed and marks(on_form(borrowed)) == [("near_rhyme", 1, "端")]
    assert marks(check(GORGES.replace("万重山", "万重滩"), "七绝").faults) == [
        ("off_rhyme", 4, "滩")
    ]


@pytest.mark.parametrize("mark", ["，", "\n"])
def test_a_long_first_line_and_a_fifth_are_each_blamed(mark):
    lines = ["白日依山尽了", "黄河入海流", "欲穷千里目", "更上一层楼", "春风吹我衣"]
    assert marks(check(mark.join(lines), "五绝").faults) == [
        ("line_count", None, ""),
        ("line_too_long", 1, lines[0]),
        ("line_too_long", 5, lines[4]),
    ]


def test_a_quatrain_is_not_an_eight_line_poem():
    (fault,) = check(GORGES, "七言律诗").faults
    assert (fault.code, dict(fault.values)) == ("line_count", {"expected": 8, "found": 4})


def test_a_line_is_not_told_to_oppose_one_that_is_itself_astray():
    poem = "秋来野渡水空流，灯影摇摇下客舟。\n故人一去音信断，明月年年照小楼。"
    faults = check(poem, "七绝").faults
    assert {fault.line for fault in faults} == {3, 4}
    assert "not_opposed" not in [fault.code for fault in faults]
