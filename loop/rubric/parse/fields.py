"""A JSON or YAML object whose every key must be accounted for."""

from decimal import Decimal
from typing import Any

from loop.rubric.figures import half_width
from loop.rubric.parse.entries import worth_of
from loop.rubric.parse.headers import plain_key, truth_of
from loop.rubric.parse.sketch import DoubtError, Worth


class Fields:
    """Keys are asked for as words, any of which will do: `take("passmark threshold")`."""

    def __init__(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise DoubtError("not an object")
        self._left = {plain_key(str(key)): each for key, each in value.items()}
        if len(self._left) < len(value):
            raise DoubtError("a key twice")

    def has(self, keys: str) -> bool:
        return any(key in self._left for key in keys.split())

    def take(self, keys: str) -> Any:
        return next((self._left.pop(key) for key in keys.split() if key in self._left), None)

    def text(self, keys: str) -> str:
        return as_text(self.take(keys))

    def worth(self, keys: str) -> Worth | None:
        return as_worth(self.take(keys))

    def figure(self, keys: str) -> Decimal | None:
        worth = self.worth(keys)
        return worth.points if worth else None

    def truth(self, keys: str) -> bool:
        return truth_of(self.text(keys))

    def entries(self, keys: str) -> list[Any]:
        value = self.take(keys) or []
        if not isinstance(value, list):
            raise DoubtError("not a list")
        return value

    def finish(self, ignoring: str = "") -> None:
        unread = [key for key, value in self._left.items() if value and key not in ignoring.split()]
        if unread:
            raise DoubtError(f"unknown keys: {unread}")


def as_text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise DoubtError("not text")
    return "" if value is None else str(value).strip()


def as_worth(value: Any) -> Worth | None:
    text = half_width(f"{value:.6f}" if isinstance(value, float) else as_text(value))
    if text in ("", "null", "~"):
        return None
    if (
        worth := worth_of(text.rstrip("0").rstrip(".") if isinstance(value, float) else text)
    ) is None:
        raise DoubtError(f"not a figure: {text}")
    return Worth(worth.points, worth.low, worth.percent)
