import asyncio
from decimal import Decimal

import pytest

import prosody
from loop import BadInputError, Loop, Prompts, Status, built_in
from tests.bot.harness import Journal
from tests.fakes.scripted import Fail, Gate, ScriptedModel, Slow, prefers, verdict
from tests.loop.samples import (
    CI,
    CI_REQUEST,
    HAIKU,
    JUEJU,
    LIMERICK,
    LUSHI,
    NOTE_REQUEST,
    OTHER_HAIKU,
    THIRD_HAIKU,
)

ASK_HAIKU = "Write a haiku about rain"
LONG_HAIKU = HAIKU.replace("Cold rain on the roof", "Cold rain is on the tin roof")
FREE = "We lift the table\ntogether, slowly,\nthrough the narrow door."
ALL_B = verdict("B")


async def run(request, effort="careful", *, options=None, step=None, **script):
    model = ScriptedModel(**{"verdict": verdict(), "repair": {}} | script)
    loop = Loop(model, effort=effort, **options or {})
    return await loop.run(request, **{"step": step} if step else {}), model


def by_idea(*drafts):
    ideas = [Prompts().phrase("idea", str(n)) for n in (1, 2, 3)]
    return lambda asked: next(
        (d for d, idea in zip(drafts, ideas, strict=False) if idea in asked.text), drafts[-1]
    )


@pytest.mark.parametrize(
    ("request_text", "draft", "craft"),
    [(ASK_HAIKU, HAIKU, "cut"), ("Write a poem on work", FREE, "lines")],
)
async def test_under_a_built_in_rubric_straight_bs_pass_and_one_c_does_not(
    request_text, draft, craft
):
    for said, status in ((ALL_B, Status.SATISFIED), (verdict(**{craft: "C"}), Status.MAX_ROUNDS)):
        outcome, _ = await run(request_text, "quick", writer=draft, verdict=said)
        assert outcome.status is status


async def test_a_chats_own_pass_mark_still_applies():
    outcome, _ = await run(ASK_HAIKU, options={"pass_percent": 90}, writer=HAIKU, verdict=ALL_B)
    assert (outcome.status, outcome.score) == (Status.MAX_ROUNDS, Decimal("82.5"))


@pytest.mark.parametrize(
    ("request_text", "poem", "asked"),
    [("写一首七律", LUSHI, True), ("写一首七绝", JUEJU, False), ("写一首近体诗", JUEJU, False)],
)
async def test_parallelism_is_a_criterion_only_where_the_form_wants_it(request_text, poem, asked):
    outcome, _ = await run(request_text, writer=poem, verdict=ALL_B)
    assert ("parallel" in [each.id for each in outcome.best.verdict.ratings]) is asked
    assert outcome.score == 85


@pytest.mark.parametrize(
    "name",
    [
        "ci",
        "shi",
        "duilian",
        "old-style",
        "sonnet",
        "haiku",
        "tanka",
        "verse",
        "free-verse",
        "email",
        "english-essay",
    ],
)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_criterion_of_craft_says_what_each_letter_looks_like(name, language):
    rubric = built_in(name, language)
    craft = [each for each in rubric.criteria if not each.aspects]
    assert all(f"{letter}:" in each.guide.replace("：", ":") for each in craft for letter in "ABCD")
    assert (len(craft) > 1, rubric.warnings) == (True, ())


async def test_code_does_not_rate_a_form_of_which_it_measured_only_a_part():
    ragged = "生活很好\n日子一天一天地过去了\n快来\n乐呵呵地吃蛋糕吧"
    outcome, model = await run("写一首藏头诗，藏“生日快乐”", writer=ragged)
    assert not any(each.by_code for each in outcome.best.verdict.ratings)
    assert "not measured, so check it where it is asked for: tone, rhyme" in model.requests[-1].last


@pytest.mark.parametrize(("effort", "rounds"), [("quick", 1), ("careful", 2)])
async def test_careful_revises_a_c_above_the_users_mark(effort, rounds):
    outcome, _ = await run(
        NOTE_REQUEST, effort, writer=["One.", "Two."], verdict=[verdict(c4="C"), verdict()]
    )
    assert (outcome.status, len(outcome.rounds), outcome.best_round) == (
        Status.SATISFIED,
        rounds,
        rounds,
    )


@pytest.mark.parametrize(
    ("choice", "reply", "why"),
    [(prefers("One"), "One.", "It has One."), ({"best": "A"}, "Two.", ""), (Fail(), "Two.", "")],
)
async def test_two_drafts_are_compared_in_both_orders_and_the_score_decides_a_split(
    choice, reply, why
):
    said = [verdict(c4="C"), verdict(c2="B")]
    script = {"writer": ["One.", "Two."], "verdict": said, "choice": choice}
    outcome, model = await run(NOTE_REQUEST, options={"rounds": 2}, **script)
    assert [
        asked.last.index("One.") < asked.last.index("Two.") for asked in model.asked("choice")
    ] == [False, True]
    assert outcome.reply == reply
    assert [(each.lost_to, each.why_lost) for each in outcome.rounds if each.lost_to] == [
        (outcome.best_round, why)
    ]


@pytest.mark.parametrize("unscored", [False, True])
async def test_a_draft_that_is_rated_nowhere_worse_and_somewhere_better_needs_no_comparison(
    unscored,
):
    said = (
        [verdict(c4="C"), verdict(c4="C", asked="B")] if unscored else [verdict(c4="C"), verdict()]
    )
    outcome, model = await run(
        NOTE_REQUEST, options={"rounds": 2}, writer=["One.", "Two."], verdict=said
    )
    assert (outcome.reply, model.asked("choice")) == ("One." if unscored else "Two.", [])


async def test_a_pass_is_never_lost_to_a_comparison():
    said = [verdict(c4="C"), verdict("C", asked="A")]
    outcome, model = await run(
        NOTE_REQUEST, writer=["One.", "Two."], verdict=said, choice=prefers("Two")
    )
    assert (outcome.reply, outcome.status, model.asked("choice")) == ("One.", Status.SATISFIED, [])


async def test_unscored_drafts_rank_by_their_ratings():
    outcome, _ = await run(
        "Why?", "quick", writer=["One.", "Two.", "Three."], verdict=[verdict(r) for r in "DCD"]
    )
    assert outcome.reply == "Two."


async def test_the_writer_is_told_the_weakest_line_and_what_was_praised():
    def said(asked):
        ratings = verdict(moment={"evidence": ["the old dog dreams"]}, cut="C")(asked)
        return ratings | {"weakest": "leaves drift past the door"}

    _, model = await run(ASK_HAIKU, writer=HAIKU, verdict=said)
    review = model.asked("writer")[1].last
    assert "weakest line is: leaves drift past the door" in review
    assert "keep them unless they have a fault: the old dog dreams" in review


async def test_best_writes_three_ideas_at_once_compares_the_finalists_and_revises_the_winner():
    gates = [Gate(each) for each in (HAIKU, OTHER_HAIKU, THIRD_HAIKU)]
    revised = OTHER_HAIKU.replace("First", "Hard")

    def said(asked):
        return verdict(cut="C") if THIRD_HAIKU in asked.last else ALL_B

    turn = asyncio.create_task(
        run(
            ASK_HAIKU,
            "best",
            writer=by_idea(*gates, revised),
            verdict=said,
            choice=prefers("kettle"),
        )
    )
    for gate in gates:
        await gate.reached()
    for gate in gates:
        gate.release()
    outcome, model = await turn
    assert [(each.idea, each.lost_to) for each in outcome.rounds] == [
        (1, 2),
        (2, 4),
        (3, None),
        (0, None),
    ]
    assert OTHER_HAIKU in model.asked("writer")[3].text
    assert outcome.reply == revised


async def test_best_stops_at_a_winner_that_is_all_a_and_outlasts_one_writers_failure():
    outcome, _ = await run(
        ASK_HAIKU, "best", writer=by_idea(HAIKU, Fail(), THIRD_HAIKU), choice=prefers("Cold")
    )
    assert ([each.idea for each in outcome.rounds], outcome.reply) == ([1, 3], HAIKU)


async def test_best_with_a_panel_names_its_steps_apart_and_replays():
    async def steps_of(delays, journal):
        started = []

        async def step(name, work):
            started.append(name)
            return await journal(name, work)

        drafts = [
            Slow(*pair) for pair in zip(delays, (LONG_HAIKU, OTHER_HAIKU, THIRD_HAIKU), strict=True)
        ]

        def unusable_once(asked):
            is_first = OTHER_HAIKU in asked.last and "could not be used" not in asked.last
            return Slow(delays[0], "?") if is_first else verdict()

        second = ScriptedModel(verdict=unusable_once, name="second")
        script = {"writer": by_idea(*drafts), "repair": {"1": ["Cold rain on the roof"]}}
        outcome, model = await run(
            ASK_HAIKU, "best", options={"panel": [second]}, step=step, **script
        )
        return sorted(started), outcome.reply, len(model.requests)

    journal = Journal()
    started, reply, _ = await steps_of((0, 0.01, 0.02), journal)
    assert len(set(started)) == len(started)
    assert (await steps_of((0.02, 0.01, 0), Journal()))[0] == started
    assert await steps_of((0, 0, 0), journal) == (started, reply, 0)


async def test_stopping_best_ends_all_its_calls():
    gate, stop = Gate(HAIKU), asyncio.Event()
    before = asyncio.all_tasks()
    turn = asyncio.create_task(
        Loop(ScriptedModel(writer=gate), effort="best").run(ASK_HAIKU, stop=stop)
    )
    await gate.reached(3)
    stop.set()
    assert (await turn).status is Status.CANCELLED
    assert asyncio.all_tasks() == before


def test_an_unknown_effort_is_refused():
    with pytest.raises(BadInputError, match="unknown_effort"):
        Loop(ScriptedModel(), effort="most")


async def test_a_panels_median_counts_its_split_is_kept_and_a_failed_judge_is_named():
    said = {"harsh": verdict(cut="D"), "fair": verdict(cut="B"), "down": Fail()}
    panel = [ScriptedModel(verdict=entry, name=name) for name, entry in said.items()]
    outcome, _ = await run(ASK_HAIKU, options={"panel": panel}, writer=HAIKU)
    cut = next(each for each in outcome.best.verdict.ratings if each.id == "cut")
    assert (cut.rating, cut.split) == ("B", (("scripted", "A"), ("harsh", "D"), ("fair", "B")))
    assert (outcome.status, outcome.best.verdict.absent) == (Status.SATISFIED, ("down",))


async def test_the_judge_picks_among_the_lines_that_fit_in_one_call_for_all_lines():
    draft = LONG_HAIKU.replace("leaves drift past", "leaves are drifting past")
    offered = {
        "1": ["Wet stuff on the roof", "Far too long a line to fit here", "Cold rain on the roof"],
        "3": ["things go past the door", "leaves drift past the door"],
    }
    outcome, model = await run(
        ASK_HAIKU, writer=draft, repair=offered, choice=prefers("(?:Cold|leaves)")
    )
    [choice] = model.asked("choice")
    assert (outcome.reply, "Far too long" in choice.last, "unchanged" in choice.last) == (
        HAIKU,
        False,
        False,
    )


async def test_the_judge_may_keep_a_line_whose_fault_only_costs_points():
    draft = CI.replace("霜钟", "晚鼓")
    outcome, _ = await run(
        CI_REQUEST, writer=draft, repair={"2": ["霜钟隐隐度前山"]}, choice=prefers("unchanged")
    )
    assert (outcome.reply, outcome.best.repairs, outcome.status) == (draft, (), Status.SATISFIED)


async def test_a_couplet_is_rewritten_together():
    draft = LUSHI.replace("雨蚀墙头字有痕", "雨蚀墙头字有苔")
    offered = {"3": ["藤缠屋角瓜垂蔓"], "4": ["藓上阶沿屐印痕"]}
    outcome, model = await run("写一首七律", writer=draft, repair=offered, choice=prefers("藤缠"))
    assert "Lines 3 and 4 go together" in model.asked("repair")[0].last
    assert [(each.line, each.after) for each in outcome.best.repairs] == [
        (3, "藤缠屋角瓜垂蔓"),
        (4, "藓上阶沿屐印痕"),
    ]


@pytest.mark.parametrize(
    ("request_text", "draft", "offered", "poem"),
    [
        (
            "Write a limerick",
            LIMERICK.replace("It rose with the tide\n", ""),
            {"5": ["It rose with the tide"]},
            LIMERICK,
        ),
        (ASK_HAIKU, HAIKU.replace("stove\n", "stove\nand snores\n"), {}, HAIKU),
    ],
)
async def test_repair_adds_or_drops_a_line(request_text, draft, offered, poem):
    outcome, _ = await run(
        request_text, writer=draft, repair=offered, choice=prefers("tide / Till")
    )
    assert (outcome.reply, len(outcome.rounds), len(outcome.best.repairs)) == (poem, 1, 1)


@pytest.mark.parametrize(
    "candidate", ["Rain falls andfinds roof", "Old rain on the roof", "Rain, rain on the roof"]
)
async def test_repair_refuses_words_run_together_and_a_word_that_it_would_repeat(candidate):
    outcome, _ = await run(ASK_HAIKU, writer=LONG_HAIKU, repair={"1": [candidate]})
    assert outcome.reply == LONG_HAIKU


async def test_the_writer_sees_every_pattern_that_passes_an_example_of_the_form_and_its_couplets():
    _, model = await run("写一首七律", writer=LUSHI)
    told = model.asked("writer")[0].text
    assert all(each.lines[0].tones in told for each in prosody.patterns("七律"))
    assert ("十载归来" in told, "对仗 in lines 3-4, 5-6" in told) == (
        True,
        True,
    )
    _, model = await run("填一首虞美人", writer=CI)
    assert "<example>" not in model.asked("writer")[0].text


async def test_an_open_ci_is_offered_long_tunes_too():
    _, model = await run("写一首宋词", writer=CI)
    assert prosody.pattern("念奴娇").lines[1].tones in model.asked("writer")[0].text


@pytest.mark.parametrize(("form", "poem"), Prompts().table("example").items())
def test_each_example_keeps_its_form(form, poem):
    assert prosody.check(poem, form).faults == ()


@pytest.mark.parametrize(
    ("request_text", "status"),
    [("写一首五绝", Status.MAX_ROUNDS), ("写一首五绝，集句", Status.SATISFIED)],
)
async def test_a_lifted_poem_cannot_pass_as_our_own_unless_a_cento_was_asked_for(
    request_text, status
):
    outcome, _ = await run(request_text, writer="白日依山尽，黄河入海流。欲穷千里目，更上一层楼。")
    assert outcome.status is status
