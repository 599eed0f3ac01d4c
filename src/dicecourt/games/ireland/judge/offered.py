"""The built-in bot that needs the judge."""

from dicecourt.core.bot import CompiledBot
from dicecourt.core.engine.player import Player


class Master(CompiledBot):
    """Infers the opponents' hands from their travels, and puts blocks where the judge likes them best."""

    games = ("ireland",)

    def player(self) -> Player:
        from dicecourt.games.ireland.judge.master import MasterPlayer

        return MasterPlayer()
