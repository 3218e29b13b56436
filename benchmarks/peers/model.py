"""The one scripted model: the same drafts and opinions for all, in the shape that each asks for."""

import json
import re
import time
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from benchmarks.peers.cases import CRITERIA, Case, Draft
from benchmarks.peers.contenders.serving import JUDGE
from tests.fakes.model_server import Http, ModelServer, completion, error

Json = dict[str, Any]

FIRST_TOKEN, LATENCY = 0.2, 0.5
"""Seconds from a slow call's arrival to its first token, and to its last."""

_TOKEN = 2
"""Characters in a streamed piece."""
_BRIEF = {"intent": "write", "form": "ci", "language": "Chinese", "count": 1, "rubric": "given"}
_MOST_CALLS = 40
_USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
_FINE = "各项都合乎要求。"


class Trouble(StrEnum):
    """What is wrong with the judge."""

    PROSE = "Answers in prose"
    FENCED = "Fences its JSON"
    SCHEMA = "400 on the schema"
    DOWN = "500"


class Stage(ModelServer):
    """Unlike its parent it takes roles in any order, as the peers need."""

    def begin(self, case: Case, trouble: Trouble | None = None, *, slow: bool = False) -> None:
        self.bodies: list[bytes] = []
        self.spans: list[tuple[float, float]] = []
        """When each slow call arrived, and when its answer was complete."""
        self.written = 0
        self._case, self._trouble, self._slow = case, trouble, slow
        self._schema: Json = {}

    @property
    def _draft(self) -> Draft:
        return self._case[min(self.written, len(self._case)) - 1]

    def respond(self, path: str, headers: dict[str, str], body: bytes) -> Http:
        if path.endswith("/models"):  # No call to a model: a client asks once which server this is.
            return super().respond(path, headers, body)
        arrived = time.monotonic()
        self.bodies.append(body)
        if len(self.bodies) > _MOST_CALLS:
            return error(401, "This job has made too many calls.")
        asked = json.loads(body)
        answer = self._complete(asked)
        if asked.get("stream"):
            return Http(200, self._stream(asked, answer, arrived))
        if self._slow:
            self._finish(arrived)
        return answer

    def _stream(self, asked: Json, answer: Http, arrived: float) -> Iterator[Json | str]:
        text = answer.body["choices"][0]["message"]["content"]
        head = {"id": f"chat-{arrived}", "object": "chat.completion.chunk", "created": 0}
        head["model"] = asked["model"]
        for start in range(0, len(text), _TOKEN):
            _sleep_until(arrived + FIRST_TOKEN + (LATENCY - FIRST_TOKEN) * start / len(text))
            role = {} if start else {"role": "assistant"}
            delta = role | {"content": text[start : start + _TOKEN]}
            yield head | {"choices": [{"index": 0, "delta": delta}]}
        self._finish(arrived)
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
        yield head | {"choices": [], "usage": _USAGE}
        yield "[DONE]"

    def _finish(self, arrived: float) -> None:
        _sleep_until(arrived + LATENCY)
        self.spans.append((arrived, time.monotonic()))

    def _complete(self, asked: Json) -> Http:
        shape = asked.get("response_format", {}).get("json_schema", {})
        if shape.get("name") == "brief":
            return completion(_dumps(_BRIEF), usage=_USAGE)
        if shape.get("name") == "choice":
            return completion(_dumps(self._choose(asked)), usage=_USAGE)
        if asked["model"] == JUDGE:
            return self._judge(asked, shape)
        return completion(self._write(asked, shape), usage=_USAGE)

    def _choose(self, asked: Json) -> Json:
        scores = {draft.text: draft.score for draft in self._case}
        shown = re.findall(
            r'<draft label="(.)">(.*?)</draft>', asked["messages"][-1]["content"], re.S
        )
        label, _ = max(shown, key=lambda each: scores[each[1].strip()])
        return {"reasoning": "此稿较胜。", "best": label}

    def _write(self, asked: Json, shape: Json) -> str:
        fields = _dspy_fields(asked)
        if "advice" in fields:
            gaps = _gaps(self._draft)
            return _for_dspy(asked, {"discussion": gaps, "advice": {"self": gaps}})
        self.written += 1
        if shape.get("name") == "repair":  # The lines come from the next draft.
            lines = re.findall(r"(\w+)[，。]", self._draft.text)
            return _dumps({n: [lines[int(n) - 1]] for n in shape["schema"]["properties"]})
        return _for_dspy(asked, {"poem": self._draft.text}) if fields else self._draft.text

    def _judge(self, asked: Json, shape: Json) -> Http:
        # A client that steps down from a refused schema still wants that shape.
        self._schema = shape.get("schema", self._schema)
        if self._trouble is Trouble.DOWN:
            return error(500, "The server had an error.")
        if self._trouble is Trouble.SCHEMA and shape:
            return error(400, "response_format of type json_schema is not supported.")
        if self._trouble is Trouble.PROSE:
            return completion(_gaps(self._draft), usage=_USAGE)
        is_dspy = bool(_dspy_fields(asked))
        verdict = {"score": self._draft.score} if is_dspy else _verdict(self._schema, self._draft)
        if self._trouble is Trouble.FENCED:
            return completion(f"```json\n{_dumps(verdict)}\n```", usage=_USAGE)
        return completion(_for_dspy(asked, verdict) if is_dspy else _dumps(verdict), usage=_USAGE)


def _sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _gaps(draft: Draft) -> str:
    return "".join(f"{name}：{gap}" for name, gap in draft.gaps.items()) or _FINE


def _verdict(schema: Json, draft: Draft) -> Json:
    fields = schema["properties"]
    if "answered" in fields:
        return {"answered": not draft.gaps, "reasoning": _gaps(draft)}
    if "result" in fields:
        return _for_deepagents(draft)
    return _for_redraft(list(fields["criteria"]["properties"]), draft)


def _for_deepagents(draft: Draft) -> Json:
    failed = {name: {"passed": False, "gap": gap} for name, gap in draft.gaps.items()}
    return {
        "result": "needs_revision" if failed else "satisfied",
        "explanation": "尚未达到八十分。" if failed else _FINE,
        "criteria": [{"name": name} | failed.get(name, {"passed": True}) for name in CRITERIA],
    }


def _for_redraft(ids: list[str], draft: Draft) -> Json:
    gaps = {f"c{CRITERIA.index(name) + 1}": gap for name, gap in draft.gaps.items()}
    rated = {
        key: {
            "evidence": [draft.text[-8:-1]],
            "reasoning": "此项尚有不足。" if key in gaps else "此项合乎要求。",
            "rating": "D" if key in gaps else "A",
            "gap": gaps.get(key, ""),
        }
        for key in ids
    }
    return {"criteria": rated, "impossible": ""}


def _dspy_fields(asked: Json) -> list[str]:
    """The outputs that a dspy prompt lists; none in any other's."""
    opening = str(asked["messages"][0]["content"])
    return re.findall(r"\d\. `(\w+)`", opening.partition("Your output fields are:")[2])


def _for_dspy(asked: Json, values: Json) -> str:
    if "response_format" in asked:
        return _dumps(values)
    return "\n\n".join(f"<{name}>\n{_tagged(each)}\n</{name}>" for name, each in values.items())


def _tagged(value: object) -> str:
    if isinstance(value, dict):
        return "".join(f'<entry key="{key}">{each}</entry>' for key, each in value.items())
    return str(value)
