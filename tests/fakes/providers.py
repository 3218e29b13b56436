"""Entries for `ModelServer` that behave as a named provider does, and else answer with `entry`.

The providers' words are those of public bug reports.
"""

import json

from loop.model.messages import tokens_in
from tests.fakes.model_server import completion, error

USE_RESPONSES = error(
    400,
    "Function tools with reasoning_effort are not supported for scripted in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
)


def openai(entry, *, takes_none=True):
    """GPT-5.6 or later."""

    def answer(asked):
        body, effort = asked.body, asked.body.get("reasoning_effort")
        if "temperature" in body:
            return error(
                400, "Unsupported value: 'temperature' does not support 0 with this model."
            )
        if "max_tokens" in body:
            return error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if effort in ("none", "minimal") and not takes_none:
            return error(400, f"Unsupported value: 'reasoning_effort' does not support '{effort}'.")
        return USE_RESPONSES if "messages" in body and asked.tools and effort != "none" else entry

    return answer


def deepseek(entry):
    def answer(asked):
        if asked.model != "deepseek-flash":
            names = "deepseek-flash, deepseek-v4-pro"
            return error(
                400, f"The supported API model names are {names}, but you passed {asked.model}."
            )
        if asked.schema:
            return error(400, "This response_format type is unavailable now")
        said = [each for each in asked.body["messages"] if each["role"] == "assistant"]
        if asked.tools and not all(each.get("reasoning_content") for each in said):
            return error(
                400, "The `reasoning_content` in the thinking mode must be passed back to the API."
            )
        return entry

    return answer


def ollama(entry, *, kept=2050):
    """With its default context. Of a longer prompt it reads `kept` tokens, and says nothing."""

    def answer(asked):
        tokens, said = tokens_in(asked.messages), entry(asked) if callable(entry) else entry
        usage = {"prompt_tokens": tokens if tokens <= 4096 else kept, "completion_tokens": 5}
        response = completion(said if isinstance(said, str) else json.dumps(said), usage=usage)
        response.body["system_fingerprint"] = "fp_ollama"
        return response

    return answer
