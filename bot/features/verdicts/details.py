"""The Details page of /verdicts: how the message was read, what the writer had, and the cost."""

from collections.abc import Iterator

from bot.catalogue import Words, describe
from bot.core.cards import Block, bold, folded, italic, joined, shortened, titled
from loop.records import Brief, Outcome
from loop.rubric import FREE_VERSE, Rubric, demands_of


def details(words: Words, outcome: Outcome) -> Iterator[Block]:
    yield _brief(words, outcome.brief, outcome.rubric) if outcome.brief else []
    tools = dict.fromkeys(name for each in outcome.rounds for name in each.tools_used)
    yield titled(words("verdicts.tools"), [[words.listed(tools)]] if tools else [])
    for shown in dict.fromkeys(one for each in outcome.rounds for one in each.injections):
        yield titled(words("verdicts.injected", source=shown.source), [[folded(shown.content)]])
    yield [italic(_spending(words, outcome))]


def _brief(words: Words, brief: Brief, rubric: Rubric) -> Block:
    new = {*brief.demands, *(each.quote for each in brief.limits)}
    earlier = [each.name for each in demands_of(rubric) if each.name not in new]
    form = brief.unchecked if brief.form == FREE_VERSE and brief.unchecked else brief.form
    lines = words.listed(brief.lines)
    asked = [
        words(f"brief.intent.{brief.intent}"),
        shortened(form, 60),
        words("brief.count", count=brief.count) if brief.count > 1 else "",
        words("brief.lines", lines=lines, count=len(brief.lines)) if lines else "",
    ]
    title: Block = [bold(words(f"brief.reader.{brief.reader}")), " · ".join(filter(None, asked))]
    return joined(
        [
            title,
            *([words("brief.limit", check=describe(words, each.check))] for each in brief.limits),
            *([words("brief.demand", demand=each)] for each in brief.demands),
            *([words("brief.once", demand=each)] for each in brief.once),
            *([words("brief.in_force", demand=each)] for each in earlier),
            *([words("brief.lifted", demand=each)] for each in brief.lifted_demands),
            [words("brief.failed", cause=words.failure(brief.failure))] if brief.failure else [],
        ]
    )


def _spending(words: Words, outcome: Outcome) -> str:
    usage = outcome.usage
    if not usage.calls:
        return ""
    models = words.listed(dict.fromkeys(call.model for call in outcome.calls))
    return words("verdicts.spending", models=models, count=usage.calls, tokens=usage.tokens)
