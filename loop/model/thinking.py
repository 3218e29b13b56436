"""Takes out of a reply what a server should have: thinking, tool calls as text, template tokens.

Markup inside code or a JSON reply is content, and stays.
"""

import json
import re

_FLAGS = re.IGNORECASE | re.DOTALL
_CODE = r"(?P<code>```.*?```|`[^`\n]*`)"

_TAGS = ("think", "thinking", "thought", "seed:think", "mm:think")
_THINKING = {
    **{f"<{tag}>": f"</{tag}>" for tag in _TAGS},
    r"(?-i:\[THINK\])": r"(?-i:\[/THINK\])",  # Magistral
    "◁think▷": "◁/think▷",  # Kimi
    r"<\|channel>": r"<channel\|>",  # Gemma
    r"<\|begin_of_thought\|>": r"<\|end_of_thought\|>",
    r"<\|START_THINKING\|>": r"<\|END_THINKING\|>",  # Command
    # gpt-oss. A server that hides its special tokens leaves the words between them.
    r"(?:<\|start\|>assistant)?<\|channel\|>(?!final.{0,40}?<\|message\|>)": (
        r"<\|channel\|>final.{0,40}?<\|message\|>|(?<=\S)assistantfinal"
    ),
}
"""Each way to mark thinking, as the patterns that open and close it."""
# Bedrock's. Anywhere but first, or with more tags after it, it is XML that the user asked for.
_LEADING = _THINKING | {r"<reasoning>(?!.*</reasoning>\s*<)": "</reasoning>"}
_CLOSINGS = [re.compile(closing, _FLAGS) for closing in _LEADING.values()]
_OPENING = re.compile(rf"\s*+(?:{'|'.join(f'({opening})' for opening in _LEADING)})", _FLAGS)
_CODE_OR_TAG = re.compile(
    rf"{_CODE}|(?P<closing>{'|'.join(_THINKING.values())})|(?P<opening>{'|'.join(_THINKING)})",
    _FLAGS,
)

_DSML = r"\s?[｜|]+\s?DSML\s?[｜|]+\s?"
_STRAY = (
    rf"<{_DSML}(?P<block>\w*).*?(?:</{_DSML}(?P=block)>|\Z)",
    # What follows the tag tells a call from a sentence about such tags.
    r"<(?P<tag>(?:\w+:)?(?:tool_calls?|function_calls?|tool_use))>"
    r"(?=\s*+\w*+\s*+(?:[{<\[(]|\Z)).*?(?:</(?P=tag)>|\Z)",
    r"<function=.*?(?:</function>|\Z)",
    r"<\|tool_call>.*?(?:<tool_call\|>|\Z)",
    r"<[｜|]tool.calls?.(?:section.)?(?:begin|start)[｜|]>.*",
    r"(?:\[TOOL_CALLS\]|<\|python_tag\|>).*",
    r"<\|(?:im_end|eot_id|end|return|endoftext|(?:begin|end)_of_(?:box|solution))\|>",
    r"<\|(?:START|END)_RESPONSE\|>|<end_of_turn>|<｜end▁of▁sentence｜>",
)
_CODE_OR_STRAY = re.compile("|".join((_CODE, *_STRAY)), _FLAGS)
_FRAMED = re.compile(r"\s*+<(final|answer)>(.*?)(?:</\1>\s*+)?", _FLAGS)
_HALF_A_TAG = re.compile(r"(?:<[^<>\s]{0,40}|\[[A-Z_/]{0,11}|◁[/a-z]{0,6})\Z")
JSON_START = re.compile(r"""(?:\[\s*+)?\{\s*+(?:["'“}]|//|\w++\s*+:|\Z)""")


def without_thinking(text: str) -> str:
    """The reply without thinking, tool calls written as text, or template tokens."""
    return _answer(text, whole=True)


def so_far(text: str) -> str:
    """The answer in a reply that is still being written. What may yet prove markup is held back."""
    half = _HALF_A_TAG.search(text, max(0, len(text) - 50))
    return _answer(text[: half.start()] if half else text, whole=False)


def ends_thinking(text: str) -> bool:
    return any(closing.search(text) for closing in _CLOSINGS)


def opens_in_thought(text: str) -> bool:
    """Whether the reply closes thinking that it never opened: the chat template did that."""
    if not _may_hold_markup(text) or JSON_START.match(text.lstrip()):
        return False
    first = next((tag for tag in _CODE_OR_TAG.finditer(text) if not tag["code"]), None)
    return bool(first and first["closing"])


def _answer(text: str, *, whole: bool) -> str:
    start = 0
    while opening := _OPENING.match(text, start):
        closing = _CLOSINGS[(opening.lastindex or 0) - 1].search(text, opening.end())
        if closing is None:
            return ""
        start = closing.end()
    answer = text[start:]
    if _may_hold_markup(answer) and not _is_json(answer):
        answer = _without_later_thinking(answer, whole)
        framed = _FRAMED.fullmatch(answer)
        # With no thinking before it, <answer> is more likely what the user asked for.
        if framed and (answer != text or framed[1].lower() == "final"):
            answer = framed[2]
        answer = _CODE_OR_STRAY.sub(lambda found: found["code"] or "", answer)
    # The first line's indent may be part of a poem or of code; a lone space after a tag is not.
    body = answer.strip()
    lead = answer[: len(answer) - len(answer.lstrip())]
    indent = lead.rpartition("\n")[2]
    return indent + body if body and indent != " " else body


def _without_later_thinking(text: str, whole: bool) -> str:
    kept: list[str] = []
    start, opened = 0, None
    for match in _CODE_OR_TAG.finditer(text):
        if match["closing"]:
            # With no opening tag, the chat template wrote it, before the reply began.
            if opened is not None:
                kept.append(text[start:opened])
            elif start or JSON_START.match(text.lstrip()):
                continue
            start, opened = match.end(), None
        elif match["opening"] and opened is None:
            opened = match.start()
    # A tag that never closes may be a word of the answer, but a template's token is not.
    is_word = whole and not text.startswith("<|", opened or 0)
    return "".join([*kept, text[start : None if is_word else opened]])


def _may_hold_markup(text: str) -> bool:
    """A quick test, since a stream is read again at each piece."""
    return any(mark in text for mark in ("<", "◁", "[T", "[/", "assistantfinal"))


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text, strict=False), dict | list)
    except (ValueError, RecursionError):
        return False
