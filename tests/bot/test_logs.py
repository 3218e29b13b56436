import subprocess
import sys

from bot.logs import redact

PROGRAM = """
import logging, pydantic
from bot.logs import configure_logging, logging_turn

secret, private = "hunter" + "22", "a private" + " thought"
configure_logging("DEBUG", [secret])
logging.getLogger("httpx").info(private)
with logging_turn(7):
    try:
        pydantic.TypeAdapter(int).validate_python(private)
    except ValueError:
        logging.getLogger("bot.x").exception("with %s", secret)
for _ in range(50):
    logging.getLogger("bot.durable.steps").error(secret)
raise RuntimeError(secret)
"""


def test_logs_have_the_turn_and_tracebacks_but_no_secret_and_no_message_text():
    log = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stderr
    assert "bot.x turn=7 with [redacted]" in log
    assert log.count("steps turn=- [redacted]") == 1
    assert "RuntimeError: [redacted]" in log
    assert "hunter22" not in log
    assert "private thought" not in log


def test_what_looks_like_a_secret_is_hidden_even_if_it_is_not_known():
    text = f"https://t.test/bot123456:{'A' * 35}/getMe postgres://me:pw@db.test/x sk-{'b' * 20}"
    assert redact(text) == (
        "https://t.test/bot[redacted]/getMe postgres://[redacted]@db.test/x [redacted]"
    )
