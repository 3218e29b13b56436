import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

import pytest
from openpyxl import Workbook
from sqlmodel import select

from bot.core.cards import File
from bot.core.ports import Quoted
from bot.core.services import Limits
from bot.features.admin.housekeeping import back_up, purge
from loop.model import Abilities
from storage.tables import StoredSource, WaitingPhoto
from tests.bot.features.chat.test_photos import photo, widths
from tests.bot.harness import ANN, GROUP, REQUEST, REVISE, WRITE, Journal
from tests.fakes.scripted import brief
from tests.loop.samples import HAIKU
from tests.papers import DEPOSIT, DOGS, RENT, padded

WAREHOUSE = "She ran a warehouse of 40 people."


def file(name, text):
    return File(name=name, content=text.encode())


CV = file("cv.txt", padded(900, WAREHOUSE))
LEASE = file("lease.txt", padded(51_000, RENT, DEPOSIT, DOGS))
BOOK = file("book.txt", padded(400_000, DOGS))


def both_saw(bot, *facts):
    last = [bot.model.asked(each)[-1].text for each in ("writer", "verdict")]
    return all(fact in text for fact in facts for text in last)


async def rows(bot, table=StoredSource):
    return await bot.database.read(lambda db: db.exec(select(table)).all())


async def test_a_file_sent_first_waits_for_its_question(bot):
    assert "Kept as source 1: cv.txt" in (await bot.ask("", file=CV)).text
    assert bot.model.requests == []
    await bot.ask("what jobs would suit me, going by that CV?")
    assert both_saw(bot, WAREHOUSE)


async def test_a_lease_of_twenty_pages_is_read_whole(bot):
    assert (await bot.ask("This is my lease. Can I have a dog?", file=LEASE)).text == "A reply."
    assert both_saw(bot, LEASE.content.decode())


async def test_a_lease_sent_in_three_parts_is_all_there(bot):
    for n, fact in enumerate((RENT, DEPOSIT, DOGS), 1):
        part = file(f"lease_part{n}.txt", padded(17_000, fact))
        await bot.ask(f"part {n} of 3 of my lease, just say ok", file=part)
    await bot.ask("so what's the rent and can I have a dog?")
    assert both_saw(bot, RENT, DOGS)


async def test_a_lease_is_still_there_after_another_file_and_after_many_turns(bot):
    await bot.ask("This is my lease. Can I have a dog?", file=LEASE)
    await bot.ask("and how much notice do I need to give to leave early?")
    await bot.ask("and here's the inventory. anything damaged?", file=file("inventory.txt", "Hob"))
    await bot.ask("ok. how much was the deposit again and who holds it?")
    assert both_saw(bot, DEPOSIT)
    await bot.ask("What is the capital of Peru?")
    assert DEPOSIT not in bot.writer_saw
    await bot.ask("And the deposit?", read_as=brief("chat", sources=[1]))
    assert both_saw(bot, DEPOSIT)


async def test_a_letter_from_a_cv_keeps_the_cv_through_its_changes_and_buttons(bot):
    await bot.ask("Write a cover letter from my CV", file=CV, read_as=brief("write", slight=True))
    for n, change in enumerate(("punchier", "also say I can start on 1 June", "shorter please")):
        bot.model.script(writer=f"Letter {n}.")
        shown = await bot.ask(change, read_as=brief("revise"))
        assert both_saw(bot, WAREHOUSE)
    for command in ("revise", "harder", "retry"):
        bot.model.script(brief=brief("revise"))
        bot.model.requests.clear()
        await bot.forge(f"{command}:{shown.key.partition(':')[2]}")
        await bot.work()
        assert WAREHOUSE in bot.writer_saw


async def test_a_haiku_does_not_pay_for_a_lease(bot):
    await bot.ask("", file=LEASE)
    bot.model.script(writer=HAIKU)
    await bot.ask("Write a haiku about rain", read_as=brief("write", "haiku"))
    assert not any(RENT in each.text for each in bot.model.requests)


async def test_the_reply_says_where_only_passages_were_read_and_a_summary_shows_progress(bot):
    shown = await bot.ask("Are dogs allowed?", file=BOOK)
    assert "I read only the passages that a search found in book.txt." in shown.text
    assert both_saw(bot, DOGS)
    shown = await bot.ask("Summarise it", read_as=brief("chat", sources=[1], reads_all=True))
    assert "passages" not in shown.text
    assert any("Reading all of book.txt: 0 of 3 parts" in each.text for each in bot.shown)


@pytest.mark.parametrize("budget", ["user_daily_tokens", "daily_tokens"])
@pytest.mark.parametrize(("tokens", "is_read"), [(60_000, False), (600_000, True)])
async def test_a_book_is_read_in_full_only_if_the_days_budget_covers_it(
    bot, budget, tokens, is_read
):
    bot.configure(limits=Limits(**{budget: tokens}))
    shown = await bot.ask("Summarise it", file=BOOK, read_as=brief("chat", reads_all=True))
    assert any("Reading all of" in each.text for each in bot.shown) is is_read
    assert ("I read only the passages" in shown.text) is not is_read


async def test_forwards_are_one_source_and_a_forwarded_file_another(bot):
    parts = (
        bot.message("Meet at six.", origin="Pat"),
        bot.message("Make it seven.", origin="Sam"),
        bot.message("", file=CV, origin="Sam"),
    )
    await bot.ask("When do we meet?", parts=parts)
    assert both_saw(bot, "Pat:\nMeet at six.\n\nSam:\nMake it seven.", WAREHOUSE)
    assert "2. Forwarded from Pat, Sam" in (await bot.send("/sources")).text


async def test_a_paste_too_long_for_a_request_is_a_source_and_its_question_is_answered(bot):
    await bot.ask(f"My lease:\n\n{LEASE.content.decode()}\n\nCan I have a dog?")
    assert both_saw(bot, DOGS)
    assert bot.model.asked("writer")[-1].last.endswith("sources.]\n\nCan I have a dog?")
    assert DOGS not in bot.model.asked("brief")[-1].text


async def test_a_shorter_paste_is_sent_once_and_outlasts_the_history(bot):
    await bot.ask(f"Is this fair?\n{padded(6000, RENT)}")
    assert bot.writer_saw.count(RENT) == 1
    await bot.ask("And the rent?", read_as=brief("chat", sources=[1]))
    assert bot.writer_saw.count(RENT) == 1
    bot.configure(history_tokens=0)
    await bot.ask("The rent again?", read_as=brief("chat", sources=[1]))
    assert both_saw(bot, RENT)


async def test_a_workbook_is_a_source(bot):
    (book := Workbook()).active.append(["March", 1275])
    book.save(saved := BytesIO())
    await bot.ask("What was March?", file=File(name="rent.xlsx", content=saved.getvalue()))
    assert both_saw(bot, "March\t1275")


async def test_a_rubric_in_a_file_is_data_until_it_is_made_the_rubric(bot):
    rubric = file("rubric.txt", REQUEST)
    assert (await bot.ask("What does this say?", file=rubric)).text == "A reply."
    assert "Imagery" in (await bot.ask("/rubric", quoted=Quoted(file=rubric))).text


@pytest.mark.parametrize("replies_to_it", [False, True])
async def test_a_bare_photo_goes_once_with_the_next_request(bot, replies_to_it):
    bot.model.abilities = Abilities(images=True)
    await bot.ask("", file=photo())
    await bot.ask("What is this?", quoted=Quoted(file=photo()) if replies_to_it else None)
    assert widths(bot.model.asked("writer")[-1]) == [40]
    assert await rows(bot, WaitingPhoto) == []


async def test_a_file_that_is_handed_over_again_or_replied_to_is_kept_once(bot):
    message = bot.message("", file=CV)
    for _ in range(2):
        await bot.conversation.receive(message)
    await bot.ask("Who is she?", quoted=Quoted(file=CV))
    await bot.ask("", file=file("cv.txt", CV.content.decode().replace("40", "50")))
    assert sorted(each.number for each in await rows(bot)) == [1, 2]


async def test_sources_are_listed_and_removed_and_keep_their_numbers(bot):
    for each in (CV, LEASE, file("note.txt", "Keys\0 under the mat.")):
        await bot.send("", file=each)
    listed = await bot.send("/sources")
    assert "3 of 50" in listed.text
    assert await bot.forge(listed.buttons["Remove 2"], at=GROUP) == "That source is already gone."
    assert await bot.press(listed, "Remove 2") == "Removed."
    assert list((await bot.send("/sources remove 1")).buttons) == ["Remove 3"]
    assert "no source with that number" in (await bot.send("/sources remove 3 x")).text
    await bot.ask("Where are the keys?", read_as=brief("chat", sources=[1, 2, 3]))
    assert both_saw(bot, "under the mat")
    assert RENT not in bot.writer_saw
    assert "has no sources" in (await bot.send("/sources clear")).text


async def test_a_piece_is_not_revised_from_a_source_that_came_after_its_own_was_removed(bot):
    await bot.ask("Write a cover letter", file=CV, read_as=WRITE)
    await bot.send("/sources clear")
    assert "Kept as source 2" in (await bot.send("", file=LEASE)).text
    for _ in range(2):
        await bot.ask("thanks")
    await bot.ask("Make the letter shorter", read_as=REVISE)
    assert "cover letter" in bot.writer_saw
    assert RENT not in bot.writer_saw


async def test_sources_belong_to_their_session(bot):
    await bot.ask("Who is she?", file=CV)
    await bot.send("/new")
    await bot.ask("Who is she?", read_as=brief("chat", sources=[1]))
    assert WAREHOUSE not in bot.writer_saw
    await bot.send("/sessions 2")
    assert "cv.txt" in (await bot.send("/sources")).text


async def test_past_the_limits_the_user_is_told_and_nothing_is_kept(bot):
    shown = await bot.ask("Well?", file=file("big.txt", "word " * 200_001))
    assert "a source can have 1,000,000" in shown.text
    parts = tuple(bot.message("", file=file(f"{n}.txt", f"Note {n}")) for n in range(50))
    await bot.send("", file=parts[0].file, parts=parts)
    assert (await bot.send("/sources")).messages == 1
    assert "at most 50 sources" in (await bot.ask("Well?", file=CV)).text
    assert (len(await rows(bot)), bot.model.requests) == (50, [])


async def test_a_turns_journal_holds_no_source(bot):
    await bot.send("Can I have a dog?", file=LEASE)
    await bot.conversation.run_turn(bot.queue.pop(), journal := Journal())
    assert not any(DOGS.encode() in each for each in journal.results.values())


async def test_sources_and_waiting_photos_go_with_retention_and_with_forget(bot):
    async def send_both():
        await bot.send("", file=CV)
        await bot.send("", file=photo())

    async def kept():
        return len(await rows(bot)), len(await rows(bot, WaitingPhoto))

    await send_both()
    for expected in ((1, 1), (0, 0)):
        bot.time += timedelta(hours=20)
        await purge(bot.services, retention_days=1)
        assert await kept() == expected
    await send_both()
    question = await bot.send("/forget")
    await bot.press(question, next(iter(question.buttons)))
    assert await kept() == (0, 0)


async def test_a_backup_has_the_sources(bot, tmp_path):
    if bot.database.file is None:
        pytest.skip("The operator backs PostgreSQL up.")
    await bot.send("", file=CV)
    await back_up(replace(bot.services, backups=1), tmp_path / "copies")
    with closing(sqlite3.connect(next((tmp_path / "copies").iterdir()))) as copy:
        assert WAREHOUSE in copy.execute("select text from sources").fetchone()[0]


async def test_a_group_that_becomes_a_supergroup_keeps_the_sources_of_both(bot):
    bigger = GROUP.model_copy(update={"chat_id": GROUP.chat_id - 1})
    await bot.send("", file=CV, at=GROUP)
    await bot.send("", file=LEASE, at=bigger)
    await bot.send("", file=photo(), at=bigger)
    await bot.conversation.move_chat(GROUP.chat_id, bigger.chat_id)
    assert len(await rows(bot, WaitingPhoto)) == 1
    assert "source 3" in (await bot.send("", file=BOOK, at=bigger)).text
    assert "2. lease.txt" in (await bot.send("/sources", at=bigger, sender=ANN)).text
