"""The operator's settings, from the environment or `.env`."""

import codecs
import json
import re
from collections.abc import Mapping
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    IPvAnyAddress,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from loop.model import OPENAI_URL, same_origin
from loop.types import MAX_ROUNDS, BadInputError, read_zone

ENV_FILE = Path(".env")
_GUEST_DAILY_TOKENS = 200_000
_LISTED = re.compile(r"[^\s,;，、]+")
_PASSWORD = re.compile(r"(?:://[^:/]*:(?=.*@)|[?&]password=)([^@&]+)")


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
        raise ValueError("not a web address")
    return url.rstrip("/")


def _matching(pattern: str) -> AfterValidator:
    def check(secret: SecretStr) -> SecretStr:
        if not re.fullmatch(pattern, secret.get_secret_value(), re.ASCII):
            raise ValueError("malformed")
        return secret

    return AfterValidator(check)


def read_users(listed: str) -> list[str]:
    """Ids, lower-case @names and `*`. Raises `ValueError` on anything else."""
    users = _LISTED.findall(listed.lower())
    if not all(re.fullmatch(r"\*|\d+|-\d{6,}|@?[a-z]\w*", user, re.ASCII) for user in users):
        raise ValueError("not ids or names")
    return [f"@{user}" if user[0].isalpha() else user for user in users]


def _users(listed: object) -> object:
    return read_users(listed) if isinstance(listed, str) else listed


def _json(given: object) -> object:
    return json.loads(given) if isinstance(given, str) else given


def _names(listed: object) -> object:
    return _LISTED.findall(listed) if isinstance(listed, str) else listed


def _default_database() -> SecretStr:
    return SecretStr(f"sqlite:///{user_data_path('redraft', appauthor=False) / 'redraft.db'}")


WebAddress = Annotated[str, AfterValidator(_web_address)]
ApiKey = Annotated[SecretStr, _matching(r"[!-~]+")]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]

ReasoningEffort = Annotated[
    Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(str.lower)
]
ModelName = Annotated[str, Field(pattern=r"^[!-~]+$")]
HostName = Annotated[str, Field(pattern=r"^[\w.:\[\]-]+$")]
ExtraBody = Annotated[dict[str, Any], BeforeValidator(_json)]


class Endpoint(NamedTuple):
    base_url: str
    api_key: SecretStr | None
    model: str | None
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] | None = None


class Settings(BaseSettings):
    """A field is set by `REDRAFT_<NAME>`, or by its alias where it has one."""

    model_config = SettingsConfigDict(
        env_prefix="REDRAFT_",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        enable_decoding=False,
    )

    telegram_bot_token: Annotated[SecretStr, _matching(r"\d+:[\w-]+")] | None = Field(
        None, validation_alias="telegram_bot_token"
    )
    telegram_api_url: WebAddress = "https://api.telegram.org"
    webhook_url: WebAddress | None = None
    webhook_secret: Annotated[SecretStr, _matching(r"[\w-]{1,256}")] | None = None
    port: int = Field(8080, ge=1, le=65535, validation_alias="port")
    listen_host: IPvAnyAddress = IPv4Address("0.0.0.0")
    """Every interface, since a host's router connects from outside the container."""
    allowed_users: Annotated[tuple[str, ...], BeforeValidator(_users)] = ()
    """Ids, lower-case @names, or `*`."""

    openai_api_key: ApiKey | None = Field(None, validation_alias="openai_api_key")
    openai_base_url: WebAddress | None = Field(None, validation_alias="openai_base_url")
    writer_model: str | None = None
    judge_model: str | None = None
    judge_base_url: WebAddress | None = None
    judge_api_key: ApiKey | None = None
    brief_model: str | None = None
    writer_models: Annotated[tuple[ModelName, ...], BeforeValidator(_names)] = ()
    """Further writers at the same provider, for /model."""
    panel_models: Annotated[
        tuple[ModelName, ...], BeforeValidator(_names), Field(max_length=6)
    ] = ()
    vision_model: str | None = None
    vision_base_url: WebAddress | None = None
    vision_api_key: ApiKey | None = None
    transcribe_model: str | None = None
    transcribe_base_url: WebAddress | None = None
    transcribe_api_key: ApiKey | None = None
    fallback_model: str | None = None
    fallback_base_url: WebAddress | None = None
    fallback_api_key: ApiKey | None = None
    local_model: str | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    model_timeout: float | None = Field(None, gt=0, allow_inf_nan=False)
    max_concurrent_calls: int = Field(64, ge=1)

    reasoning_effort: ReasoningEffort | None = None
    writer_reasoning_effort: ReasoningEffort | None = None
    judge_reasoning_effort: ReasoningEffort | None = None
    brief_reasoning_effort: ReasoningEffort | None = None
    panel_reasoning_effort: ReasoningEffort | None = None
    vision_reasoning_effort: ReasoningEffort | None = None
    extra_body: ExtraBody | None = None
    writer_extra_body: ExtraBody | None = None
    judge_extra_body: ExtraBody | None = None
    brief_extra_body: ExtraBody | None = None
    panel_extra_body: ExtraBody | None = None
    vision_extra_body: ExtraBody | None = None

    user_daily_tokens: int | None = Field(None, ge=0)
    daily_tokens: int = Field(0, ge=0)
    max_queue: int = Field(50, ge=1)
    max_active_chats: int = Field(1000, ge=1)
    audit_percent: float = Field(0, ge=0, le=100)

    effort: Annotated[Literal["quick", "careful", "best"], BeforeValidator(str.lower)] = "careful"
    max_rounds: int = Field(3, ge=1, le=MAX_ROUNDS)
    history_tokens: int | None = Field(None, ge=0)
    source_tokens: int | None = Field(None, ge=500)
    timezone: Annotated[str, AfterValidator(read_zone)] | None = None
    prompts_dir: DirectoryPath | None = None

    links: bool | None = None
    """None: on, unless the bot is behind a proxy."""
    link_allow_hosts: Annotated[tuple[HostName, ...], BeforeValidator(_names)] = ()
    search: Annotated[Literal["searxng", "tavily"], BeforeValidator(str.lower)] | None = None
    search_url: WebAddress | None = None
    search_api_key: ApiKey | None = None

    database_url: SecretStr = Field(
        default_factory=_default_database, validation_alias="database_url"
    )
    retention_days: int = Field(0, ge=0, le=36_500)
    backups: int = Field(7, ge=0)
    backup_dir: DirectoryPath | None = None
    font: FilePath | None = None
    log_level: LogLevel = "INFO"

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        trimmed = {
            name: each.strip() if isinstance(each, str) else each for name, each in given.items()
        }
        return {name: each for name, each in trimmed.items() if each != ""}

    @property
    def guest_daily_tokens(self) -> int:
        """A bot that is open to all has a budget for them, unless the operator has chosen one."""
        is_unchosen = self.user_daily_tokens is None
        return _GUEST_DAILY_TOKENS if is_unchosen and "*" in self.allowed_users else 0

    @property
    def writer(self) -> Endpoint | None:
        """None for the embedded model."""
        return self.tuned("writer", self._endpoint(self.writer_model))

    @property
    def judge(self) -> Endpoint | None:
        """None for the embedded model."""
        name = self.judge_model or self.writer_model
        return self.tuned("judge", self._endpoint(name, self.judge_base_url, self.judge_api_key))

    @property
    def vision(self) -> Endpoint | None:
        """None if there is no provider for it."""
        found = self._endpoint(self.vision_model, self.vision_base_url, self.vision_api_key)
        return self.tuned("vision", found)

    @property
    def transcriber(self) -> Endpoint | None:
        """None if there is no provider for it."""
        return self._endpoint(
            self.transcribe_model, self.transcribe_base_url, self.transcribe_api_key
        )

    @property
    def fallback(self) -> Endpoint | None:
        """None if there is no provider for it."""
        return self._endpoint(self.fallback_model, self.fallback_base_url, self.fallback_api_key)

    def tuned(self, role: str, endpoint: Endpoint | None) -> Endpoint | None:
        """With the role's reasoning effort and extra fields, or else those set for all roles."""
        own_body = getattr(self, f"{role}_extra_body")
        return endpoint and endpoint._replace(
            reasoning_effort=getattr(self, f"{role}_reasoning_effort") or self.reasoning_effort,
            extra_body=self.extra_body if own_body is None else own_body,
        )

    def _endpoint(
        self, model: str | None, url: str | None = None, key: SecretStr | None = None
    ) -> Endpoint | None:
        """The writer's provider, unless another is given. Its key goes only to its own host."""
        if not (url or key or self.openai_base_url or self.openai_api_key):
            return None
        home = self.openai_base_url or OPENAI_URL
        shared = self.openai_api_key if same_origin(url or home, home) else None
        return Endpoint(url or home, key or shared, model)

    @property
    def secrets(self) -> tuple[str, ...]:
        """Every value that must never be shown, passwords inside addresses included."""
        found = []
        for name, value in self:
            text = value.get_secret_value() if isinstance(value, SecretStr) else value
            if name.endswith("_url"):
                for password in _PASSWORD.findall(text or ""):
                    found += [password, unquote(password)]
            elif isinstance(value, SecretStr):
                found.append(text)
        return tuple(dict.fromkeys(found))


def variable(field: str) -> str:
    """The environment variable that sets a field."""
    return str(Settings.model_fields[field].validation_alias or f"redraft_{field}").upper()


def load_settings(instead: Mapping[str, str] = {}) -> Settings:
    """Read the settings, or raise `BadInputError` naming the one to mend but never its value.

    `instead` gives variables that count in place of the environment's.
    """
    given: dict[str, Any] = {
        name.lower().removeprefix("redraft_"): value for name, value in instead.items()
    }
    try:
        return Settings(_env_file=ENV_FILE, _env_file_encoding=env_encoding(), **given)
    except (OSError, UnicodeError):
        raise BadInputError("env_unreadable", path=str(ENV_FILE)) from None
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        raise BadInputError("bad_setting", name=variable(field), field=field) from None


def env_encoding() -> str:
    """Notepad adds a byte-order mark, and PowerShell's `>` writes UTF-16."""
    start = ENV_FILE.read_bytes()[:2] if ENV_FILE.is_file() else b""
    return "utf-16" if start in {codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE} else "utf-8-sig"
