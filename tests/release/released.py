"""Reads the data files of the release."""

import json
from pathlib import Path

HERE = Path(__file__).parent
PROMPTS = HERE / "prompts"

HAIKU = "Cold rain on the roof\nthe old dog dreams by the stove\nleaves drift past the door"
LONG_HAIKU = HAIKU.replace("Cold rain on the roof", "Cold rain is on the tin roof")
RUBRIC = """Essay rubric (50 points, pass mark 35)
- Argument: 30 points
- Style: 20 points
Deduct 2 points if there is no title."""

_KEYED_BY_NAME = ("_100", "summary.deductions", "summary.criteria", "summary.dimensions")


def lines(name):
    return (HERE / name).read_text("utf-8").splitlines()


def json_keys(value, place="$"):
    """Each object's place with each of its keys, as in ("$.rounds[]", "draft")."""
    if isinstance(value, list):
        return {pair for each in value for pair in json_keys(each, f"{place}[]")}
    if not isinstance(value, dict):
        return set()
    if place.endswith(_KEYED_BY_NAME):
        return json_keys(list(value.values()), place)
    inner = (json_keys(each, f"{place}.{key}") for key, each in value.items())
    return {(place, key) for key in value}.union(*inner)


def lost_keys(output, text):
    """The keys that the release gave in this output, and that the JSON in `text` lacks."""
    rows = [line.split() for line in lines("json_keys.txt")]
    released = {(place, key) for name, place, *keys in rows if name == output for key in keys}
    assert released, f"no keys are recorded for {output}"
    return released - json_keys(json.loads(text))


def marked_prompts(folder):
    """Copy the release's prompts, with a mark in each template that shows where it was used."""
    for path in PROMPTS.rglob("*.*"):
        name = path.relative_to(PROMPTS).as_posix()
        mark = f"[old {name}]" if path.suffix == ".md" else ""
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(mark + path.read_text("utf-8"), "utf-8")
    return folder
