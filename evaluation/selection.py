"""Some of a set's rows, each tried once or several times."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from evaluation.results import Mark, R, Totals, Trial, Trouble
from evaluation.statistics import Coefficient, Rate, rate_of
from loop.types import Fault, Frozen


@dataclass(frozen=True)
class Selection(Generic[R]):
    trial: Trial[R]
    rows: Sequence[str]
    repeats: int = 1

    @property
    def result_type(self) -> type[R]:
        return self.trial.result_type

    @property
    def ids(self) -> list[str]:
        return list(self._rows_by_try)

    async def run(self, try_id: str, earlier: R | None) -> R:
        row_id = self._rows_by_try[try_id]
        result = await self.trial.run(row_id, earlier)
        if try_id == row_id:
            return result
        return result.model_copy(update={"id": try_id, "repeat_of": row_id})

    def summarise(self, results: Sequence[R]) -> Totals:
        summary = self.trial.summarise(results)
        if self.repeats == 1:
            return summary
        marks: dict[str, set[Mark | float | None]] = defaultdict(set)
        for each in results:
            if not each.lost:
                marks[each.row].add(each.score if each.status is Mark.RATED else each.status)
        firsts = self.trial.summarise([each for each in results if not each.repeat_of])
        widened: Totals = self._widened(summary, firsts)
        return widened.model_copy(update={"unsteady": sum(len(e) > 1 for e in marks.values())})

    def troubles(self, result: R) -> Iterable[tuple[Trouble, str | Fault]]:
        return self.trial.troubles(result)

    @cached_property
    def _rows_by_try(self) -> dict[str, str]:
        tries = ["", *(f" ×{number}" for number in range(2, self.repeats + 1))]
        return {row + suffix: row for row in self.rows for suffix in tries}

    def _widened(self, value: Any, of_firsts: Any) -> Any:
        """Rates count every try. Tests and coefficients, which need rows apart, take the first."""
        if isinstance(value, Rate):
            return rate_of(value.count, value.of, self.repeats)
        if isinstance(value, Coefficient):
            return of_firsts
        if not isinstance(value, Frozen | dict):
            return value
        firsts = dict(of_firsts or {})
        parts = {name: self._widened(each, firsts.get(name)) for name, each in dict(value).items()}
        if isinstance(value, dict):
            return parts
        if "p_value" in parts:
            parts["p_value"] = firsts.get("p_value", 1.0)
        return value.model_copy(update=parts)
