import pytest

from tests.bot.harness import ANN


async def test_a_tune_is_shown_with_its_tones_rhymes_and_repeats(bot):
    text = (await bot.send("/form 如夢令")).text
    assert text.startswith("如梦令 · 33字")
    assert " 6. 平仄。 A repeats 5" in text


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_offered_form_opens_on_its_pattern(bot, language):
    sender = ANN.model_copy(update={"language": language})
    for command in ("/form", "/form ci", "/form 律诗"):
        menu = await bot.send(command, sender=sender)
        assert menu.buttons
        for label in menu.buttons:
            await bot.press(menu, label, sender=sender)
            assert "\n 3. " in bot.last.text


async def test_a_misspelt_form_offers_the_nearest(bot):
    assert list((await bot.send("/form 蝶念花")).buttons) == ["蝶恋花"]
    assert "don't know the form" in (await bot.send("/form qqq")).text


async def test_a_character_gets_the_rhymes_of_each_reading_in_both_books(bot):
    text = (await bot.send("/rhyme 看")).text
    assert "平水韵 · 十四寒 · level (平)\n寒、" in text
    assert "词林正韵 · 第七部 · oblique (仄)" in text


async def test_a_word_gets_its_rhymes_commonest_first(bot):
    rhymes = (await bot.send("/rhyme night")).text.split("\n")[-1].split(", ")
    assert rhymes.index("light") < rhymes.index("twilight")
    assert "night" not in rhymes


async def test_no_word_or_no_rhyme_is_said_plainly(bot):
    assert "/rhyme night" in (await bot.send("/rhyme")).text
    assert "no rhymes for “orange”" in (await bot.send("/rhyme orange")).text
