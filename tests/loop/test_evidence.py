from datetime import date

import pytest

from loop import Loop, Source, Status
from loop.model import Abilities
from loop.rubric.model import PLAIN
from tests.fakes.scripted import ScriptedModel, calls, verdict

DINNER = (
    "Dinner was £187.40 plus 12.5% service, split between 7. What does each pay? "
    "Also what date is 90 days after 14 March 2027, and what is 5 ft 9 in cm?"
)
SHARE = "187.40 * 1.125 / 7"
DAY = "from datetime import date, timedelta\ndate(2027, 3, 14) + timedelta(days=90)"
REPORT = Source(
    name="report.txt",
    text="The trial closed Mill Street to cars. Cycle counts rose 18%. Councillor Amina Bello "
    'said the results were "mixed but encouraging".',
)
MEDIAN = "```python\ndef median(xs):\n    return sorted(xs)[len(xs) // 2]\n```"


def figure(stated, program, **more):
    return {"quote": stated, "stated": stated, "program": program} | more


def case(program, stated):
    return {"quote": "def median", "program": program, "stated": stated}


async def run(request, writer, judged, *, options=None, **arguments):
    model = ScriptedModel(writer=writer, verdict=judged)
    return await Loop(model, brief=False, **options or {}).run(request, **arguments), model


async def rated(reply, *claims, request="Tell me about it.", sources=(), **options):
    loop = Loop(ScriptedModel(verdict=verdict(claims=claims)), **options)
    return (await loop.rate(reply, loop.freeze(PLAIN), request=request, sources=sources)).verdict


def statuses(result):
    return [each.status for each in result.claims]


async def test_a_wrong_weekday_goes_back_though_the_judge_rates_it_a():
    def listed(day):
        height = figure("175.3 cm", "(5 * 12 + 9) * 2.54")
        day = figure(f"{day} 12 June 2027", DAY, about="the date")
        return verdict(claims=[figure("£30.12", SHARE), day, height])

    days = ("Friday", "Saturday")
    drafts = [f"£30.12 each; {day} 12 June 2027; 175.3 cm." for day in days]
    outcome, model = await run(DINNER, drafts, [listed(day) for day in days])
    assert (outcome.status, outcome.reply) == (Status.SATISFIED, drafts[1])
    assert statuses(outcome.rounds[0].verdict) == ["verified", "contradicted", "verified"]
    assert outcome.best.verdict.corrected == ("the date",)
    review = model.asked("writer")[1].last
    assert DAY in review and "Saturday 2027-06-12" in review and "£30.12 | 175.3 cm" in review


async def test_a_right_answer_takes_two_calls_and_the_judge_works_before_it_rates():
    outcome, model = await run(DINNER, "£30.12", verdict(claims=[figure("£30.12", SHARE)]))
    assert (outcome.status, model.purposes) == (Status.SATISFIED, ["writer", "verdict"])
    assert list(model.requests[1].schema["properties"])[:2] == ["claims", "criteria"]


@pytest.mark.parametrize(
    "program",
    [
        "1 / 0",
        "import fractions",
        "def (",
        "x = 3",
        "36",
        "open('notes.txt').read()",
        "[0] * 10**9",
    ],
)
async def test_a_program_that_fails_or_computes_nothing_proves_nothing(program):
    result = await rated("It is 63.", figure("63", program), sources=[REPORT])
    assert (result.status, statuses(result)) == (Status.SATISFIED, ["unchecked"])


async def test_a_value_that_the_draft_does_not_state_verifies_nothing():
    result = await rated("It is 36.", figure("63", "420 * 0.15", quote="It is 36"))
    assert statuses(result) == ["unchecked"]


async def test_the_clock_stands_at_the_turns_date():
    program = "from datetime import date\ndate(2030, 12, 25) - date.today()"
    result = await rated("24 days.", figure("24 days", program), today=date(2030, 12, 1))
    assert statuses(result) == ["verified"]


async def test_a_replay_runs_no_program_again():
    kept, ran = {}, []

    async def step(name, work):
        if name not in kept:
            ran.append(name)
            kept[name] = await work()
        return kept[name]

    judged = verdict(claims=[figure("£30.12", SHARE)])
    first, _ = await run(DINNER, "£30.12", judged, step=step)
    assert any("30.1178" in str(each) for each in kept.values())
    ran.clear()
    again, _ = await run(DINNER, "£30.12", judged, step=step)
    assert (again.rounds, ran) == (first.rounds, [])


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ({"evidence": "closed mill street", "supported": True}, "verified"),
        ({"evidence": "closed Mill Street", "supported": False}, "contradicted"),
        ({"evidence": "closed Mill Street"}, "unchecked"),
        ({"evidence": "opened Mill Street", "supported": True}, "unchecked"),
        ({"evidence": "opened Mill Street", "supported": False}, "unchecked"),
        ({"evidence": None, "supported": True, "program": None, "stated": 0}, "unsupported"),
        ({"basis": "memory"}, "unchecked"),
    ],
)
async def test_evidence_counts_only_where_it_stands_in_a_source(said, status):
    result = await rated(
        "Cars were barred.", {"quote": "Cars were barred"} | said, sources=[REPORT]
    )
    [claim] = result.claims
    assert claim.status == status
    assert (result.status is Status.NEEDS_REVISION) == (status in {"contradicted", "unsupported"})
    if "closed" in (said.get("evidence") or ""):
        assert (claim.evidence, claim.source) == ("closed Mill Street", "report.txt")
    else:
        assert claim.evidence == ""


async def test_the_users_words_are_evidence_and_the_bots_own_are_not():
    history = [
        {"role": "user", "content": "I ran a depot."},
        {"role": "assistant", "content": "And you won a prize."},
    ]
    claims = [
        {"quote": "ran a depot", "evidence": "I ran a depot", "supported": True},
        {"quote": "won a prize", "evidence": "you won a prize", "supported": True},
        {"quote": "speak Dutch", "basis": "given"},
        {"quote": "Delft is in Holland", "supported": False},
        {"quote": "not in the draft", "basis": "given"},
    ]
    draft = "You ran a depot, won a prize and speak Dutch. Delft is in Holland."
    outcome, _ = await run("What do you know?", draft, verdict(claims=claims), history=history)
    assert statuses(outcome.best.verdict) == ["verified", "unchecked", "unsupported", "unchecked"]


async def test_a_figure_a_quotation_and_a_name_that_stand_in_no_source_are_pointed_out():
    draft = '1. Cycling on Mill Street rose 28%.\n2. "Mixed but promising", said Amina Bell-Ross.'
    lax = verdict(claims=[{"quote": "rose 28%", "evidence": "rose 18%", "supported": True}])
    outcome, model = await run("Summarise this, with a quote", draft, lax, sources=[REPORT])
    pointed = model.asked("verdict")[0].last.partition("<in-no-source>")[2].split("\n")[1:-1]
    assert pointed == ["28%", "“Mixed but promising”", "Bell-Ross"]
    assert statuses(outcome.best.verdict) == ["unchecked"]


async def test_a_writer_that_stands_by_its_figure_is_heard():
    misread = verdict(claims=[figure("£30.12", "187.40 / 7", about="the share")])
    writer = ["£30.12", calls("run_python", program=SHARE), "£30.12"]
    outcome, model = await run(DINNER, writer, [misread, verdict(claims=[figure("£30.12", SHARE)])])
    assert SHARE in model.asked("verdict")[1].last
    assert (outcome.status, outcome.best.verdict.corrected) == (Status.SATISFIED, ())

    outcome, model = await run(DINNER, writer, misread, options={"rounds": 5})
    assert (outcome.status, outcome.best_round, len(outcome.rounds)) == (Status.MAX_ROUNDS, 2, 2)
    assert [each.code for each in outcome.best.verdict.faults] == ["figure_disputed"]
    assert outcome.best.verdict.claims[0].defence.program == SHARE


async def test_a_program_that_only_states_the_figure_is_no_defence():
    writer = ["£31.00", calls("run_python", program="31.00"), "£31.00"]
    outcome, _ = await run(DINNER, writer, verdict(claims=[figure("£31.00", SHARE)]))
    assert [each.code for each in outcome.best.verdict.faults] == ["figure_wrong"]


async def test_a_verified_figure_is_not_revised_on_opinion():
    sure = verdict("C", "It is £31.", claims=[figure("£30.12", SHARE)])
    outcome, _ = await run(DINNER, ["£30.12 each.", "£31 each."], [sure, verdict()])
    assert outcome.reply == "£30.12 each."

    doubted = [figure("£30.12", SHARE, supported=False)]
    low = verdict(claims=doubted, asked={"rating": "D", "evidence": ["£30.12"]})
    outcome, model = await run(DINNER, "£30.12 each.", low)
    assert (outcome.status, len(model.asked("writer"))) == (Status.SATISFIED, 1)


async def test_a_verified_figure_does_not_excuse_what_is_missing():
    short = verdict("C", "Give the date.", claims=[figure("£30.12", SHARE)])
    outcome, _ = await run(DINNER, ["£30.12.", "£30.12, and 12 June."], [short, verdict()])
    assert (outcome.status, outcome.best_round) == (Status.SATISFIED, 2)


async def test_a_true_draft_is_sent_before_a_false_one_with_better_ratings():
    judged = [verdict(claims=[figure("£31", SHARE)]), verdict("C")]
    outcome, _ = await run(DINNER, ["£31", "£30.12"], judged, options={"rounds": 2})
    assert outcome.reply == "£30.12"


@pytest.mark.parametrize(("sound", "status"), [(1, "contradicted"), (2, "verified")])
async def test_a_panel_outvotes_a_judge_that_misreads(sound, status):
    right = verdict(claims=[figure("30.12", SHARE)])
    panel = [ScriptedModel(verdict=right) for _ in range(sound)]
    result = await rated("£30.12 each.", figure("£30.12", "187.40 / 7"), panel=panel)
    assert statuses(result) == [status]


async def test_of_a_small_judge_only_what_code_settles_counts():
    guess = {"quote": "each", "evidence": "Dinner was", "supported": False}
    judged = [verdict(claims=[figure("£31", SHARE)]), verdict("D", claims=[guess])]
    model = ScriptedModel(writer=["£31 each.", "£30.12 each.", "Sorry."], verdict=judged)
    model.abilities = Abilities(small=True, tools=False)
    outcome = await Loop(model).run(DINNER)
    assert (outcome.reply, len(outcome.rounds)) == ("£30.12 each.", 2)
    assert statuses(outcome.best.verdict) == ["unchecked"]


async def test_verse_and_marked_texts_are_asked_for_no_claims():
    model = ScriptedModel(writer="Cold rain", verdict=verdict(), repair={})
    loop = Loop(model, rounds=1, brief=False)
    await loop.run("Write a haiku about rain")
    await loop.grade("Two and two make five.", loop.freeze(PLAIN))
    assert ["claims" in each.schema["properties"] for each in model.asked("verdict")] == [False] * 2


async def test_a_script_that_does_not_parse_goes_back_and_one_for_files_is_not_run():
    script = (
        "```python\nimport os\nfor name in os.listdir('.'){}\n    os.rename(name, '1.jpg')\n```"
    )
    drafts = [script.format(""), script.format(":")]
    outcome, model = await run("A script that renames my jpgs, please", drafts, verdict())
    assert "does not parse" in model.asked("writer")[1].last
    assert (outcome.reply, outcome.best.verdict.has_code) == (drafts[1], True)


@pytest.mark.parametrize(
    ("language", "text", "parses"),
    [
        ("json", '{"a": 1,}', False),
        ("yml", "a: [1, 2\nb: 3", False),
        ("toml", "a = ", False),
        ("py", "print 'a'", False),
        ("json", '{"a": 1, ...}', True),
        ("python", ">>> 1 + 1\n2", True),
        ("python", "    return x", True),
        ("yaml", "a: !Ref b\n---\nc: *d", True),
        ("python", "if x = 1: pass", True),
        ("text", "{", True),
    ],
)
async def test_code_that_is_meant_to_be_whole_must_parse(language, text, parses):
    result = await rated(f"```{language}\n{text}\n```", request="Why does if x = 1: pass fail?")
    assert [each.code for each in result.faults] == ([] if parses else ["bad_code"])


async def test_the_judge_may_say_that_a_block_is_an_excerpt():
    def excusing(asked):
        return verdict()(asked) | {"excerpts": [1]}

    outcome, model = await run("Which key is it?", '```json\n"port": 80\n```', excusing)
    assert "excerpts" in model.asked("verdict")[0].schema["properties"]
    assert outcome.status is Status.SATISFIED


@pytest.mark.parametrize(
    ("program", "stated", "status"),
    [
        ("median([3, 1, 2])", "2.0", "verified"),
        ("median([4, 1, 3, 2])", "2.5", "contradicted"),
        ("median([])", "None", "contradicted"),
        ("median([])", "IndexError", "verified"),
        ("median([1])", "ValueError", "contradicted"),
        ("median([1])", "the middle one", "unchecked"),
        ("median([1]) / 0", "1", "unchecked"),
        ("median(None)", "1", "unchecked"),
    ],
)
async def test_python_is_run_on_the_judges_cases(program, stated, status):
    guarded = MEDIAN.replace("\n```", "\nif __name__ == '__main__':\n    input()\n```")
    assert statuses(await rated(guarded, case(program, stated))) == [status]


async def test_a_failed_case_goes_back_with_its_input():
    judged = [verdict(claims=[case("median([4, 1, 3, 2])", "2.5")]), verdict()]
    _, model = await run("A median in Python, please", [MEDIAN, "Use statistics.median."], judged)
    assert "`median([4, 1, 3, 2])` should give 2.5, and gives 3" in model.asked("writer")[1].last


async def test_python_that_the_sandbox_cannot_run_is_not_failed():
    draft = MEDIAN.replace("def ", "import heapq\ndef ")
    result = await rated(draft, case("median([4, 1, 3, 2])", "2.5"))
    assert (result.status, statuses(result)) == (Status.SATISFIED, ["unchecked"])


async def test_a_writer_whose_tools_cost_its_reasoning_gets_python_only_to_answer_a_program():
    judged = [verdict(claims=[figure("£31", SHARE)]), verdict()]
    model = ScriptedModel(writer=["£31", "£30.12"], verdict=judged)
    model.abilities = Abilities(tools_bar_reasoning=True)
    await Loop(model, brief=False).run(DINNER)
    assert [each.tools for each in model.asked("writer")] == [(), ("run_python",)]


async def test_the_summary_of_a_long_conversation_is_evidence_of_what_the_user_said():
    said = "The budget is capped at £18,450."
    claim = {"quote": "at most £18,450", "basis": "given", "evidence": said, "supported": True}
    outcome, _ = await run(
        "Remind me of my budget.",
        "You can spend at most £18,450.",
        verdict(claims=[claim]),
        history=[{"role": "system", "content": said}],
    )
    assert statuses(outcome.rounds[0].verdict) == ["verified"]
