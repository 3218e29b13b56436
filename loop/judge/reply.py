"""Reads the judge's ratings and typos, and keeps only what code can verify in the draft."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from loop.checks.typos import Typo, verified_typos
from loop.model.replies import read_json
from loop.records import Rating
from loop.rubric.model import ASKED, Criterion, Rubric, is_plain
from loop.rubric.scoring import is_band, is_met, level_percent, scale
from loop.text.quotes import verified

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
    weakest: str = ""
    absent: tuple[str, ...] = ()

    def hear(self, reply: str, rubric: Rubric, criteria: Sequence[Criterion], draft: str) -> None:
        answer = read_json(reply)
        fields = answer if isinstance(answer, Mapping) else {}
        entries = _by_id(fields.get("criteria"))
        if is_plain(rubric):
            entries = _plain_entries(entries, fields, reply, draft)
        for criterion in criteria:
            entry = entries.get(criterion.id)
            if isinstance(entry, Mapping) and (
                rating := self._rate(entry, criterion, rubric, draft)
            ):
                self.ratings[criterion.id] = rating
        self.weakest = self.weakest or "".join(verified(_text(fields.get("weakest")), draft)[:1])
        if self.typos is None and isinstance(typos := fields.get("typos"), list):
            self.typos = verified_typos(typos, draft)
        # The built-in rubric asks one thing, so a draft that does it shows that it can be done.
        disproved = is_plain(rubric) and any(each.met for each in self.ratings.values())
        self.impossible = "" if disproved else _text(fields.get("impossible"))

    def _rate(
        self, entry: Mapping[str, object], criterion: Criterion, rubric: Rubric, draft: str
    ) -> Rating | None:
        given = entry.get("evidence")
        offered = given if isinstance(given, list) else [given]
        found = [
            verified(each, draft) for each in offered if isinstance(each, str) and each.strip()
        ]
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
            met=is_met(name, percent),
            must_pass=criterion.must_pass,
            evidence=tuple(dict.fromkeys(piece for pieces in found for piece in pieces)),
            reasoning=_text(entry.get("reasoning")),
            gap=_text(entry.get("gap")),
        )


def _text(value: object) -> str:
    """Models write "N/A" where they were asked to leave a field empty."""
    text = value.strip() if isinstance(value, str) else ""
    return "" if _NOTHING.fullmatch(text[:40]) and len(text) <= 40 else text


def _by_id(criteria: object) -> Mapping[str, object]:
    if isinstance(criteria, list):
        return {str(each.get("id")): each for each in criteria if isinstance(each, Mapping)}
    return criteria if isinstance(criteria, Mapping) else {}


def _level(
    entry: Mapping[str, object], criterion: Criterion, rubric: Rubric
) -> tuple[str, Decimal] | None:
    """The rating and its percent; None unless it is on the scale, and any points in its band."""
    steps = scale(criterion, rubric)
    given = str(entry.get("rating")).strip().casefold() if "rating" in entry else None
    name = next((name for name in steps if name.casefold() == given), None)
    if name is None or entry["rating"] is None:
        return None
    level = next((level for level in criterion.levels if level.name == name), None)
    if level is None or not is_band(level):
        return name, steps[name]
    try:
        points = Decimal(str(entry.get("points")))
        in_band = level.low <= points <= level.high
    except InvalidOperation:
        return None
    return (name, level_percent(criterion, points)) if in_band else None


def _plain_entries(
    entries: Mapping[str, object], fields: Mapping[str, object], reply: str, draft: str
) -> Mapping[str, object]:
    """The shorter answers that the built-in rubric accepts too.

    A judge may quote the draft, so a pass in words that the draft itself holds is not believed.
    """
    markers = {marker.upper() for marker in _MARKER.findall(reply)}
    prose = _MARKER.sub("", reply).strip(" \n*_`.")
    is_prose = not reply.lstrip().startswith(("{", "```"))
    if "MORE" in markers and (is_prose or not entries):
        return {ASKED: {"rating": "D", "gap": prose}}
    if entries:
        return {} if is_prose and '"criteria"' in draft and f'"{ASKED}"' in draft else entries
    if isinstance(answered := fields.get("answered"), bool):
        if answered and is_prose and '"answered"' in draft:
            return {}
        said = "reasoning" if answered else "gap"
        return {ASKED: {"rating": "A" if answered else "D", said: fields.get("gapAnalysis")}}
    if markers and not _MARKER.search(draft):
        return {ASKED: {"rating": "A", "reasoning": prose}}
    return {}
