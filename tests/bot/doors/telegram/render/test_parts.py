import re
from collections import Counter
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import MessageEntity

from bot.core.cards import File, Span, Style
from tests.bot.doors.telegram.render.reading import formatting, reply, sent, units


def squeezed(text):
    return "".join(text.split())


def shown(parts):
    return squeezed("".join(part.text for part in parts))


@pytest.mark.parametrize("emoji", ["😀", "👩‍👩‍👧‍👦", "🇳🇿", "👍🏽", "1️⃣"])
def test_a_wall_of_emoji_arrives_with_none_cut(emoji):
    parts = reply("." + emoji * 5000)
    assert "".join(part.text for part in parts) == "." + emoji * 5000
    assert all(not part.text.lstrip(".").replace(emoji, "") for part in parts)


def test_every_one_of_many_bold_phrases_stays_whole_and_bold():
    phrases = [f"no {number}" for number in range(300)]
    parts = reply(" ".join(f"**{phrase}**" for phrase in phrases))
    assert formatting(*parts) == [("bold", phrase) for phrase in phrases]
    assert len(parts) == 3


def test_long_code_is_cut_at_a_line_end_and_stays_code():
    code = "\n".join(f"    total += price[{number:03}] * 2.0" for number in range(200))
    first, second = reply(f"```python\n{code}\n```")
    assert f"{first.text}\n{second.text}" == code
    assert formatting(first, second) == [("pre", first.text), ("pre", second.text)]
    assert second.entities[0].language == "python"


@pytest.mark.parametrize("stanza_lines", [4, 100])
def test_a_long_poem_is_cut_between_stanzas(stanza_lines):
    stanza = "\n".join(["  the tide goes out. And then"] * stanza_lines)
    poem = "\n\n".join([stanza] * (200 // stanza_lines))
    first, second = reply(poem)
    assert f"{first.text}\n\n{second.text}" == poem


def test_chinese_prose_is_cut_after_a_sentence():
    assert all(part.text.endswith("。") for part in reply("春天来了，花也开了。" * 1000))


def test_code_that_fits_the_next_message_moves_there_whole():
    code = "\n\n".join(["x = 1"] * 300)
    _, second = reply("word " * 600 + f"\n```\n{code}\n```")
    assert second.text == code


def test_a_text_of_exactly_the_limit_is_one_message():
    assert [len(reply("字" * size)) for size in (4096, 4097)] == [1, 2]


def test_long_addresses_are_spread_over_messages():
    parts = reply(f"[a](https://example.org/{'x' * 900}) " * 10)
    assert [len(part.entities) for part in parts] == [4, 4, 2]


def test_only_the_first_part_of_a_card_with_a_file_is_held_to_a_caption():
    caption, rest = sent(Span(text="word " * 900), file=File(name="a.html", content=b"a"))
    assert units(caption.text) <= 1024 < units(rest.text)


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b\u3000\u2800", "\0", "\n" * 9000])
def test_a_card_with_nothing_to_see_has_no_parts(text):
    assert reply(text) == ()


def test_a_long_gap_makes_no_empty_message():
    assert shown(reply("a" + " " * 9000 + "\n" * 9000 + "b")) == "ab"


def test_broken_characters_cannot_break_a_send():
    (part,) = reply("a\0b \ud83d **c** \ud83d\ude00\u2028d")
    assert (part.text, formatting(part)) == ("ab \ufffd c 😀\nd", [("bold", "c")])


@pytest.mark.parametrize("style", [s for s in Style if s not in (Style.PLAIN, Style.MARKDOWN)])
def test_a_styled_span_is_shown_as_it_is_under_an_entity_that_telegram_knows(style):
    (part,) = sent(Span(text="😀 *a*\n"), Span(text="**b**\n", style=style), Span(text="c"))
    entity = MessageEntity(**asdict(*part.entities))
    assert part.text == "😀 *a*\n**b**\nc"
    assert (entity.offset, entity.length) == (7, 5)
    assert entity.type in MessageEntity.ALL_TYPES


PIECES = [
    *"*_`|\\[]()#>-.。甲乙7😀",
    *["**", "***", "__", "~~", "```", "丙丁", "👩\u200d👧"],
    *[" ", "    ", "\n", "\n\n", "\n> ", "\n# ", "\n- ", "\n```\n", "\n|-|-|\n", "\n|子|丑|"],
    *["[寅](https://example.org)", " **卯** ", " *辰* ", " `巳` "],
]
markup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
long_markup = st.builds(lambda text, times: text * times, markup, st.sampled_from([1, 150]))


@given(long_markup)
def test_rendering_and_splitting_a_reply_lose_nothing_but_markup(text):
    content = re.compile(r"[\u4e00-\u9fff7。😀👩👧]")
    written, seen = content.findall(text), content.findall(shown(reply(text)))
    if "|-|-|" in text:  # A wide table repeats its labels, each beside its value.
        assert Counter(seen) >= Counter(written)
    else:
        assert seen == written


@given(st.lists(st.builds(Span, text=long_markup, style=st.sampled_from(Style)), max_size=4))
def test_splitting_keeps_every_character_of_spans_that_are_not_markdown(spans):
    sent(*spans)
    literal = [span for span in spans if span.style is not Style.MARKDOWN]
    assert shown(sent(*literal)) == squeezed("".join(span.text for span in literal))


@given(st.text(st.characters(codec=None)))
def test_any_text_at_all_can_be_sent(text):
    for part in reply(text):
        assert part.text.encode().decode() == part.text
