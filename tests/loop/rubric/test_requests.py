import re
from pathlib import Path

import pytest

from loop.rubric.parse import find_rubric
from tests.loop.rubric.summary import summary

EXAMPLES = re.findall(
    r"=== (.*?)\n(.*?)\n--> (.*?)\n(?:task: (.*?)\n)?",
    (Path(__file__).parent / "requests.txt").read_text("utf-8"),
    re.DOTALL,
)


@pytest.mark.parametrize(
    ("text", "expected", "task"), [pytest.param(*rest, id=name) for name, *rest in EXAMPLES]
)
def test_a_request_is_parted_into_rubric_and_task_or_left_alone(text, expected, task):
    found = find_rubric(text)
    if found:
        assert (summary(found.rubric), found.task) == (expected, task.replace("\\n", "\n"))
    else:
        assert expected == "none"
