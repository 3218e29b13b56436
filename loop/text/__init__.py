"""Reads text: its markup, sentences and script, quotes from it, and JSON, YAML or CSV in it."""

from loop.text.delimited import ending, records
from loop.text.json_yaml import parse_json, parse_yaml, unfenced
from loop.text.quotes import fence, locate
from loop.text.sentences import split_sentences

__all__ = [
    "ending",
    "fence",
    "locate",
    "parse_json",
    "parse_yaml",
    "records",
    "split_sentences",
    "unfenced",
]
