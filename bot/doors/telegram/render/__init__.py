"""Turns a card into messages that Telegram accepts: plain text with entities, never markup."""

from bot.doors.telegram.render.parts import Entity, Part, render

__all__ = ["Entity", "Part", "render"]
