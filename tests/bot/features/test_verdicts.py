from hypothesis import given
from hypothesis import strategies as st

from bot.catalogue import Words
from bot.core.cards import Span, Style, card_of
from bot.core.changes import changes
from bot.doors.telegram.render import render
from bot.features.verdicts.pages import Report, paginate, verdicts_card
from loop.records import Injection, Outcome, Repair, Round, Status, Verdict
from loop.rubric.model import Rubric
from loop.types import Fault, Notice
from tests.bot.harness import PRIVATE, REQUEST
from tests.fakes.scripted import verdict


def styled(spans, style):
    return [span.text for span in spans if span.style is style]


async def test_it_opens_on_the_scores_and_the_gaps_of_the_latest_turn(bot):
    await bot.ask("hello")
    await bot.two_rounds()
    page = await bot.send("/verdicts")
    visible = "".join(styled(page.card.spans, Style.PLAIN))
    assert "By round: 70 → 100" in visible
    assert "Imagery C: Nothing is seen." in visible
    assert list(page.buttons) == ["● Summary", "Round 1", "Round 2", "‹ Older"]


async def test_a_round_has_its_evidence_its_draft_and_what_changed(bot):
    reply = await bot.two_rounds()
    await bot.press(reply, "Verdicts")
    page = bot.last
    await bot.press(page, "Round 1")
    assert styled(bot.last.card.spans, Style.QUOTE) == ["Boats sit"]
    assert styled(bot.last.card.spans, Style.FOLDED) == ["Boats sit on the water."]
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
    pages = [await bot.send("/verdicts")]
    while "▼ More" in pages[-1].buttons:
        await bot.press(pages[-1], "▼ More")
        pages.append(bot.last)
    assert {page.messages for page in pages} == {1}
    assert "".join(text for p in pages for text in styled(p.card.spans, Style.FOLDED)) == draft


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
    text = verdicts_card(Words(), Report(1, "hi", outcome, None, None, None, None), 0, 99).text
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


def test_a_new_body_is_a_change_between_a_greeting_and_a_sign_off_but_not_under_a_title():
    was = "I am writing to inform you that attendance on Friday will regrettably be impossible."
    now = "Sorry, but something urgent came up at home. Could we meet early next week instead?"
    marked = changes(*(f"Hi Sam,\n\n{body}\n\nBest,\nAnn" for body in (was, now)))
    assert (styled(marked, Style.STRUCK), styled(marked, Style.UNDERLINE)) == ([was], [now])
    assert changes(f"Friday\n{was}", f"Friday\n{now}") is None


async def test_it_passes_over_turns_that_are_still_in_line(bot):
    await bot.send("hello")
    assert "Waiting" in (await bot.send("/verdicts")).text
    await bot.work()
    await bot.send("and another thing")
    page = await bot.send("/verdicts")
    assert page.text.startswith("“hello”")
    assert list(page.buttons) == ["Newer ›"]


async def test_why_a_single_round_ended_is_said_once(bot):
    for answer, cause in [("No verdict.", "form asked for"), (verdict(impossible="Odd."), "Odd.")]:
        bot.model.script(verdict=answer)
        await bot.ask(REQUEST)
        assert (await bot.send("/verdicts")).text.count(cause) == 1
