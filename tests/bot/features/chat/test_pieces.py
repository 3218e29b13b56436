from datetime import timedelta
from io import BytesIO

import pytest
from docx import Document

from storage import erasure
from tests.bot.harness import GROUP, WRITE
from tests.fakes.scripted import brief, verdict
from tests.loop.samples import CI, CI_REQUEST, HAIKU, JUEJU, LIMERICK, OTHER_HAIKU, THIRD_HAIKU

NEW_LIMERICK = LIMERICK.replace("It rose with", "It swelled with")
LETTER = """# Application

Dear Ms Okafor,

I am a **careful** editor: 2*3*4 is 24.

- Six years at a press
- Two prizes

1. First
2. Second

| Year | Post |
|---|---|
| 2025 | Editor |

Yours,
Ann"""


async def say(bot, text, reading, writer="A reply.", **script):
    bot.model.script(brief=reading, writer=writer, **{"repair": {}} | script)
    bot.model.requests.clear()
    return await bot.ask(text)


async def two_pieces(bot):
    await say(bot, "a limerick on a baker", brief("write", "limerick"), LIMERICK)
    await say(bot, "haiku on rain", brief("write", "haiku"), HAIKU)


def paragraphs(shown):
    document = Document(BytesIO(shown.card.file.content))
    return [(each.style.name, each.text) for each in document.paragraphs if each.text]


@pytest.mark.parametrize("new_session", [False, True])
async def test_an_earlier_piece_is_changed_under_its_own_request(bot, new_session):
    await two_pieces(bot)
    if new_session:
        await bot.send("/new")
    reply = await say(
        bot, "back to the baker: line 3", brief("revise", piece=1, lines=[3]), NEW_LIMERICK
    )
    assert "Piece 1: A baker who lived" in bot.model.asked("brief")[-1].last
    told = next(each.content for each in bot.model.asked("writer")[-1].messages[:1])
    assert ("a limerick on a baker" in told, "haiku on rain" in told) == (True, False)
    assert (reply.text.startswith(NEW_LIMERICK), "Version 2" in reply.text) == (True, True)
    assert "Cold rain" not in (await bot.send("/versions")).text
    assert (await bot.ask("/undo")).text.startswith(LIMERICK)


@pytest.mark.parametrize("intent", ["chat", "restore"])
async def test_a_piece_that_was_only_looked_up_is_the_one_in_hand(bot, intent):
    await say(bot, CI_REQUEST, brief("write", "ci"), CI)
    await say(bot, "七绝 夜渡", brief("write", "七绝"), JUEJU)
    await say(bot, "把我最早那首词找出来", brief(intent, piece=1))
    await say(bot, "第三句给备选", brief("options", lines=[3]), repair={"3": ["一篷残月照人寒"]})
    assert "半篷残月照人寒" in bot.model.asked("repair")[0].last
    assert list(bot.last.buttons) == ["1. 一篷残月照人寒"]


async def test_lines_named_by_their_words_are_read_with_that_piece_in_view(bot):
    await two_pieces(bot)
    readings = [brief("revise", piece=1), brief("revise", lines=[3])]
    meddling = NEW_LIMERICK.replace("toasted", "buttered")
    reply = await say(bot, "in the baker one, “rose” is dull", readings, meddling)
    assert "3. It rose with the tide" in bot.model.asked("brief")[-1].last
    assert reply.text.startswith(NEW_LIMERICK)


async def test_a_piece_that_does_not_exist_changes_no_other(bot):
    await two_pieces(bot)
    assert "no piece 9" in (await say(bot, "piece 9 again", brief("revise", piece=9))).text


async def test_trying_harder_stays_with_the_piece_that_was_taken_up(bot):
    await two_pieces(bot)
    reply = await say(bot, "redo the baker", brief("revise", piece=1, whole=True), NEW_LIMERICK)
    bot.model.script(writer=LIMERICK.replace("It rose with", "It grew with"))
    await bot.press(reply, "Try harder")
    assert "Version 3" in (await bot.work()).text


async def test_another_like_it_is_a_new_piece_on_the_same_subject_and_terms(bot):
    await say(bot, "haiku on rain", brief("write", "haiku", demands=["No umbrella"]), HAIKU)
    reply = await say(bot, "another like it", brief("write", piece=1), OTHER_HAIKU)
    assert all(each in bot.writer_saw for each in ("haiku on rain", "No umbrella", "Five, seven"))
    assert "Version" not in reply.text
    await bot.send("/new")
    await say(bot, "line 1 of the frost one", brief("revise", piece=2, lines=[1]), THIRD_HAIKU)
    assert "haiku on rain" in bot.writer_saw
    assert "This chat has 2 pieces" in (await bot.send("/pieces")).text


async def test_pieces_lists_searches_and_takes_up_across_sessions_with_no_call(bot):
    assert "no pieces yet" in (await bot.send("/pieces")).text
    await two_pieces(bot)
    await say(bot, "fix 3", brief("revise", piece=1, lines=[3]), NEW_LIMERICK)
    await bot.send("/new")
    bot.model.requests.clear()
    listed = await bot.send("/pieces")
    assert "1. A baker who lived in Dundee\na limerick on a baker · 2 versions" in listed.text
    found = await bot.send("/pieces DOG haiku")
    assert ("2. Cold rain" in found.text, "baker" in found.text) == (True, False)
    await bot.press(found, "2")
    assert (await bot.work()).text.startswith(f"{HAIKU}\n\nPiece 2 · version 1")
    assert (await bot.ask("/pieces 1")).text.startswith(NEW_LIMERICK)
    assert (await bot.send("/copy")).text == NEW_LIMERICK
    assert bot.model.requests == []
    assert "no piece 7" in (await bot.send("/pieces 7")).text
    assert "No piece has “zebra”" in (await bot.send("/pieces zebra")).text
    assert "no pieces yet" in (await bot.send("/pieces", at=GROUP)).text


async def test_among_many_pieces_the_brief_is_shown_the_one_that_the_message_names(bot):
    for number in range(1, 46):
        subject = "Maya’s wedding" if number == 17 else f"item {number}"
        await say(bot, f"a note on {subject}", WRITE, f"Note {number}.")
    reply = await say(bot, "back to Maya’s wedding", brief("restore", piece=17))
    case = bot.model.asked("brief")[-1].last
    assert ("Piece 17: Note 17." in case, case.count("Asked for by: a note")) == (True, 36)
    assert reply.text.startswith("Note 17.")
    await bot.press(await bot.send("/pieces"), "‹ Older")
    assert list(bot.last.buttons)[:8] == [str(number) for number in range(30, 38)]


async def test_a_draft_that_lost_is_taken_by_name_or_by_button(bot):
    first = await say(bot, "haiku on rain", brief("write", "haiku"), HAIKU)
    bot.model.script(writer=[OTHER_HAIKU, THIRD_HAIKU, HAIKU.replace("Cold", "Soft")])
    await bot.press(first, "Try harder")
    await bot.work()
    page = await bot.send("/verdicts")
    await bot.press(page, "Draft 3")
    assert "Take this draft" not in bot.last.buttons
    await bot.press(page, "Draft 2")
    second = bot.last

    def names_the_frost(asked):
        row = next(each for each in asked.last.split("\n") if "First frost" in each)
        return brief("restore", draft=int(row.removeprefix("Draft that lost ")[0]))

    reply = await say(bot, "the frost one was better", names_the_frost)
    assert reply.text.startswith(f"{OTHER_HAIKU}\n\nVersion 3")
    await bot.press(second, "Take this draft")
    taken = (await bot.work()).text.partition("\n\nVersion 4")[0]
    assert (taken in second.text, "verdict" in bot.model.purposes) == (True, False)


async def test_an_early_version_comes_back_after_more_than_fifty(bot):
    await say(bot, "a note", WRITE, "Note 1.")
    for number in range(2, 56):
        await say(bot, "change it", brief("revise"), f"Note {number}.")
    assert (await bot.ask("/undo 3")).text.startswith("Note 3.")


async def test_copy_gives_the_body_alone_and_its_button_that_replys_version(bot):
    assert "no text to send" in (await bot.send("/copy")).text
    first = await say(bot, "七绝 夜渡", brief("write", "七绝"), f"{JUEJU}\n\n注：写秋夜。")
    await say(bot, "haiku on rain", brief("write", "haiku"), HAIKU)
    answer = await say(bot, "what is a kigo?", brief("chat"), "A season word.")
    bot.model.requests.clear()
    assert (await bot.send("/copy")).text == HAIKU
    assert (await bot.send("/copy", replying_to=answer)).text == "A season word."
    await bot.press(first, "Copy")
    assert (bot.last.text, bot.last.buttons) == (JUEJU.removeprefix("夜渡\n\n"), {})
    assert bot.model.requests == []


async def test_a_reply_has_only_the_buttons_that_fit_it(bot):
    flawless = await say(bot, "a limerick", brief("write", "limerick"), LIMERICK)
    assert list(flawless.buttons) == ["Verdicts", "Try harder", "Copy", "👍", "👎"]
    line = await say(bot, "3", brief("revise", lines=[3]), NEW_LIMERICK, verdict=verdict("B"))
    assert list(line.buttons) == ["Verdicts", "Revise again", "Copy", "👍", "👎"]
    wrong = await say(bot, "2+2?", brief("chat"), ["5", "6", "7"], verdict=verdict("D"))
    assert list(wrong.buttons) == ["Verdicts", "Revise again", "👍", "👎"]


async def test_a_word_file_is_a_clean_document_by_command_or_in_words(bot):
    await say(bot, "a cover letter", WRITE, LETTER)
    exported = await bot.send("/export docx")
    assert exported.card.file.name == "Application.docx"
    assert paragraphs(exported) == [
        ("Heading 1", "Application"),
        ("Normal", "Dear Ms Okafor,"),
        ("Normal", "I am a careful editor: 2*3*4 is 24."),
        ("List Bullet", "Six years at a press"),
        ("List Bullet", "Two prizes"),
        ("List", "1.\tFirst"),
        ("List", "2.\tSecond"),
        ("Normal", "Yours,\nAnn"),
    ]
    table = Document(BytesIO(exported.card.file.content)).tables[0]
    assert [cell.text for cell in table.rows[1].cells] == ["2025", "Editor"]
    asked = await say(bot, "can I have that as a Word file?", brief("restore", word_file=True))
    assert (paragraphs(asked), "verdict" in bot.model.purposes) == (paragraphs(exported), False)
    both = await say(bot, "a thank-you note, in Word", WRITE | {"word_file": True}, "Thanks\x0b!")
    assert (paragraphs(both), "Word document" in bot.writer_saw) == ([("Normal", "Thanks!")], True)


@pytest.mark.parametrize("title", ["Notes", "Translation"])
async def test_a_word_file_keeps_a_text_whose_title_is_a_sections_name(bot, title):
    await say(bot, "a memo", WRITE, f"# {title}\n\nWe met at noon.")
    exported = await bot.send("/export docx")
    assert paragraphs(exported) == [("Heading 1", title), ("Normal", "We met at noon.")]


async def test_a_collection_comes_as_a_page_and_as_word(bot):
    await say(bot, "七绝 夜渡", brief("write", "七绝"), f"{JUEJU}\n\n注：写秋夜。")
    await say(bot, "a note", WRITE, "Use **bold**, never <script>alert(1)</script>.")
    await bot.press(await bot.send("/pieces"), "Send as files")
    page, document = bot.shown[-2:]
    html = page.card.file.content.decode()
    assert ("野渡无人水自流" in html, "<b>bold</b>" in html, "<script" in html) == (
        True,
        True,
        False,
    )
    assert paragraphs(document)[:4] == [
        ("Heading 1", "夜渡"),
        ("Normal", JUEJU.removeprefix("夜渡\n\n")),
        ("Heading 2", "Notes"),
        ("Normal", "写秋夜。"),
    ]
    await bot.press(await bot.send("/pieces 夜渡"), "Send as files")
    assert "bold" not in str(paragraphs(bot.last))


async def test_an_old_lists_button_keeps_its_piece_when_an_earlier_one_is_deleted(bot):
    await two_pieces(bot)
    listed = await bot.send("/pieces")
    await bot.database.transact(lambda db: erasure.purge_turns(db, bot.time + timedelta(1), 1))
    assert "no longer kept" in await bot.press(listed, "1")
    await bot.press(listed, "● 2")
    assert (await bot.work()).text.startswith(HAIKU)
