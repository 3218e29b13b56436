"""The Responses API of `model_server`. Requests are held to the SDK's own types."""

from functools import cache

from pydantic import TypeAdapter


@cache
def _types():
    from openai.types import responses as sdk

    items = {
        "message": sdk.EasyInputMessageParam,
        "reasoning": sdk.ResponseReasoningItemParam,
        "function_call": sdk.ResponseFunctionToolCallParam,
        "function_call_output": sdk.response_input_param.FunctionCallOutput,
        "tool": sdk.FunctionToolParam,
        "text": sdk.ResponseTextConfigParam,
    }
    fields = sdk.response_create_params.ResponseCreateParamsStreaming.__annotations__
    return set(fields), {name: TypeAdapter(kind) for name, kind in items.items()}


def as_chat(body):
    """The same request in the shape of Chat Completions."""
    fields, types = _types()
    assert body.keys() <= fields, f"Unknown parameters: {body.keys() - fields}"
    messages = []
    for item in body["input"]:
        kind = item.get("type", "message")
        types[kind].validate_python(item, extra="forbid")
        if kind == "message":
            messages.append({"role": item["role"], "content": _content(item["content"])})
        elif kind == "function_call_output":
            messages.append(
                {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
            )
        elif kind == "function_call":
            if messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant"})
            function = {"name": item["name"], "arguments": item["arguments"]}
            messages[-1].setdefault("tool_calls", []).append(
                {"id": item["call_id"], "function": function}
            )
    wanted = types["text"].validate_python(body.get("text", {}), extra="forbid").get("format", {})
    return {
        "model": body["model"],
        "messages": messages,
        "tools": [{"function": types["tool"].validate_python(t)} for t in body.get("tools", ())],
        "response_format": wanted | ({"json_schema": wanted} if "schema" in wanted else {}),
    }


def _content(content):
    if isinstance(content, str):
        return content
    return [
        {"type": "text", "text": part["text"]}
        if part["type"] == "input_text"
        else {"type": "image_url", "image_url": {"url": part["image_url"]}}
        for part in content
    ]


def response(reply, asked):
    thought = {"type": "reasoning", "id": "rs_1", "summary": []}
    if "reasoning.encrypted_content" in asked.body.get("include", ()):
        thought["encrypted_content"] = "sealed"
    said = {"type": "message", "content": [{"type": "output_text", "text": reply.content}]}
    calls = [
        {
            "type": "function_call",
            "call_id": call.id,
            "name": call.name,
            "arguments": call.arguments,
        }
        for call in reply.tool_calls
    ]
    usage = reply.usage(asked)
    return {
        "status": "incomplete" if reply.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if reply.cut_off else None,
        "error": None,
        "output": [thought, *([said] if reply.content else []), *calls],
        "usage": {"input_tokens": usage.prompt_tokens, "output_tokens": usage.completion_tokens},
    }


def events(whole, pieces):
    yield {"type": "response.created", "response": {"status": "in_progress", "output": []}}
    yield {"type": "response.reasoning_summary_text.delta", "delta": "Thinking."}
    yield from ({"type": "response.output_text.delta", "delta": piece} for piece in pieces)
    yield {"type": f"response.{whole['status']}", "response": whole}
