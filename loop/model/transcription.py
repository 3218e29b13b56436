"""Speech to text, at any endpoint that has OpenAI's transcriptions."""

from pathlib import PurePath

from loop.model.base import Failure, Transcript, Usage
from loop.model.connection import Connection
from loop.model.endpoint import find_endpoint
from loop.model.errors import FailedAttempt, Retries, diagnose
from loop.model.messages import estimate_tokens, tokens_of_sound
from loop.model.replies import json_alone, well_formed

# Providers go by the ending, and know Telegram's voice notes only as .ogg.
_OGG = ("", ".oga", ".opus")


class OpenAITranscriber:
    """Its arguments are those of `OpenAIModel`."""

    def __init__(
        self,
        name: str,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        timeout: float | None = None,
        retries: Retries | None = None,
    ) -> None:
        self.name = name
        self._connection = Connection(find_endpoint(base_url, api_key))
        self._timeout = timeout or 240
        self._retries = retries or Retries()

    async def transcribe(self, audio: bytes, filename: str) -> Transcript | Failure:
        ending = PurePath(filename).suffix.lower()
        file = (f"audio{'.ogg' if ending in _OGG else ending}", audio)
        retries_made = 0
        while True:
            text = await self._connection.transcribe(self.name, file, self._timeout)
            result = text if isinstance(text, FailedAttempt) else _read(text, audio)
            if isinstance(result, Transcript):
                return result
            if (seconds := self._retries.delay(result, retries_made)) is None:
                return await self._connection.explain(result, self.name)
            retries_made += 1
            await self._retries.sleep(seconds)

    async def aclose(self) -> None:
        await self._connection.aclose()


def _read(text: str, audio: bytes) -> Transcript | FailedAttempt:
    body = well_formed(json_alone(text))
    try:
        counts = body.get("usage") or {}  # Some models count seconds, and some nothing.
        heard = counts.get("input_tokens") or tokens_of_sound(audio, counts.get("seconds") or 0)
        written = counts.get("output_tokens") or estimate_tokens(body["text"])
        usage = Usage(calls=1, prompt_tokens=heard, completion_tokens=written)
        return Transcript(text=body["text"].strip(), usage=usage)
    except (ValueError, LookupError, AttributeError, TypeError):
        return diagnose(200, text)
