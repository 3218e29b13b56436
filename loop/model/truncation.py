"""Tells from its count of tokens that a server cut the prompt, as Ollama does without a word.

Ollama drops whole messages first. If the rest is still too long, it keeps only its end: as much
as the context holds or, in later versions, half of that and two or three tokens more.
"""

import re
from collections.abc import Sequence

from loop.model.base import Message
from loop.model.messages import estimate_tokens

_SMALLEST_CONTEXT = 1024
_DEFAULT_CONTEXT = 4096
# No vocabulary has tokens that span a space, and hardly any hold five Chinese characters.
_A_TOKEN_AT_LEAST = re.compile(r"[\u3400-\u9fff]{1,4}|[^\s\u3400-\u9fff]+")


def was_cut(asked: Sequence[Message], counted: int, *, ollama: bool, self_hosted: bool) -> bool:
    """`counted` includes cached tokens. Any server but Ollama gets the benefit of a doubt."""
    if counted < (1 if ollama else _SMALLEST_CONTEXT):
        return False
    text = "\n".join(message.content for message in asked)
    # The estimate runs high for Chinese, so it only confirms a count that is suspect already.
    excess = estimate_tokens(text) / counted
    full = _is_a_context(counted) or _is_a_context(counted + 1)
    half = _is_a_context(counted - 2) or _is_a_context(counted - 3)
    if full and ollama and counted >= _DEFAULT_CONTEXT - 1:
        return True
    if (full and excess > (1.1 if self_hosted else 2)) or (
        half and excess > (1.25 if ollama else 1.7)
    ):
        return True
    # A hosted gateway may leave out of its count what it had cached.
    if excess <= 1 or not (ollama or self_hosted):
        return False
    return len(_A_TOKEN_AT_LEAST.findall(text)) > counted * (1 if ollama else 1.6)


def _is_a_context(tokens: int) -> bool:
    """Nearly everyone sets a power of two."""
    return tokens >= _SMALLEST_CONTEXT and tokens.bit_count() == 1
