"""Whether a model finds a fact in a long document, five turns after it was sent.

    python -m benchmarks.source_questions [--seed 1] [--at-once 5] [--only 3 14]
    python -m benchmarks.source_questions --search-only

The models are those of the settings. Each of 20 chats sends a generated register of 50,000 to
1,000,000 characters, half of them in Chinese, has five turns that a scripted model answers, and
then asks for one figure, in other words than the register's. The same is stated of 20 other
places, and the place's name stands all through the register, so neither finds the figure alone.

--search-only needs no model: it counts the questions whose own words bring up the passage.
"""

import argparse
import asyncio
import re
import tempfile
import time
from dataclasses import dataclass
from itertools import product
from random import Random

from rich.console import Console
from rich.table import Table

from bot.core.cards import File
from bot.settings import load_settings
from bot.wiring import build_loop
from loop import Loop, Outcome, Status
from storage import Database, outcomes, turns
from tests.bot.harness import Harness
from tests.fakes.scripted import ScriptedModel, brief, verdict

SIZES = (50_000, 80_000, 120_000, 200_000, 300_000, 400_000, 550_000, 700_000, 850_000, 1_000_000)
DECOYS = 20
LEAST_RIGHT = 19


@dataclass(frozen=True)
class Language:
    file_name: str
    places: list[str]
    fillers: list[str]
    things: list[str]
    facts: list[tuple[str, str]]
    """Each as the register states it, and as it is asked for."""
    small_talk: list[str]


ENGLISH = Language(
    "estates-register.txt",
    [
        "".join(each)
        for each in product(
            ["Ash", "Brack", "Cold", "Dun", "Elm", "Fern", "Gold", "Haw", "Kirk", "Lang"],
            ["bury", "field", "holme", "mere", "wick", "stead"],
        )
    ],
    [
        "At {place}, the {thing} was inspected and found to be in fair condition.",
        "The warden of {place} shall keep a record of the {thing}, under reference {n}.",
        "A budget of £{n} was approved for the {thing} at {place}.",
        "Complaints about the {thing} at {place} must be made in writing to the estate office.",
        "Work on the {thing} at {place} took {n} hours, and was finished before the winter.",
        "Residents of {place} may not alter the {thing} without the consent of the trustees.",
        "The insurer asked how the {thing} at {place} is maintained, and who pays for it.",
    ],
    ["roof", "boiler", "car park", "lift", "garden wall", "fire alarm", "laundry", "main gate"],
    [
        (
            "Keeping a canine at {place} attracts a yearly levy of £{n}.",
            "What would it cost me to have a dog at {place}?",
        ),
        (
            "A tenant of {place} who vacates before term forfeits £{n}.",
            "What's the penalty for moving out of {place} early?",
        ),
        (
            "The security sum lodged on taking rooms at {place} is £{n}.",
            "How big is the deposit for {place}?",
        ),
        (
            "The assembly hall of {place} is licensed for {n} persons.",
            "How many people can I invite to a party in the big room at {place}?",
        ),
        (
            "Mislaid fobs for {place} are reissued for £{n}.",
            "I've lost my key to {place}. What will a new one set me back?",
        ),
        (
            "The cistern at {place} has a capacity of {n} litres.",
            "How much water does the tank at {place} hold?",
        ),
        (
            "The caretaker of {place} is remunerated at £{n} per month.",
            "What does the janitor at {place} earn?",
        ),
        (
            "The photovoltaic array at {place} yielded {n} kWh last quarter.",
            "How much electricity did the solar panels at {place} make?",
        ),
        (
            "Arrears at {place} incur a surcharge of £{n}.",
            "What's the fine if I'm late with the rent at {place}?",
        ),
        (
            "The reading room of {place} houses {n} volumes.",
            "How many books has the library at {place} got?",
        ),
    ],
    ["Hello!", "What is the capital of Peru?", "Name a soup.", "Is Pluto a planet?", "Thanks."],
)
CHINESE = Language(
    "物业登记册.txt",
    [
        "".join(each)
        for each in product(
            "青翠金银锦云松梅桂枫", ["溪苑", "山庄", "湖居", "林园", "江府", "泉里"]
        )
    ],
    [
        "{place}的{thing}经检查状况良好，暂无须更换。",
        "{place}管理处应妥善保存{thing}的记录，档案编号为{n}。",
        "业主大会批准{place}的{thing}预算{n}元。",
        "有关{place}{thing}的投诉，须以书面形式向物业提出。",
        "{place}的{thing}工程共用{n}工时，已于入冬前完成。",
        "未经业委会同意，{place}住户不得擅自改动{thing}。",
        "保险公司询问了{place}的{thing}如何保养，费用由谁承担。",
    ],
    ["屋顶", "锅炉", "停车场", "电梯", "围墙", "消防警报", "洗衣房", "大门"],
    [
        ("于{place}饲育犬只者，每年缴纳{n}元。", "在{place}养狗要花多少钱？"),
        ("{place}承租人于期满前解约的，须付违约金{n}元。", "不想在{place}住了，提早搬走得赔多少？"),
        ("入住{place}时应交存履约保证金{n}元。", "{place}的押金是多少？"),
        ("{place}礼堂核定容纳{n}人。", "在{place}的大厅办聚会，最多能请几位客人？"),
        ("{place}门禁卡遗失补办，收取{n}元。", "我把{place}的钥匙弄丢了，重新配要多少钱？"),
        ("{place}蓄水池容积为{n}升。", "{place}的水箱能装多少？"),
        ("{place}保洁员月薪为{n}元。", "在{place}打扫卫生的阿姨工资多少？"),
        ("{place}光伏阵列上季度产出{n}千瓦时。", "{place}的太阳能板发了多少度电？"),
        ("{place}租金逾期未缴者，加收滞纳金{n}元。", "{place}的房租交晚了要罚多少？"),
        ("{place}阅览室藏有{n}册。", "{place}的图书馆有多少本书？"),
    ],
    ["你好！", "秘鲁的首都是哪里？", "说一种汤。", "冥王星是行星吗？", "谢谢。"],
)


@dataclass(frozen=True)
class Case:
    language: Language
    text: str
    question: str
    fact: str
    figure: int
    decoys: list[int]

    def is_right(self, reply: str) -> bool:
        """It gives the figure, and none that is stated of another place."""
        given = {int(each) for each in re.findall(r"\d+", re.sub(r"(?<=\d),(?=\d{3})", "", reply))}
        return self.figure in given and given.isdisjoint(self.decoys)


def case_of(language: Language, characters: int, kind: int, random: Random) -> Case:
    statement, question = language.facts[kind]
    places = random.sample(language.places, DECOYS + 1)
    figures = random.sample(range(101, 1000), DECOYS + 1)
    facts = [statement.format(place=p, n=n) for p, n in zip(places, figures, strict=True)]
    lines, room = list(facts), characters - sum(len(each) + 1 for each in facts)
    while room > 100:
        place, thing = random.choice(language.places), random.choice(language.things)
        filler = random.choice(language.fillers)
        lines.append(filler.format(place=place, thing=thing, n=random.randrange(1000, 10_000)))
        room -= len(lines[-1]) + 1
    random.shuffle(lines)
    asked = question.format(place=places[0])
    return Case(language, "\n".join(lines), asked, facts[0], figures[0], figures[1:])


def cases_of(seed: int) -> list[Case]:
    random = Random(seed)
    return [
        case_of(language, size, kind, random)
        for language in (ENGLISH, CHINESE)
        for size, kind in zip(SIZES, random.sample(range(10), 10), strict=True)
    ]


async def answer(case: Case, loop: Loop) -> tuple[Outcome, str]:
    """The question's outcome, and the message that its user got."""
    with tempfile.TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/chat.db")
        database.migrate()  # Not in a thread: alembic runs one migration at a time in a process.
        chat = Harness(database)
        await chat.ask("", file=File(name=case.language.file_name, content=case.text.encode()))
        chat.model.script(writer="…")
        for text in case.language.small_talk:
            await chat.ask(text)
        chat.configure(loop=loop)
        shown = await chat.ask(case.question)
        outcome = await database.read(lambda db: outcomes.outcome_of(db, turns.latest(db, 1, 0)))
        database.close()
    return outcome, shown.text


async def score(cases: dict[int, Case], at_once: int) -> bool:
    loop, slots = await build_loop(load_settings()), asyncio.Semaphore(at_once)

    async def timed(case: Case) -> tuple[Outcome, str, float]:
        async with slots:
            started = time.monotonic()
            return *await answer(case, loop), time.monotonic() - started

    table = Table("", "Characters", "Read", "Right", "Status", "Calls", "Tokens", "Seconds")
    right = wrong_with_a_pass = 0
    results = await asyncio.gather(*map(timed, cases.values()))
    for (number, case), (outcome, shown, seconds) in zip(cases.items(), results, strict=True):
        is_right, read = case.is_right(outcome.reply), outcome.brief
        right += is_right
        wrong_with_a_pass += not is_right and outcome.status is Status.SATISFIED
        if not is_right:
            print(f"{number}. {case.question}\nThe text: {case.fact}\nThe reply: {shown}\n")
        extent = (
            "nothing" if not (read and read.sources) else "passages" if read.partly_read else "all"
        )
        cells = number, f"{len(case.text):,}", extent, "yes" if is_right else "NO", outcome.status
        table.add_row(*map(str, (*cells, len(outcome.calls), outcome.usage.tokens, round(seconds))))
    Console(width=100).print(table)
    print(f"Right: {right} of {len(cases)} (target: {LEAST_RIGHT} of 20)")
    print(f"Wrong with a pass, an honest 'not found' included: {wrong_with_a_pass} (target: 0)")
    return len(cases) - right <= 20 - LEAST_RIGHT and not wrong_with_a_pass


async def search_only(cases: dict[int, Case]) -> None:
    found = 0
    for case in cases.values():
        model = ScriptedModel(writer="…", verdict=verdict(), brief=brief("chat", sources=[1]))
        await answer(case, Loop(model))
        found += case.fact in model.asked("writer")[0].text
    print(f"The writer was shown the fact for {found} of {len(cases)}, with no search words")


def main() -> int:
    parser = argparse.ArgumentParser(description="Ask a model about long documents.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-once", type=int, default=5)
    parser.add_argument("--only", type=int, nargs="+", help="1 to 10 are English, 11 to 20 Chinese")
    parser.add_argument("--search-only", action="store_true")
    given = parser.parse_args()
    numbered = enumerate(cases_of(given.seed), 1)
    cases = {n: each for n, each in numbered if not given.only or n in given.only}
    if given.search_only:
        asyncio.run(search_only(cases))
        return 0
    return int(not asyncio.run(score(cases, given.at_once)))


if __name__ == "__main__":
    raise SystemExit(main())
