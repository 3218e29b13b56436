import pytest

from prosody import Family, check, common_tunes, pattern, rhymes, suggest


def test_a_tunes_pattern_shows_stanzas_tones_and_rhymes():
    shown = pattern("鵲踏枝")
    assert (shown.name, shown.family, shown.language) == ("蝶恋花", Family.CI, "zh")
    assert [[line.length for line in stanza] for stanza in shown.stanzas] == [[7, 4, 5, 7, 7]] * 2
    assert [line.rhyme for line in shown.stanzas[0]] == ["A", "", "A", "A", "A"]
    assert shown.lines[0].tones == "中仄中平平仄仄" and "凤栖梧" in shown.aliases


def test_patterns_show_repeats_and_changes_of_rhyme():
    assert pattern("如梦令").lines[5].repeats == 5
    assert "".join(line.rhyme for line in pattern("菩萨蛮").lines) == "AABBCCDD"
    assert pattern("villanelle").lines[-1].repeats == 3
    assert [line.initial for line in pattern("acrostic:rain").lines] == list("RAIN")


@pytest.mark.parametrize("name", [*common_tunes(), "七律", "五绝"])
def test_a_poem_written_to_the_shown_pattern_passes(name):
    words = {"平": "天", "仄": "月", "中": "风"}
    endings = {"平": iter(rhymes("天", 40)[0].words), "仄": iter(rhymes("远", 40)[0].words)}
    if name in ("七律", "五绝"):
        endings["平"] = iter("年前川烟边")
    lines = []
    for line in pattern(name).lines:
        text = "".join(words[tone] for tone in line.tones)
        text = text[:-1] + next(endings[line.tones[-1]]) if line.rhyme else text
        lines.append(lines[line.repeats - 1][-line.length :] if line.repeats else text)
    assert check("，".join(lines), name).faults == ()


@pytest.mark.parametrize(
    ("typo", "meant"), [("蝶恋华", "蝶恋花"), ("水调哥头", "水调歌头"), ("sonet", "sonnet")]
)
def test_a_misspelt_form_suggests_the_nearest(typo, meant):
    (fault,) = check("春", typo).faults
    assert fault.kind == "unknown_form" and fault.values["nearest"].startswith(meant)
    assert pattern(typo) is None and suggest(typo)[0] == meant


@pytest.mark.parametrize("name", ["rondeau", "dada", "7", "0-0", "ABAB 1-2-3", "acrostic:", "平"])
def test_what_is_no_pattern_is_an_unknown_form(name):
    assert [fault.kind for fault in check("rain", name).faults] == ["unknown_form"]


def test_rhymes_come_by_group_with_the_commonest_first():
    ci, shi = rhymes("秋", 5)
    assert (ci.group, shi.group, shi.tone) == ("第十二部", "十一尤", "平")
    assert shi.words[0] == "愁" and len(shi.words) == 5
    assert {found.tone for found in rhymes("看")} == {"平", "仄"}
    assert "right" in rhymes("night", 3)[0].words
    assert rhymes("?") == ()
