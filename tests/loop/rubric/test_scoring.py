from decimal import Decimal

import pytest

from loop import Loop, Status
from loop.rubric.model import Cap, Deduction
from loop.rubric.scoring import score
from redraft.documents import read_rubric_file
from tests.fakes.scripted import Fail, ScriptedModel, verdict
from tests.loop.samples import flat_rubric

EXAM = flat_rubric(
    20,
    20,
    20,
    deductions=(
        Deduction(name="title", field="has_title", deduct=2),
        Deduction(name="length", field="word_count", deduct=1, per=50, min=800),
        Deduction(name="typos", field="typo_count", deduct=1, per=1, max_deduction=5),
    ),
    caps=(Cap(name="short", field="word_count", below=400, max_score=20),),
)
PERCENTS = {"c1": Decimal(90), "c2": Decimal(75), "c3": Decimal(70)}


@pytest.mark.parametrize(
    ("has_title", "word_count", "typo_count", "final"),
    [(False, 720, 3, 41), (True, 799, 0, 47), (True, 750, 9, 41), (True, 399, 0, 20)],
)
def test_deductions_go_by_full_units_and_caps_come_last(has_title, word_count, typo_count, final):
    metadata = {"has_title": has_title, "word_count": word_count, "typo_count": typo_count}
    assert score(EXAM, PERCENTS, metadata).final == final


def test_a_deduction_whose_field_is_missing_is_not_applied():
    result = score(EXAM, PERCENTS, {"word_count": "unknown"})
    assert [(each.found, each.value) for each in result.deductions] == [(None, 0)] * 3
    assert result.final == 47


def test_a_score_never_falls_below_zero():
    nothing = dict.fromkeys(PERCENTS, Decimal(0))
    assert score(EXAM, nothing, {"has_title": False}).final == 0


def test_parts_that_disagree_with_the_total_keep_their_proportions():
    result = score(flat_rubric(45, 33, 25, total=100), PERCENTS, {})
    assert result.final == Decimal("80.34")


def test_an_exact_half_is_rounded_up():
    percents = {"c1": Decimal("89.425")}
    assert score(flat_rubric(60), percents, {}).weighted_percent == Decimal("89.43")


async def test_the_reference_grading_gives_its_published_figures(shared):
    path = shared / "cases/rubrics/prosecutor.json"
    rubric = read_rubric_file(path.name, path.read_bytes())
    ratings = {f"e{n}": rating for n, rating in enumerate("ABBABBBBABB", 1)}
    metadata = {"word_count": 856, "has_title": True, "typo_count": 2}
    loop = Loop(ScriptedModel(verdict=verdict(**ratings)))
    result = (await loop.grade("文", rubric, metadata=metadata)).verdict.score
    assert [each.percent for each in result.dimensions] == [Decimal("92.5"), 85, 88, 90]
    figures = (result.weighted_percent, result.quality, result.final)
    assert tuple(map(str, figures)) == ("89.43", "53.66", "51.66")


async def test_typos_are_verified_and_the_same_mistake_counts_once():
    listed = [
        ("在见", "再见"),
        ("说在见", "说再见"),
        ("teh", "the"),
        ("不存再", "不存在"),
        ("cat", "cat"),
    ]
    typos = [{"quote": quote, "correction": right} for quote, right in [*listed, ("he", "she")]]
    loop = Loop(ScriptedModel(verdict=verdict(typos=typos)))
    result = (await loop.grade("他说在见。teh cat, the end", EXAM)).verdict
    assert [typo.quote for typo in result.typos] == ["在见", "teh"]
    assert result.metadata["typo_count"] == 2


async def test_a_supplied_typo_count_is_not_asked_of_the_judge():
    model = ScriptedModel(verdict=verdict())
    await Loop(model).grade("text", EXAM, metadata={"typo_count": 0})
    assert "typos" not in model.requests[0].schema["properties"]


async def test_grading_judges_a_text_that_breaks_a_limit_and_applies_no_default_mark():
    loop = Loop(ScriptedModel(verdict=verdict("C")))
    result = (
        await loop.grade("one two three", flat_rubric(10), task="Use at most 2 words.")
    ).verdict
    assert (result.status, result.final_score, result.score.pass_mark) == (
        "needs_revision",
        5,
        None,
    )
    assert (await loop.grade("one", flat_rubric(10))).verdict.status is Status.SATISFIED


async def test_a_length_that_the_rubric_prices_does_not_fail_the_text_as_well():
    loop = Loop(ScriptedModel(verdict=verdict()))
    grade = await loop.grade("字" * 799, EXAM, task="写一篇作文，不少于800字。")
    assert (grade.verdict.status, grade.verdict.faults) == (Status.SATISFIED, ())


async def test_grading_with_a_judge_that_is_down_is_unjudged():
    grade = await Loop(ScriptedModel(verdict=Fail())).grade("text", EXAM)
    assert (grade.verdict.status, grade.verdict.score) == (Status.UNJUDGED, None)
