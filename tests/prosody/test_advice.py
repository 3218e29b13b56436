import pytest

from prosody import Code, check, common_tunes, pattern, patterns, rhymes
from prosody.data import DATA
from tests.prosody.poems import GRASS, HAIRPIN, TOWER, marks

PLAIN = (
    "独上高楼望故乡，西风吹叶满衣裳。不知今夜谁家月，照我窗前一片霜。"
    "欲寄音书无处问，只缘山水太苍茫。明朝又向天涯去，回首烟波是夕阳。"
)
PLUM = (
    "红藕香残玉簟秋。轻解罗裳，独上兰舟。云中谁寄锦书来？雁字回时，月满西楼。"
    "花自飘零水自流。一种相思，两处闲愁。此情无计可消除，才下眉头，却上心头。"
)
HOME = "细雨敲窗夜未央，孤灯照影忆家乡。十年漂泊江湖远，归见儿童个个长。"


def advised(text, form, code):
    return [each for each in check(text, form).advice if each.code == code]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (TOWER.replace("依山", "依水"), "五绝"),
        (TOWER.replace("层楼", "层山"), "五绝"),
        (TOWER.replace("层楼", "层山"), "五绝 新韵"),
        (GRASS.replace("古道", "荒途"), "五律"),
        (PLUM.replace("西楼", "西窗"), "一剪梅"),
        ("海内存知己，天下若比邻", "对联"),
    ],
)
def test_every_suggestion_mends_its_fault(text, form):
    report = check(text, form)
    fault = report.faults[-1]
    end = report.lines[fault.line - 1].start + fault.column
    assert {len(each) for each in fault.suggestions} == {1, 2}
    for each in fault.suggestions:
        mended = check(text[: end - len(each)] + each + text[end:], form)
        assert (fault.line, fault.column) not in {(f.line, f.column) for f in mended.faults}


def test_suggestions_suit_their_neighbours_and_their_script():
    (fault,) = check(TOWER.replace("层楼", "层山"), "五绝").faults
    assert fault.suggestions[0] == "楼"
    (fault,) = check("白日依山盡，黃河入海流。欲窮千里目，更上一層山。", "五绝").faults
    assert fault.suggestions[0] == "樓"


@pytest.mark.parametrize("line", ["黄河入大海流", "黄入海流"])
def test_a_line_of_the_wrong_length_is_offered_at_the_right_one(line):
    (fault,) = check(TOWER.replace("黄河入海流", line), "五绝").faults
    assert fault.suggestions
    assert all(
        check(TOWER.replace("黄河入海流", each), "五绝").passed for each in fault.suggestions
    )


def test_couplets_that_are_not_parallel_are_advice_and_no_fault():
    assert advised(GRASS, "五律", "parallelism") == []
    report = check(PLAIN, "七律")
    assert report.passed and report.parallel == ((3, 4), (5, 6))
    assert 4 in [each.line for each in report.advice if each.kind == "parallelism"]


def test_a_tune_is_parallel_where_its_poems_are():
    assert pattern("浣溪沙").parallel == ((4, 5),)
    assert (3, 4) in pattern("鹧鸪天").parallel


@pytest.mark.parametrize(
    ("line", "changed"),
    [("白日依山尽", 0), ("白日依山盡", 0), ("红日依山尽", 1), ("白日依楼尽", 1)],
)
def test_a_borrowed_line_is_traced_though_a_character_differs(line, changed):
    (found,) = advised(line, None, "borrowed")
    assert found.values == {"author": "王之涣", "title": "登鹳雀楼", "changed": changed}


def test_a_poem_is_lifted_only_if_most_of_it_is_borrowed_and_it_is_no_cento():
    assert check(TOWER, "五绝").lifted and not check(TOWER, "五绝 集句").lifted
    report = check(HOME.replace("十年漂泊江湖远", "两岸猿声啼不住"), "七绝")
    assert 0 < report.borrowed <= 0.5 and not report.lifted


def test_a_character_used_again_is_told_of_once():
    text = "山中明月照山村，山外人家早闭门。明月不知人去远，还来山下照黄昏。"
    assert [each.text for each in advised(text, "七绝", "repeat")] == list("山明月人照")
    assert advised(GRASS, "五律", "repeat")[0].text == "又"


def test_three_oblique_tones_at_a_lines_end_are_advice():
    report = check(TOWER.replace("欲穷千里目", "江南有万里"), "五绝")
    assert report.passed and ("three_oblique", 3, "有") in marks(report.advice)


@pytest.mark.parametrize(
    ("text", "form", "line", "tone"),
    [(HOME, "七绝", 4, "平"), (TOWER.replace("白日依山尽", "夜长人不寐"), "五绝", 1, "仄")],
)
def test_a_verdict_that_rests_on_one_reading_says_so(text, form, line, tone):
    (found,) = (each for each in advised(text, form, "reading") if each.text == "长")
    assert (found.line, found.values["expected"]) == (line, tone) and found.values["sense"]


def test_a_reading_that_its_word_settles_is_not_doubted():
    assert advised(HOME.replace("个个长", "话短长"), "七绝", "reading") == []


def test_a_rhyme_that_a_famous_poem_leaves_out_is_only_advice():
    assert check(PLUM, "一剪梅").passed


def test_a_famous_poems_own_shape_and_a_rhyme_that_only_the_book_divides_are_no_faults():
    river = "我住长江头，君住长江尾。日日思君不见君，共饮长江水。"
    river += "此水几时休，此恨何时已。只愿君心似我心，定不负相思意。"
    wine = "一曲新词酒一杯，去年天气旧亭台。夕阳西下几时回？"
    wine += "无可奈何花落去，似曾相识燕归来。小园香径独徘徊。"
    assert check(river, "卜算子").passed and check(wine, "浣溪沙").passed


def test_tones_that_are_each_only_advice_add_up_to_faults():
    flat = (
        "白玉手，绿蚁酒，万里月色故国柳。朔气恶，旧梦薄。一片冷月，几度寂索。错、错、错。"
        "月似旧，客已瘦，泪迹湿浥翠袖透。木叶落，小院阁。海誓尚在，尺素莫托。莫、莫、莫！"
    )
    assert {fault.code for fault in check(flat, "钗头凤").faults} == {Code.WRONG_TONE}
    assert check(HAIRPIN.replace("桃花落", "木叶落"), "钗头凤").passed


def test_each_common_tune_names_a_well_known_poem():
    assert [tune for tune in common_tunes() if not any(p.example for p in patterns(tune))] == []


def test_a_well_known_poems_rhyme_words_can_be_followed_by_its_authors_name():
    assert pattern("水调歌头 次韵:苏轼").name.startswith("水调歌头 韵脚:天年寒间眠圆全娟")
    assert pattern("水调歌头 次韵:无名氏") is None


def test_rhymes_can_be_asked_for_in_a_mandarin_book():
    (found,) = rhymes("东 新韵")
    assert (found.book, found.group) == ("中华新韵", "十一庚") and "声" in found.words
    assert "声" not in rhymes("东", book="通韵")[0].words


@pytest.mark.parametrize(
    ("word", "slant"), [("orange", "porridge"), ("silver", "river"), ("love", "of")]
)
def test_a_word_has_slant_rhymes(word, slant):
    found = rhymes(word)[-1]
    assert found.slant and slant in found.words


def test_the_tables_stay_small():
    assert sum(path.stat().st_size for path in DATA.glob("*.*")) < 13_400_000


def test_neighbouring_entering_tones_may_rhyme_unless_a_book_is_named():
    mixed = HAIRPIN.replace("闲池阁", "闲池绿")
    assert marks(advised(mixed, "钗头凤", "near_rhyme")) == [("near_rhyme", 15, "绿")]
    assert check(mixed, "钗头凤").passed and not check(mixed, "钗头凤 词林正韵").passed
    assert not check(HAIRPIN.replace("闲池阁", "闲池雪"), "钗头凤").passed


def test_a_famous_poems_own_shape_does_not_excuse_a_miscount():
    plum = "驿外断桥边，寂寞开无主。已是黄昏独自愁，更著风和雨。"
    plum += "无意苦争春，一任群芳妒。零落成泥碾作尘，只有清香如故。"
    assert [fault.code for fault in check(plum, "卜算子").faults] == [Code.LINE_TOO_LONG]


@pytest.mark.parametrize("tune", ["雨霖铃", "扬州慢", "十六字令", "喝火令"])
def test_a_thin_tune_with_every_tone_turned_has_tone_faults(tune):
    turned = str.maketrans("平仄中", "月天月")
    lines = patterns(tune)[0].lines
    text = "".join(line.tones.translate(turned) + line.mark for line in lines)
    assert Code.WRONG_TONE in {fault.code for fault in check(text, tune).faults}
