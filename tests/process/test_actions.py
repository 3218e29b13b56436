"""One action of the user's is one turn, and none of it is lost."""

from tests.fakes.bot_api import BOT
from tests.fakes.bot_api_chat import forwarded_from
from tests.fakes.scripted import Gate
from tests.process.watching import answers, echo

POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"


def paragraph(text):
    return {"type": "paragraph", "text": text}


def test_a_comment_and_its_forwards_are_one_turn_that_has_them_as_sources(api, model):
    chat = api.private()
    with api.changed:
        chat.say("Question 1: are these right?")
        chat.forward("Carrots let you see in the dark.")
        chat.upload("claim.txt", b"Question 2", **forwarded_from("Sam"))
    chat.wait_for("Answer 2")
    (asked,) = model.asked("writer")
    assert 'name="Forwarded from Pat Example">\nCarrots let' in asked.text
    assert 'name="claim.txt, forwarded from Sam">\nQuestion 2' in asked.text
    assert "are these right?" in asked.text
    assert chat.texts == ["Answer 2"]


def test_a_forward_that_comes_late_takes_the_place_of_its_comments_turn(api, model):
    gate, chat = Gate(echo), api.private()
    model.script(writer=[gate, echo])
    comment = chat.say("Question 1: is this right?")
    gate.wait_until_reached()
    chat.forward("Question 2", date=comment["date"])
    chat.wait_for("Answer 2")
    gate.release()
    assert model.asked("writer")[-1].text.count("is this right?") == 1
    api.wait_until(lambda: chat.texts == ["Answer 2"], describe=lambda: chat.texts)


def test_a_forwarded_command_is_only_quoted(api, model):
    chat = api.private()
    chat.ask("Question 1", "Answer 1")
    chat.wait_for("Answer 1", after=chat.forward("/new", date=2_000_000_000))
    assert "/new\n</source>" in model.asked("writer")[-1].text


def test_a_command_works_on_the_forward_that_it_comments_on(api, model):
    chat = api.private()
    with api.changed:
        chat.say("/check")
        chat.forward(POEM)
    chat.wait_for("五绝")
    assert (len(chat.messages), model.requests) == (1, [])


def test_an_album_is_one_turn_wherever_its_caption_stands_even_in_a_group(api, model):
    group = api.group()
    group.upload("a.txt", b"The river essay.", media_group_id="g1")
    api.wait_until(lambda: not api.unconfirmed)
    with api.changed:
        group.upload(
            "b.txt",
            b"The hill essay.",
            media_group_id="g1",
            caption=f"@{BOT['username']} Question 1",
        )
        group.upload("c.txt", b"x", size=21 * 2**20, media_group_id="g1")
    group.wait_for("Answer 1")
    (asked,) = model.asked("writer")
    assert '"a.txt">\nThe river essay.' in asked.text
    assert '"b.txt">\nThe hill essay.' in asked.text
    assert "c.txt" in group.texts[0]
    assert len(group.messages) == 2


def test_a_command_on_an_album_serves_each_file_although_one_is_bad(api):
    chat = api.private()
    with api.changed:
        chat.upload("a.txt", b" ", media_group_id="g")
        chat.upload("b.txt", POEM.encode(), media_group_id="g", caption="/check")
    chat.wait_for("五绝")
    assert len(chat.messages) == 2


def test_a_rich_message_is_answered_and_can_be_replied_to(api, model):
    chat = api.private()
    rich = chat.rich(paragraph("Question 1"), {"type": "photo", "photo": []})
    chat.wait_for("Answer 1")
    assert "not the pictures" in chat.texts[0]
    chat.ask("Question 2", "Answer 2", reply_to=rich)
    assert "> Question 1" in model.asked("writer")[-1].text
    assert answers(chat) == ["Answer 1", "Answer 2"]


def test_a_file_inside_a_rich_message_is_read(api, model):
    chat = api.private()
    file = chat._stored(b"The gate code is 4711.") | {"file_name": "note.txt"}
    chat.rich(paragraph("Question 1"), {"type": "document", "document": file})
    chat.wait_for("Answer 1")
    assert "The gate code is 4711." in model.asked("writer")[-1].text


def test_content_of_an_unknown_kind_gets_a_notice(api):
    api.private().ask(None, "can only read", hologram={"id": 1})


def test_a_command_needs_no_space_before_chinese(api, model):
    chat = api.private()
    chat.ask(f"/check五绝\n{POEM}", "五绝")
    chat.ask("/rhyme秋", "尤")
    assert model.requests == []
    chat.ask("/etc是什么 Question 1", "Answer 1")
