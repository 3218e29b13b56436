import json
from datetime import UTC, datetime

import pytest

from tests.bot.harness import ANN
from tests.fakes.scripted import calls, verdict

SUM = {"about": "the tip", "program": "420 * 0.15"}
TEST = {"quote": "def twice", "program": "twice(2)", "stated": "4"}
TWICE = "```python\ndef twice(n):\n    return 2 * n\n```"


def stating(figure, **more):
    return verdict(claims=[SUM | {"quote": f"It is {figure}", "stated": figure} | more])


async def corrected(bot):
    bot.model.script(writer=["It is 36.\0", "It is 63.\0"], verdict=[stating("36"), stating("63")])
    return await bot.ask("whats 15% of 420")


@pytest.mark.parametrize(
    ("reply", "claims", "line"),
    [
        ("Once upon a time.", [], None),
        ("The Nile.", [{"quote": "The Nile"}], "From memory; not checked"),
        ("It is 63.", [{"program": "1 / 0", "stated": "63"}], "Could not be checked"),
        (
            "You have a dog. Dogs bark.",
            [{"quote": "have a dog", "evidence": "my dog", "supported": True}, {"quote": "bark"}],
            "✓ 1 statement found in your messages · 1 not checked",
        ),
        (TWICE, [TEST], "✓ 1 test case passed"),
        (TWICE, [], "The code was not run"),
        ("```sh\nrm *.tmp\n```", [], "The code was not run"),
        ('```json\n{"a": 1}\n```', [], None),
    ],
)
async def test_one_quiet_line_says_what_was_verified(bot, reply, claims, line):
    bot.model.script(writer=reply, verdict=verdict(claims=claims))
    shown = await bot.ask("A question about my dog")
    assert shown.text == (f"{reply}\n\n{line}" if line else reply)


async def test_a_correction_is_told_and_its_evidence_is_in_verdicts_and_the_exports(bot):
    shown = await corrected(bot)
    assert shown.text.endswith("\n\n✓ 1 figure computed · Corrected before sending: the tip")
    page = (await bot.send("/verdicts")).text
    assert "this is 63, not 36" in page
    assert "✓ Verified: “It is 63”\nThe program gave 63\n420 * 0.15" in page
    await bot.send("/export")
    html, data = (each.card.file.content.decode() for each in bot.shown[-2:])
    assert "✗ Contradicted: “It is 36”" in html and "420 * 0.15" in html
    assert json.loads(data)["turns"][0]["rounds"][0]["claims"] == [
        {"quote": "It is 36", "status": "contradicted", "evidence": None, "source": None}
        | {"program": "420 * 0.15", "value": "63"}
    ]


async def test_a_disagreement_that_remains_is_told(bot):
    writer = ["It is 63.", calls("run_python", program="420 * 15 / 100"), "It is 63."]
    bot.model.script(writer=writer, verdict=stating("63", program="240 * 0.15"))
    text = (await bot.ask("whats 15% of 420")).text
    assert "Not passed" in text and "the writer's gives 63, and the judge's 36" in text
    assert "✓" not in text


async def test_stats_counts_the_replies_that_were_corrected(bot):
    bot.configure(allowed_users=(str(ANN.id),))
    bot.time = datetime.now(UTC)
    await corrected(bot)
    await bot.two_rounds()
    assert "Corrected before sending: 1\n" in (await bot.send("/stats")).text
