"""Reads text: its markup, sentences and script, quotes from it, and JSON, YAML or CSV in it."""

from loop.text.addresses import addresses_in, short_address
from loop.text.delimited import ending, records
from loop.text.json_yaml import parse_json, parse_yaml, unfenced
from loop.text.quotes import fence, locate
from loop.text.sentences import split_sentences

__all__ = [
    "addresses_in",
    "ending",
    "fence",
    "locate",
    "parse_json",
    "parse_yaml",
    "records",
    "short_address",
    "split_sentences",
    "unfenced",
]
