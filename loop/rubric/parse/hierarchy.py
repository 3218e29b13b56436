"""Says what each item of a tree is: the title, a dimension, a criterion, a level or a remark."""

from collections.abc import Sequence

from loop.rubric.parse.doubts import check_items, check_words
from loop.rubric.parse.levels import are_levels, counts_down, give_levels, is_ladder, is_named_level
from loop.rubric.parse.nesting import Tree
from loop.rubric.parse.sketch import DoubtError, Item, Sketch, as_shares
from loop.rubric.parse.vocabulary import QUALITY

_SMALL_SCALE = 10


def settle(tree: Tree, sketch: Sketch) -> None:
    items = _below_title(_under_plain_title(tree, sketch), sketch)
    if are_levels(items):
        if not sketch.name:
            raise DoubtError("levels of nothing")
        items = [Item(sketch.name, children=items)]
    if any(item.scored for item in items):
        _settle_all(items)
        if len(items) > 1 and sum(item.points for item in items) == 1:
            as_shares(items)
    else:
        _fold_details(items)
    check_items(items, sketch.total)
    sketch.items = items


def _under_plain_title(tree: Tree, sketch: Sketch) -> list[Item]:
    """A first line that is worth as much as all the others may be their title, or one of them."""
    lines, items = tree.root_lines, tree.roots
    if len(lines) < 3 or lines[0].marker or items[0].children or not items[0].worth:
        return items
    first, others = items[0], items[1:]
    if first.points != sum(item.points for item in others) or sketch.total == first.points * 2:
        return items
    if first.points == 100 or (lines[1].after_gap and not lines[2].after_gap):
        first.children = others
        return [first]
    if QUALITY.search(first.name) or (first.worth and first.worth.percent) or sketch.name:
        return items
    raise DoubtError("a title or a criterion")


def _below_title(items: list[Item], sketch: Sketch) -> list[Item]:
    must_pass = [item for item in items if item.must_pass and not item.scored]
    others = [item for item in items if not item.must_pass or item.scored]
    if len(others) != 1 or not others[0].children or others[0].must_pass:
        return items
    title = others[0]
    if title.scored and (
        are_levels(title.children, title.worth) or not any(each.scored for each in title.children)
    ):
        return items
    if title.worth and _may_be_neighbours(title, title.children):
        raise DoubtError(f"a title or a criterion: {title.name}")
    check_words(title)
    # Of a title and a lone heading under it, the second is kept as a description.
    words = [sketch.description, title.name if sketch.name else "", title.description]
    sketch.name, sketch.description = sketch.name or title.name, "\n".join(filter(None, words))
    if title.worth:
        sketch.state_total(title.points)
    return _below_title(title.children, sketch) + must_pass


def _settle_all(items: Sequence[Item]) -> None:
    ladders = [[child.points for child in item.children] for item in items]
    same_ladder = len(items) > 1 and all(each == ladders[0] for each in ladders)
    for item in items:
        _settle(item, same_ladder)
    if len(items) > 1 and items[-1].levels and not any(item.levels for item in items[:-1]):
        raise DoubtError("levels for the last criterion, or for all")


def _settle(item: Item, same_ladder: bool) -> None:
    parts = _without_remarks(item)
    adds_up = item.worth is not None and sum(part.points for part in parts) == item.points
    ladder = len(parts) > 1 and is_ladder(parts) and not adds_up
    if are_levels(parts, item.worth) or (ladder and any(_is_nil(part) for part in parts)):
        _take_as_levels(item, parts)
    elif ladder and (same_ladder or counts_down(parts)):
        raise DoubtError(f"levels or parts: {item.name}")
    elif item.worth and _may_be_neighbours(item, parts):
        raise DoubtError(f"a part or a neighbour: {item.name}")
    else:
        item.children = parts
        _settle_all(parts)


def _may_be_neighbours(item: Item, parts: Sequence[Item]) -> bool:
    """Parts that do not add up are believed only where the layout leaves no doubt."""
    scored = [part for part in parts if part.scored]
    in_percent = all(part.worth and part.worth.percent for part in scored)
    if len(scored) == 1 and scored[0].presumed:
        return True
    if sum(part.points for part in scored) in (item.points, 100 if in_percent else None):
        return False
    return len(scored) == 1 or any(part.presumed for part in scored)


def _without_remarks(item: Item) -> list[Item]:
    """Bullets without points describe their parent, unless points are missing from its sum."""
    parts = [child for child in item.children if child.scored or child.must_pass]
    if remarks := [child for child in item.children if not (child.scored or child.must_pass)]:
        if not item.worth or (parts and sum(part.points for part in parts) < item.points):
            raise DoubtError(f"parts without points: {item.name}")
        item.describe("\n".join(remark.text for remark in remarks))
    if parts and item.worth and not any(part.scored for part in parts):
        return [Item(item.name, worth=item.worth), *parts]
    return parts


def _is_nil(item: Item) -> bool:
    return item.worth is not None and item.points == 0


def _take_as_levels(item: Item, rungs: list[Item]) -> None:
    top = max(rung.points for rung in rungs)
    if any(child.scored for rung in rungs for child in rung.children):
        raise DoubtError(f"points within a level: {item.name}")
    if item.worth and top != item.points and top > _SMALL_SCALE:
        raise DoubtError(f"levels on another scale: {item.name}")
    for rung in rungs:
        check_words(Item("", rung.text.removeprefix(rung.name)) if is_named_level(rung) else rung)
    give_levels(item, rungs)
    item.children = []


def _fold_details(items: Sequence[Item]) -> None:
    """A checklist's groups become dimensions; anything deeper describes its item."""
    for child in (child for item in items for child in item.children):
        child.describe("\n".join(detail.text for detail in child.children))
        child.children = []
