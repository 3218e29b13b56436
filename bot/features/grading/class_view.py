"""How a class did: the spread of its marks, the mean of each part, and what is weak most often."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from statistics import mean, median
from zlib import crc32

from bot.catalogue import Words
from bot.core.cards import Block, code, shortened, titled
from bot.features.grading.marks import Mark, points_of
from bot.features.grading.report import bar
from loop.checks import without_context
from loop.records import Verdict
from loop.rubric import Criterion, two_places

_BINS = 5
_WIDEST_BIN = 12
_MOST_WEAKNESSES = 4
_MOST_TYPOS = 5
_WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")
_SAMPLE = 128
_FEWEST = 12
"""Two answers of a few words can be the same by chance."""
_SHARED = 0.6
"""A copy with one word in ten changed keeps about 70% of its runs of three words."""


class ClassView:
    """Takes one mark at a time, and keeps only its figures and a sample of its text."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._statuses: Counter[str] = Counter()
        self._scores: defaultdict[Decimal, list[Decimal]] = defaultdict(list)
        self._parts: defaultdict[tuple[str, str, Decimal], list[Decimal]] = defaultdict(list)
        self._levels: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._weaknesses: Counter[str] = Counter()
        self._advice: dict[str, str] = {}
        self._typos: Counter[str] = Counter()
        self._likeness = Likeness()
        self.graded = self.by_teacher = self.resubmitted = 0

    def add(self, mark: Mark) -> None:
        verdict = mark.verdict
        self._statuses[mark.status] += 1
        if verdict is None or not verdict.judged:
            return
        self.graded += 1
        self._likeness.add(shortened(mark.paper.pupil or mark.title, 40), mark.text)
        self.by_teacher += mark.paper.decision.is_marked
        self.resubmitted += mark.paper.replaces
        if score := verdict.score:
            self._scores[score.total].append(score.final)
            for each in score.dimensions:
                self._parts["", each.name, each.points].append(each.earned)
                for criterion in _criteria_within(mark, each.name):
                    earned = points_of(criterion, mark.percent(criterion.id))
                    self._parts[each.name, criterion.name, criterion.points].append(earned)
        else:
            for rating in verdict.ratings:
                self._levels[rating.name][rating.rating] += 1
        for name, advice in dict(self._weak_in(verdict)).items():
            self._weaknesses[name] += 1
            self._advice[name] = self._advice.get(name) or advice
        typos = map(without_context, verdict.typos)
        self._typos.update(f"{typo.quote} → {typo.correction}" for typo in typos)

    def summary_line(self) -> str:
        words = self._words
        parts = [words("grading.graded", done=self.graded, count=self._statuses.total())]
        if self._statuses["scored"] < self.graded:
            parts.append(words("grading.passed", count=self._statuses["satisfied"]))
        if len(self._scores) == 1 and self.graded > 1:
            [(total, scores)] = self._scores.items()
            parts.append(words("grading.mean", score=two_places(mean(scores)), total=total))
        return " · ".join(parts)

    def blocks(self) -> list[Block]:
        """Marks on different totals are never mixed."""
        words = self._words
        means = [
            bar(words, f"· {name}" if within else name, mean(got), most)
            for (within, name, most), got in self._parts.items()
        ]
        levels = [
            words("class.levels", name=name, levels=self._counted(counts))
            for name, counts in self._levels.items()
        ]
        counts = {"by_teacher": self.by_teacher, "resubmitted": self.resubmitted}
        alike = [[f"• {words.listed(names)}"] for names in self._likeness.alike]
        return [
            titled(words("class.alike"), alike),
            *(self._spread(total, scores) for total, scores in self._scores.items()),
            titled(words("class.by_criterion"), [[line] for line in means + levels]),
            titled(words("class.weaknesses"), [[line] for line in self._commonest()]),
            [" · ".join(words(f"class.{key}", count=n) for key, n in counts.items() if n)],
        ]

    def _weak_in(self, verdict: Verdict) -> Iterator[tuple[str, str]]:
        yield from ((each.name, each.gap) for each in verdict.ratings if not each.met)
        if score := verdict.score:
            yield from ((each.rule.name, "") for each in score.deductions if each.value)
            yield from [(score.cap.name, "")] if score.cap else []

    def _commonest(self) -> Iterator[str]:
        words = self._words
        for name, count in self._weaknesses.most_common(_MOST_WEAKNESSES):
            yield words("class.weakness", name=shortened(name, 60), count=count, of=self.graded)
            if advice := self._advice[name]:
                yield words("class.example", advice=shortened(advice, 160))
        if shared := Counter(
            {typo: n for typo, n in self._typos.most_common(_MOST_TYPOS) if n > 1}
        ):
            yield words("class.typos", typos=self._counted(shared))

    def _counted(self, counts: Counter[str]) -> str:
        return self._words.listed(f"{k} ×{n}" for k, n in counts.most_common())

    def _spread(self, total: Decimal, scores: list[Decimal]) -> Block:
        """A line for each fifth of the total, from the best that is reached to the worst."""
        words, step = self._words, total / _BINS
        bins = Counter(min(int(each / step), _BINS - 1) for each in scores)
        places = range(max(bins), min(bins) - 1, -1)
        labels = {n: words.format("{}+", two_places(n * step)) for n in places}
        width, scale = max(map(len, labels.values())), max(*bins.values(), _WIDEST_BIN)
        lines: list[Block] = [
            [code(label.rjust(width)), f" {'▰' * -(-bins[n] * _WIDEST_BIN // scale)} {bins[n]}"]
            for n, label in labels.items()
        ]
        figures = {"low": min(scores), "median": two_places(median(scores)), "high": max(scores)}
        return titled(
            words("class.spread", total=total), [[words("class.range", **figures)], *lines]
        )


def _criteria_within(mark: Mark, name: str) -> list[Criterion]:
    """The scored criteria of a dimension that has several."""
    parts = (c for each in mark.rubric.dimensions if each.name == name for c in each.criteria)
    scored = [each for each in parts if each.points and each.id in mark.criteria]
    return scored if len(scored) > 1 else []


class Likeness:
    """Finds the texts of a class that are nearly the same, from a small sample of each."""

    def __init__(self) -> None:
        self._groups: list[tuple[set[int], list[str]]] = []

    def add(self, name: str, text: str) -> None:
        words = _WORD.findall(text.casefold())
        runs = {crc32(" ".join(words[at : at + 3]).encode()) for at in range(len(words) - 2)}
        # The smallest hashes are the same sample in every text that has those runs.
        sample = set(heapq.nsmallest(_SAMPLE, runs))
        if len(sample) < _FEWEST:
            return
        for first, names in self._groups:
            if len(sample & first) >= _SHARED * max(len(sample), len(first)):
                names.append(name)
                return
        self._groups.append((sample, [name]))

    @property
    def alike(self) -> list[list[str]]:
        """The names of each set of texts that are nearly the same."""
        return [names for _, names in self._groups if len(names) > 1]
