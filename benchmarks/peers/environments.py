"""Who takes part, and an environment for each that is not ours."""

import subprocess
import sys
import venv
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

# No telemetry, no tracing, and no price list fetched.
QUIET = {
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
    "ENABLE_INSTRUMENTATION": "false",
    "OTEL_SDK_DISABLED": "true",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
}
# Ours, so that the times differ by the loops and not by the SDK.
_SDK = f"openai=={version('openai')}"


@dataclass(frozen=True)
class Contender:
    name: str
    module: str
    requirements: tuple[str, ...] = ()
    """None for Redraft, which runs in this environment."""


FLOOR = Contender("openai", "floor", (_SDK,))
REDRAFT = Contender("Redraft, library", "redraft")
REDRAFT_AS_BOT = Contender("Redraft, bot", "redraft_as_bot")
AGENT_FRAMEWORK = Contender(
    "agent-framework",
    "judge_middleware",
    ("agent-framework-core==1.26.0", "agent-framework-openai==1.18.2", _SDK),
)
DEEPAGENTS = Contender(
    "deepagents",
    "rubric_middleware",
    ("deepagents==0.7.32", "langchain==1.7.1", "langchain-openai==1.8.11", _SDK),
)
DSPY = Contender("dspy", "refine", ("dspy==3.5.1",))
PEERS = (AGENT_FRAMEWORK, DEEPAGENTS, DSPY)
OURS = (REDRAFT, REDRAFT_AS_BOT)
CONTENDERS = (FLOOR, *PEERS, *OURS)


def python_of(contender: Contender, cache: Path) -> Path:
    """Installs it first, unless these very requirements are there."""
    if not contender.requirements:
        return Path(sys.executable)
    folder, wanted = cache / contender.name, "\n".join(contender.requirements)
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    if not (installed.exists() and installed.read_text() == wanted):
        print(f"Installing {contender.name} into {folder}", file=sys.stderr)
        venv.create(folder, symlinks=True)
        pip = [sys.executable, "-m", "pip", "--python", str(python), "install", "--quiet"]
        subprocess.run([*pip, *contender.requirements], check=True)
        installed.write_text(wanted)
    return python
