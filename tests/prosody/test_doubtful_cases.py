"""Poems that the checker must not fault for what it cannot know, or was not asked."""

import pytest

import prosody
from prosody import Code

SPRING_DAWN = "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"
OLD_POND = "古池や\n蛙飛び込む\n水の音"


def test_the_first_line_settles_the_group_of_rhymes_that_stand_in_two():
    poem = "苍苍员峤面高斋\n山色岧峣夕转佳\n永日开帘来紫气\n馀晖傍户映丹厓"
    report = prosody.check(poem, "七绝")
    assert (report.faults, report.lines[3].need.rhyme) == ((), "九佳")


@pytest.mark.parametrize(
    ("named", "form"),
    [("shi", "古绝"), ("绝句", "古绝"), ("五绝", "五绝"), ("绝句 平起", "五绝 平起")],
)
def test_a_quatrain_with_oblique_rhymes_is_old_style_unless_a_regulated_form_was_named(named, form):
    report = prosody.check(SPRING_DAWN, named)
    assert (report.form, report.passed) == (form, form == "古绝")


@pytest.mark.parametrize("form", ["haiku", None])
@pytest.mark.parametrize("poem", [OLD_POND, "ふるいけや\nかわずとびこむ\nみずのおと"])
def test_japanese_is_said_not_to_be_scanned(poem, form):
    report = prosody.check(poem, form)
    assert (report.lines, report.faults, dict(report.shares)) == ((), (), {})
    assert [each.code for each in report.advice] == [Code.JAPANESE]


def test_japanese_is_a_fault_in_a_chinese_form_and_a_japanese_note_is_none():
    assert [each.code for each in prosody.check(OLD_POND, "五绝").faults] == [Code.JAPANESE]
    noted = f"{SPRING_DAWN}\n\n訳：春の眠りはここちよく、夜が明けたのも気づかないほどだ。"
    assert len(prosody.check(noted, "古绝").lines) == 4


@pytest.mark.parametrize("terms", ["平起 首句入韵 一东", "首句入韵 一东 平起", "平起首句入韵 一东"])
def test_the_halves_of_a_variants_name_may_stand_apart(terms):
    pattern = prosody.pattern(f"七律 {terms}")
    assert (pattern.variant, pattern.group) == ("平起首句入韵", "一东")
    assert prosody.requested_form(f"七律 {terms}") == pattern.name


def test_a_character_in_its_usual_reading_gets_no_note():
    poem = "五十年来绛帐香，金陵秋好正称觞。一生杜句灯前讲，六代江山笔底藏。"
    poem += "曾许春风容末座，今看玉树满华堂。小窗兰蕙花初发，岁岁清芬伴寿香。"
    report = prosody.check(poem, "七律")
    assert [each.code for each in (*report.faults, *report.advice)] == [Code.REPEATED_RHYME]


def test_rhymes_of_a_character_come_with_words_that_end_on_them():
    found = prosody.rhymes("秋", 100)[0]
    assert {"高楼", "扁舟"} <= set(found.phrases)
    assert all(len(each) == 2 and each[1] in found.words for each in found.phrases)


def test_a_phrase_rhymes_from_its_last_stress():
    assert {"poet", "show it"} <= set(prosody.rhymes("know it")[0].words)
    assert "light" in prosody.rhymes("the night")[0].words


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("In the noosphere", True),
        ("In the noösphere", True),
        ("Zoë is naïve", True),
        ("Zoë is so naïve", False),
        ("Somewhere out there in the noosphere", False),
    ],
)
def test_a_guessed_word_fails_no_line_that_may_be_right_and_a_diaeresis_counts(line, passes):
    poem = f"{line}\nall the servers hum at night\nwaiting for the dawn"
    assert prosody.check(poem, "haiku").passed is passes
