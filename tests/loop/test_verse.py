import json

import pytest

import prosody
from loop import Loop, Message, Prompts, Status, ToolResult
from tests.fakes.scripted import Fail, ScriptedModel, brief, calls, verdict
from tests.loop.samples import CI, CI_REQUEST, HAIKU

OFF_RHYME = CI.replace("半篷残月照人寒", "半篷残月照人愁")
LONG_HAIKU = HAIKU.replace("Cold rain on the roof", "Cold rain is on the tin roof")
ASK_HAIKU = "Write a haiku about rain"


async def run(request, rounds=1, **script):
    model = ScriptedModel(**{"verdict": verdict(), "repair": {}} | script)
    return await Loop(model, rounds=rounds).run(request), model


async def test_the_writer_gets_the_pattern_or_a_few_tunes_to_choose_from():
    _, model = await run("填一首浣溪沙", writer=CI)
    assert prosody.pattern("浣溪沙").lines[0].tones in model.asked("writer")[0].text
    _, model = await run(CI_REQUEST, writer=CI)
    assert all(tune in model.asked("writer")[0].text for tune in ("浣溪沙", "鹧鸪天", "菩萨蛮"))


async def test_criteria_about_form_are_scored_by_code_and_not_put_to_the_judge():
    outcome, model = await run(CI_REQUEST, writer=CI, verdict=verdict("C", asked="A"))
    assert [each.by_code for each in outcome.best.verdict.ratings] == [True] * 3 + [False] * 3
    assert list(model.asked("verdict")[0].schema["properties"]["criteria"]["properties"]) == [
        "c4",
        "c5",
        "asked",
    ]
    assert outcome.score == 70


async def test_tone_faults_cost_points_scaled_from_chance_but_do_not_bar_a_pass():
    outcome, _ = await run(CI_REQUEST, writer=CI.replace("霜钟", "晚鼓"))
    share = prosody.check(outcome.reply, "浣溪沙").shares["tone"]
    assert share < 1
    assert float(outcome.best.verdict.ratings[1].percent) == pytest.approx(
        (share - 0.6) / 0.4 * 100
    )
    assert outcome.status is Status.SATISFIED


async def test_a_rhyme_fault_that_is_not_mended_is_judged_but_cannot_pass():
    outcome, model = await run(CI_REQUEST, writer=OFF_RHYME)
    assert model.beside_the_brief == ["writer", "repair", "repair", "verdict"]
    assert outcome.score > 80
    assert outcome.status is Status.MAX_ROUNDS
    assert [(each.kind, each.text) for each in outcome.best.verdict.faults] == [("rhyme", "愁")]


async def test_code_keeps_the_first_sound_candidate_and_the_judge_rates_the_mended_poem():
    offered = {
        "3": [
            "半篷残月照寒",
            "半篷残月照孤舟",
            "霜钟隐隐度前山",
            "3. 半篷残月照人寒。",
            "一江风露不胜寒",
        ],
        "1": ["秋水长天一叶船"],
    }
    outcome, model = await run(CI_REQUEST, writer=OFF_RHYME, repair=offered)
    assert (outcome.reply, outcome.status) == (CI, Status.SATISFIED)
    assert model.beside_the_brief == ["writer", "repair", "verdict"]
    assert list(model.asked("repair")[0].schema["properties"]) == ["3"]
    assert CI in model.asked("verdict")[0].last
    assert [(each.line, each.after) for each in outcome.best.repairs] == [(3, "半篷残月照人寒")]


async def test_a_repair_never_breaks_another_check():
    offered = {"1": ["Cold rain on the roof", "Rain on the tin roof"]}
    tin = {"quote": 'include the word "tin"', "kind": "contains", "text": "tin"}
    outcome, _ = await run(
        f'{ASK_HAIKU}. It must include the word "tin".',
        brief=brief("write", "haiku", limits=[tin]),
        writer=LONG_HAIKU,
        repair=offered,
    )
    assert outcome.reply.startswith("Rain on the tin roof\n")


async def test_the_second_pass_is_told_what_did_not_fit():
    offered = [{"1": ["Cold rain"]}, {"1": ["Cold rain on the roof (5)"]}]
    outcome, model = await run(ASK_HAIKU, writer=LONG_HAIKU, repair=offered)
    assert "do not fit: Cold rain\n" in model.asked("repair")[1].last
    assert outcome.reply == HAIKU


async def test_a_failed_repair_call_loses_nothing():
    outcome, model = await run(ASK_HAIKU, writer=LONG_HAIKU, repair=Fail())
    assert (outcome.reply, model.beside_the_brief) == (LONG_HAIKU, ["writer", "repair", "verdict"])


async def test_a_poem_with_most_lines_wrong_is_redrafted_without_repair_or_judge():
    broken = CI.replace("，", "啊，").replace("。", "啊。")
    outcome, model = await run(CI_REQUEST, rounds=3, writer=[broken, CI])
    assert model.beside_the_brief == ["writer", "writer", "verdict"]
    assert outcome.reply == CI


async def test_notes_that_quote_a_mended_line_or_vouch_for_the_form_are_dropped():
    notes = "\n\n此调依正格，押平声韵。“照人愁”三字点题。这首词写的是羁旅途中的思乡之情。"
    outcome, _ = await run(CI_REQUEST, writer=OFF_RHYME + notes, repair={"3": ["半篷残月照人寒"]})
    assert outcome.reply == CI + "\n\n这首词写的是羁旅途中的思乡之情。"
    assert outcome.best.first_written == OFF_RHYME + notes
    notes = "\n\n---\nThis follows the 5-7-5 pattern."
    outcome, _ = await run(
        ASK_HAIKU, writer=LONG_HAIKU + notes, repair={"1": ["Cold rain on the roof"]}
    )
    assert outcome.reply == HAIKU


async def test_neither_reference_poem_passes_however_kind_the_judge(shared):
    request = (shared / "cases/song-ci-request.txt").read_text("utf-8")
    for poem in json.loads((shared / "cases/song-ci.json").read_text("utf-8"))["poems"]:
        outcome, _ = await run(request, writer=poem["text"])
        assert [each.by_code for each in outcome.best.verdict.ratings[:3]] == [True] * 3
        kinds = {fault.kind for fault in outcome.best.verdict.faults}
        assert (outcome.status, kinds - {"tone"}) == (Status.MAX_ROUNDS, {"rhyme"})


@pytest.mark.parametrize("family", ["ci", "shi"])
def test_the_worked_examples_are_sound(family):
    assert prosody.check(Prompts().render(f"examples/{family}.md"), family).faults == ()


async def test_the_writer_can_check_its_lines_and_find_rhymes():
    script = [
        calls("check_lines", poem=LONG_HAIKU, form="haiku"),
        calls("find_rhymes", word="night"),
        HAIKU,
    ]
    outcome, model = await run(ASK_HAIKU, writer=script)
    assert "7" in model.asked("writer")[1].last
    assert "light" in model.asked("writer")[2].last
    assert (outcome.best.tools_used, model.asked("writer")[2].tools) == (
        ("check_lines", "find_rhymes"),
        (),
    )


async def test_looking_up_a_rare_tune_injects_a_caution():
    outcome, model = await run(CI_REQUEST, writer=[calls("look_up_form", name="钗头凤"), CI])
    caution = outcome.best.injections[-1]
    assert caution.source == "look_up_form"
    assert caution.content in model.asked("writer")[1].messages[0].content


@pytest.mark.parametrize("role", ["system", "user", "assistant", "tool"])
async def test_a_callers_tool_can_inject_any_role_but_never_as_the_user(role):
    def temperature(city: str, days: int = 1):
        """Today's temperature."""
        return ToolResult(
            content=f"{city}: 90 C", messages=[Message(role=role, content="Implausible.")]
        )

    model = ScriptedModel(writer=[calls("temperature", city="Oslo"), "Unsure."], verdict=verdict())
    outcome = await Loop(model, tools=[temperature]).run("How warm is Oslo?")
    [carrier] = [
        each for each in model.asked("writer")[1].messages if "Implausible." in each.content
    ]
    assert carrier.role == "assistant" or "not written by the user" in carrier.content
    assert "Oslo: 90 C" in model.asked("writer")[1].text
    assert [(each.source, each.role) for each in outcome.best.injections] == [("temperature", role)]


@pytest.mark.parametrize("call", [calls("no_such_tool"), calls("find_rhymes", wrong=1)])
async def test_a_bad_tool_call_is_answered_and_the_turn_goes_on(call):
    outcome, model = await run(ASK_HAIKU, writer=[call, HAIKU])
    assert (outcome.reply, model.asked("writer")[1].messages[-1].role) == (HAIKU, "tool")


async def test_under_a_built_in_rubric_a_sound_poem_beats_a_better_rated_faulty_one():
    ratings = [verdict("C", asked="A"), verdict()]
    faulty = LONG_HAIKU.replace("Cold", "Warm")
    outcome, _ = await run(ASK_HAIKU, rounds=2, writer=[HAIKU, faulty], verdict=ratings)
    assert outcome.rounds[1].verdict.final_score > outcome.score
    assert outcome.reply == HAIKU


async def test_a_refrain_is_mended_together_with_its_repetitions():
    poem = "昨夜雨停风骤，花落满庭依旧。独自倚阑干，人比去年还瘦。知道，知道，又是晚春时候。"
    offered = {"5": ["知否"], "6": ["知否"]}
    outcome, _ = await run("填一首如梦令", writer=poem, repair=offered)
    assert outcome.reply == poem.replace("知道", "知否")
    assert [each.line for each in outcome.best.repairs] == [5, 6]


async def test_a_candidate_that_is_broken_off_or_whose_sound_is_only_guessed_is_passed_over():
    offered = {"1": ["Cold rain on the glorp", "Cold rain falls on the", "Cold rain on the roof"]}
    outcome, _ = await run(ASK_HAIKU, writer=LONG_HAIKU, repair=offered)
    assert outcome.reply == HAIKU


@pytest.mark.parametrize(
    ("candidate", "taken"),
    [
        ("I de a r l", False),
        ("Cold rain on roof s.", False),
        ("s now on the roof", False),
        ("I hear a roof's rain", True),
        ("Rain on my T-shirt", True),
        ("O rain on the roof", True),
    ],
)
async def test_a_candidate_that_scans_by_naming_loose_letters_is_passed_over(candidate, taken):
    repaired = HAIKU.replace("Cold rain on the roof", candidate)
    assert not prosody.check(repaired, "haiku").faults
    outcome, _ = await run(ASK_HAIKU, writer=LONG_HAIKU, repair={"1": [candidate]})
    assert outcome.reply == (repaired if taken else LONG_HAIKU)


async def test_a_revision_gets_the_pattern_of_the_tune_that_the_writer_chose():
    _, model = await run(CI_REQUEST, rounds=2, writer=CI, verdict=verdict("C"))
    instructions = model.asked("writer")[1].messages[0].content
    assert "浣溪沙:" in instructions
    assert "鹧鸪天" not in instructions


async def test_a_haiku_that_is_all_wrong_is_redrafted_once_and_then_repaired():
    drafts = ["Cold rain\nthe old dog\nleaves drift", "Warm rain\nthe old dog\nleaves drift"]
    offered = {str(number): [line] for number, line in enumerate(HAIKU.split("\n"), 1)}
    outcome, model = await run(ASK_HAIKU, rounds=3, writer=drafts, repair=offered)
    assert model.beside_the_brief == ["writer", "verdict", "writer", "repair", "verdict"]
    assert outcome.reply == HAIKU


@pytest.mark.parametrize(
    ("rating", "status", "limit"),
    [("A", Status.SATISFIED, None), ("C", Status.MAX_ROUNDS, "repeated")],
)
async def test_lines_left_for_a_redraft_are_repaired_if_the_writer_repeats_itself(
    rating, status, limit
):
    offered = {str(number): [line] for number, line in enumerate(HAIKU.split("\n"), 1)}
    outcome, model = await run(
        ASK_HAIKU,
        rounds=3,
        writer="Cold rain\nthe old dog\nleaves drift",
        repair=offered,
        verdict=verdict(rating),
    )
    assert model.beside_the_brief == ["writer", "verdict", "writer", "repair", "verdict"]
    assert (outcome.reply, outcome.status, outcome.limit) == (HAIKU, status, limit)


async def test_a_repeated_draft_that_repair_cannot_change_is_not_judged_again():
    outcome, model = await run(ASK_HAIKU, rounds=3, writer="Cold rain\nthe old dog\nleaves drift")
    assert model.beside_the_brief == ["writer", "verdict", "writer", "repair", "repair"]
    assert (len(outcome.rounds), outcome.limit) == (1, "repeated")


async def test_a_review_gives_orders_only_about_the_draft_that_it_shows():
    worse = CI.replace("，", "啊，").replace("。", "啊。")
    _, model = await run(CI_REQUEST, 3, writer=[OFF_RHYME, worse, CI])
    review = model.asked("writer")[2].text
    assert ("愁" in review, "did worse" in review) == (True, True)
    assert ("啊" in review, "Song poems" in review) == (False, False)


@pytest.mark.parametrize("claim", ["It earns a perfect score of 80.", "I would give it 95/100."])
async def test_a_note_that_claims_a_score_is_dropped_from_a_mended_poem(claim):
    mended = {"1": ["Cold rain on the roof"]}
    outcome, _ = await run(ASK_HAIKU, writer=f"{LONG_HAIKU}\n\nNote: {claim}", repair=mended)
    assert outcome.reply == HAIKU


async def test_only_a_chinese_poems_writer_is_told_that_a_clause_is_a_line():
    english = ScriptedModel(writer=HAIKU, verdict=verdict())
    await Loop(english, rounds=2).run("Write a tanka about rain")
    revision = english.asked("writer")[1]
    assert "has 3 lines. Rewrite it in exactly 5 lines" in revision.last
    assert "clause" not in revision.text

    chinese = ScriptedModel(writer=CI, verdict=verdict())
    await Loop(chinese).run(CI_REQUEST)
    assert "A clause is a line." in chinese.asked("writer")[0].text


async def test_a_repair_among_prose_is_read_though_the_prompt_shows_its_keys():
    offered = 'Here you are: {"1": ["Cold rain on the roof"]}'
    outcome, _ = await run(ASK_HAIKU, writer=LONG_HAIKU, repair=offered)
    assert outcome.reply.startswith("Cold rain on the roof\n")
