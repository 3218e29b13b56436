"""What the writer is told of a form before it drafts, and the tools that it gets for one."""

from dataclasses import dataclass
from functools import lru_cache

import prosody
from loop.checks.form import as_fault
from loop.model.base import Message
from loop.prompting import Prompts
from loop.tools import Tool, ToolResult
from prosody import Family, Pattern

_MOST_PATTERNS = 6
_SHORT_TUNES = 4
_REGULATED = ("五绝", "七绝", "五律", "七律")
_RHYMES_LISTED = 30


@dataclass(frozen=True)
class Guide:
    family: Family
    patterns: tuple[Pattern, ...]
    """A named form's variants, a few forms to choose from for a family, none for free verse."""
    is_open: bool = False
    """The writer is to choose among forms."""


@lru_cache(maxsize=64)
def guide(form: str | None, tunes: tuple[str, ...] = (), *, small: bool = False) -> Guide | None:
    """`tunes` are offered for a ci in any tune. A `small` model gets less to read."""
    pattern = prosody.pattern(form) if form else None
    if pattern is None:
        return None
    if pattern.stanzas:
        return Guide(
            pattern.family, prosody.patterns(pattern.name)[: 1 if small else _MOST_PATTERNS]
        )
    names: tuple[str, ...] = ()
    if pattern.family is Family.CI:
        names = (tunes or prosody.common_tunes())[: _SHORT_TUNES if small or not tunes else None]
    elif pattern.family is Family.SHI:
        # 律诗 and 绝句 each stand for the two forms whose names end as theirs begin.
        names = tuple(name for name in _REGULATED if name[-1] == pattern.name[0]) or _REGULATED
    terms = pattern.name.partition(" ")[2]
    choices = tuple(filter(None, (prosody.pattern(f"{name} {terms}") for name in names)))
    return Guide(pattern.family, choices, is_open=bool(choices))


def example_of(form: Guide, prompts: Prompts) -> str:
    """A poem in the same form, if there is one: another form's would mislead."""
    names = [each.name.partition(" ")[0] for each in form.patterns]
    if prompts.has(file := f"examples/{form.family}.md"):
        text = prompts.render(file)
        if (
            form.is_open
            or prompts.is_overridden(file)
            or prosody.check(text, form.family).form in names
        ):
            return text
    return next(filter(None, map(prompts.table("example").get, names)), "")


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
