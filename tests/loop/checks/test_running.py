import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.checks import parse_checks, run_checks
from loop.checks.kinds import Acrostic, Case, Contains, Count, Edge, Form, Json, Language, Title
from loop.types import BadInputError

ENGLISH = "The river rose all night, and by morning the old bridge was gone."
FRENCH = "La rivière a monté toute la nuit, et le matin le vieux pont avait disparu."
CHINESE = "河水涨了一整夜，到了早上，那座老桥已经不见了。"
QUATRAIN = "床前明月光，疑是地上霜。\n举头望明月，低头思故乡。"


def starts(text):
    return Edge(kind="starts_with", text=text)


def ends(text):
    return Edge(kind="ends_with", text=text)


PASSING = [
    (Count(unit="words", min=2, max=2), "**two** words"),
    (Contains(text="CAT"), "The cat's bowl"),
    (Contains(text="don't stop"), "Don’t\n**stop**"),
    (Contains(text="cat", max=0), "A category"),
    (Contains(text="cat", max=2), "A dog"),
    (Contains(text="Python"), "我用Python写"),
    (Contains(text="月", min=2, max=2), QUATRAIN),
    (Contains(text="C++"), "I like C++."),
    (Contains(text="example.com"), "[here](https://example.com)"),
    (starts("dear sam"), ' "**Dear Sam**, hello"'),
    (ends("Any questions?"), "“That is all. Any questions?”\n"),
    (Json(), '```json\n{"a": [1, null]}\n```'),
    (Json(), "9" * 5000),
    (Title(), "# Rain\n\nIt fell."),
    (Title(text="Release notes"), "Release notes\n- a\n- b"),
    (Title(text="《秋》"), "标题：秋\n天凉了。"),
    (Case(case="lower"), "see https://example.com/A, 好 123"),
    (Case(case="upper"), "ÇA VA, 42?"),
    (Language(language="English"), ENGLISH),
    (Language(language="fr-CA"), FRENCH),
    (Language(language="中文"), "用 Docker 和 Kubernetes 部署这个服务。"),
    (Language(language="French"), "OK"),
    (Language(language="Elvish"), ENGLISH),
    (Language(language="zh"), f"代码如下：\n```\n{ENGLISH}\n```"),
    (Acrostic(text="Cat"), "# Cat\n\n**C**urled up\n“Asleep,”\ntail still"),
    (Acrostic(text="at"), "Here you are:\n\nAsleep\nTail still\n\nI hope it suits."),
    (Acrostic(text="床疑舉低"), QUATRAIN),
    (Acrostic(text="床举"), QUATRAIN),
]
FAILING = [
    (Count(unit="words", max=2), "one two three", "count_over"),
    (Count(unit="words", min=800), CHINESE, "count_under"),
    (Count(unit="bullets", min=2, max=2), "- one", "count_off"),
    (Contains(text="cat"), "A category", "phrase_missing"),
    (Contains(text="aa", min=2), "aa aaa", "phrase_too_rare"),
    (Contains(text=",", max=0), "Yes, no", "phrase_forbidden"),
    (Contains(text="月", max=1), QUATRAIN, "phrase_too_frequent"),
    (starts("The"), "Then it fell", "wrong_start"),
    (ends("end"), "My friend", "wrong_end"),
    (ends("end"), "", "wrong_end"),
    (Json(), 'Here it is: {"a": 1}', "bad_json"),
    (Json(), "[NaN]", "bad_json_value"),
    (Json(), "[" * 200_000, "json_too_deep"),
    (Title(), ENGLISH, "no_title"),
    (Title(text="Rain"), ENGLISH, "title_missing"),
    (Title(text="Rain"), "# Rain again\nIt fell.", "wrong_title"),
    (Case(case="lower"), "in Paris", "not_lower_case"),
    (Case(case="upper"), "IN PARiS", "not_upper_case"),
    (Language(language="法语"), ENGLISH, "wrong_language"),
    (Language(language="en"), CHINESE, "wrong_language"),
    (Language(language="Chinese"), FRENCH, "wrong_language"),
    (Acrostic(text="cat"), "Curled\nAsleep", "acrostic_length"),
    (Acrostic(text="床疑抬低"), QUATRAIN, "acrostic"),
]


def short(value):
    return str(value)[:30]


@pytest.mark.parametrize(("check", "text"), PASSING, ids=short)
def test_a_text_that_meets_a_check_has_no_fault(check, text):
    assert run_checks([check], text) == ()


@pytest.mark.parametrize(("check", "text", "code"), FAILING, ids=short)
def test_a_text_that_misses_a_check_has_one_hard_fault_of_its_kind(check, text, code):
    [fault] = run_checks([check, check], text)
    assert (fault.kind, fault.code, fault.hard) == (check.kind, code, True)


def test_a_fault_says_where_it_is():
    [case] = run_checks([Case(case="lower")], "fine\n\nin Paris")
    [acrostic] = run_checks([Acrostic(text="床疑抬低")], QUATRAIN)
    assert (case.line, case.text) == (3, "Paris")
    assert (acrostic.line, acrostic.values) == (3, {"expected": "抬", "found": "举"})


def test_a_form_among_the_checks_makes_the_text_verse():
    poem = "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。"
    twenty = Count(unit="words", min=20, max=20)
    assert run_checks([twenty], poem)[0].values["count"] == 24
    assert run_checks([twenty, Form(name="五绝")], poem) == ()


@given(st.text(max_size=80), st.booleans())
def test_any_text_can_be_checked_and_every_fault_is_of_a_kind_asked_for(text, verse):
    checks = [check for check, _ in PASSING]
    faults = run_checks(checks, text, verse=verse)
    assert {fault.kind for fault in faults} <= {check.kind for check in checks}


def test_checks_are_read_from_a_list_or_one_object_and_nulls_are_skipped():
    given = {"kind": "count", "unit": "lines", "max": 4, "text": None}
    assert parse_checks([given]) == parse_checks(given) == (Count(unit="lines", max=4),)


REFUSED = [
    ("json", "checks_not_a_list"),
    ([{"kind": "json"}] * 101, "too_many_checks"),
    ([{"kind": "python", "code": "1"}], "check_bad_choice"),
    ([{"kind": ["json"]}], "check_bad_choice"),
    ([{"kind": "count", "unit": "pages", "max": 1}], "check_bad_choice"),
    ([{"kind": "count", "unit": "words"}], "check_field_missing"),
    ([{"kind": "contains"}], "check_field_missing"),
    ([{"kind": "contains", "text": "a", "maximum": 1}], "check_field_unknown"),
    ([{"kind": "count", "unit": "words", "max": -1}], "check_bad_bound"),
    ([{"kind": "count", "unit": "words", "max": True}], "check_bad_bound"),
    ([{"kind": "count", "unit": "words", "min": 5, "max": 4}], "check_bounds_reversed"),
    ([{"kind": "ends_with", "text": " "}], "check_bad_text"),
]


@pytest.mark.parametrize(("value", "code"), REFUSED)
def test_a_malformed_check_is_refused_with_its_cause(value, code):
    with pytest.raises(BadInputError) as refusal:
        parse_checks(value)
    assert refusal.value.notice.code == code
