"""Every sentence that a person reads, in English and Chinese."""

from bot.catalogue.words import LANGUAGES, Words, describe, words_for

__all__ = ["LANGUAGES", "Words", "describe", "words_for"]
