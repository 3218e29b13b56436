import pytest

from prosody import Aspect, check, pattern, patterns, with_book
from tests.prosody.poems import GORGES, TOWER, marks

MOORING = "月落乌啼霜满天，江枫渔火对愁眠。姑苏城外寒山寺，夜半钟声到客船。"
TRAIN = "千里飞驰一阵风，窗前山水送归程。当年硬座十八站，今日还家未上灯。"


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("七律 中华新韵", "七律 新韵"),
        ("七律（新韵）", "七律 新韵"),
        ("五律 押十一尤韵", "五律 十一尤"),
        ("七律 尤韵", "七律 十一尤"),
        ("平韵满江红", "满江红 平韵"),
        ("蝶恋花·春景", "蝶恋花"),
        ("蝶恋花 三月 新韵", "蝶恋花 新韵"),
        ("五言排律 六韵", "排律 五言 六韵"),
        ("五绝 仄韵", "古绝 仄韵 五言"),
        (f"次韵:{MOORING}", "七绝 韵脚:天眠船"),
        ("上联：春风得意马蹄疾", "对联 上联:春风得意马蹄疾"),
        ("七绝 acrostic:春夏秋冬 新韵", "七绝 新韵 acrostic:春夏秋冬"),
        ("七言 藏头:春风拂面", "七言 acrostic:春风拂面"),
        ("曲", "散曲"),
        ("sonnet 8", "sonnet 8"),
        ("villanelle in iambic pentameter", "villanelle iambic pentameter"),
        ("sonnet unrhymed", "unrhymed sonnet"),
        ("rhymed 4x4", "rhymed 4x4"),
        ("rhymed", "rhyming poem"),
        ("ballad 16 lines", "ballad 16 lines"),
        ("common meter", "common metre"),
    ],
)
def test_a_form_keeps_its_terms_in_its_name(asked, name):
    assert pattern(asked).name == check(TOWER, asked).form == name
    assert pattern(name) == pattern(asked)


@pytest.mark.parametrize(
    "name",
    [
        "蝶恋花 独木桥体",
        "七律 十七筱",
        "七律 十二句",
        "七律 新韵 通韵",
        "七律 新韵 十一尤",
        "七绝 acrostic:李明我爱你",
        "haiku 新韵",
        "ballad 15 lines",
        "sonnet backwards",
    ],
)
def test_a_demand_that_is_unknown_or_cannot_hold_is_not_dropped(name):
    assert pattern(name) is None


def test_a_poem_in_todays_sounds_passes_only_under_todays_books():
    assert {"tone", "rhyme"} == {fault.kind for fault in check(TRAIN, "七绝").faults}
    assert check(TRAIN, "七绝 新韵").passed and check(TRAIN, "七绝 通韵").passed
    assert check(TRAIN, "新韵").form == check(f"《回乡（新韵）》\n{TRAIN}").form == "七绝 新韵"


def test_the_two_mandarin_books_differ():
    text = TRAIN.replace("未上灯", "日正红")
    assert check(text, "七绝 新韵").passed
    assert marks(check(text, "七绝 通韵").faults) == [("off_rhyme", 4, "红")]


def test_a_preferred_book_yields_to_a_named_one_and_to_forms_without_any():
    forms = ("七律", "七律 平水韵", "五律 十一尤", "sonnet", "free verse")
    assert [with_book(form, "新韵") for form in forms] == ["七律 新韵", *forms[1:]]


def test_a_set_group_faults_a_poem_that_rhymes_well_in_another():
    assert check(TOWER, "五绝 十一尤").passed
    report = check(TOWER, "五绝 七阳")
    assert marks(report.faults) == [("off_rhyme", 2, "流"), ("off_rhyme", 4, "楼")]
    assert report.lines[1].need.rhyme == "七阳"


def test_set_rhyme_words_must_stand_in_their_order():
    assert check(MOORING, "七绝 韵脚:天眠船").passed
    assert [f.line for f in check(MOORING, "七绝 韵脚:天船眠").faults] == [2, 4]
    assert [line.need.final for line in check(GORGES, "七绝 韵脚:天眠船").lines] == [
        *"天眠",
        "",
        "船",
    ]


def test_last_characters_can_spell_a_word():
    assert check(TOWER, "藏尾:尽流目楼").passed
    assert marks(check(TOWER, "五绝 藏尾:尽流目舟").faults) == [("end_word", 4, "楼")]


def test_a_tunes_level_variant_is_held_to_level_rhymes():
    assert pattern("满江红").lines[-1].tones[-1] == "仄"
    assert {each.lines[-1].tones[-1] for each in patterns("满江红 平韵")} == {"平"}


def test_a_writer_can_be_shown_all_four_types_and_where_to_be_parallel():
    assert len({each.variant for each in patterns("七绝")}) == 4
    assert pattern("七律").parallel == ((3, 4), (5, 6)) and pattern("七绝").parallel == ()


@pytest.mark.parametrize(
    ("form", "measured"),
    [
        ("acrostic:白黄欲更", {Aspect.STRUCTURE}),
        ("rhyming poem", {Aspect.RHYME}),
        ("五言 acrostic:白黄欲更", {Aspect.STRUCTURE, Aspect.RHYME}),
        ("ode", set()),
    ],
)
def test_only_what_was_measured_has_a_share(form, measured):
    assert set(check(TOWER, form).shares) == measured
