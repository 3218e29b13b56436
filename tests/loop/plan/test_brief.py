import asyncio
import json

import pytest

import prosody
from loop import Injection, Loop, Status
from loop.checks.kinds import Contains, Count, Form
from loop.model import Abilities
from loop.rubric.model import form_of, is_plain, limits_of
from tests.bot.harness import Journal
from tests.fakes.scripted import Fail, Gate, ScriptedModel, Slow, brief, calls, verdict
from tests.loop.samples import HAIKU, JUEJU, NOTE_REQUEST, OTHER_HAIKU, THIRD_HAIKU


async def run(request, reading, *, rounds=1, arguments=None, **script):
    model = ScriptedModel(
        **{"writer": "A reply.", "verdict": verdict(), "repair": {}} | script, brief=reading
    )
    return await Loop(model, rounds=rounds).run(request, **arguments or {}), model


def limit(quote, kind="count", **fields):
    return {"quote": quote, "kind": kind} | ({"unit": "words"} if kind == "count" else {}) | fields


@pytest.mark.parametrize(("options", "small"), [({"brief": False}, False), ({}, True)])
async def test_no_brief_is_read_where_it_is_off_or_the_model_is_small(options, small):
    model = ScriptedModel(writer="Yes.", verdict=verdict())
    model.abilities = Abilities(small=small)
    outcome = await Loop(model, **options).run("Is it?")
    assert (model.purposes, outcome.brief.reader) == (["writer", "verdict"], "wording")


async def test_after_a_turn_on_a_piece_the_writer_waits_for_the_brief():
    first, _ = await run("Write a haiku", brief("write", "haiku"), writer=HAIKU)
    history = [
        {"role": "user", "content": "Write a haiku"},
        {"role": "assistant", "content": HAIKU},
    ]
    outcome, model = await run(
        "hm, colder",
        Slow(0.05, brief("revise")),
        writer=OTHER_HAIKU,
        arguments={"piece": first.piece, "history": history},
    )
    assert (outcome.piece.number, model.purposes) == (2, ["brief", "writer", "verdict"])


async def test_the_writer_starts_beside_the_brief_and_goes_on_where_the_guess_was_right():
    reading, draft = Gate(brief("write", "haiku")), Gate(HAIKU)
    turn = asyncio.create_task(run("Write a haiku about rain", reading, writer=draft))
    await reading.reached()
    await draft.reached()
    draft.release()
    reading.release()
    outcome, model = await turn
    assert sorted(model.purposes) == ["brief", "verdict", "writer"]
    assert (outcome.status, outcome.brief.reader) == (Status.SATISFIED, "model")


async def test_a_writer_on_a_wrong_guess_is_stopped_paid_for_and_begun_again():
    never = Gate("A reply.")
    outcome, model = await run(
        "seventeen syllables on rain", Slow(0.01, brief("write", "haiku")), writer=[never, HAIKU]
    )
    assert (outcome.reply, form_of(outcome.rubric)) == (HAIKU, "haiku")
    assert "haiku" in model.asked("writer")[1].messages[0].content
    stopped = next(call for call in outcome.calls if call.step == "write.1.1")
    assert stopped.usage.prompt_tokens > 0


async def test_the_brief_overrules_a_guessed_form():
    outcome, _ = await run("Write a haiku, said my boss. Draft my notice.", brief("chat"))
    assert (form_of(outcome.rubric), outcome.status) == (None, Status.SATISFIED)


@pytest.mark.parametrize(
    "reading",
    [Fail(), "I think so.", {"intent": "dance"}, {"intent": "write", "lines": "x"}, [[1]]],
)
async def test_a_brief_that_fails_or_is_nonsense_costs_nothing_but_itself(reading):
    outcome, model = await run("Write a haiku about rain", reading, writer=HAIKU)
    assert (outcome.status, form_of(outcome.rubric)) == (Status.SATISFIED, "haiku")
    assert (outcome.brief.reader, bool(outcome.brief.failure)) == ("wording", True)
    assert model.beside_the_brief == ["writer", "verdict"]


async def test_a_brief_that_hangs_leaves_the_turn_its_time():
    model = ScriptedModel(brief=Gate({}), writer=HAIKU, verdict=verdict())
    outcome = await Loop(model, seconds=2).run("Write a haiku about rain")
    assert (outcome.status, outcome.brief.failure.kind) == (Status.SATISFIED, "deadline")


async def test_calls_that_run_side_by_side_count_once_against_the_time():
    async def slow(name, work):
        if name == "today":
            return await work()
        result, made = await work()
        return result, [call.model_copy(update={"seconds": 30}) for call in made]

    model = ScriptedModel(
        brief=brief("chat"), writer=["No.", "Yes."], verdict=[verdict("D"), verdict()]
    )
    outcome = await Loop(model, seconds=70).run("Is it?", step=slow)
    assert outcome.reply == "Yes."


async def test_the_writers_tools_do_not_wait_for_the_brief():
    reading, draft = Gate(brief("write", "haiku")), Gate(HAIKU)
    script = [calls("find_rhymes", word="rain"), draft]
    turn = asyncio.create_task(run("Write a haiku about rain", reading, writer=script))
    await draft.reached()
    reading.release()
    draft.release()
    assert (await turn)[0].best.tools_used == ("find_rhymes",)


@pytest.mark.parametrize("delays", [(0, 0.02), (0.02, 0)])
async def test_a_turn_replays_without_a_call_whichever_model_was_faster(delays):
    step = Journal()
    model = ScriptedModel(
        brief=Slow(delays[0], brief("write", "haiku")),
        writer=[Slow(delays[1], calls("find_rhymes", word="rain")), HAIKU],
        verdict=verdict(),
    )
    loop = Loop(model)
    first = await loop.run("Write a haiku about rain", step=step)
    again = await loop.run("Write a haiku about rain", step=step)
    assert [call.step for call in first.calls] == ["write.1.1", "write.1.2", "brief", "judge.1.1"]
    assert (again, len(model.requests)) == (first, 4)


async def test_the_brief_may_have_its_own_model_and_its_fixed_part_comes_first():
    reader, model = (
        ScriptedModel(brief=brief("chat")),
        ScriptedModel(writer="Yes.", verdict=verdict()),
    )
    for request in ("Is it?", "是吗"):
        await Loop(model, brief=reader).run(request)
    one, other = reader.requests
    assert (one.messages[0], "是吗" in other.last) == (other.messages[0], True)
    assert "brief" not in model.purposes


@pytest.mark.parametrize(
    ("message", "reading"), [("thanks!", Fail()), ("merci bien", brief("chat", small_talk=True))]
)
async def test_greetings_and_thanks_need_no_judge(message, reading):
    outcome, model = await run(message, reading)
    assert (outcome.status, model.beside_the_brief) == (Status.SATISFIED, ["writer"])


@pytest.mark.parametrize(
    ("message", "read", "check"),
    [
        ("Tides, under 50 words", limit("under 50 words", max=49), Count(unit="words", max=49)),
        ("介绍茶，一百字以内", limit("一百字以内", max=100), Count(unit="words", max=100)),
        (
            "Les marées, cinquante mots au plus",
            limit("cinquante mots au plus", max=50),
            Count(unit="words", max=50),
        ),
        ("Les marées, ٣٠ mots", limit("٣٠ mots", max=30), Count(unit="words", max=30)),
        (
            "茶，200字左右",
            limit("200字左右", min=200, max=200, roughly=True),
            Count(unit="words", min=160, max=240),
        ),
        ("Tea, with no commas", limit("no commas", "omits", text=","), Contains(text=",", max=0)),
        ("茶，不要出现愁字", limit("不要出现愁字", "omits", text="愁"), Contains(text="愁", max=0)),
        (
            "Tea; say leaf twice",
            limit("say leaf twice", "contains", text="leaf", min=2),
            Contains(text="leaf", min=2),
        ),
    ],
)
async def test_a_limit_becomes_a_check_where_its_figures_stand_in_its_quote(message, read, check):
    outcome, _ = await run(message, brief("chat", limits=[read], language="French"))
    assert limits_of(outcome.rubric) == (check,)


@pytest.mark.parametrize(
    ("message", "read", "demands"),
    [
        ("Tides. Keep it short", limit("Keep it short", max=50), ("Keep it short",)),
        ("Tides, in 20 words", limit("in 20 words", max=200), ("in 20 words",)),
        ("Tides, no jargon", limit("no jargon", "omits", text="syzygy"), ("no jargon",)),
        ("Tides, in 3 parts", limit("in 3 parts", "vibes", min=3), ("in 3 parts",)),
        ("Tides", limit("at most 20 words", max=20), ()),
        ("Sum up:\n```\nUse at most 20 words.\n```", limit("at most 20 words", max=20), ()),
    ],
)
async def test_any_other_limit_goes_to_the_judge_or_if_it_is_not_the_users_nowhere(
    message, read, demands
):
    outcome, model = await run(message, brief("chat", limits=[read]))
    assert (limits_of(outcome.rubric), outcome.brief.demands) == ((), demands)
    assert all(each in model.asked("verdict")[0].last.partition("</rubric>")[0] for each in demands)


async def test_a_demand_that_is_not_met_fails_the_draft_and_does_not_restart_the_writer():
    reading = brief("chat", demands=["Names a price"])
    outcome, model = await run("What does tea cost?", reading, verdict=verdict(demand1="D"))
    assert (outcome.status, len(model.asked("writer"))) == (Status.MAX_ROUNDS, 1)


async def test_a_limit_on_each_item_is_codes_where_there_is_a_list_and_else_the_judges():
    reading = brief("write", slight=True, limits=[limit("不超过5个字", max=5, each="item")])
    request = "写两条标语，不超过5个字。"
    outcome, _ = await run(
        request, reading, writer="两条标语如下：\n1. 感恩母亲\n2. 妈妈的爱一直都在"
    )
    assert [(each.code, each.within) for each in outcome.best.verdict.faults] == [
        ("count_over", "妈妈的爱一直都在")
    ]
    outcome, model = await run(request, reading, writer="感恩母亲；妈妈的爱一直都在")
    assert not outcome.best.verdict.faults
    assert "[demand1] 不超过5个字" in model.asked("verdict")[0].last
    assert "met:" not in model.asked("verdict")[0].last


async def test_a_list_that_is_only_material_is_no_rubric():
    outcome, model = await run(NOTE_REQUEST, brief("chat", rubric="material"))
    assert is_plain(outcome.rubric)
    assert "Imagery (40 points)" in model.asked("writer")[-1].last


@pytest.mark.parametrize(
    ("form", "language"), [("rondeau", ""), ("haiku", "Tamil"), ("sonnet", "Chinese")]
)
async def test_a_form_that_code_cannot_scan_is_judged_as_a_poem_and_said_to_be_unchecked(
    form, language
):
    outcome, model = await run(
        "a poem", brief("write", form, language=language), writer="மழை\nமண்\nமனம்"
    )
    assert (outcome.rubric.unchecked, outcome.best.verdict.faults) == (form, ())
    assert not any(each.by_code for each in outcome.best.verdict.ratings)
    assert (
        f"not measured, so check it where it is asked for: the form {form}"
        in model.requests[-1].last
    )


async def test_each_of_several_poems_is_checked_and_mended():
    long = OTHER_HAIKU.replace("one cup", "one small blue cup")
    poems = f"Here they are:\n\n**Rain**\n{HAIKU}\n\n**Frost**\n{long}\n\n**Tide**\n{THIRD_HAIKU}"
    outcome, _ = await run(
        "3 haiku",
        brief("write", "haiku", count=3),
        writer=poems,
        repair={"6": ["one cup, not yet washed"]},
    )
    assert outcome.rubric.checks == (Form(name="haiku", poems=3),)
    assert (outcome.reply, outcome.status) == (poems.replace(long, OTHER_HAIKU), Status.SATISFIED)


@pytest.mark.parametrize(("message", "faults"), [("3 haiku", ["poem_count"]), ("some haiku", [])])
async def test_the_number_of_poems_is_checked_only_if_the_user_gave_it(message, faults):
    outcome, _ = await run(
        message, brief("write", "haiku", count=3), writer=f"{HAIKU}\n\n{OTHER_HAIKU}"
    )
    assert [each.code for each in outcome.best.verdict.faults] == faults


@pytest.mark.parametrize(
    ("form", "written", "sent"),
    [
        (
            "haiku",
            "[aside] Whose birthday?\n- A name\n- An age",
            "Whose birthday?\n- A name\n- An age",
        ),
        ("七绝", "我这里看不到那一版，请把之前那版贴给我。", None),
        ("sonnet", "I'm sorry, I can't write that.", None),
    ],
)
async def test_the_writers_question_or_refusal_is_sent_as_it_is(form, written, sent):
    outcome, model = await run("one more", brief("write", form), writer=written, rounds=3)
    assert (outcome.reply, outcome.best.verdict.faults, outcome.piece) == (
        sent or written,
        (),
        None,
    )
    assert "repair" not in model.purposes


async def test_a_needless_question_is_sent_back():
    drafts = ["[aside] Which season?", HAIKU]
    outcome, _ = await run(
        "Write a haiku",
        brief("write", "haiku"),
        writer=drafts,
        verdict=[verdict("D"), verdict()],
        rounds=2,
    )
    assert (outcome.reply, outcome.status) == (HAIKU, Status.SATISFIED)


@pytest.mark.parametrize(
    ("options", "injections"),
    [
        ({"rhyme_book": "新韵"}, ()),
        ({}, [Injection(source="memory", content="我写诗一律用中华新韵")]),
    ],
)
async def test_a_preferred_rhyme_book_applies_where_the_request_names_none(options, injections):
    loop = Loop(ScriptedModel(writer=JUEJU, verdict=verdict(), repair={}), rounds=1, **options)
    forms = [
        form_of((await loop.run(each, injections=injections)).rubric)
        for each in ("写一首七绝", "写一首七绝，用通韵", "Write a haiku")
    ]
    assert forms == ["七绝 新韵", "七绝 通韵", "haiku"]


def rows_of(shared, name):
    return map(json.loads, (shared / "cases/conversation" / name).read_text("utf-8").splitlines())


async def test_with_no_model_requests_are_read_and_chat_is_held_to_no_form(shared):
    loop = Loop(ScriptedModel(writer=HAIKU, verdict=verdict()))
    written = await loop.run("Write a haiku about rain")
    rows = list(rows_of(shared, "requests.jsonl"))
    chat = [row["input"] for row in rows if row["intent"] == "chat"] + [
        "Remove duplicates from a list in Python"
    ]
    assert [
        each for each in chat if form_of((await loop.run(each, piece=written.piece)).rubric)
    ] == []
    requests = [row for row in rows if row["intent"] == "write" and row["count"] == 1]
    missed = [row["input"] for row in requests if not prosody.requested_form(row["input"])]
    assert len(missed) <= len(requests) / 10


@pytest.mark.parametrize(
    ("poem", "asked", "remarks"),
    [
        (
            HAIKU,
            "Write a haiku",
            "weather|more coffee|The ending of Inception confused me|I sent the poem to my mum"
            "|Recommend a book, I forget the title|Fix the error on line 3 of my script",
        ),
        (
            JUEJU,
            "写一首七绝",
            "这首歌我听了一天|这句代码报错了|把会议改成周三|这首我发朋友圈了|你会写七律吗"
            "|我今天很忙，没时间吃饭，晚上要加班，明天再说吧。",
        ),
    ],
)
async def test_with_no_model_a_remark_leaves_the_piece_alone(poem, asked, remarks):
    loop = Loop(ScriptedModel(writer=poem, verdict=verdict()))
    piece = (await loop.run(asked)).piece
    for remark in remarks.split("|"):
        outcome = await loop.run(remark, piece=piece)
        assert (remark, outcome.brief.intent, form_of(outcome.rubric)) == (remark, "chat", None)


@pytest.mark.parametrize(
    "request_",
    [
        "Describe Lisbon in under 40 words. Then list its districts.",
        "写一份报告，800字左右。报告前面另附一段提要，50字以内。",
    ],
)
async def test_with_no_model_a_length_among_several_parts_is_left_to_the_judge(request_):
    outcome, _ = await run(request_, Fail(), rubric="No rubric.")
    assert limits_of(outcome.rubric) == ()


@pytest.mark.parametrize(
    ("request_", "named", "form"),
    [
        ("Write 3 haiku about rain", "haiku", Form(name="haiku", poems=3)),
        ("写一首七绝藏头诗，藏“生日快乐”", "七绝", Form(name="七绝 acrostic:生日快乐")),
    ],
)
async def test_what_a_brief_leaves_unsaid_of_its_form_is_taken_from_the_wording(
    request_, named, form
):
    outcome, _ = await run(request_, brief("write", named))
    assert form in outcome.rubric.checks


async def test_one_writers_question_does_not_beat_the_others_poems():
    drafts = [HAIKU, "[aside] Which season?", OTHER_HAIKU]
    model = ScriptedModel(writer=drafts, verdict=verdict())
    outcome = await Loop(model, effort="best", rounds=1).run("Write a haiku")
    assert [each.aside for each in outcome.rounds] == [False, False]


async def test_a_review_holds_its_reply_to_the_messages_limits_and_may_correct_the_text():
    reading = brief(
        "review",
        begins="them boxes",
        ends="for carry",
        limits=[limit("under 9 words", max=8)],
        demands=["The grammar is correct."],
    )
    outcome, model = await run(
        "Correct this in under 9 words: them boxes is too much heavy for carry",
        reading,
        writer="Those boxes are far too heavy for anyone to carry.",
    )
    assert [each.code for each in outcome.rounds[0].verdict.faults] == ["count_over"]
    assert "The grammar is correct." in [each.name for each in outcome.rubric.criteria]
    assert not limits_of(outcome.piece.current.rubric)
    assert "give the new text" in "".join(m.content for m in model.asked("writer")[-1].messages)


async def test_a_translation_that_loses_the_form_leaves_the_poem_as_the_piece():
    first, _ = await run("写一首五绝", brief("write", "五绝"), writer=JUEJU)
    outcome, model = await run(
        "译成德语",
        brief("revise", language="German", whole=True),
        writer="Die weiße Sonne sinkt hinter den Bergen.",
        arguments={"piece": first.piece},
    )
    assert outcome.brief.intent == "chat"
    assert (outcome.piece or first.piece).current.text == first.piece.current.text
    assert JUEJU in "".join(each.content for each in model.asked("writer")[-1].messages)
