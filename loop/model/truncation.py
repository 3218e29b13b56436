"""Tells from its count of tokens that a server cut the prompt, as Ollama does without a word.

Ollama drops whole messages first. If the rest is still too long, it keeps only its end: as much
as the context holds or, in later versions, half of that and two or three tokens more.
"""

import re
from collections.abc import Sequence

from loop.model.base import Message
from loop.model.sequence import estimate_tokens

_STEP = 1024
"""Contexts are set in multiples of this."""
_SURE_MARGIN = 1.6
# No vocabulary has tokens that span a space, and hardly any hold five Chinese characters.
_A_TOKEN_AT_LEAST = re.compile(r"[\u3400-\u9fff]{1,4}|[^\s\u3400-\u9fff]+")


def was_cut(asked: Sequence[Message], counted: int, *, ollama: bool, self_hosted: bool) -> bool:
    """`counted` includes cached tokens. Any server but Ollama gets the benefit of a doubt."""
    if counted < (_STEP // 4 if ollama else _STEP):
        return False
    text = "\n".join(message.content for message in asked)
    estimate = estimate_tokens(text)
    past_step = (counted + 1) % _STEP - 1
    if ollama and counted >= 4 * _STEP - 1 and past_step <= 0:
        return True
    if past_step <= 3 and estimate > counted * (1.1 if ollama or self_hosted else 2):
        return True
    # A hosted gateway may leave out of its count what it had cached.
    if estimate <= counted or not (ollama or self_hosted):
        return False
    return len(_A_TOKEN_AT_LEAST.findall(text)) > counted * (1 if ollama else _SURE_MARGIN)
