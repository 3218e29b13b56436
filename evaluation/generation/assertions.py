"""promptfoo's `__expected` cells, as checks and as demands for the judge."""

import re
from dataclasses import dataclass, field

from loop.checks import Check, count, parse_checks
from loop.types import BadInputError

_ASSERTION = re.compile(r"(not-)?([a-z][a-z0-9-]*)(?:\([\d.]+\))?\s*(?::(.*))?", re.DOTALL)
_RUBRICS = {"llm-rubric", "grade", "model-graded-closedqa", "g-eval"}
_REFERENCES = {"factuality", "model-graded-factuality"}
_CONTAINING = {"contains", "icontains", "contains-all", "icontains-all"}
_ANY = {"contains-any", "icontains-any"}
# A cell that begins with none of promptfoo's types is a text to equal, colon or no colon.
_OTHERS = re.compile(
    r"equals|starts-with|regex|javascript|python|ruby|fn|eval|file|webhook|similar|classifier|"
    r"cost|latency|levenshtein|bleu|gleu|meteor|moderation|guardrails|pi|select-best|max-score|"
    r"word-count|finish-reason|f-score|perplexity|search-rubric|"
    r"(?:is|contains|context|answer|rouge|perplexity|trace|trajectory|tool|conversation)-[\w-]+"
)
_TYPES = _RUBRICS | _REFERENCES | _CONTAINING | _ANY


@dataclass
class Expected:
    """What a reply is held to once it is written. The writer is shown none of it."""

    references: list[str] = field(default_factory=list)
    demands: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    """The types of the assertions that were not run."""

    def __bool__(self) -> bool:
        return bool(self.references or self.demands or self.checks)

    def add(self, assertion: str) -> None:
        match = _ASSERTION.fullmatch(assertion)
        negated, kind, value = False, "equals", assertion
        if match and (match[2] in _TYPES or _OTHERS.fullmatch(match[2])):
            negated, kind, value = bool(match[1]), match[2], (match[3] or "").strip()
        is_inline = not value.startswith("file://") and "{{" not in value
        if is_inline and value and not negated and kind in _RUBRICS | _REFERENCES:
            (self.demands if kind in _RUBRICS else self.references).append(value)
        elif is_inline and (checks := _checks(kind, value, negated=negated)):
            self.checks += checks
        else:
            self.unsupported.append("not-" * negated + kind)


def _checks(kind: str, value: str, *, negated: bool) -> tuple[Check, ...]:
    listed = (
        [each.strip() for each in value.split(",")] if kind[-4:] in {"-all", "-any"} else [value]
    )
    # "None of these" and "all of these" are a check for each; "any" and "not all" are not.
    if kind in (_ANY if negated else _CONTAINING) or (
        kind in _CONTAINING | _ANY and not listed[1:]
    ):
        most: dict[str, object] = {"max": 0} if negated else {}
        wanted: list[dict[str, object]] = [{"kind": "contains", "text": e} | most for e in listed]
    elif negated:
        return ()
    elif kind == "is-json" and not value:
        wanted = [{"kind": "json"}]
    elif kind == "starts-with":
        wanted = [{"kind": "starts_with", "text": value}]
    elif kind == "equals":
        length = {"kind": "count", "unit": "characters", "max": count(value, "characters")}
        wanted = [{"kind": "starts_with", "text": value}, length]
    else:
        return ()
    try:
        return parse_checks(wanted)
    except BadInputError:
        return ()
