"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from loop.types import BadInputError, Notice

FALLBACK_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ROOMY_FALLBACK_MODEL = "HuggingFaceTB/SmolLM3-3B"

_ROOMY_BYTES = 15e9  # what a 16 GB machine has left to report

# Repositories also hold other formats of the same weights, gigabytes of them.
_WANTED = ["*.json", "*.jinja", "model*.safetensors"]
_UNWANTED = ["*/*"]


class Weights(NamedTuple):
    name: str
    folder: Path
    notices: tuple[Notice, ...] = ()


def default_model() -> str:
    """The 4B writes and judges better, but quantising it would not fit a smaller machine."""
    return "Qwen/Qwen3-4B-Instruct-2507" if _is_roomy() else "Qwen/Qwen3-1.7B"


def _is_roomy() -> bool:
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >= _ROOMY_BYTES
    return True


def find_weights(name_or_folder: str | None) -> Weights:
    """Only the default falls back to another model: one that the user named is what they want."""
    if name_or_folder:
        return Weights(name_or_folder, _folder_of(name_or_folder))
    wanted = default_model()
    try:
        return Weights(wanted, _fetch(wanted))
    except BadInputError as error:
        name, folder = _fallback()
        values = error.notice.values | {"wanted": wanted, "model": name}
        return Weights(name, folder, (Notice(code="model_fell_back", values=values),))


def _fallback() -> tuple[str, Path]:
    """As a judge, the 3B finds fault with a dull haiku, where the 1.7B gives it a B."""
    if _is_roomy():
        with suppress(BadInputError):
            return ROOMY_FALLBACK_MODEL, _fetch(ROOMY_FALLBACK_MODEL)
    return FALLBACK_MODEL, _fetch(FALLBACK_MODEL)


def _folder_of(name: str) -> Path:
    path = Path(name).expanduser()
    is_path = path.exists() or path.is_absolute() or name.startswith(".") or len(path.parts) > 2
    folder = path.resolve() if is_path else _fetch(name)
    if not _is_whole(folder):
        raise BadInputError("model_bad_folder", model=name)
    return folder


def _fetch(name: str) -> Path:
    """A model that is already here costs no request. The hub draws its progress on stderr."""
    from huggingface_hub import snapshot_download

    def snapshot(*, offline: bool) -> Path:
        folder = snapshot_download(
            name, allow_patterns=_WANTED, ignore_patterns=_UNWANTED, local_files_only=offline
        )
        return Path(folder)

    with suppress(OSError, ValueError):
        if _is_whole(cached := snapshot(offline=True)):
            return cached
    try:
        folder = snapshot(offline=False)
    except Exception as error:  # the hub, its HTTP client and its Rust downloader share no base
        raise BadInputError("model_not_downloaded", model=name, reason=_reason(error)) from error
    if not _is_whole(folder):
        raise BadInputError("model_not_downloaded", model=name, reason="config.json, safetensors")
    return folder


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves a folder with some of the files."""
    needed = {"config.json", "tokenizer.json", "tokenizer_config.json"}
    try:
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        needed.update(index["weight_map"].values())
    except (OSError, ValueError, KeyError):
        needed.add("model.safetensors")
    return all((folder / name).is_file() for name in needed)


def _reason(error: BaseException) -> str:
    """A few words on the first cause. The hub's own messages run to paragraphs, with URLs."""
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code}"
    if error.__cause__:
        return _reason(error.__cause__)
    return getattr(error, "strerror", None) or type(error).__name__
