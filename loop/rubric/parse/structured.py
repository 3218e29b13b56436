"""Reads a rubric from parsed JSON or YAML: our export, two other tools' files, or plain keys."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from loop.rubric.model import Cap, Deduction, Rubric
from loop.rubric.parse.assembly import assemble
from loop.rubric.parse.doubts import check_items
from loop.rubric.parse.entries import read_entries
from loop.rubric.parse.fields import Fields, as_text, as_worth
from loop.rubric.parse.headers import Role
from loop.rubric.parse.levels import give_levels
from loop.rubric.parse.own_format import import_printed, import_rubric, is_export
from loop.rubric.parse.sketch import DoubtError, Item, Sketch, Worth, as_shares
from loop.rubric.scoring import HUNDRED
from loop.rubric.validation import check_count
from loop.text.json_yaml import MAX_DEPTH

_PARTS = (
    "dimensions criteria categories sections items subcriteria rubric 维度 评分项 评分标准 细则"
)
_POINTS = f"{Role.POINTS.value} {Role.WEIGHT.value}"
_TOTAL = "total totalpoints totalscore fullscore fullmarks maxscore maxpoints outof 满分 总分"
_PASS_MARK = "passmark passscore passingscore pass passing threshold 及格 及格线 及格分 合格线"


def read_document(document: Any) -> Rubric:
    if is_export(document):
        return import_rubric(document)
    if printed := import_printed(document):
        return printed
    if isinstance(document, list):
        document = {"criteria": document}
    fields = Fields(document)
    if fields.has("globalrules"):
        sketch = _weighted_dimensions(fields)
    elif fields.has("assert"):
        sketch = _assertions(fields)
    elif fields.has("tests"):
        sketch = _only_test(fields)
    elif list(document) == ["rubric"] and isinstance(document["rubric"], dict):
        sketch = _plain(document["rubric"])
    else:
        sketch = _plain(document)
    if not sketch.items:
        raise DoubtError("no criteria")
    return assemble(sketch)


def _weighted_dimensions(fields: Fields) -> Sketch:
    """Dimensions as shares of a full score, with criteria that weigh the same within each."""
    rules, task = Fields(fields.take("globalrules")), Fields(fields.take("taskspecificrule"))
    sketch = Sketch(total=rules.figure("fullscore"), pass_mark=rules.worth(_PASS_MARK))
    sketch.ratings = _ratings(rules.take("ratingscores"))
    dimensions = {item.name: item for item in _items(rules.take("dimensionweights"))}
    for entry in map(Fields, task.entries("evaluationlist")):
        criterion = Item(entry.text("criterion"), entry.text("description"), id=entry.text("id"))
        if (dimension := dimensions.get(entry.text("dimension"))) is None:
            raise DoubtError("a criterion of no dimension")
        dimension.children.append(criterion)
        entry.finish()
    sketch.items = list(dimensions.values())
    sketch.deductions = [_deduction(each) for each in task.entries("formalrequirementscheck")]
    for each in (fields, rules, task):
        each.finish()
    if not all(item.children for item in sketch.items):
        raise DoubtError("a dimension without criteria")
    if sum(item.points for item in sketch.items) == HUNDRED:
        as_shares(sketch.items)
    _weigh(sketch.items)
    return sketch


def _only_test(fields: Fields) -> Sketch:
    """A whole promptfoo configuration. Several tests would be several rubrics."""
    tests = fields.entries("tests")
    fields.finish(ignoring="description prompts providers")
    if len(tests) != 1:
        raise DoubtError("not one test")
    test = Fields(tests[0])
    if "{{" in str(tests[0].get("assert")):
        raise DoubtError("criteria with variables")
    test.take("vars")
    return _assertions(test)


def _assertions(fields: Fields) -> Sketch:
    """A promptfoo test: weights that default to 1, and a threshold from 0 to 1."""
    sketch = Sketch(name=fields.text("description"), total=HUNDRED)
    if (threshold := fields.figure("threshold")) is not None:
        sketch.pass_mark = Worth(threshold * 100 if threshold <= 1 else threshold)
    for entry in map(Fields, fields.entries("assert")):
        if entry.text("type") not in ("llm-rubric", "g-eval"):
            raise DoubtError("an assertion that is no criterion")
        value, metric = entry.text("value"), entry.text("metric")
        weight = entry.worth("weight") or Worth(Decimal(1))
        sketch.items.append(Item(metric or value, value if metric else "", weight))
        entry.finish(ignoring="provider")
    fields.finish()
    as_shares(sketch.items)
    return sketch


def _plain(document: dict[str, Any]) -> Sketch:
    fields = Fields(document)
    sketch = Sketch(total=fields.figure(_TOTAL), pass_mark=fields.worth(_PASS_MARK))
    if fields.has(_PARTS):
        sketch.name, sketch.description = fields.text("name title 名称"), fields.text("description")
        sketch.items = _items(fields.take(_PARTS))
        sketch.ratings = _ratings(fields.take("ratings"))
        sketch.deductions = [_deduction(each) for each in fields.entries("deductions")]
        sketch.caps = [_cap(each) for each in fields.entries("caps")]
        fields.finish(ignoring="warnings origin version $schema")
    elif sketch.total is None and sketch.pass_mark is None:
        sketch.items = _items(document)
        if not all(item.scored for item in sketch.items):
            raise DoubtError("keys that may not be criteria")
    if sketch.pass_mark and 0 < sketch.pass_mark.points < 1:
        sketch.pass_mark = Worth(sketch.pass_mark.points * 100, percent=True)
    _weigh(sketch.items)
    # A printed checklist gives each item 0 points and the total as null; any other 0 is a mistake.
    if (
        sketch.total is None
        and Fields(document).has("total")
        and all(map(_weightless, sketch.items))
    ):
        return replace(sketch, items=[_unscored(item) for item in sketch.items])
    check_items(sketch.items, sketch.total)
    return sketch


def _items(value: Any, depth: int = 0) -> list[Item]:
    if depth > MAX_DEPTH:
        raise DoubtError("nested too deeply")
    if isinstance(value, dict):
        check_count(len(value))
        return [_keyed_item(as_text(key), each, depth) for key, each in value.items()]
    if not isinstance(value, list | None):
        raise DoubtError("not a list")
    check_count(len(value or ()))
    return [item for each in value or () for item in _listed_items(each, depth)]


def _listed_items(value: Any, depth: int) -> list[Item]:
    if not isinstance(value, dict):
        return read_entries(as_text(value))
    fields = Fields(value)
    keys = f"{Role.NAME.value} {Role.GROUP.value} {Role.DESCRIPTION.value}"
    if len(value) == 1 and not fields.has(keys):
        return _items(value, depth + 1)
    return [_item(fields, "", depth)]


def _keyed_item(name: str, value: Any, depth: int) -> Item:
    """`Content: 20`, `Content: {points: 20}` or `Content: {Ideas: 10, Support: 10}`."""
    if isinstance(value, dict) and Fields(value).has(f"{_POINTS} {_PARTS} levels description"):
        return _item(Fields(value), name, depth)
    if isinstance(value, dict | list):
        return Item(name, children=_items(value, depth + 1))
    return Item(name, worth=as_worth(value))


def _item(fields: Fields, name: str, depth: int) -> Item:
    children = _items(fields.take(_PARTS), depth + 1)
    item = Item(
        name=name or fields.text(f"{Role.NAME.value} {Role.GROUP.value}"),
        description=fields.text(Role.DESCRIPTION.value),
        worth=fields.worth(_POINTS),
        must_pass=fields.truth(Role.MUST_PASS.value),
        id=fields.text("id"),
        children=children,
    )
    if not item.name:
        item.name, item.description = item.description, ""
    if rungs := _rungs(fields.take("levels ratings 等级")):
        give_levels(item, rungs)
    # Worked out again from the criterion's words.
    fields.finish(ignoring="aspects measured")
    return item


def _rungs(value: Any) -> list[Item]:
    if isinstance(value, dict):
        value = [
            {"points": key, "description": each}
            if key[:1].isdigit()
            else {"name": key, "points": each}
            for key, each in value.items()
        ]
    if not isinstance(value, list | None):
        raise DoubtError("not levels")
    rungs = []
    for fields in map(Fields, value or ()):
        worth, low = fields.worth(f"high {_POINTS}"), fields.figure("low min")
        if worth is None:
            raise DoubtError("a level without points")
        name, description = fields.text("name label level rating title"), fields.text("description")
        rungs.append(Item(name, description, worth if low is None else replace(worth, low=low)))
        fields.finish(ignoring="id")
    return rungs


def _weightless(item: Item) -> bool:
    return not item.points and all(map(_weightless, item.children))


def _unscored(item: Item) -> Item:
    return replace(item, worth=None, children=[_unscored(child) for child in item.children])


def _weigh(items: list[Item]) -> None:
    """Weights that add up to 1 are shares, and parts without points share their whole equally."""
    if sum(item.points for item in items) == 1 and len(items) > 1:
        as_shares(items)
    for item in items:
        if item.worth and item.points and not any(child.scored for child in item.children):
            for child in item.children:
                child.worth = replace(item.worth, points=item.points / len(item.children))


def _ratings(value: Any) -> dict[str, Decimal]:
    if not isinstance(value, dict | None):
        raise DoubtError("not ratings")
    return {item.name: item.points for item in _items(value)}


def _deduction(value: Any) -> Deduction:
    fields = Fields(value)
    field, deduct = fields.text("field"), fields.figure("deduct")
    if not field or deduct is None:
        raise DoubtError("a deduction without a field or an amount")
    deduction = Deduction(
        name=fields.text("name") or field,
        field=field,
        deduct=deduct,
        per=fields.figure("per"),
        min=fields.figure("min"),
        max=fields.figure("max"),
        max_deduction=fields.figure("maxdeduction"),
    )
    fields.finish()
    return deduction


def _cap(value: Any) -> Cap:
    fields = Fields(value)
    field, below, ceiling = fields.text("field"), fields.figure("below"), fields.figure("maxscore")
    if not field or below is None or ceiling is None:
        raise DoubtError("a cap without a field or a figure")
    cap = Cap(name=fields.text("name") or field, field=field, below=below, max_score=ceiling)
    fields.finish()
    return cap
