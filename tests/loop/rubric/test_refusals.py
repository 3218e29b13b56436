import json

import pytest

from bot.catalogue import LANGUAGES, Words
from loop.rubric import built_in
from loop.rubric.parse import export_rubric, find_rubric, read_rubric
from loop.types import BadInputError
from redraft.documents import read_rubric_file

MANY = "\n".join(f"{n}. Quality number {n} (2 points)" for n in range(1, 501))
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
EXPORT = export_rubric(built_in("school-essay", "en"))
TEXTS = {
    "rubric_too_many_criteria": [
        MANY,
        "\n".join(f"- Mentions thing {n} by name" for n in range(500)),
        "Criterion,Points\n" + "\n".join(f"Item {n},1" for n in range(500)),
        json.dumps({"criteria": [{"name": f"c{n}", "points": 1} for n in range(500)]}),
    ],
    "rubric_points_not_positive": [
        "Plot: 0 points\nStyle: 20 points",
        "Plot: -10 points\nStyle: 20 points",
        "内容（-10分）\n语言（20分）",
        "Criterion,Points\nPlot,-3\nStyle,5",
        '{"criteria": [{"name": "Plot", "points": 0}]}',
        "assert:\n  - type: llm-rubric\n    value: Polite\n    weight: -1",
        EXPORT.replace('"per": "50"', '"per": "0"'),
    ],
    "rubric_bad_pass_mark": [
        "Plot: 10 points\nStyle: 20 points\nPass mark: 80",
        "Plot 50%\nStyle 50%\nPass mark 120%",
    ],
    "rubric_bad_total": ["Total: 0\nPlot: 10 points\nStyle: 5 points"],
    "rubric_points_too_large": ["Plot: 999999 points\nStyle: 5 points"],
    "rubric_bad_cap": ["内容30分\n语言30分\n不足400字的，总分不超过90分"],
    "rubric_bad_levels": [EXPORT.replace('"high": "20"', '"high": "25"')],
    "rubric_bad_ratings": [EXPORT.replace('"A": "100"', '"A": "900"')],
    "rubric_bad_export": [EXPORT.replace('"total"', '"totl"'), EXPORT.replace('"60"', '"NaN"')],
    "rubric_unnamed_criterion": [EXPORT.replace('"Content"', '" "')],
    "rubric_too_long": ["Plot: 5 points\n" * 4000],
    "rubric_empty": [" \n"],
    "file_yaml_too_large": [ALIAS_BOMB, "criteria: &a [*a]"],
    "file_too_deep": ['{"a":' * 9000],
    "file_bad_json": ['{"criteria": [{"name": "Plot"'],
}


@pytest.mark.parametrize(
    ("text", "code"),
    [pytest.param(text, code, id=code) for code, texts in TEXTS.items() for text in texts],
)
def test_a_rubric_that_cannot_be_used_is_refused_in_words(text, code):
    with pytest.raises(BadInputError) as refusal:
        read_rubric(text)
    assert refusal.value.notice.code == code
    assert len({Words(each).notice(refusal.value.notice) for each in LANGUAGES}) == 2


def test_a_bad_rubric_in_a_request_is_refused_with_the_limit():
    with pytest.raises(BadInputError) as refusal:
        find_rubric(f"Write a poem.\nRubric:\n{MANY}")
    assert refusal.value.notice.values == {"found": 500, "limit": 50}


def test_broken_yaml_is_refused_with_its_line():
    with pytest.raises(BadInputError) as refusal:
        read_rubric_file("r.yaml", b"criteria:\n  - name: a\n\tpoints: 3\n")
    assert refusal.value.notice.values["line"] == 3


def test_totals_that_disagree_are_named():
    (warning,) = read_rubric("Out of 50\nPlot: 30 points\nStyle: 25 points").warnings
    assert "55 (30 + 25), but the total is 50" in Words("en").notice(warning)
