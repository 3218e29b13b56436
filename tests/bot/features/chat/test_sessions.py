from tests.bot.harness import GROUP


async def talk_about(bot, *subjects):
    for subject in subjects:
        await bot.ask(f"About {subject}")
        await bot.send("/new")


async def test_a_resumed_session_brings_its_history_back(bot):
    assert "no sessions" in (await bot.send("/sessions")).text
    await talk_about(bot, "herons", "trams")
    listed = await bot.send("/sessions")
    assert "1. About trams\n1 request · 2030-01-01\n\n2. About herons" in listed.text

    await bot.press(listed, "2")
    assert list(bot.last.buttons) == ["1", "● 2"]
    await bot.ask("Go on")
    assert ("herons" in bot.writer_saw, "trams" in bot.writer_saw) == (True, False)
    assert "back in “About trams”" in (await bot.send("/sessions 1")).text
    await bot.ask("Go on")
    assert ("herons" in bot.writer_saw, "trams" in bot.writer_saw) == (False, True)


async def test_older_sessions_are_a_page_away(bot):
    await talk_about(bot, *"abcdef")
    await bot.press(await bot.send("/sessions"), "‹ Older")
    assert "6. About a" in bot.last.text
    assert list(bot.last.buttons) == ["6", "Newer ›"]


async def test_no_other_chat_or_topic_can_resume_a_session(bot):
    await bot.ask("A secret", at=GROUP)
    assert "no such session" in await bot.forge("sessions:0:1")
    topic = GROUP.model_copy(update={"topic_id": 9})
    assert "no such session" in await bot.forge("sessions:0:1", at=topic)
    for typed in ("2", "0", "x", "9" * 18):
        assert "no such session" in (await bot.send(f"/sessions {typed}", at=GROUP)).text
    await bot.forge("sessions:" + "9" * 18, at=GROUP)
    assert "1. A secret" in bot.last.text


async def test_a_session_is_dated_in_the_chats_time_zone(bot):
    await bot.send("/settings timezone America/New_York")
    await talk_about(bot, "herons")
    assert "2029-12-31" in (await bot.send("/sessions")).text
