"""Turns with known endings."""

from sqlmodel import select

from tests.bot.harness import ANN, REQUEST
from tests.fakes.scripted import verdict

BOB = ANN.model_copy(update={"id": 2, "username": "bob"})


async def passing(bot, request=REQUEST, **how):
    bot.model.script(writer="Boats doze.", verdict=verdict())
    return await bot.ask(request, **how)


async def falling_short(bot, request=REQUEST, **how):
    bot.model.script(writer=["One.", "Two.", "Three."], verdict=verdict("C", gap="Flat."))
    return await bot.ask(request, **how)


async def rows(bot, table):
    return await bot.database.read(lambda db: db.exec(select(table)).all())
