from bot.core.cards import File
from tests.bot.harness import CHAT, GROUP, REVISE, WRITE


async def asked(bot, text):
    message = bot.message(text)
    await bot.conversation.receive(message)
    await bot.work()
    return message


async def edit(bot, message, text):
    edited = bot.message(text, is_edit=True).model_copy(update={"message_id": message.message_id})
    await bot.conversation.receive(edited)
    await bot.work()
    return edited


def on_screen(bot):
    return [each.text for each in bot.cards.values() if each.text]


async def test_an_edit_takes_the_requests_place_on_screen_and_in_the_history(bot):
    bot.model.script(writer=["36", "63", "6.3"])
    message = await asked(bot, "whats 15% of 240")
    edited = await edit(bot, message, "whats 15% of 420")
    await bot.conversation.receive(edited)  # As after a crash.
    await bot.work()
    assert on_screen(bot) == ["63"]
    assert "240" not in bot.writer_saw
    await bot.ask("and a tenth of that?")
    said = [each.content for each in bot.model.asked("writer")[-1].messages[1:]]
    assert said == ["whats 15% of 420", "63", "and a tenth of that?"]


async def test_a_piece_goes_on_from_the_edited_request(bot):
    bot.model.script(writer=["Red leaves.", "Green buds.", "Buds."], brief=[WRITE, WRITE, CHAT])
    await edit(bot, await asked(bot, "Describe autumn"), "Describe spring")
    await bot.ask("shorter", read_as=REVISE)
    assert "Describe spring" in bot.writer_saw
    assert "autumn" not in bot.writer_saw


async def test_an_edited_caption_keeps_its_file_although_its_turn_never_ran(bot):
    message = bot.message("Can I have a cat?", file=File(name="lease.txt", content=b"No dogs."))
    await bot.conversation.receive(message)
    await edit(bot, message, "Can I have a dog?")
    assert "No dogs." in bot.writer_saw
    assert "cat?" not in bot.writer_saw


async def test_an_edit_that_changes_no_word_does_nothing(bot):
    older = await asked(bot, "Why?")
    await edit(bot, await asked(bot, "How?"), "How?")
    await edit(bot, older, "Why?")
    assert on_screen(bot) == ["A reply.", "A reply."]
    assert len(bot.model.asked("writer")) == 2


async def test_an_edit_runs_no_command_and_reopens_no_session(bot):
    message = await asked(bot, "Why?")
    await edit(bot, message, "/new")
    assert "not read this edit" in bot.last.text
    await bot.send("/new")
    await edit(bot, message, "How?")
    assert "not read this edit" in bot.last.text
    assert len(bot.model.asked("writer")) == 1


async def test_an_edit_in_a_supergroup_is_not_taken_for_one_in_the_group_that_it_was(bot):
    bigger = GROUP.model_copy(update={"chat_id": GROUP.chat_id - 1})

    async def send_as_message_7(text, **how):
        await bot.conversation.receive(
            bot.message(text, **how).model_copy(update={"message_id": 7})
        )
        await bot.work()

    await send_as_message_7("My name is Zebedee", at=GROUP)
    await bot.conversation.move_chat(GROUP.chat_id, bigger.chat_id)
    await send_as_message_7("Describe autumn", at=bigger)
    await send_as_message_7("Describe spring", at=bigger, is_edit=True)
    assert "Zebedee" in bot.writer_saw
    assert "autumn" not in bot.writer_saw
