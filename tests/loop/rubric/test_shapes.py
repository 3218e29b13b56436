import re
from pathlib import Path

import pytest

from loop.rubric.parse import read_rubric
from tests.loop.rubric.summary import summary

EXAMPLES = re.findall(
    r"=== (.*?)\n(.*?)\n--> (.*?)\n",
    (Path(__file__).parent / "rubrics.txt").read_text("utf-8"),
    re.DOTALL,
)
every_example = pytest.mark.parametrize(
    ("text", "expected"), [pytest.param(*rest, id=name) for name, *rest in EXAMPLES]
)


@every_example
def test_a_rubric_is_read_right_or_handed_over(text, expected):
    assert summary(read_rubric(text)) == expected


def test_the_manuals_example_is_read():
    manual = (Path(__file__).parents[3] / "docs" / "rubrics.md").read_text("utf-8")
    example = re.search(r"```yaml\n.*?```", manual, re.DOTALL)[0]
    assert summary(read_rubric(example)) == (
        "30/21: Plot! 20; Prose 10 <10 5>; days_late deduct=2 per=1 max_deduction=6; "
        "word_count below=200 max_score=15"
    )
