"""Labels as people and models write them."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from difflib import get_close_matches

_OPPOSITES = (
    "true/false yes/no y/n 1/0 pass/fail passed/failed positive/negative pos/neg valid/invalid "
    "good/bad correct/incorrect spam/ham 有效/无效 是/否 通过/不通过 通过/未通过 合格/不合格 "
    "正面/负面 好评/差评 正确/错误 对/错 符合/不符合 有效/無效 通過/不通過 ✓/✗"
)
OPPOSITES = [tuple(pair.split("/")) for pair in _OPPOSITES.split()]
"""Usual pairs of labels, the positive one first."""
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:\.\d+|,\d{1,2})?")


def folded(label: object) -> str:
    """The same for `Yes`, ` yes.` and `ＹＥＳ`, and for `4` and `4.0`."""
    text = unicodedata.normalize("NFKC", str(label)).casefold().replace("−", "-")
    text = " ".join(text.split()).strip("\"'“”「」* ").rstrip(".。")
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if is_number(text) else text


def is_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def is_named_in(task: str, label: str) -> bool:
    words = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", label)))
    return bool(re.search(rf"(?<![a-z0-9]){words}(?![a-z0-9])", task.casefold()))


def is_misspelt(label: str, counts: Counter[str]) -> bool:
    """Whether it is used just once, and nearly spells a label that is used more."""
    # `tier-2` is no slip for `tier-1`, nor `irrelevant` for `relevant`.
    others = [
        each
        for each, count in counts.items()
        if count > 1 and each[:-1] != label[:-1] and abs(len(each) - len(label)) < 2
    ]
    return counts[label] == 1 and bool(get_close_matches(label, others, cutoff=0.85))


def as_pass(value: object) -> bool | None:
    """None unless it is a usual word for a pass or a fail."""
    label = folded(value)
    return next(
        (label == pair[0] for pair in OPPOSITES if label in pair and "ham" not in pair), None
    )
