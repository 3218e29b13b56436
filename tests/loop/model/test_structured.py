from decimal import Decimal
from typing import Annotated

import pytest
from pydantic import OnErrorOmit

from loop import Loop
from loop.model.structured import Keyed, Reply, Texts, one_of, steer
from tests.fakes.model_server import strict_schema_faults
from tests.fakes.scripted import ScriptedModel, verdict


class Stop(Reply):
    """Not for the model's eyes."""

    title: Annotated[str, steer(maxLength=5)]
    fare: Decimal | None = None


class Trip(Reply, title="trip"):
    unasked = frozenset({"note"})

    stops: Annotated[tuple[OnErrorOmit[Stop], ...], steer(maxItems=1)] = ()
    by: Annotated[str, one_of(["bus", "boat"], or_null=True)] = ""
    days: int = 1
    note: str = ""


def test_a_schema_is_whole_strict_and_in_the_order_of_the_fields():
    shape = Trip.shape()
    fields = shape.definition["properties"]
    assert (shape.name, list(fields)) == ("trip", ["stops", "by", "days"])
    assert strict_schema_faults(shape.definition) == []
    assert fields["stops"]["items"] == {
        "type": "object",
        "properties": {
            "title": {"type": "string", "maxLength": 5},
            "fare": {"type": ["number", "null"]},
        },
        "required": ["title", "fare"],
        "additionalProperties": False,
    }


def test_bounds_only_steer_and_one_bad_item_does_not_void_the_others():
    trip = Trip.read('{"stops": [{"title": "Kirkstall"}, {"fare": 2}, {"title": "Leeds"}]}')
    assert [each.title for each in trip.stops] == ["Kirkstall", "Leeds"]


@pytest.mark.parametrize("nothing", ["null", '""', "0", "[]", "false"])
def test_any_kind_of_nothing_leaves_a_field_at_its_default(nothing):
    assert Trip.read(f'{{"stops": {nothing}, "by": {nothing}}}') == Trip()


@pytest.mark.parametrize("text", ["No.", '{"days": "many"}', '{"days": 2'])
def test_what_is_said_but_cannot_be_read_voids_a_reply(text):
    assert Trip.read(text) is None


def test_keys_may_be_any_text_and_are_read_one_by_one():
    kind = Keyed.of("lines", {"1": Texts[str], "_a": Texts[str], "copy": int})
    assert kind.shape().definition["required"] == ["1", "_a", "copy"]
    said = kind.read('{"1": "one", "_a": ["two", 3], "copy": "x", "4": []}')
    assert said.entries() == {"1": ("one",), "_a": ("two",)}


async def test_the_brief_offers_no_empty_choice_which_gemini_would_refuse():
    model = ScriptedModel(writer="The Aire.", verdict=verdict())
    await Loop(model).run("Name a river")

    def choices(node):
        if isinstance(node, dict):
            yield from node.get("enum", ())
        if isinstance(node, dict | list):
            for inner in node.values() if isinstance(node, dict) else node:
                yield from choices(inner)

    offered = list(choices(model.asked("brief")[0].schema))
    assert "material" in offered and "" not in offered
