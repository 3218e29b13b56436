"""What the writer is told of a form before it drafts, and the tools that it gets for one."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import prosody
from loop.checks.form import as_fault
from loop.model.base import Message
from loop.prompting import Prompts
from loop.writer.tools import Tool, ToolResult
from prosody import Family, Pattern

_TUNES_OFFERED = 4
_LONGEST_OFFERED = 62
"""Characters. A long tune costs far more to state, and to get right."""
_REGULATED = ("五绝", "七绝", "五律", "七律")


_RHYMES_LISTED = 30


@dataclass(frozen=True)
class Guide:
    family: Family
    patterns: tuple[Pattern, ...]
    """One for a named form, a few to choose from for a family, none for free verse."""


@lru_cache(maxsize=64)
def guide(form: str | None) -> Guide | None:
    pattern = prosody.pattern(form) if form else None
    if pattern is None:
        return None
    if pattern.stanzas:
        return Guide(pattern.family, (pattern,))
    choices = (prosody.pattern(name) for name in _choices(pattern))
    return Guide(pattern.family, tuple(choice for choice in choices if choice))


def _choices(family: Pattern) -> tuple[str, ...]:
    if family.family is Family.CI:
        return tuple(islice(filter(_is_short, prosody.common_tunes()), _TUNES_OFFERED))
    if family.family is Family.SHI:
        # 律诗 and 绝句 each stand for the two forms whose names end as theirs begin.
        return tuple(name for name in _REGULATED if name[-1] == family.name[0]) or _REGULATED
    return ()


def _is_short(tune: str) -> bool:
    pattern = prosody.pattern(tune)
    return (
        pattern is not None and sum(len(line.tones) for line in pattern.lines) <= _LONGEST_OFFERED
    )


@lru_cache(maxsize=4)
def verse_tools(prompts: Prompts) -> tuple[Tool, ...]:
    def look_up_form(name: str) -> ToolResult:
        form = guide(name)
        patterns = form.patterns if form else ()
        cautions = tuple(
            Message(
                role="system",
                content=prompts.phrase("tool", "thin_tune", name=each.name, poems=each.poems),
            )
            for each in patterns
            if each.thin
        )
        nearest = () if patterns else prosody.suggest(name)
        content = prompts.render("tool_form.md", form=form, nearest=nearest)
        return ToolResult(content=content, messages=cautions)

    def find_rhymes(word: str) -> str:
        return prompts.render("tool_rhymes.md", rhymes=prosody.rhymes(word, _RHYMES_LISTED))

    def check_lines(poem: str, form: str) -> str:
        report = prosody.check(poem, form or None)
        faults = [as_fault(fault) for fault in report.faults]
        advice = [as_fault(each) for each in report.advice]
        return prompts.render("tool_check.md", faults=faults, advice=advice, form=report.form)

    return tuple(
        Tool.of(function, description=prompts.phrase("tool", function.__name__))
        for function in (look_up_form, find_rhymes, check_lines)
    )
