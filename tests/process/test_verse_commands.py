import json

from tests.loop.samples import CI


def test_an_answer_is_checked_and_exported_by_replying_to_it(api, model):
    model.script(writer=CI)
    chat = api.private()
    answer = chat.ask("填一首《浣溪沙》，写秋夜。", "一声孤雁过芦滩")
    calls = len(model.requests)

    checked = chat.ask("/check", "No faults", reply_to=answer)
    assert "6. 一声孤雁过芦滩" in checked.text

    chat.ask("/export", "as JSON", reply_to=answer)
    page, data = (shown.document[1] for shown in chat.messages[-2:])
    assert "一声孤雁过芦滩" in page.decode()
    assert json.loads(data)["turns"][0]["reply"] == CI
    assert len(model.requests) == calls
    assert api.refusals == []
