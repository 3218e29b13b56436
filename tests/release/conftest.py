from tests.bot.cli.conftest import model, redraft

__all__ = ["model", "redraft"]
