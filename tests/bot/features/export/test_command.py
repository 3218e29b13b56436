import json

from bot.core.cards import File
from bot.features.export.command import MOST_TURNS
from storage import outcomes
from storage.tables import Turn
from tests.bot.features.verse.poems import SHI
from tests.bot.harness import GROUP


def exported(bot):
    """The page and the turns of the last two cards."""
    page, data = (shown.card.file for shown in bot.shown[-2:])
    assert (page.name[-5:], data.name[-5:]) == (".html", ".json")
    return page.content.decode(), json.loads(data.content)["turns"]


def requests(bot):
    return [turn["request"] for turn in exported(bot)[1]]


async def test_the_latest_turn_is_sent_as_a_page_and_as_json(bot):
    await bot.ask("Hello")
    await bot.two_rounds()
    await bot.send("Still waiting in line")
    await bot.send("/export")
    page, (turn,) = exported(bot)
    assert "pewter" in page
    assert (turn["kind"], turn["status"], turn["best_round"]) == ("reply", "satisfied", 2)
    assert turn["rounds"][0]["gaps"] == ["Nothing is seen."]


async def test_a_reply_exports_that_turn_and_its_button_the_session_it_was_in(bot):
    first = await bot.ask("<script>One</script>")
    await bot.ask("Two")
    await bot.send("/new")
    await bot.ask("Three")
    await bot.send("/export", replying_to=first)
    assert requests(bot) == ["<script>One</script>"]
    assert "<script>" not in exported(bot)[0]
    await bot.press(bot.shown[-2], "Export the whole session")
    assert requests(bot) == ["<script>One</script>", "Two"]
    await bot.send("/export session")
    assert requests(bot) == ["Three"]


async def test_a_graded_text_is_exported_as_a_grade_and_can_be_checked(bot):
    await bot.ask("/rubric - Imagery: 60 points\n- Rhythm: 40 points")
    await bot.send("/grade")
    graded = await bot.ask("", file=File(name="mei.txt", content=SHI.encode()))
    await bot.send("/export session")
    page, (turn,) = exported(bot)
    assert "mei.txt" in page
    assert (turn["kind"], turn["name"], turn["text"]) == ("grade", "mei.txt", SHI)
    assert turn["scoring_summary"]["final_score"] == 100
    assert (await bot.send("/check", replying_to=graded)).text.startswith("五绝")


async def test_a_long_session_says_that_only_its_latest_turns_are_in_it(bot):
    await bot.ask("First")

    def add_turns(db):
        first = db.get(Turn, 1)
        copied = {name: getattr(first, name) for name in Turn.model_fields if name != "id"}
        for number in range(MOST_TURNS):
            db.add(later := Turn(**copied | {"request": str(number)}))
            db.flush()
            outcomes.add_round(db, later.id, outcomes.rounds_of(db, first.id)[0])

    await bot.database.transact(add_turns)
    await bot.send("/export session")
    assert requests(bot) == [str(number) for number in range(MOST_TURNS)]
    assert f"latest {MOST_TURNS} turns" in bot.shown[-2].text


async def test_nothing_is_exported_from_an_empty_chat_an_unfinished_turn_or_another_chat(bot):
    assert "nothing to export" in (await bot.send("/export")).text
    await bot.ask("Private")
    waiting = await bot.send("Waiting")
    assert "no result" in (await bot.send("/export", replying_to=waiting)).text
    assert await bot.forge("export:1", at=GROUP)
    assert not any(shown.card.file for shown in bot.shown)
