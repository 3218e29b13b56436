"""What code points out to the judge, before that lists a draft's claims."""

from dataclasses import dataclass

from loop.evidence.code import blocks_of, parse_faults
from loop.evidence.given import all_given, strays
from loop.records import Working
from loop.rubric.model import form_of
from loop.turn import Turn
from loop.types import Fault


@dataclass(frozen=True)
class Leads:
    strays: list[str]
    """Figures, quotations and names that stand in no source."""
    broken: dict[int, Fault]
    """The blocks of code that do not parse, by their numbers."""
    has_python: bool
    workings: tuple[Working, ...]


def leads_for(turn: Turn, draft: str, workings: tuple[Working, ...]) -> Leads | None:
    """None where the judge is to list no claims: for verse, and for a text that is graded."""
    if not turn.plan.task or form_of(turn.plan.rubric):
        return None
    blocks = blocks_of(draft)
    return Leads(
        strays=strays(draft, turn),
        broken=parse_faults(blocks, all_given(turn)),
        has_python=any(each.language == "python" for each in blocks),
        workings=workings,
    )
