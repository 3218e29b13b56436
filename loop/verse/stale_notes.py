"""Drops a writer's notes that a repair, or a measured fault, has made untrue."""

import re
from collections.abc import Sequence

from loop.text.quotes import locate
from prosody import Report

_VOUCHES = re.compile(
    r"格律|平仄|[押用叶][韵韻]|[韵韻][脚腳部]|[平仄][韵韻]|正[格体體]|[双雙单單][调調]|[词詞][谱譜]"
    r"|正[韵韻]|平水[韵韻]|[十百][一二三四五六七八九]?字|\d+\s*字"
    r"|[评評][分审審]|\b(?:criteria|rubric|the review|score of)\b|\d ?/ ?100\b"
    r"|syllab|\b\d+(?:\s*[-–/]\s*\d+){2,}|rhym|iambic|pentameter|\bmet(?:er|re)\b"
    r"|\b(?:follows?|keeps? to|adheres? to|in)\b.{0,30}\b(?:form|structure|pattern)\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"[“「『\"‘]([^“”「」『』\"‘’\n]+)[”」』\"’]")
_SENTENCE = re.compile(r".+?(?:[。！？]+[”」』）)]*|[.!?]+[\"”’)]*(?:\s+|$)|$)")
_BARE_LABEL = re.compile(r"[\W_]*(?:[\w ]{1,12}[:：][\W_]*)?")


def without_stale_notes(
    text: str, report: Report, replaced: Sequence[str], *, by_sentence: bool
) -> str:
    """Keep the poem and its title; of the rest, keep what does not quote `replaced` or vouch."""
    if not report.lines:
        return text
    start = text.rfind("\n", 0, report.lines[0].start) + 1
    end = text.find("\n", report.lines[-1].end)
    poem = text[start:] if end < 0 else text[start:end]

    def is_stale(sentence: str) -> bool:
        quoted = [each for each in _QUOTED.findall(sentence) if not locate(each, poem)]
        return bool(_VOUCHES.search(sentence)) or any(
            locate(old, sentence) or any(locate(each, old) for each in quoted) for old in replaced
        )

    def cleaned(line: str) -> str:
        notes = _SENTENCE.findall(line) if by_sentence else [line]
        return "".join(each for each in notes if not is_stale(each)).rstrip()

    before = [
        line if report.title and locate(report.title, line) else cleaned(line)
        for line in text[:start].split("\n")
    ]
    notes = text[start + len(poem) :].split("\n")
    after = [cleaned(line) for line in notes]
    if after != [line.rstrip() for line in notes]:
        # A rule or a heading such as "Notes:" goes with the last of its notes.
        while after and _BARE_LABEL.fullmatch(after[-1]):
            after.pop()
    head, tail = (re.sub(r"\n{3,}", "\n\n", "\n".join(part)) for part in (before, after))
    return (head + poem + tail).strip("\n")
