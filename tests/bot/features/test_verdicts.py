from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from bot.catalogue import Words
from bot.core.cards import Span, Style, card_of
from bot.core.changes import changes
from bot.doors.telegram.render import render
from bot.features.verdicts.pages import TurnReport, verdicts_card
from bot.features.verdicts.paging import paginate
from loop.records import Injection, Outcome, Repair, Round, Status, Verdict
from loop.rubric.model import Rubric
from loop.types import Fault, Notice
from tests.bot.harness import PRIVATE, REQUEST
from tests.fakes.scripted import brief, verdict
from tests.loop.samples import CI, CI_REQUEST, HAIKU, JUEJU

SECTIONS = ("0", "1", "details")


def styled(spans, style):
    return [span.text for span in spans if span.style is style]


async def test_it_opens_on_what_was_wrong_what_changed_and_whether_that_mended_it(bot):
    await bot.ask("hello")
    await bot.two_rounds()
    page = await bot.send("/verdicts")
    assert (
        "Round 1 · 70/100 · not passed\n▸ Imagery C: Scripted. Nothing is seen.\n"
        "↳ Boats sit on the water. → Boats doze on the pewter water.\n✓ Mended: C → A"
    ) in page.text
    assert list(page.buttons) == [
        *("● Summary", "Round 1", "Round 2", "Details", "‹ Older", "All turns")
    ]


async def test_models_tokens_and_the_reading_are_behind_details(bot):
    await bot.two_rounds()
    page = await bot.send("/verdicts")
    await bot.press(page, "Details")
    for words in ("tokens", "Read by the model as"):
        assert (words in page.text, words in bot.last.text) == (False, True)


async def test_a_repair_gives_its_reason(bot):
    off_rhyme = JUEJU.replace("飞入芦花不肯休", "飞入芦花深处藏")
    bot.model.script(writer=off_rhyme, repair={"4": ["点破寒江万顷秋"]})
    await bot.ask("七绝 夜渡", read_as=brief("write", "七绝"))
    text = (await bot.send("/verdicts")).text
    assert "🔧 Line 4: “藏” is in the rhyme group" in text
    assert "Line 4: 飞入芦花深处藏 → 点破寒江万顷秋" in text


async def test_a_change_that_did_not_mend_says_so_and_a_long_story_keeps_to_one_screen(bot):
    drafts = [CI, CI.replace("照人寒", "照衣寒"), CI.replace("照人寒", "照波寒")]
    flat = {"rating": "C", "gap": "月色写得太泛，" * 30, "evidence": ["半篷残月"]}
    bot.model.script(writer=drafts, verdict=verdict(c4=flat, c5=flat))
    await bot.ask(CI_REQUEST, read_as=brief("write", "ci", rubric="given"))
    text = (await bot.send("/verdicts")).text
    assert "Line 3: 半篷残月照人寒 → 半篷残月照衣寒\n✗ Not mended: still C" in text
    assert sum(cell_len(row) // 40 + 1 for row in text.split("\n")) <= 35


async def test_a_draft_written_anew_is_told_by_what_the_judge_quoted_in_each(bot):
    drab = "It is a nice place. " * 20 + "Boats sit there."
    bot.model.script(
        writer=[drab, "Gulls stitch fog to the masts."],
        verdict=[
            verdict(c1={"rating": "D", "gap": "Nothing is seen.", "evidence": ["nice place"]}),
            verdict(c1={"evidence": ["Gulls stitch fog"]}),
        ],
    )
    await bot.ask(REQUEST)
    text = (await bot.send("/verdicts")).text
    assert ("nice place → Gulls stitch fog" in text, "Written anew." in text) == (True, True)


async def test_a_sentence_that_was_added_is_told_apart_from_one_that_was_changed(bot):
    rest = "The sun is up. " * 8
    drafts = [f"{rest}The boats sit on water.", f"{rest}Gulls cry. The boats doze on water."]
    flat = {"rating": "C", "gap": "Flat.", "evidence": ["boats sit"]}
    bot.model.script(writer=drafts, verdict=[verdict(c1=flat), verdict()])
    await bot.ask(REQUEST)
    text = (await bot.send("/verdicts")).text
    assert "↳ The boats sit on water. → The boats doze on water." in text
    assert "Added: Gulls cry." in text


async def test_a_kept_fault_and_a_second_rating_are_on_record_and_not_called_mended(bot):
    off_rhyme = JUEJU.replace("飞入芦花不肯休", "飞入芦花深处藏")
    bot.model.script(writer=off_rhyme, repair={}, verdict=verdict())
    await bot.press(await bot.ask("七绝", read_as=brief("write", "七绝")), "It’s deliberate")
    await bot.work()
    assert "✎ Kept as your choice. Line 4: “藏”" in (await bot.send("/verdicts")).text
    assert "Mended" not in (await bot.verdicts("Versions")).text

    bot.model.script(writer=HAIKU, verdict=verdict(cut={"rating": "C", "gap": "Nothing is cut."}))
    await bot.ask("a haiku", read_as=brief("write", "haiku"))
    bot.model.script(verdict=verdict())
    await bot.ask("line 1 is the cut", read_as=brief("object", disputed=["cut"]))
    assert "↺ Cut, rated again: C → A" in (await bot.send("/verdicts")).text
    both = "At first C: Nothing is cut.\nYou said: “line 1 is the cut”"
    assert both in (await bot.verdicts("Round 1")).text
    assert "Nothing is cut.\n↺ You objected." in (await bot.verdicts("Versions")).text


async def test_all_lists_the_sessions_turns_and_a_number_opens_one(bot):
    await bot.ask("in another session")
    await bot.send("/new")
    for number in range(1, 12):
        await bot.ask(f"question {number}")
    await bot.two_rounds()
    assert (await bot.send("/verdicts 2")).text.startswith("“question 2”")
    listed = await bot.send("/verdicts all")
    assert "12. Describe a harbour" in listed.text
    assert list(listed.buttons) == [*map(str, range(3, 13)), "‹ Older"]
    assert "Passed · 100/100 (pass mark 80) · round 2" in listed.text
    await bot.press(listed, "‹ Older")
    assert "another session" not in bot.last.text
    await bot.press(bot.last, "1")
    assert bot.last.text.startswith("“question 1”")
    for typed in ("13", "0", "zebra"):
        assert "from 1 to 12" in (await bot.send(f"/verdicts {typed}")).text


async def test_a_piece_shows_its_critique_across_versions_in_whole_points(bot):
    weak = {"rating": "B", "gap": "The close is stock.", "evidence": ["leaves drift"]}
    bot.model.script(writer=HAIKU, verdict=verdict("B", cut=weak))
    assert " 82/100" in (await bot.ask("haiku on rain", read_as=brief("write", "haiku"))).text
    bot.model.script(writer=HAIKU.replace("leaves drift", "smoke slides"), verdict=verdict())
    await bot.ask("a fresher close", read_as=brief("revise", lines=[3]))
    await bot.press(await bot.send("/versions"), "Critique across versions")
    assert (
        "▸ Cut B: The close is stock.\n"
        "↳ Line 3: leaves drift past the door → smoke slides past the door\n✓ Mended: B → A\n\n"
        "● Version 2 · a fresher close · 100/100 · passed"
    ) in bot.last.text


async def test_a_round_opens_with_its_draft_and_has_its_evidence_and_what_changed(bot):
    reply = await bot.two_rounds()
    await bot.press(reply, "Verdicts")
    page = bot.last
    await bot.press(page, "Round 1")
    assert styled(bot.last.card.spans, Style.QUOTE) == ["Boats sit on the water.", "Boats sit"]
    await bot.press(page, "Round 2")
    assert styled(bot.last.card.spans, Style.STRUCK) == ["sit"]
    assert styled(bot.last.card.spans, Style.UNDERLINE) == ["doze", " pewter"]
    assert bot.last.key == page.key
    assert bot.cards[PRIVATE, reply.key] == reply


async def test_it_pages_through_turns_and_opens_the_one_replied_to(bot):
    assert "no verdicts yet" in (await bot.send("/verdicts")).text
    first = await bot.ask("name a zebra")
    await bot.send("/new")
    await bot.ask("name a yak")
    await bot.press(await bot.send("/verdicts"), "‹ Older")
    assert "zebra" in bot.last.text
    await bot.press(bot.last, "Newer ›")
    assert "yak" in bot.last.text
    assert "zebra" in (await bot.send("/verdicts", replying_to=first)).text


async def test_a_long_round_is_read_whole_one_message_at_a_time(bot):
    draft = "\n".join(f"Line {number} 🌊 of the harbour." for number in range(400))
    bot.model.script(writer=draft, verdict=verdict(c1={"reasoning": "Because. " * 60}))
    await bot.ask(REQUEST)
    await bot.press(await bot.send("/verdicts"), "Round 1")
    pages = [bot.last]
    while "▼ More" in pages[-1].buttons:
        await bot.press(pages[-1], "▼ More")
        pages.append(bot.last)
    assert {page.messages for page in pages} == {1}
    assert "".join(text for p in pages for text in styled(p.card.spans, Style.FOLDED)).startswith(
        draft
    )


def test_it_shows_all_that_went_on_in_a_round():
    faults = [Fault(kind="evaluator", code="evaluator", values={"gap": g}) for g in ("F1", "A1")]
    only = Round(
        number=1,
        draft="new line",
        verdict=Verdict(status=Status.NEEDS_REVISION, faults=faults[:1], advice=faults[1:]),
        repairs=(Repair(line=1, before="old line", after="new line"),),
        tools_used=("find_rhymes",),
        injections=(Injection(source="memory", content="No moons."),),
    )
    rubric = Rubric(warnings=(Notice(code="not_a_rubric"),))
    outcome = Outcome(status=Status.MAX_ROUNDS, rubric=rubric, rounds=(only,), best_round=1)
    cards = (verdicts_card(Words(), TurnReport(1, "hi", outcome), each, 99) for each in SECTIONS)
    text = "".join(card.text for card in cards)
    expected = ["F1", "A1", "old line → new line", "find_rhymes", "No moons.", "Note: "]
    assert [words for words in expected if words not in text] == []


def test_changes_in_chinese_are_marked_by_character_and_unchanged_lines_left_out():
    marked = changes("淇水汤汤。\n桑叶落，秋风起。", "淇水汤汤。\n桑叶黄，秋风起。")
    assert (styled(marked, Style.STRUCK), styled(marked, Style.UNDERLINE)) == (["落"], ["黄"])
    assert "淇水" not in "".join(span.text for span in marked)
    assert changes("Boats sit on water.", "桑叶落，秋风起。") is None


TEXTS = st.builds(str.__mul__, st.sampled_from(["a", "词", "🌊", "x y\n"]), st.integers(0, 3000))
SPANS = st.builds(Span, text=TEXTS, style=st.sampled_from([Style.PLAIN, Style.BOLD, Style.FOLDED]))


@given(st.lists(st.lists(SPANS, max_size=3), max_size=4), st.integers(0, 150))
def test_pages_fit_one_message_and_lose_nothing(blocks, bold_words):
    blocks = [*blocks, [Span(text="b", style=Style.BOLD), Span(text=" ")] * bold_words]
    cards = [card_of(["Title"], page) for page in paginate(blocks)]
    assert all(len(render(card)) == 1 for card in cards)
    shown = "".join(card.text.removeprefix("Title") for card in cards)
    assert "".join(shown.split()) == "".join("".join(s.text for b in blocks for s in b).split())


def test_where_most_of_a_text_changed_no_words_are_marked():
    was = "I am writing to inform you that attendance on Friday will regrettably be impossible."
    now = "Sorry, but something urgent came up on Friday. Could we meet early next week instead?"
    assert changes(*(f"Hi Sam,\n\n{body}\n\nBest,\nAnn" for body in (was, now))) is None
    assert changes(f"{was}\n{now}\n{was}", now) is None


async def test_it_passes_over_turns_that_are_still_in_line(bot):
    await bot.send("hello")
    assert "Waiting" in (await bot.send("/verdicts")).text
    await bot.work()
    await bot.send("and another thing")
    page = await bot.send("/verdicts")
    assert page.text.startswith("“hello”")
    assert list(page.buttons) == ["● Summary", "Round 1", "Details", "All turns", "Newer ›"]


async def test_why_a_single_round_ended_is_said_once(bot):
    for answer, cause in [("No verdict.", "form asked for"), (verdict(impossible="Odd."), "Odd.")]:
        bot.model.script(verdict=answer)
        await bot.ask(REQUEST)
        assert (await bot.send("/verdicts")).text.count(cause) == 1


async def test_a_wrong_figure_is_told_without_markdown_and_its_change_once(bot):
    totals = ("£2,446", "£2,464")
    wrong, right = (
        [{"quote": f"total is **{each}**", "program": "64 * 38.5", "stated": each}]
        for each in totals
    )
    low = {"rating": "C", "gap": "Add again.", "evidence": ["**£2,446**"]}
    drafts = [f"The total is **{each}**, with the wine." for each in totals]
    bot.model.script(
        writer=drafts, verdict=[verdict(asked=low, claims=wrong), verdict(claims=right)]
    )
    await bot.ask("What do 64 dinners at £38.50 cost?", read_as=brief("chat"))
    text = (await bot.send("/verdicts")).text
    assert "“total is £2,446”: worked out in code" in text
    assert ("**" in text, text.count("↳")) == (False, 1)


async def test_ones_own_text_is_shown_with_what_was_wrong_and_each_light_change(bot):
    mine = "秋风吹叶落江头，独坐西窗无限愁。\n故人一去音信断，明月年年照小楼。"
    mended = "秋风吹叶落江头，独坐西窗对晚流。\n一去故人音信断，年年明月照空楼。"
    bot.model.script(writer=mended)
    reading = brief("revise", "七绝", whole=True, begins="秋风吹叶", ends="照小楼。")
    change = "Line 3: 故人一去音信断 → 一去故人音信断"
    assert change in (await bot.ask(f"帮我改改：\n{mine}", read_as=reading)).text
    text = (await bot.send("/verdicts")).text
    assert "Your text\n▸ Line 3: “人”" in text
    assert f"↳ {change}\n✓ Mended." in text
    assert "音信断" in (await bot.verdicts("Round 1")).text


async def test_a_criterion_that_was_met_is_not_called_unmended(bot):
    fair = {"rating": "B", "gap": "Could be tighter."}
    bot.model.script(
        writer=["Boats sit on the water.", "Boats doze on the pewter water."],
        verdict=[verdict(c1="D", c2=fair), verdict(c2=fair)],
    )
    await bot.ask(REQUEST)
    text = (await bot.send("/verdicts")).text
    assert ("Still B." in text, "Not mended" in text) == (True, False)
