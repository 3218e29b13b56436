"""What a long conversation costs, and what it still knows of its first message.

    python -m benchmarks.memory cost      # a scripted model
    python -m benchmarks.memory recall    # the models of the settings

Both drive the bot's conversation on SQLite. In `recall` the turns before the last are scripted, so
the real models are asked only for the summaries and for the last turn.
"""

import argparse
import asyncio
import random
import re
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean

from bot import wiring
from bot.settings import load_settings
from loop.model import Completion, Failure, Model, Request
from storage import Database, outcomes, turns
from tests.bot.harness import Harness

TURNS = 60
CONVERSATIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@contextmanager
def new_chat() -> Iterator[Harness]:
    with tempfile.TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/db")) as db:
        db.migrate()
        yield Harness(db)


async def last_calls(bot: Harness) -> tuple:
    return await bot.database.read(lambda db: outcomes.calls_of(db, turns.latest(db, 1, 0).id))


async def cost() -> bool:
    """A turn's cost rises until a summary is made, so whole stretches between two are compared."""
    stretches: list[tuple[int, list[int]]] = []
    with new_chat() as bot:
        # The summary is as long as the model is allowed to make it.
        bot.model.script(writer="word " * 450, summary={"summary": "word " * 1000})
        spent = []
        for number in range(1, 10 * TURNS + 1):
            await bot.ask(f"What about idea {number:03}?")
            calls = await last_calls(bot)
            spent.append(sum(call.usage.tokens for call in calls))
            if any(call.purpose == "summary" for call in calls):
                stretches.append((number, spent))
                spent = []
            bot.model.requests.clear()
    early, late = [each for each in stretches if each[0] <= TURNS][-1], stretches[-1]
    for end, spent in early, late:
        span = f"Turns {end - len(spent) + 1} to {end}"
        print(f"{span}: {fmean(spent):,.0f} tokens a turn, and at most {max(spent):,}")
    return fmean(late[1]) <= fmean(early[1]) and max(late[1]) <= max(early[1])


async def converse(name: str, talk: dict) -> bool:
    settings, chance, is_last = load_settings(), random.Random(name), False
    loop = await wiring.build_loop(settings)

    async def real_or_scripted(model: Model, request: Request) -> Completion | Failure:
        is_summary = request.shape is not None and request.shape.name == "summary"
        answer = await (model if is_last or is_summary else bot.model).complete(request)
        if is_last:
            prompts.extend(message.content for message in request.messages)
        return answer

    def filler(_: object) -> str:
        steps = (
            step.format(*chance.sample(talk["things"], 2), chance.randint(2, 40))
            for step in chance.choices(talk["steps"], k=talk["steps_a_reply"])
        )
        return "\n".join(f"- {step}" for step in steps)

    prompts: list[str] = []
    summaries = 0
    with new_chat() as bot:
        bot.model.script(writer=filler)
        bot.configure(
            loop=loop.wrapped(real_or_scripted), history_tokens=wiring.history_tokens(settings)
        )
        for number in range(1, TURNS):
            request = chance.choice(talk["requests"]).format(chance.choice(talk["things"]))
            await bot.ask(talk["first"] if number == 1 else request)
            summaries += sum(call.purpose == "summary" for call in await last_calls(bot))
        memory, is_last = (await bot.send("/memory")).text, True
        await bot.ask(talk["last"])
        reply = await bot.database.read(lambda db: turns.latest(db, 1, 0).reply)
    missed = [fact for fact, sign in talk["signs"].items() if not re.search(sign, reply, re.I)]
    print(f"== {name}, after {summaries} calls for summaries\n{memory}\n\n{reply}\n")
    if talk["first"] in prompts:
        print("The first message was still given word for word, so this shows nothing.\n")
        return False
    print(f"Missed: {', '.join(missed)}\n" if missed else "Every fact was honoured.\n")
    return not missed


async def recall() -> bool:
    held = await asyncio.gather(*(converse(name, talk) for name, talk in CONVERSATIONS.items()))
    print(f"{sum(held)} of {len(held)} conversations honoured their first message at turn {TURNS}")
    return all(held)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["cost", "recall"])
    part = cost if parser.parse_args().part == "cost" else recall
    raise SystemExit(0 if asyncio.run(part()) else 1)
