import json

import pytest

from loop.checks import language_of
from loop.checks.kinds import Count, Form
from loop.rubric import BUILT_IN_NAMES, Origin, built_in
from loop.rubric.parse import aspects_of, read_rubric
from tests.loop.rubric.summary import summary


@pytest.mark.parametrize(
    ("name", "description", "aspects"),
    [
        ("词牌结构", "", ("structure",)),
        ("平仄规范", "关键位置的平仄须合谱", ("tone",)),
        ("押韵规则", "", ("rhyme",)),
        ("格律 (Prosody)", "", ("structure", "tone", "rhyme")),
        ("5-7-5", "", ("metre",)),
        ("Rhyme scheme", "ABAB CDCD EFEF GG", ("rhyme",)),
        ("Rhyme and meter", "", ("rhyme", "metre")),
        ("Form", "14 lines of iambic pentameter", ("structure", "metre")),
        ("对仗与过片", "", ()),
        ("Structure", "", ()),
        ("结构", "层次清楚", ()),
        ("Tone", "", ()),
        ("Rhymes feel fresh", "", ()),
        ("Rhyme", "rhymes are natural, never forced", ()),
        ("格律与意境", "", ()),
    ],
)
def test_only_a_criterion_wholly_about_verse_form_has_aspects(name, description, aspects):
    assert aspects_of(name, description) == aspects


def test_a_limit_on_the_whole_text_is_a_check_and_one_on_a_part_is_not():
    rubric = read_rubric("Length (5 points): at most 50 words\nHook (5 points): at most 9 words")
    assert [each.check for each in rubric.criteria] == [Count(unit="words", max=50), None]
    assert rubric.checks == ()


def test_a_note_is_kept_and_its_limit_is_checked():
    rubric = read_rubric("内容（30分）\n语言（30分）\n注：不少于800字。")
    assert rubric.description == "注：不少于800字。"
    assert [check.min for check in rubric.checks] == [800]


def test_descriptions_are_kept_wherever_they_stand():
    rubric = read_rubric(
        "1. Story (10 points)\nWhat happens.\n- Plot (6 points): it turns\n  - once, at least\n"
        "- Pace (4 points)\n2. Voice: sounds real (5 points)"
    )
    assert rubric.dimensions[0].description == "What happens."
    descriptions = [each.description for each in rubric.criteria]
    assert descriptions == ["it turns\nonce, at least", "", "sounds real"]


@pytest.mark.parametrize("name", BUILT_IN_NAMES)
def test_a_built_in_rubric_adds_up_and_is_worded_in_both_languages(name):
    english, chinese = built_in(name, "en"), built_in(name, "zh")
    assert (english.origin, english.warnings) == (Origin.BUILT_IN, ())
    for one, other in zip(english.criteria, chinese.criteria, strict=True):
        assert (language_of(one.description), language_of(other.description)) == ("en", "zh")


@pytest.mark.parametrize(
    ("alias", "name"), [("宋词", "ci"), ("作文", "school-essay"), ("Free verse", "free-verse")]
)
def test_a_built_in_rubric_answers_to_its_aliases(alias, name):
    assert built_in(alias, "zh") == built_in(name, "zh") is not None


def test_an_unknown_name_is_no_built_in_rubric():
    assert built_in("../loop", "en") is None


def test_the_school_essay_is_out_of_sixty_with_deductions():
    assert summary(built_in("school-essay", "zh")).startswith("60: 内容 20 <16-20 11-15 6-10 0-5>")
    assert len(built_in("school-essay", "zh").deductions) == 3


def test_a_printed_rubric_imports_with_its_checks():
    rubric = built_in("haiku", "en")
    printed = rubric.model_dump(mode="json") | {"warnings": ["A warning, in words."]}
    assert read_rubric(json.dumps(printed)) == rubric
    assert rubric.checks == (Form(name="haiku"),)
