import tomllib
from pathlib import Path

import pytest

import prompts
import prosody
from bot.catalogue import LANGUAGES, Words, describe
from bot.catalogue.words import entries
from loop import Prompts
from loop.checks import parse_checks, run_checks, stated
from loop.checks.counting import Method
from loop.checks.form import as_fault
from loop.checks.kinds import Contains, Count, Edge, Form, Language, OneOf
from loop.types import BadInputError
from tests.loop.checks.test_running import CHINESE, FAILING, PASSING, REFUSED

PROMPTS = tomllib.loads((Path(prompts.__file__).parent / "checks.toml").read_text("utf-8"))
BOUNDS = [{"min": 2}, {"max": 1}, {"max": 2}, {"min": 1, "max": 1}, {"min": 2, "max": 3}]
CHECKS = [
    Count(unit="emoji", max=0),
    OneOf(answers=("yes", "no")),
    *(check for check, _ in PASSING),
    *(Count(unit="lines", **bounds) for bounds in BOUNDS),
    *(Contains(text="a", **bounds) for bounds in BOUNDS),
    Form(name="haiku"),
]
FLAWED_VERSE = [
    ("五绝", "白日依山尽，黄河入海流。欲穷千里目，更上一层山。", "off_group"),
    ("五绝", "白日依山尽，黄河入大海流。欲穷千里目，更上一层楼。", "line_too_long"),
    ("五绝", "白日依山尽，黄河入海流。欲穷千里目，更上一面楼。", "wrong_tone"),
    ("五绝", "An old silent pond", "no_verse"),
    (
        "浣溪沙",
        "一曲新词酒一杯，去年天气旧亭台。夕阳西下几时回？无可奈何花落去，似曾相识燕归来。小院香径独徘徊。",
        "wrong_tone_attested",
    ),
    ("haiku", "An old pond\nA frog jumps into the pond\nSplash! Silence again", "syllables"),
    ("haiku", "An old silent pond\nA frog jumps into the pond", "line_count"),
    ("sonet", "A line", "unknown_form_near"),
    ("qqqqqq", "A line", "unknown_form"),
]


def wordings(fault):
    """In English, in Chinese, and for a model."""
    values = {"line": fault.line, "text": fault.text} | fault.values
    for_people = [Words(language).fault(fault) for language in LANGUAGES]
    return [*for_people, PROMPTS["fault"][fault.code].format(**values)]


def verse_fault(code, text="院", **values):
    return as_fault(prosody.Fault(prosody.FaultKind.TONE, code, 3, 2, text, values))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_and_way_of_counting_is_worded(language):
    codes = {*prosody.Code, *(code for *_, code in FAILING)}
    assert codes <= PROMPTS["fault"].keys()
    keys = {f"fault.{code}" for code in PROMPTS["fault"]}
    keys |= {f"{table}.{method}" for table in ("counted", "unit.counted") for method in Method}
    assert keys <= entries(language).keys()


def test_real_faults_fill_their_templates():
    faults = [fault for check, text, _ in FAILING for fault in run_checks([check], text)]
    for fault in faults:
        assert all(wording and "None" not in wording for wording in wordings(fault)), fault


@pytest.mark.parametrize(("form", "poem", "code"), FLAWED_VERSE)
def test_real_verse_faults_and_advice_fill_their_templates(form, poem, code):
    faults = run_checks([Form(name=form)], poem)
    assert code in [fault.code for fault in faults]
    for fault in [*faults, *map(as_fault, prosody.check(poem, form).advice)]:
        assert all("None" not in wording for wording in wordings(fault)), fault


def test_every_check_can_be_stated_to_people_and_to_models():
    assert {stated(check).code for check in CHECKS} == PROMPTS["check"].keys()
    for check in CHECKS:
        notice = stated(check)
        assert PROMPTS["check"][notice.code].format(**notice.values)
        assert describe(Words("en"), check) != describe(Words("zh"), check)


@pytest.mark.parametrize(("value", "_"), REFUSED)
def test_every_refusal_is_worded_in_both_languages(value, _):
    with pytest.raises(BadInputError) as refusal:
        parse_checks(value)
    assert len({Words(language).notice(refusal.value.notice) for language in LANGUAGES}) == 2


def test_a_check_reads_naturally():
    assert describe(Words("en"), Count(unit="bullets", min=1, max=1)) == "exactly 1 bullet"
    assert describe(Words("zh"), Count(unit="words", min=800)) == "不少于 800 字"
    assert describe(Words("zh"), Language(language="fr")) == "用法文写作"


def test_a_length_fault_says_how_it_counted():
    [fault] = run_checks([Count(unit="words", min=800)], CHINESE)
    assert Words("zh").fault(fault) == "字数（含标点）为 23，不足要求的 800。"


def test_a_tone_fault_cites_its_evidence_only_where_it_has_some():
    def worded(**evidence):
        fault = verse_fault(prosody.Code.WRONG_TONE, expected="仄", found="平", **evidence)
        return Words("en").fault(fault)

    assert "98% of 450 Song poems have 仄 here" in worded(share=0.98, poems=450, departures=9)
    assert "99% of 450" in worded(share=449 / 450, poems=450, departures=1)
    assert "%" not in worded(share=0, poems=0, departures=0)


def test_a_line_that_the_form_has_no_place_for_is_not_asked_to_be_empty():
    fault = verse_fault(prosody.Code.LINE_TOO_LONG, "多一句", expected=0, found=3)
    assert Words("zh").fault(fault) == "第 3 句“多一句”是多出来的一句。"


def test_a_rhyme_with_no_sound_partner_names_none():
    groups = {"expected": "四支", "found": "四寘"}
    fault = verse_fault(prosody.Code.OFF_RHYME, "事", partners="", **groups)
    assert wordings(fault)[1] == "第 3 句“事”出韵：它属四寘，应押四支。"


def test_a_punctuation_mark_is_named_for_the_writer():
    opens, comma = Edge(kind="starts_with", text='"'), Contains(text=",", max=0)
    [fault] = run_checks([opens], "Well, no")
    assert Prompts().check(comma) == "Does not contain a comma."
    assert 'must start with a double quotation mark (")' in Prompts().fault(fault)
