"""The rows of the evidence benchmark. In the two made here, the slips are planted by code."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from random import Random
from tomllib import loads

SEED = 23


@dataclass(frozen=True)
class Case:
    name: str
    request: str
    reply: str
    right: bool


def _sample(
    file: Path, is_right: Callable[[dict], bool | None], right: int, wrong: int
) -> list[Case]:
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    return [
        Case(each["id"], each["request"], each["response"], wanted)
        for wanted, count in ((True, right), (False, wrong))
        for each in Random(SEED).sample([row for row in rows if is_right(row) is wanted], count)
    ]


def summaries(data: Path) -> list[Case]:
    return _sample(data / "judging/summedits.jsonl", lambda row: row["label"] == "pass", 50, 50)


def worked_answers(data: Path) -> list[Case]:
    """The set has 13 right answers that were also reached rightly."""

    def is_right(row: dict) -> bool | None:
        return None if row["answer_right"] and row["label"] == "fail" else row["answer_right"]

    return _sample(data / "judging/bigbench-mistake.jsonl", is_right, 13, 27)


def _rounded(value: Decimal, places: str = "0.01") -> str:
    return f"{value.quantize(Decimal(places), ROUND_HALF_UP):,}"


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _some_day(random: Random) -> date:
    return date(2027, 1, 1) + timedelta(random.randrange(700))


# Each of these gives a question, and its answer with `slip` (0 or ±1) built in.


def _bill(random: Random, slip: int) -> tuple[str, str]:
    bill, people = Decimal(random.randrange(6000, 40000)) / 100, random.randrange(3, 10)
    each = bill * Decimal("1.125") / people + slip * Decimal("0.1")
    return (
        f"Dinner was £{bill:.2f} plus 12.5% service, split between {people}. What does each pay?",
        f"With the service, each of you pays £{_rounded(each)}.",
    )


def _interest(random: Random, slip: int) -> tuple[str, str]:
    saved, years = random.randrange(12, 90) * 100, random.randrange(4, 15)
    percent = Decimal(random.randrange(21, 60)) / 10
    total = saved * (1 + percent / 100) ** years + slip * 9
    return (
        f"What will ${saved:,} grow to in {years} years at {percent}%, compounded yearly?",
        f"It will grow to ${_rounded(total)}.",
    )


def _discount(random: Random, slip: int) -> tuple[str, str]:
    price, off = random.randrange(230, 990), random.choice([12, 18, 35])
    paid = Decimal(price) * (100 - off) / 100 * Decimal("1.06") + slip
    return (
        f"一件外套标价{price}元，先减{off}%，再按折后价加6%的税，要付多少钱？",
        f"一共要付{_rounded(paid)}元。",
    )


def _weekday(random: Random, slip: int) -> tuple[str, str]:
    start, days = _some_day(random), random.randrange(40, 200)
    end = start + timedelta(days)
    return (
        f"What date is {days} days after {_day(start)}?",
        f"That is {end + timedelta(slip):%A} {_day(end)}.",
    )


def _deadline(random: Random, slip: int) -> tuple[str, str]:
    end, weeks = _some_day(random), random.randrange(7, 30)
    return (
        f"The wedding is on {_day(end)}. Invitations go out {weeks} weeks before. When is that?",
        f"Send them on {_day(end - timedelta(7 * weeks + slip))}.",
    )


def _nights(random: Random, slip: int) -> tuple[str, str]:
    start, nights = _some_day(random), random.randrange(45, 300)
    return (
        f"I arrive {_day(start)} and leave {_day(start + timedelta(nights))}. How many nights?",
        f"You will stay {nights + slip} nights.",
    )


def _height(random: Random, slip: int) -> tuple[str, str]:
    feet, inches = random.randrange(4, 7), random.randrange(1, 12)
    height = (12 * feet + inches + slip) * Decimal("2.54")
    return f"What is {feet} ft {inches} in, in cm?", f"That is {_rounded(height, '0.1')} cm."


def _oven(random: Random, slip: int) -> tuple[str, str]:
    heat = random.randrange(250, 480)
    celsius = Decimal(heat - 32) * 5 / 9 + 3 * slip
    return f"What is {heat}°F in Celsius?", f"{heat}°F is about {_rounded(celsius, '1')}°C."


def _weight(random: Random, slip: int) -> tuple[str, str]:
    stone, pounds = random.randrange(8, 17), random.randrange(1, 14)
    kilos = (14 * stone + pounds + slip) * Decimal("0.45359237")
    return f"{stone} stone {pounds} lb in kg?", f"It comes to {_rounded(kilos, '0.1')} kg."


def _fuel(random: Random, slip: int) -> tuple[str, str]:
    miles, thirst = random.randrange(120, 900), Decimal(random.randrange(45, 95)) / 10
    litres = miles * Decimal("1.609344") * thirst / 100 + 2 * slip
    return (
        f"My car uses {thirst} litres per 100 km. How much fuel do I need for {miles} miles?",
        f"You need about {_rounded(litres, '0.1')} litres.",
    )


def everyday_sums(_: Path) -> list[Case]:
    random = Random(SEED)
    kinds = (
        _bill,
        _interest,
        _discount,
        _weekday,
        _deadline,
        _nights,
        _height,
        _oven,
        _weight,
        _fuel,
    )
    return [
        Case(f"{kind.__name__[1:]}-{number}", *kind(random, slip), right=not slip)
        for kind in kinds
        for number, slip in enumerate((0, 1, 0, -1, 0, 1), 1)
    ]


def functions(_: Path) -> list[Case]:
    listed = loads(Path(__file__).with_name("evidence_functions.toml").read_text("utf-8"))
    return [
        Case(name, each["request"], f"```python\n{_planted(each)}```", right="bug" not in each)
        for name, each in listed.items()
    ]


def _planted(function: dict) -> str:
    return function["code"].replace(*function["bug"]) if "bug" in function else function["code"]
