from tests.bot.harness import REQUEST, REVISE, WRITE
from tests.fakes.scripted import brief, verdict

DATE, DEGREE = "It says that I can start on 1 June", "It does not mention my degree"


def criteria(bot):
    """What the judge was last asked to rate."""
    return bot.model.asked("verdict")[-1].last.partition("</rubric>")[0]


async def say(bot, text, read_as, **read):
    bot.model.script(writer=f"Dear Harlow Foods, number {len(bot.model.requests)}.")
    return await bot.ask(text, read_as=read_as | read)


async def letter(bot):
    await say(bot, "Write a cover letter, and don't mention my degree", WRITE, demands=[DEGREE])
    await say(bot, "also say I can start on 1 June", REVISE, demands=[DATE])


async def test_a_later_version_that_drops_a_demand_does_not_pass(bot):
    await letter(bot)
    bot.model.script(verdict=verdict(demand2={"rating": "D", "gap": "No start date."}))
    reply = await say(bot, "shorter please", REVISE)
    assert DATE in criteria(bot)
    assert DEGREE in criteria(bot)
    assert DATE in bot.model.asked("writer")[-1].messages[0].content
    assert "Passed" not in reply.text
    assert DATE in reply.text


async def test_verdicts_lists_the_demands_in_force_and_the_one_lifted(bot):
    await letter(bot)
    await say(bot, "you may mention the degree after all", REVISE, lifts=[1])
    assert f"Demand 1: {DEGREE}" in bot.model.asked("brief")[-1].last
    assert DEGREE not in criteria(bot)
    listed = (await bot.verdicts("Details")).text
    assert f"Still in force: {DATE}" in listed
    assert f"Lifted: {DEGREE}" in listed
    await say(bot, "warmer", REVISE)
    assert DEGREE not in criteria(bot)


async def test_a_demand_on_one_change_is_not_held_against_the_next(bot):
    await letter(bot)
    invented = {"quote": "shorter", "kind": "count", "unit": "words", "max": 70}
    await say(bot, "punchier and shorter", REVISE, once=["It is punchier"], limits=[invented])
    assert "punchier" in criteria(bot)
    assert "shorter" in criteria(bot)
    await say(bot, "add a line on my team", REVISE)
    assert "punchier" not in criteria(bot)
    assert "shorter" not in criteria(bot)


async def test_a_rejected_limit_pushes_out_no_demand(bot):
    demands = [f"It names guest {letter}" for letter in "ABCDEFG"]
    rejected = {"quote": "a short toast", "kind": "count", "unit": "words", "max": 70}
    await say(bot, "Write a short toast", WRITE, demands=demands, limits=[rejected])
    assert all(each in criteria(bot) for each in [*demands, "a short toast"])


async def test_a_demand_that_the_text_already_meets_is_kept(bot):
    await bot.ask("Write a cover letter", read_as=WRITE)
    await bot.ask("don't mention my degree", read_as=REVISE | {"demands": [DEGREE]})
    await say(bot, "warmer", REVISE)
    assert DEGREE in criteria(bot)


async def test_demands_outlast_a_new_rubric_and_end_with_their_piece(bot):
    await letter(bot)
    await say(bot, REQUEST.replace("Describe a harbour at dawn.", "Redo it."), REVISE)
    assert "Imagery" in criteria(bot)
    assert DATE in criteria(bot)
    await say(bot, "Write a thank-you note", WRITE)
    assert DATE not in criteria(bot)


async def test_a_hidden_name_is_still_a_criterion_after_a_change_of_form(bot):
    hidden = ["诗中嵌入了“秋兰”", "名字嵌得不露"]
    bot.model.script(writer="秋来满院香\n兰叶映书窗")
    await bot.ask(
        "写首诗贺寿，把她名字嵌进去，别太露", read_as=brief("write", "free verse", demands=hidden)
    )
    bot.model.script(writer="白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。")
    await bot.ask("改成五绝吧", read_as=brief("revise", "五绝"))
    assert "白日依山尽" in bot.model.asked("verdict")[-1].last
    assert all(each in criteria(bot) for each in hidden)
