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
            assert "\n 2. " in bot.last.text


async def test_a_misspelt_form_offers_the_nearest(bot):
    assert list((await bot.send("/form 蝶念花")).buttons) == ["蝶恋花"]
    assert "don't know the form" in (await bot.send("/form qqq")).text


async def test_a_character_gets_the_rhymes_of_each_reading_in_both_books(bot):
    text = (await bot.send("/rhyme 看")).text
    assert "平水韵 · 十四寒 · level (平)\n寒、" in text
    assert "词林正韵 · 第七部 · oblique (仄)" in text


async def test_a_word_gets_its_rhymes_commonest_first(bot):
    rhymes = (await bot.send("/rhyme night")).text.split("\n")[3].split(", ")
    assert rhymes.index("light") < rhymes.index("twilight")
    assert "night" not in rhymes


async def test_no_word_or_no_rhyme_is_said_plainly(bot):
    assert "/rhyme night" in (await bot.send("/rhyme")).text
    assert "no rhymes for “qqq”" in (await bot.send("/rhyme qqq")).text


async def test_a_word_with_no_full_rhyme_gets_slant_ones(bot):
    assert (
        "Slant rhymes\n" in (text := (await bot.send("/rhyme orange")).text) and "porridge" in text
    )


async def test_rhymes_come_from_the_book_that_is_named(bot):
    text = (await bot.send("/rhyme 东 新韵")).text
    assert "“东”" in text and "中华新韵 · 十一庚" in text and "平水韵" not in text


async def test_a_form_shows_its_other_variants_and_a_well_known_poem(bot):
    usual, others = (await bot.send("/form 满江红")).text.split("Other variants")
    assert "岳飞“怒发冲冠”" in usual and "姜夔“仙姥来时”" in others
    assert (await bot.send("/form 七绝")).text.count("For example") == 4
