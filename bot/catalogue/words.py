"""Looks a sentence up and fills it in.

The TOML files of a language's folder are merged, and a key is the dotted path to an entry. An
entry is a `str.format` template, or a table of `one` and `other` chosen by the value `count`.
`{unit:@unit}` stands for the entry `unit.<value>`, so that values are translated too.
`{names:list}` takes items joined by ", ", and joins Chinese ones by 、 instead.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loop.checks import Check
    from loop.model import Failure
    from loop.types import Fault, Notice

LANGUAGES = ("en", "zh")

_COMMA_AFTER_CHINESE = re.compile(r"(?<=[\u3400-\u9fff\U00020000-\U0003ffff]), ")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield prefix + name, entry
        else:
            yield from _flatten(entry, f"{prefix}{name}.")


@cache
def entries(language: str) -> Mapping[str, str]:
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    return dict(pair for file in files for pair in _flatten(tomllib.loads(file.read_text("utf-8"))))


@dataclass(frozen=True)
class Words(Formatter):
    language: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        known = entries(self.language)
        if key not in known:
            singular = values.get("count") == 1 and f"{key}.one" in known
            key += ".one" if singular else ".other"
        return self.vformat(known[key], (), values)

    def format_field(self, value: object, format_spec: str) -> str:
        if format_spec.startswith("@"):
            return entries(self.language).get(f"{format_spec[1:]}.{value}", str(value))
        if format_spec == "list":
            return _COMMA_AFTER_CHINESE.sub("、", str(value))
        if isinstance(value, Decimal) and not format_spec:
            return f"{value.normalize():f}"
        return format(value, format_spec)

    def listed(self, items: Iterable[object]) -> str:
        """Joined by the language's comma."""
        return self("standing.comma").join(map(str, items))

    def notice(self, notice: "Notice") -> str:
        return self(f"notice.{notice.code}", **notice.values)

    def fault(self, fault: "Fault") -> str:
        where = {"line": fault.line, "text": fault.text}
        sentence = self(f"fault.{fault.code}", **where | fault.values)
        return self("scope.within", part=fault.within, fault=sentence) if fault.within else sentence

    def failure(self, failure: "Failure") -> str:
        where = {"host": failure.host, "model": failure.model, "detail": failure.detail}
        if failure.cut_to:
            return self("failure.prompt_cut", tokens=failure.cut_to, **where)
        if failure.served:
            served = ", ".join(failure.served)
            where["detail"] = self("failure.served", models=served, detail=failure.detail)
        return self(f"failure.{failure.kind}", **where).strip()


def words_for(locale: str, chosen: str | None = None) -> Words:
    """The language that was chosen, else that of a locale such as `zh-hans`, else English."""
    reported = locale[:2].lower()
    return Words(chosen or (reported if reported in LANGUAGES else "en"))


def describe(words: Words, check: "Check") -> str:
    """What the check asks for, as a phrase: "at most 50 words"."""
    # Not at the top: `redraft --help` needs words, and no checks.
    from loop.checks import scope_of, stated

    statement = stated(check)
    phrase, scope = words(f"check.{statement.code}", **statement.values), scope_of(check)
    return words(f"scope.{scope.code}", check=phrase, **scope.values) if scope else phrase
