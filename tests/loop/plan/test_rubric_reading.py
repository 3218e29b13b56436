from decimal import Decimal

import pytest

from loop import BadInputError, Loop, read_rubric
from loop.calls import Calls
from loop.plan.prosecutor import amend
from loop.rubric import score
from loop.rubric.parse import Unsure, export_rubric
from tests.fakes.model_server import strict_schema_faults
from tests.fakes.scripted import ScriptedModel, brief, verdict
from tests.loop.rubric.summary import summary

BANDS = "The mean of Fluency and Range, each from 0 to 9, in half bands. 9: easy. 7: steady."
ESSAY = "Thesis 30 points, Style 20 points. "
PARTS = [{"name": "Thesis", "points": 30}, {"name": "Style", "points": 20}]
GRID = "Score\tFluency\tRange\n9\teasy\texact\n8\teven\twide\n7\tslow\tapt"


def steps(*figures, **described):
    return [
        {"name": str(n), "low": n, "high": n, "description": described.get(f"at{n}", "")}
        for n in figures
    ]


async def read(text, **proposal):
    rubric = (await Loop(ScriptedModel(rubric=proposal)).prosecute(text)).rubric
    assert read_rubric(export_rubric(rubric)) == rubric
    return rubric


async def amended(text, words, **changes):
    model = ScriptedModel(amendment={"criteria": []} | changes)
    loop = Loop(model)
    rubric = await amend(Calls(loop), read_rubric(text), words)
    assert not strict_schema_faults(model.requests[0].schema)
    return rubric


def scored(rubric, *percents, rulings=(), **metadata):
    given = {each.id: Decimal(n) for each, n in zip(rubric.criteria, percents, strict=True)}
    given |= {f"rule.{place}": Decimal(n) for place, n in enumerate(rulings, 1)}
    return score(rubric, given, metadata)


async def test_a_mean_of_bands_is_rounded_as_the_rubric_says():
    levels = steps(*range(10), at9="easy", at7="steady")
    rubric = await read(
        BANDS,
        criteria=[{"name": name, "levels": levels} for name in ("Fluency", "Range")],
        total=9,
        mean=True,
        rounding={"quote": "in half bands", "step": 0.5, "direction": "down"},
    )
    assert summary(rubric) == "9: Fluency 9 <9 8 7 6 5 4 3 2 1 0>; Range 9 <9 8 7 6 5 4 3 2 1 0>"
    result = scored(rubric, 100, 50)
    assert [(each.earned, each.points) for each in result.dimensions] == [(9, 9), (4.5, 9)]
    assert (result.unrounded, result.final) == (6.75, 6.5)


async def test_in_a_mean_a_percentage_beside_bands_is_a_weight():
    levels = steps(9, 7)
    criteria = [{"name": n, "points": p, "levels": levels} for n, p in (("F", 75), ("R", 25))]
    rubric = await read(f"{BANDS} 75% and 25%.", criteria=criteria, total=9, mean=True)
    assert (scored(rubric, 100, 0).final, rubric.warnings) == (6.75, ())


@pytest.mark.parametrize(
    ("points", "figures", "expected"),
    [
        (None, [None] * 4, "checklist: Claim! <100 75 50 0>"),
        (60, [None] * 4, "60: Claim 60 <60 45 30 0>; rubric_levels_spaced"),
        (60, [4, 3, 2, 1], "60: Claim 60 <60 45 30 15>; rubric_levels_scaled"),
        (None, [4, 3, 2, 1], "4: Claim 4 <4 3 2 1>"),
        (None, [8, 3, 2, 1], "8: Claim 8 <8 3 2 1>; figures_not_kept"),
    ],
)
async def test_points_that_code_supplies_for_levels_are_mentioned(points, figures, expected):
    names = ["Exceeds", "Meets", "Nears", "Below"]
    levels = [
        {"name": name, "high": figure, "description": "so", "meets": name in names[:2]}
        for name, figure in zip(names, figures, strict=True)
    ]
    proposal = [{"name": "Claim", "points": points, "levels": levels}]
    assert summary(await read("Claim (60),4,3,2,1", criteria=proposal)) == expected


async def test_proportions_become_points_and_that_is_said():
    criteria = [{"name": "Plot", "points": 2}, {"name": "Style", "points": 1}]
    rubric = await read("Plot counts double what style does.", criteria=criteria)
    assert summary(rubric) == "100: Plot 66.67; Style 33.33; rubric_points_assumed"


@pytest.mark.parametrize(("unit", "final"), [("percent of total", 15), ("percent of score", 20)])
async def test_lateness_costs_a_percentage(unit, final):
    late = {"quote": "10% a day late", "field": "Days late", "deduct": 10, "per": 1, "unit": unit}
    rubric = await read(ESSAY + "Lose 10% a day late.", criteria=PARTS, deductions=[late])
    assert scored(rubric, 50, 50, days_late=2).final == final


async def test_letters_in_percent_follow_the_total():
    letters = [{"name": "B", "least": 80}, {"name": "A", "least": 90}, {"name": "F", "least": 0}]
    text = ESSAY + "A from 90%, B from 80%, else F."
    rubric = await read(text, criteria=PARTS, letters=letters, letters_are_percent=True)
    assert [scored(rubric, n, n).letter for n in (90, 89, 79)] == ["A", "B", "F"]


async def test_the_judges_rulings_take_add_and_cap():
    rulings = [
        {"quote": "Bad commas: 1-2 off", "effect": "penalty", "least": 1, "points": 2},
        {"quote": "A map: 5 extra", "effect": "bonus", "points": 5},
        {"quote": "Copied: 10 at most", "effect": "cap", "points": 10},
    ]
    text = ESSAY + ". ".join(each["quote"] for each in rulings)
    rubric = await read(text, criteria=PARTS, rulings=rulings)
    answers = [(0, 0, 0), (50, 0, 0), (100, 100, 0), (0, 100, 100)]
    assert [scored(rubric, 50, 50, rulings=each).final for each in answers] == [25, 24, 28, 10]
    assert scored(rubric, 100, 100, rulings=(0, 100, 0)).final == 50
    assert [each.found for each in scored(rubric, 50, 50).deductions] == [None, None]


async def test_a_rule_that_cannot_be_kept_is_named():
    wrong = {"quote": "Copying costs 5", "effect": "penalty", "points": 7}
    text = ESSAY + "Copying costs 5. The best of three counts."
    rubric = await read(text, criteria=PARTS, rulings=[wrong], unplaced=["best of three counts"])
    assert rubric.rulings == ()
    assert [w.values["rule"] for w in rubric.warnings] == ["best of three counts", wrong["quote"]]


async def test_a_correction_changes_only_what_it_names():
    rubric = await amended(GRID, "it's the mean, out of 9", mean=True, total=9)
    assert (rubric.total, rubric.mean, rubric.warnings) == (9, True, ())
    assert rubric.dimensions == read_rubric(GRID).dimensions


async def test_levels_and_the_pass_mark_follow_new_points():
    changes = [{"id": "c1", "points": 18}]
    rubric = await amended(f"{GRID}\nPass mark: 12", "fluency counts double", criteria=changes)
    assert summary(rubric) == "27/18: Fluency 18 <18 16 14>; Range 9 <9 8 7>; rubric_marks_rescaled"


async def test_criteria_and_rules_are_removed_and_added():
    text = "Plot: 30 points\nStyle: 20 points\nDeduct 2 points if there is no title."
    changes = {"remove": ["c2", "rule.1"], "criteria": [{"id": "", "name": "Voice", "points": 5}]}
    rubric = await amended(text, "voice for 5, not style; titles are optional", **changes)
    assert summary(rubric) == "35: Plot 30; Voice 5"


@pytest.mark.parametrize(
    ("changes", "code"), [({"total": 40}, "figures_not_said"), ({}, "rubric_unchanged")]
)
async def test_a_correction_needs_a_change_in_the_users_own_figures(changes, code):
    with pytest.raises(BadInputError, match=code):
        await amended(GRID, "make it out of 50", **changes)


async def test_a_range_alone_lets_the_judge_pick_any_points_in_it():
    criteria = [{"name": "Ideas", "levels": [{"name": "", "low": 0, "high": 5}]}]
    rubric = await read("Ideas: 0-5", criteria=criteria)
    judge = ScriptedModel(verdict=verdict(c1={"rating": "0–5", "points": 4}))
    assert (await Loop(judge).grade("A text.", rubric)).verdict.final_score == 4


async def test_a_rule_on_length_is_not_applied_until_its_limit_is_given():
    short = {
        "quote": "2 off for each 50 words short",
        "field": "word_count",
        "deduct": 2,
        "per": 50,
    }
    rubric = await read(ESSAY + short["quote"], criteria=PARTS, deductions=[short])
    assert summary(rubric) == "50: Thesis 30; Style 20; rubric_rule_not_applied"
    changes = {"remove": ["unapplied.1"], "deductions": [short | {"min": 800}]}
    rubric = await amended(export_rubric(rubric), "the minimum is 800", **changes)
    assert summary(rubric) == "50: Thesis 30; Style 20; word_count deduct=2 per=50 min=800"


async def test_a_rule_stays_if_what_would_replace_it_is_not_the_users():
    text = "Plot: 30 points\nStyle: 20 points\nDeduct 2 points if there is no title."
    untitled = {"quote": "no title loses seven", "field": "has_title", "deduct": 7}
    with pytest.raises(BadInputError, match="rubric_rule_not_added"):
        await amended(text, "titles matter more", remove=["rule.1"], deductions=[untitled])


async def test_a_rubric_may_be_as_long_as_the_manual_says():
    assert (await read(ESSAY.ljust(50_000, "."), criteria=PARTS)).total == 50
    with pytest.raises(BadInputError, match="rubric_too_long"):
        await read(ESSAY.ljust(50_001, "."), criteria=PARTS)


@pytest.mark.parametrize("said", [{}, {"rubric": "given"}])
@pytest.mark.parametrize(
    "request_",
    [
        "写篇咏蝉的短文。我自己打分：立意50分，结构30分，语言20分，85以上才要",
        "写篇咏蝉的短文。评分标准：立意50分，结构30分，语言20分，八十五以上才要",
        "Write a story.\nRubric:\n- Plot: 50 points\n- Voice: 30 points\n- Style: 20 points\n"
        "don't bother me with less than 85",
        "Write a story, an 85 or nothing.\nRubric:\n- Plot: 50 points\n- Voice: 30 points\n"
        "- Style: 20 points",
    ],
)
async def test_a_figure_that_code_cannot_account_for_sends_the_rubric_to_the_model(request_, said):
    parts = [{"name": f"Part {n}", "points": n} for n in (50, 30, 20)]
    model = ScriptedModel(brief=brief("write", **said), rubric={"criteria": parts, "pass_mark": 85})
    assert (await Loop(model).read(request_)).rubric.pass_mark == 85


def test_code_claims_a_set_rubric_only_if_its_figures_are_points_or_counts():
    rubric = "- Thesis: 30 points, within 40 words\n- Style: 20 points"
    assert read_rubric(rubric).total == 50
    assert isinstance(read_rubric(f"{rubric}, and 42 is the least I will take"), Unsure)


async def test_the_judge_is_told_what_its_ruling_brings_about():
    rule = "must include a counter argument or max 14"
    cap = {"quote": rule, "effect": "cap", "points": 14}
    model = ScriptedModel(verdict=verdict())
    await Loop(model).grade("A text.", await read(ESSAY + rule, criteria=PARTS, rulings=[cap]))
    asked = model.requests[0].last
    assert '"yes" holds this draft\'s score to at most 14' in asked
    assert 'a draft that does what the rule demands gets "no"' in asked


async def met(rubric, **rating):
    grade = await Loop(ScriptedModel(verdict=verdict(c1=rating))).grade("A text.", rubric)
    return grade.verdict.ratings[0].met


async def test_a_level_that_meets_the_standard_is_met_whatever_its_share():
    levels = [
        {"name": "compelling", "low": 10, "high": 12, "meets": True},
        {"name": "clear", "low": 7, "high": 9, "meets": True},
        {"name": "limited", "low": 1, "high": 6},
    ]
    text = "Content /12 (10-12 compelling, 7-9 clear, 1-6 limited)"
    rubric = await read(text, criteria=[{"name": "Content", "points": 12, "levels": levels}])
    assert await met(rubric, rating="clear", points=7)
    assert not await met(rubric, rating="limited", points=6)


@pytest.mark.parametrize(("middle", "mark"), [("Meets", ""), ("Good", "\nPass mark: 2")])
async def test_in_a_rubric_that_code_reads_a_name_or_the_pass_mark_shows_the_standard(middle, mark):
    levels = f"  - Excellent (3): a\n  - {middle} (2): b\n  - Weak (1): c"
    rubric = read_rubric(f"- Content (3 points)\n{levels}{mark}")
    assert (await met(rubric, rating=middle), await met(rubric, rating="Weak")) == (True, False)
