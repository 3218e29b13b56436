import json
from contextlib import suppress
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from loop.checks.kinds import Contains, Count
from loop.rubric import Criterion, Deduction, Dimension, Rubric, validated
from loop.rubric.parse import Unsure, export_rubric, find_rubric, read_rubric
from loop.types import BadInputError
from redraft.documents import read_rubric_file
from tests.loop.rubric import test_requests, test_shapes
from tests.loop.rubric.summary import summary

NAMES = ["Imagery", "Word choice", "Use of sources", "Pace", "立意", "语言表达", "结构", "Humour"]
LAYOUTS = [
    "{name}: {points} points",
    "- {name} ({points} pts)",
    "{n}. **{name}** — {points} marks",
    "（{n}）{name}（{points}分）",
    "{name} ____/{points}",
    "* {points} points: {name}",
    "| {name} | {points} |",
    "## {name} [{points} marks]",
]
flat = st.lists(
    st.tuples(st.sampled_from(NAMES), st.integers(1, 99)),
    min_size=2,
    max_size=6,
    unique_by=lambda pair: pair[0],
)
points = st.decimals("0.01", 500, places=2)
words = st.text(min_size=1, max_size=12).filter(str.strip)
checks = st.builds(Count, unit=st.just("words"), max=st.integers(1, 99)) | st.builds(
    Contains, text=words
)
criteria = st.builds(
    Criterion,
    id=st.sampled_from(["", "asked", "c2", "tone", "a b"]),
    name=words,
    description=st.text(max_size=12),
    points=points,
    must_pass=st.booleans(),
    check=st.none() | checks,
)
dimensions = st.builds(
    Dimension, name=words, points=points, criteria=st.lists(criteria, min_size=1, max_size=3)
)
rubrics = st.builds(
    Rubric,
    name=st.text(max_size=12),
    total=points,
    dimensions=st.lists(dimensions, min_size=1, max_size=3),
    deductions=st.lists(st.builds(Deduction, name=words, field=words, deduct=points), max_size=2),
).map(validated)
EXAMPLES = [example[1] for example in test_shapes.EXAMPLES + test_requests.EXAMPLES]
PIECES = sorted({line for text in EXAMPLES for line in text.splitlines(keepends=True)})


@settings(max_examples=200)
@given(flat, st.sampled_from(LAYOUTS), st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_a_flat_list_in_any_layout_keeps_its_names_and_points(pairs, layout, end):
    lines = [layout.format(n=n, name=name, points=p) for n, (name, p) in enumerate(pairs, 1)]
    total = sum(p for _, p in pairs)
    rubric = read_rubric(end.join([*lines, f"Total: {total}"]))
    assert summary(rubric) == f"{total}: " + "; ".join(f"{name} {p}" for name, p in pairs)


@given(flat, st.integers(0, 6), st.sampled_from(["Late work loses 5 points.", "跑题扣10分"]))
def test_a_rule_that_code_cannot_apply_is_never_dropped(pairs, place, rule):
    lines = [f"- {name}: {p} points" for name, p in pairs]
    lines.insert(place, rule)
    assert isinstance(read_rubric("\n".join(lines)), Unsure)


@settings(max_examples=60)
@given(rubrics)
def test_an_export_imports_to_an_equal_rubric(rubric):
    assert read_rubric_file("r.json", export_rubric(rubric).encode()) == rubric


@settings(max_examples=60)
@given(rubrics)
def test_validation_gives_safe_ids_once_and_for_all(rubric):
    ids = [criterion.id for criterion in rubric.criteria]
    assert len(set(ids)) == len(ids)
    assert all(each.isalnum() and each != "asked" for each in ids)
    assert validated(rubric) == rubric


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=7).map("".join))
def test_any_mixture_of_lines_is_read_handed_over_or_refused(text):
    with suppress(BadInputError):
        find_rubric(text)
    with suppress(BadInputError):
        rubric = read_rubric(text)
        assert rubric == Unsure(text=text) or validated(rubric) == rubric


KEYS = "criteria name points levels assert type value weight total deductions field global_rules"
documents = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["a", "5", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=200)
@given(documents)
def test_any_json_is_read_handed_over_or_refused(document):
    with suppress(BadInputError):
        rubric = read_rubric(json.dumps({"criteria": document}))
        assert isinstance(rubric, Unsure) or rubric.total is None or rubric.total > Decimal(0)
