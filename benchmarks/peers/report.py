"""The results as Markdown tables, and the targets as met or missed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from statistics import median, quantiles

from benchmarks.peers.cases import FAULTY, SOUND, Case
from benchmarks.peers.environments import DEEPAGENTS, FLOOR, PEERS, Contender
from benchmarks.peers.running import Result

Measured = Mapping[Contender, Sequence[Result]]

_OPTIONAL = ("response_format", "tools")
_MOST_TIME = 1.4
_TARGETS = {FAULTY: (4, PEERS), SOUND: (6, (DEEPAGENTS,))}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _compact(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def _size(result: Result) -> int:
    """As compact UTF-8, so that a client which escapes Chinese is not counted double."""
    return sum(_compact(json.loads(body)) for body in result.bodies)


def _ratios(measured: Measured, contender: Contender) -> list[float]:
    """Each job against the floor's of the same pass, which met the same load."""
    pairs = zip(measured[contender], measured[FLOOR], strict=True)
    return [own.cpu / floor.cpu for own, floor in pairs]


def costs(measured: Measured) -> str:
    def row(contender: Contender, results: Sequence[Result]) -> list[object]:
        low, middle, high = quantiles(_ratios(measured, contender), n=4)
        last, cpu = results[-1], median(each.cpu for each in results)
        sizes = [len(last.bodies), f"{_size(last):,}"]
        times = [f"{1000 * cpu:.1f}", f"{middle:.2f}x ({low:.2f} to {high:.2f})"]
        return [contender.name, *sizes, *times]

    header = ["", "Calls", "Request bytes", "CPU ms", "Own time (quartiles)"]
    return table(header, (row(*each) for each in measured.items()))


def waits(measured: Measured) -> str:
    def row(contender: Contender, results: Sequence[Result]) -> list[object]:
        chains = sorted({each.in_sequence for each in results})
        first_words = median(each.first_words for each in results)
        reply = median(each.wall for each in results)
        return [contender.name, " or ".join(map(str, chains)), f"{first_words:.2f}", f"{reply:.2f}"]

    header = ["", "Calls in sequence", "First words, s", "Reply, s"]
    return table(header, (row(*each) for each in measured.items()))


def targets(case: Case, measured: Measured, contender: Contender) -> list[str]:
    if case not in _TARGETS:
        return []
    most_calls, rivals = _TARGETS[case]
    ours = measured[contender][-1]
    met = {f"at most {most_calls} calls": len(ours.bodies) <= most_calls}
    for rival in rivals:
        met[f"fewer bytes than {rival.name}"] = _size(ours) < _size(measured[rival][-1])
    met[f"own time at most {_MOST_TIME}x"] = median(_ratios(measured, contender)) <= _MOST_TIME
    return [
        f"{contender.name}: {'met' if holds else 'MISSED'}: {target}"
        for target, holds in met.items()
    ]


def breakdown(result: Result) -> str:
    """Where the bytes of each call go."""

    def row(body: bytes) -> list[object]:
        asked = json.loads(body)
        system, *others = map(_compact, asked["messages"])
        schema, tools = (_compact(asked[key]) if key in asked else 0 for key in _OPTIONAL)
        name = asked["response_format"]["json_schema"]["name"] if schema else "writer"
        figures = (system, sum(others), schema, tools, _compact(asked))
        return [name, *(f"{each:,}" for each in figures)]

    header = ["Call", "System message", "Other messages", "Schema", "Tools", "All"]
    return table(header, map(row, result.bodies))


def ending(case: Case, result: Result) -> str:
    """What the caller is left with."""
    numbers = [number for number, draft in enumerate(case, 1) if draft.text == result.reply]
    got = f"draft {numbers[0]}" if numbers else "other text" if result.reply else "nothing"
    told = f", `{result.status}`" if result.status else ""
    outcome = f"raises `{result.error}`" if result.error else got + told
    return f"{outcome} ({len(result.bodies)})"
