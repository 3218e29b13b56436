import json

import pytest

from bot.core.ports import Sender
from tests.bot.essays import ESSAY, RUBRIC, TYPO, UNTITLED
from tests.bot.features.grading.classroom import REVISED, file, pages, report_of, rows
from tests.bot.harness import GROUP, Journal
from tests.fakes.scripted import Fail, verdict

BOB = Sender(id=7_000_000_002, language="en", is_admin=False)
CHANGE = "✍️ Change the mark"


@pytest.fixture
async def bot(bot):
    """Bob has 48 of 50; then Ann has 34, with a C for her argument and a typo."""
    await bot.send(f"/rubric {RUBRIC}")
    await bot.send("/grade")
    await bot.ask("", file=file("bob.txt", UNTITLED))
    thin = {"rating": "C", "gap": "Give an example.", "reasoning": "It only asserts."}
    bot.model.script(verdict=[verdict(c1=thin, typos=[TYPO]), verdict()])
    bot.ann = await bot.ask("", file=file("ann.txt", ESSAY))
    return bot


async def say(bot, words, to=None, **reading):
    bot.model.script(correction={"intent": "change"} | reading)
    return await bot.ask(words, replying_to=to or bot.ann)


async def tap(bot, *labels, card=None):
    for label in labels:
        assert await bot.press(card or bot.last, label) is None
        card = None
    return bot.last


async def marks(bot, *columns):
    found = rows(await bot.send("/done"))
    return [tuple(row[column] for column in ("file", *columns)) for row in found]


async def test_the_report_gives_each_criterions_points_and_its_reason(bot):
    assert "✗ Argument · C · 15/30\nIt only asserts.\n" in bot.ann.text


async def test_a_rating_is_changed_by_button_and_the_judges_mark_stays_on_record(bot):
    await tap(bot, CHANGE, "Argument · C · 15/30", "B · 22.5", card=bot.ann)
    for shown in (bot.last, report_of(bot, bot.ann)):
        assert "Passed · 41.5/50" in shown.text
        assert "The judge gave 34/50" in shown.text
    await bot.send("/export", replying_to=bot.ann)
    [exported] = json.loads(bot.last.card.file.content)["turns"]
    assert (exported["score"], exported["marked_by"]) == (41.5, "teacher")
    assert exported["judge"]["score"] == 34
    assert "This is the teacher’s mark" in bot.shown[-2].card.file.content.decode()
    assert await marks(bot, "final_score", "Argument", "marked_by", "judge_score") == [
        ("bob.txt", "48.00", "30.00", "judge", "48.00"),
        ("ann.txt", "41.50", "22.50", "teacher", "34.00"),
    ]
    assert bot.model.purposes == ["verdict"] * 2


async def test_a_double_tap_on_the_total_counts_once_and_can_be_undone(bot):
    menu = await tap(bot, CHANGE, card=bot.ann)
    for _ in range(2):
        await bot.press(menu, "Mark +1")
    assert "Passed · 35/50" in bot.last.text
    assert "Not passed · 34/50" in (await tap(bot, "Undo my changes")).text


async def test_a_reply_changes_the_mark_and_is_never_graded_as_a_text(bot):
    shown = await say(
        bot,
        "Argument deserves 27. Tell her: Lovely opening!",
        ratings=[{"id": "c1", "level": "", "points": 27}],
        comment="Lovely opening!",
    )
    for line in ("Argument: C · 15/30 → B · 27/30", "Mark: 34 → 46", "pupil: Lovely opening!"):
        assert line in shown.text
    assert "46/50" in report_of(bot, bot.ann).text
    await say(bot, "no, make it 90%", to=shown, mark=45)
    assert await marks(bot, "final_score", "comment") == [
        ("bob.txt", "48.00", ""),
        ("ann.txt", "45.00", "Lovely opening!"),
    ]


@pytest.mark.parametrize(
    ("words", "reading", "cause"),
    [
        ("make it 40", {"mark": 44}, "which you did not write"),
        ("make it 60", {"mark": 60}, "runs from 0 to 50"),
        ("style 25", {"ratings": [{"id": "c2", "points": 25}]}, "“Style” runs from 0 to 20"),
        ("style is S", {"ratings": [{"id": "c2", "level": "S"}]}, "could not tell"),
        ("voice is A", {"ratings": [{"id": "c9", "level": "A"}]}, "could not tell"),
        ("40, and praise her", {"mark": 40, "comment": "Superb work"}, "could not tell"),
        ("2 days late", {"facts": [{"field": "days_late", "value": 2}]}, "no rule about that"),
        ("receive", {"fixes": [{"wrong": "recieve", "right": "receive"}]}, "not read from a photo"),
        ("hmm well", {}, "could not tell"),
    ],
)
async def test_a_reading_that_the_words_do_not_bear_out_changes_nothing(bot, words, reading, cause):
    assert cause in (await say(bot, words, **reading)).text
    assert (await marks(bot, "final_score", "marked_by"))[1:] == [("ann.txt", "34.00", "judge")]


async def test_a_stated_fact_is_scored_by_the_rubrics_rule(bot):
    shown = await say(bot, "count 3 typos", facts=[{"field": "typo_count", "value": 3}])
    assert "Mark: 34 → 32" in shown.text


async def test_a_question_is_answered_and_another_text_is_only_offered_for_grading(bot):
    assert "No example." in (await say(bot, "why C?", intent="question", answer="No example.")).text
    await tap(bot, "Grade it", card=await say(bot, "Trams beat buses.", intent="new_text"))
    await bot.work()
    assert [row[0] for row in await marks(bot)] == ["bob.txt", "ann.txt", "Trams beat buses."]


async def test_a_comment_and_a_name_by_button_need_no_model_and_reach_the_pupils_page(bot):
    await tap(bot, CHANGE, "Comment", card=bot.ann)
    await bot.send("<b>See</b> me", replying_to=bot.last)
    await bot.send("Ann ../Lee", replying_to=await tap(bot, "Pupil’s name"))
    await bot.send("/done")
    assert sorted(pages(bot)) == ["Ann Lee.html", "bob.html"]
    page = pages(bot)["Ann Lee.html"].partition("<body>")[2]
    in_order = ["&lt;b&gt;See&lt;/b&gt; me", "Give an example.", "34 / 50", "It only asserts."]
    in_order += ["books alike.</p>", '<mark class="fault">recieve</mark><ins>receive</ins>']
    assert sorted(in_order, key=page.index) == in_order
    assert not [word for word in ("scripted", "token", "bob") if word in page]
    assert bot.model.purposes == ["verdict"] * 2


async def test_a_removed_text_leaves_the_class(bot):
    await say(bot, "drop this one", actions=["remove"])
    assert await marks(bot) == [("bob.txt",)]
    assert list(pages(bot)) == ["bob.html"]
    assert "1 text that you removed" in bot.shown[-3].text


async def test_a_teacher_can_mark_a_text_that_the_judge_failed_on(bot):
    bot.model.script(verdict=Fail())
    failed = await bot.ask("", file=file("cy.txt", "Trams beat buses."))
    await say(bot, "give it 40", to=failed, mark=40)
    assert (await marks(bot, "status", "final_score"))[2] == ("cy.txt", "satisfied", "40.00")


async def test_a_resubmission_replaces_the_earlier_text_and_shows_what_changed(bot):
    again = await bot.ask("", file=file("Ann.md", REVISED))
    assert "34 → 50" in again.text
    changed = [span.text for span in again.card.spans if span.style in ("struck", "underline")]
    assert changed == ["recieve", "receive"]
    assert await marks(bot, "earlier_score") == [("bob.txt", ""), ("Ann.md", "34.00")]
    done = bot.last
    assert "average 49/50" in done.text
    await bot.press(again, "Keep both")
    assert len(rows(await tap(bot, "Send again, with my changes", card=done))) == 3


async def test_removing_a_resubmission_brings_back_the_earlier_text(bot):
    await tap(bot, CHANGE, "Remove", card=await bot.ask("", file=file("ann.txt", REVISED)))
    assert (await marks(bot, "final_score"))[1:] == [("ann.txt", "34.00")]


async def test_another_text_under_the_same_file_name_is_another_pupils_until_told(bot):
    other = await bot.ask("", file=file("ann.txt", "Trams beat buses, in every way."))
    assert "Both count" in other.text
    await bot.press(other, "Replace the earlier one")
    assert await marks(bot, "final_score") == [("bob.txt", "48.00"), ("ann.txt", "48.00")]


async def test_naming_the_pupil_makes_a_text_her_resubmission(bot):
    pasted = await bot.ask("Trams beat buses, in every way.")
    assert "replaces the earlier" in (await say(bot, "this is Ann's", pasted, pupil="Ann")).text
    assert await marks(bot, "pupil") == [("bob.txt", "bob"), (pasted.text.split("\n")[0], "Ann")]


async def test_a_class_can_be_added_to_later_without_another_classs_texts(bot):
    done = await bot.send("/done")
    await bot.ask("/grade", file=file("zed.txt", UNTITLED))
    await bot.send("/done")
    await bot.press(done, "Add to this class")
    await bot.ask("", file=file("ann.txt", REVISED))
    assert await marks(bot, "final_score") == [("bob.txt", "48.00"), ("ann.txt", "50.00")]


async def test_done_shows_the_spread_the_means_and_the_weaknesses(bot):
    await bot.send("/done")
    for line in (
        "Lowest 34 · median 41 · highest 48\n40+ ▰ 1\n30+ ▰ 1",
        "Argument 22.5/30",
        "• Argument: 1 of 2\n  For one of them: Give an example.",
    ):
        assert line in bot.shown[-3].text


async def test_the_texts_that_the_teacher_marked_are_exported_as_labels(bot):
    await say(bot, "make it 40", mark=40)
    labels = await tap(bot, "My marks as labels", card=await bot.send("/done"))
    assert json.loads(labels.card.file.content) == {"id": "1 ann", "response": ESSAY, "score": 40}


async def test_a_replayed_correction_is_applied_once(bot):
    bot.model.script(correction={"intent": "change", "comment": "Good start"})
    await bot.send("Good start", replying_to=bot.ann)
    journal = Journal()
    for _ in range(2):
        await bot.conversation.run_turn(bot.queue[0], journal)
    assert (await marks(bot, "comment"))[1] == ("ann.txt", "Good start")


async def test_in_a_group_another_member_cannot_change_a_mark(bot):
    await bot.send(f"/rubric {RUBRIC}", at=GROUP)
    report = await bot.ask(f"/grade {ESSAY}", at=GROUP)
    assert "Only the person who sent" in await bot.press(report, CHANGE, sender=BOB)


@pytest.mark.parametrize("forged", ["total:9900", "rate:7:0", "rate:0:99", "levels:9", "grade", ""])
async def test_a_forged_button_changes_nothing(bot, forged):
    assert await bot.forge(bot.ann.buttons[CHANGE].replace("open", forged))
    assert "34/50" in report_of(bot, bot.ann).text


async def test_an_example_guides_the_judge_for_the_rest_of_the_assignment_only(bot):
    await bot.send("", file=file("cy.txt", "Trams beat buses."))
    await tap(bot, CHANGE, "Argument · C · 15/30", "B · 22.5", "Use as an example", card=bot.ann)
    await bot.work()
    saw = bot.model.requests[-1].last
    for part in ("asks nothing", "[c1] B, 22.5 of 30 points", "in all: 41.5 of 50"):
        assert part in saw
    assert "Buses should be free" not in saw
    await bot.ask("/grade Describe a harbour.", file=file("dee.txt", "Boats doze."))
    assert "asks nothing" not in bot.model.requests[-1].text


async def test_the_judge_decides_a_ruling_and_the_teacher_can_overrule_it(bot):
    rulings = [
        {"quote": "Bad commas lose 1-2", "effect": "penalty", "least": 1, "points": 2},
        {"quote": "A copy gets 4 at most", "effect": "cap", "points": 4},
    ]
    copied = {"rating": "yes", "evidence": ["Trams beat"], "reasoning": "A known slogan."}
    bot.model.script(
        rubric={"criteria": [{"name": "Ideas", "points": 10}], "rulings": rulings},
        verdict=verdict(**{"rule.1": {"rating": "yes", "points": 1}, "rule.2": copied}),
    )
    text = "I give ideas 10 points. Bad commas lose 1-2. A copy gets 4 at most."
    assert "Decided by the judge" in (await bot.ask(f"/rubric {text}")).text
    report = await bot.ask("Trams beat buses.")
    for part in ("Scored 4/10", "Bad commas lose 1-2: −1", "capped at 4", "A known slogan."):
        assert part in report.text
    assert "[rule.2] A copy gets 4 at most" in bot.model.requests[-1].last
    menu = await tap(bot, CHANGE, "A copy gets 4 at most · applies", "does not apply", card=report)
    assert "Scored 9/10" in menu.text


async def test_levels_without_points_give_a_level_and_typos_but_no_pass_or_fail(bot):
    levels = [{"name": "A", "meets": True}, {"name": "C"}, {"name": "F"}]
    bot.model.script(
        rubric={"criteria": [{"name": "Paper", "levels": levels}]},
        verdict=verdict("C", typos=[TYPO]),
    )
    await bot.ask("/rubric An A paper argues well. A C paper reports. An F paper does neither.")
    report = await bot.ask("", file=file("cy.txt", ESSAY))
    assert report.text.startswith("cy.txt\nPaper: C\n\nTypos\nrecieve → receive")
    assert (await marks(bot, "status", "Paper"))[2] == ("cy.txt", "scored", "C")
