"""What changed between two drafts: removed words struck out, new ones underlined."""

import re
from difflib import SequenceMatcher

from bot.core.cards import Span, Style, joined, spans_of

# A word where the script has words, and otherwise a character.
_TOKEN = re.compile(r"[^\W\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+|\s+|.")
_CONTEXT_TOKENS = 12
# Matching takes quadratic time at worst. Longer passages are shown as replaced whole.
_MOST_TOKENS = 1500
_LEAST_SHARED = 0.3


def changes(before: str, after: str) -> list[Span] | None:
    """The lines that differ; None where so little is left that it is a new draft."""
    old, new = ([line for line in text.splitlines() if line.strip()] for text in (before, after))
    passages, kept, kept_lines = [], 0, 0
    for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            kept += sum(map(len, old[i:j]))
            kept_lines += j - i
            continue
        pairs = zip(old[i:j], new[k:m], strict=True) if j - i == m - k else None
        for was, now in pairs or [("\n".join(old[i:j]), "\n".join(new[k:m]))]:
            spans, shared = _compare(was, now)
            passages.append(spans)
            kept += shared
    shorter = min(sum(map(len, old)), sum(map(len, new)))
    # A letter keeps its greeting and its sign-off, however short. A title alone says little.
    same_frame = kept_lines >= max(2, _LEAST_SHARED * min(len(old), len(new)))
    return joined(passages) if same_frame or kept >= _LEAST_SHARED * shorter else None


def _compare(before: str, after: str) -> tuple[list[Span], int]:
    """The marked passage, and how many characters both versions have."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    replaced = joined([[_removed(before)], [_added(after)]])
    if max(len(old), len(new)) > _MOST_TOKENS:
        return replaced, min(len(before), len(after))
    spans: list[str | Span] = []
    shared = 0
    for tag, i, j, k, m in SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            shared += len("".join(old[i:j]).strip())
            spans.append(_abridged(old[i:j]))
        else:
            spans += [_removed("".join(old[i:j])), _added("".join(new[k:m]))]
    if shared < _LEAST_SHARED * min(len(before), len(after)):
        return replaced, 0
    return spans_of(spans), shared


def _abridged(tokens: list[str]) -> str:
    if len(tokens) > 3 * _CONTEXT_TOKENS:
        tokens = [*tokens[:_CONTEXT_TOKENS], "…", *tokens[-_CONTEXT_TOKENS:]]
    return "".join(tokens)


def _removed(text: str) -> Span:
    return Span(text=text, style=Style.STRUCK)


def _added(text: str) -> Span:
    return Span(text=text, style=Style.UNDERLINE)
