"""Reads the judge's ratings and typos, and keeps only what code can verify in the draft."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from loop.checks.typos import Typo, verified_typos
from loop.judge.answer import Answer, Claimed, Rated
from loop.records import Claim, Rating
from loop.rubric.model import ASKED, Criterion, Rubric, is_plain
from loop.rubric.scoring import is_band, is_met, level_percent, scale
from loop.text.quotes import verified

_MOST_CLAIMS = 24
_MARKER = re.compile(r"VERDICT\W{1,8}(DONE|MORE)\b", re.IGNORECASE)
_NOTHING = re.compile(
    r"\W*(?:n/?a|none|null|nil|no|false|nothing|no gaps?|not (?:applicable|impossible)"
    r"|无|無|否|没有|暂无|不适用)?\W*",
    re.IGNORECASE,
)


@dataclass
class Opinion:
    """What the judge has said of one draft, over one call or two."""

    ratings: dict[str, Rating] = field(default_factory=dict)
    typos: tuple[Typo, ...] | None = None
    impossible: str = ""
    quotes: int = 0
    invented_quotes: int = 0
    author: str = ""
    weakest: str = ""
    absent: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    excerpts: tuple[int, ...] = ()

    def add(
        self, answer: Answer, rubric: Rubric, criteria: Sequence[Criterion], draft: str
    ) -> None:
        entries = _plain_entries(answer, draft) if is_plain(rubric) else answer.criteria.entries()
        for criterion in criteria:
            entry = entries.get(criterion.id)
            if entry and (rating := self._rate(entry, criterion, rubric, draft)):
                self.ratings[criterion.id] = rating
        self.author = self.author or answer.author.strip()
        self.weakest = self.weakest or "".join(verified(_text(answer.weakest), draft)[:1])
        if self.typos is None and answer.typos is not None:
            self.typos = verified_typos(answer.typos, draft)
        # The built-in rubric asks one thing, so a draft that does it shows that it can be done.
        disproved = is_plain(rubric) and any(each.met for each in self.ratings.values())
        self.impossible = "" if disproved else _text(answer.impossible)

    def add_claims(self, answer: Answer, draft: str) -> None:
        self.claims = tuple(
            filter(None, (_claim(each, draft) for each in answer.claims[:_MOST_CLAIMS]))
        )
        self.excerpts = answer.excerpts

    def _rate(
        self, entry: Rated, criterion: Criterion, rubric: Rubric, draft: str
    ) -> Rating | None:
        found = [verified(each, draft) for each in entry.evidence if each.strip()]
        self.quotes += len(found)
        self.invented_quotes += found.count(())
        rated = _level(entry, criterion, rubric)
        if rated is None or (found and not any(found)):
            return None
        name, percent = rated
        return Rating(
            id=criterion.id,
            name=criterion.name,
            rating=name,
            percent=percent,
            met=is_met(rubric, criterion, name, percent),
            must_pass=criterion.must_pass,
            evidence=tuple(dict.fromkeys(piece for pieces in found for piece in pieces)),
            reasoning=_text(entry.reasoning),
            gap=_text(entry.gap),
        )


def _claim(said: Claimed, draft: str) -> Claim | None:
    """The claim, if its quote is in the draft. With a program, `stated` is looked up later."""
    quote = " … ".join(verified(said.quote, draft)) or (said.program and said.stated)
    fields = {"quote": quote, "evidence": _text(said.evidence), "program": _text(said.program)}
    return Claim.model_validate(dict(said) | fields) if quote else None


def _text(value: str) -> str:
    """Models write "N/A" where they were asked to leave a field empty."""
    text = value.strip()
    return "" if _NOTHING.fullmatch(text[:40]) and len(text) <= 40 else text


def _level(entry: Rated, criterion: Criterion, rubric: Rubric) -> tuple[str, Decimal] | None:
    """The rating and its percent; None unless it is on the scale, and any points in its band."""
    steps = scale(criterion, rubric)
    name = next((name for name in steps if name.casefold() == entry.rating.casefold()), None)
    if name is None:
        return None
    level = next((level for level in criterion.levels if level.name == name), None)
    if level is None or not is_band(level):
        return name, steps[name]
    if entry.points is None or not level.low <= entry.points <= level.high:
        return None
    return name, level_percent(criterion, entry.points)


def _plain_entries(answer: Answer, draft: str) -> Mapping[str, Rated]:
    """The shorter answers that the built-in rubric accepts too.

    A judge may quote the draft, so a pass in words that the draft itself holds is not believed.
    """
    reply, entries = answer.written, answer.criteria.entries()
    markers = {marker.upper() for marker in _MARKER.findall(reply)}
    prose = _MARKER.sub("", reply).strip(" \n*_`.")
    is_prose = not reply.lstrip().startswith(("{", "```"))
    if "MORE" in markers and (is_prose or not entries):
        return {ASKED: Rated(rating="D", gap=prose)}
    if entries:
        return entries
    if answer.answered is False:
        return {ASKED: Rated(rating="D", gap=answer.gap_analysis)}
    if answer.answered:
        return {ASKED: Rated(rating="A", reasoning=answer.gap_analysis)}
    if markers and not _MARKER.search(draft):
        return {ASKED: Rated(rating="A", reasoning=prose)}
    return {}
