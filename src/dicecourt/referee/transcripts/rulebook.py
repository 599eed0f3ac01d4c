"""Decides which game, board and options a transcript is refereed by."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dicecourt.core.boards import BoardFile
from dicecourt.core.game import Game
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, listing, quoted, suggestion

COMMON_RULES = {
    "G1": "Every line can be read, and names only players, places and cards that this game and board have.",
    "G2": "The game and players headers are present, and no header is repeated or wrong.",
    "G3": "A die shows 1 to 6, and a total is 2 to 12.",
    "G4": "No event follows the end of the game.",
    "G5": "The result header agrees with the events. A game that stops early has one.",
    "G6": "With a seed header, every roll and card is the one that the seed gives.",
    "G7": "A change to the position follows a card that calls for changes, or else it ends in 'stands'.",
    "G8": "A change leaves a position that the pieces and cards could be in.",
}
_MAX_GAMES_KEPT = 64


class Rulebook:
    """The known games, together with the boards and options that the user gave."""

    def __init__(
        self,
        boards: Sequence[str | Path] = (),
        options: Mapping[str, int | str] | None = None,
        plugins: Sequence[str | Path] = (),
        require_seed: bool = False,
        quiet: bool = False,
    ) -> None:
        self._arguments = boards, options, plugins, require_seed
        self.catalog = Catalog(plugins, quiet)
        self.require_seed = require_seed
        self._given = [self.catalog.board(board) for board in boards]
        self._default_options = self._options_by_game(options) if options else {}
        self._classes: dict[str, type[Game]] = {}
        self._boards: dict[Path, Any] = {}
        self._games: dict[tuple[Any, ...], Game] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Have a worker process load the plugins and boards again, without repeating the warnings about them."""
        return Rulebook, (*self._arguments, True)

    def _options_by_game(self, options: Mapping[str, int | str]) -> dict[type[Game], dict[str, int | str]]:
        """Give each option to the games that take it."""
        shares: dict[type[Game], dict[str, int | str]] = {game: {} for game, _ in self.catalog.games}
        for key, value in options.items():
            refusals = []
            for game in shares:
                try:
                    shares[game] |= game.read_options({key: value})
                except DicecourtError as error:
                    refusals.append((len(game.known_options), str(error)))
            if len(refusals) == len(shares):
                raise DicecourtError(max(refusals)[1])
        return shares

    def game_class(self, name: str) -> type[Game]:
        if name not in self._classes:
            self._classes[name] = self.catalog.game(name)
        return self._classes[name]

    def board(self, game: type[Game], name: str | None) -> Any:
        """Return the board of this name, or the default one. A board that the user gave comes before the game's own."""
        given = [board for owner, board in self._given if owner is game]
        for board in given:
            if name is None or fold(board.name) == fold(name):
                return board
        if given:
            raise DicecourtError(f"it was played on {quoted(name or '')}, not on {listing(b.name for b in given)}")
        for own_name, path in game.boards.items():
            if name is None or own_name == name or fold(own_name) == fold(name).replace(" - ", "-"):
                if path not in self._boards:
                    self._boards[path] = BoardFile.read(path).parse(game)
                return self._boards[path]
        if name is None:
            return None
        hint = suggestion(name, game.boards) or "; give its file with --board"
        raise DicecourtError(f"{game.name} has no board {quoted(name)}{hint}")

    def default_game(self, game: type[Game]) -> Game:
        """Return the game as it is for a transcript that names no board and no options."""
        return self.game(game, self.board(game, None), None)

    def game(self, game: type[Game], board: Any, options: Mapping[str, int | str] | None) -> Game:
        """Return the game with these rules. `options` is None for a transcript that has no such header."""
        options = self._default_options.get(game, {}) if options is None else options
        key = game, id(board), *sorted(options.items())
        if key not in self._games:
            if len(self._games) == _MAX_GAMES_KEPT:
                self._games.clear()
            self._games[key] = game(board, options)
        return self._games[key]
