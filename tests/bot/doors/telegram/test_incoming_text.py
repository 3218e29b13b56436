import pytest
from telegram import Message, User

from bot.doors.telegram import actions, update_fields
from bot.doors.telegram.incoming import own_words
from tests.fakes.bot_api import BOT, BotAPI
from tests.fakes.bot_api_chat import ANONYMOUS_ADMIN, forwarded_from

ME = User.de_json(BOT)
CHAT, GROUP = BotAPI().private(), BotAPI().group()
FORWARDED = forwarded_from("Pat")


def message(text=None, later=0, chat=CHAT, **details):
    return Message.de_json(chat.compose(text, **details) | {"date": 1_800_000_000 + later})


def entity(kind, offset, length, **more):
    return {"type": kind, "offset": offset, "length": length, **more}


def paragraph(text):
    return {"type": "paragraph", "text": text}


def item(label, *blocks, **more):
    return {
        "label": label,
        "blocks": [paragraph(b) if isinstance(b, str) else b for b in blocks],
        **more,
    }


@pytest.mark.parametrize(
    ("text", "entities", "read"),
    [
        (
            "Put this page in",
            [entity("text_link", 4, 9, url="https://example.org/7")],
            "Put [this page](https://example.org/7) in",
        ),
        ("😀 on Monday Tuesday.", [entity("strikethrough", 6, 7)], "😀 on ~~Monday~~ Tuesday."),
        ("one\ntwo", [entity("strikethrough", 0, 7)], "~~one~~\n~~two~~"),
        ("run a`b now", [entity("code", 4, 3)], "run `` a`b `` now"),
        (
            "Fix x = 1 please",
            [entity("pre", 4, 5, language="py")],
            "Fix \n```py\nx = 1\n```\n please",
        ),
        (
            "old link",
            [entity("text_link", 4, 4, url="https://a.org"), entity("strikethrough", 0, 8)],
            "~~old [link](https://a.org)~~",
        ),
        ("2*3_4. [sic]", [entity("underline", 0, 3)], "2*3_4. [sic]"),
        ("a nice day", [entity("bold", 2, 4)], "a **nice** day"),
        ("/settings pass 85", [entity("code", 0, 17)], "/settings pass 85"),
    ],
)
def test_links_emphasis_and_code_are_kept_and_all_else_is_as_typed(text, entities, read):
    assert own_words(ME, [message(text, entities=entities)]) == read


@pytest.mark.parametrize(
    ("block", "read"),
    [
        (
            {"type": "heading", "size": 2, "text": ["A ", {"type": "bold", "text": "b"}]},
            "## A **b**",
        ),
        (
            paragraph({"type": "url", "text": "here", "url": "https://a.org"}),
            "[here](https://a.org)",
        ),
        (paragraph(["x", {"type": "superscript", "text": "2"}]), "x^(2)"),
        (paragraph({"type": "custom_emoji", "alternative_text": "🌙"}), "🌙"),
        ({"type": "pre", "text": "x = 1", "language": "py"}, "```py\nx = 1\n```"),
        ({"type": "blockquote", "blocks": [paragraph("a\nb")], "credit": "Li"}, "> a\n> b\n> — Li"),
        ({"type": "details", "summary": "More", "blocks": [paragraph("Inside")]}, "More\nInside"),
        ({"type": "photo", "photo": [], "caption": {"text": "A river"}}, "A river"),
        ({"type": "not_yet_invented", "text": {"type": "glowing", "text": "Kept"}}, "Kept"),
        (
            {
                "type": "list",
                "items": [
                    item("1.", "Imagery", {"type": "list", "items": [item("•", "fresh")]}),
                    item("2", "Rhythm", has_checkbox=True),
                ],
            },
            "1. Imagery\n   - fresh\n2. [ ] Rhythm",
        ),
        (
            {
                "type": "table",
                "cells": [
                    [{"text": "Part", "colspan": 2}, {"text": "Points"}],
                    [{"text": "Form", "rowspan": 2}, {"text": "a|b"}, {"text": "60"}],
                    [{"text": "c\nd"}, {"text": "40"}],
                ],
            },
            "| Part |  | Points |\n| --- | --- | --- |\n| Form | a\\|b | 60 |\n|  | c<br>d | 40 |",
        ),
    ],
)
def test_a_rich_message_is_read_as_markdown(block, read):
    assert own_words(ME, [message(rich_message={"blocks": [block]})]) == read


def test_in_a_group_a_rich_message_is_for_the_bot_if_it_names_it():
    for name, wanted in ((ME.name, True), ("@someone", False)):
        rich = {"blocks": [paragraph([{"type": "mention", "text": name}, " look"])]}
        assert update_fields.is_for(ME, message(chat=GROUP, rich_message=rich)) is wanted


def test_a_forward_is_neither_a_command_nor_a_mention():
    assert update_fields.command_in(message("/new", **FORWARDED)) == ""
    for text in ("/new", f"{ME.name} hello"):
        assert not update_fields.is_for(ME, message(text, chat=GROUP, **FORWARDED))


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        (
            {
                "type": "user",
                "sender_user": {"id": 5, "is_bot": False, "first_name": "A", "last_name": "B"},
            },
            "A B",
        ),
        ({"type": "chat", "sender_chat": {"id": -5, "type": "group", "title": "Poets"}}, "Poets"),
        (
            {
                "type": "channel",
                "message_id": 1,
                "chat": {"id": -6, "type": "channel", "title": "News"},
            },
            "News",
        ),
        ({"type": "not_yet_invented"}, "Telegram"),
    ],
)
def test_every_kind_of_forward_has_an_origin(origin, name):
    assert update_fields.origin_of(message("x", forward_origin=origin | {"date": 1})) == name


@pytest.mark.parametrize(
    ("comment", "later", "joined"),
    [("Is it so?", 1, True), ("Is it so?", 3, False), ("/check", 0, True), ("/new", 0, False)],
)
def test_a_forward_belongs_to_the_comment_that_was_sent_with_it(comment, later, joined):
    assert actions.continues(message(comment), message("Yes.", later, **FORWARDED)) is joined


def test_a_paste_that_desktop_cut_at_a_blank_line_gets_it_back():
    pieces = [message("a" * 2049), message("b" * 2500, later=1)]
    assert actions.continues(*pieces)
    assert actions.paste_text(pieces) == "a" * 2049 + "\n\n" + "b" * 2500


def test_two_channels_are_not_one_voice():
    first, second = (
        message(
            "a" * 4096, chat=GROUP, user=ANONYMOUS_ADMIN, sender_chat={"id": n, "type": "channel"}
        )
        for n in (-1, -2)
    )
    assert not actions.continues(first, second)
