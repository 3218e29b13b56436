import json

from tests.bot.features.verse.poems import CI


def test_an_answer_is_checked_and_exported_by_replying_to_it(api, model):
    model.script(writer=CI)
    chat = api.private()
    answer = chat.ask("填一首《蝶恋花》，写暮春。", "多情却被无情恼")
    calls = len(model.requests)

    checked = chat.ask("/check", "No faults", reply_to=answer)
    assert "10 多情却被无情恼" in checked.text

    chat.ask("/export", "as JSON", reply_to=answer)
    page, data = (shown.document[1] for shown in chat.messages[-2:])
    assert "多情却被无情恼" in page.decode()
    assert json.loads(data)["turns"][0]["reply"] == CI
    assert len(model.requests) == calls
    assert api.refusals == []
