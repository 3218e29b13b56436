from tests.fakes.scripted import Gate, brief, verdict

REQUEST = """以暮春独坐小楼为题，填一首宋词。

按下面的标准评分，满分100，80分以上才算合格：

1. 格律 —— 30分
- 词牌结构（20分）：字数、分片和句式与词牌一致。
- 平仄（5分）：关键位置的平仄合于词谱。
- 押韵（5分）：在规定的位置押韵，不出韵。

2. 意境 —— 40分
- 意象（25分）：意象切合暮春与小楼，彼此连贯。
- 余味（15分）：结句含蓄，耐人回想。

3. 语言 —— 30分
- 用词（15分）：典雅自然，不用白话。
- 过片（15分）：上下片衔接顺畅。"""

# Only a draft that is true to its tune reaches the judge.
FIRST = """浣溪沙

客里逢君酒满樽，灯前笑语到黄昏。一杯未尽又离群。

醉后不知筵已散，归来只见月当门。明朝各自逐征尘。"""
BETTER = """浣溪沙

独坐危栏絮满楼，茶烟一缕伴春休。邻家燕子未回头。

半卷残书风自展，数声疏雨晚才收。青梅如豆压帘钩。"""
A_CI = brief("write", "ci", rubric="given")
GAP = "全篇写的是酒筵，没有写到小楼"


def test_a_poem_is_revised_and_its_verdicts_outlast_a_restart(own):
    revising = Gate(BETTER)
    own.model.script(brief=A_CI, writer=[FIRST, revising])
    own.model.script(verdict=[verdict("C", gap=GAP), verdict("A")])
    bot, chat = own.process().start(), own.api.private()

    status = chat.ask(REQUEST, "Round 2 of 3")
    assert "/100 · revising" in status.text
    revising.release()
    reply = chat.wait_for("青梅如豆压帘钩")

    assert chat.messages[0] is status is reply
    assert "Passed" in reply.text
    assert list(reply.buttons) == ["Verdicts", "Try harder", "Copy", "👍", "👎"]
    assert own.model.beside_the_brief == ["writer", "verdict", "writer", "verdict"]
    assert GAP in own.model.asked("writer")[1].text
    seen = [text for shown in chat.messages for _, text in shown.history if "客里逢君" in text]
    assert all("not yet checked" in text for text in seen)

    assert bot.stop() == 0
    bot.start()
    verdicts = chat.ask("/verdicts", GAP)
    chat.press(verdicts, "Round 1")
    assert chat.wait_for("客里逢君") is verdicts
    assert len(own.model.requests) == 5
    assert own.api.refusals == own.model.refused == []


def test_the_reference_request_is_answered_and_verdicts_shows_its_rubric(api, model, shared):
    model.script(brief=A_CI, writer=BETTER)
    chat = api.private()
    reply = chat.ask((shared / "cases/song-ci-request.txt").read_text("utf-8"), "青梅如豆压帘钩")
    assert "Passed · 100/100 (pass mark 80)" in reply.text
    assert sorted(model.purposes) == ["brief", "verdict", "writer"]
    verdicts = chat.ask("/verdicts", "词牌结构")
    for part in ("浣溪沙", "押韵规则", "意象选用", "陈词翻新"):
        assert part in verdicts.text
    assert api.refusals == model.refused == []
