"""Finds the judge for a game: its own, or the one in an author's file."""

import contextlib
import hashlib
import inspect
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from dicecourt.analysis.luck import LuckMeter, luck_meter
from dicecourt.core.action import Action
from dicecourt.core.engine.state import EngineState
from dicecourt.core.game import Game
from dicecourt.core.judge import ChancesJudge, Judge
from dicecourt.core.modules import load_plugin_file, place_and_cause
from dicecourt.core.state import State, engine_state_of
from dicecourt.games.catalog import load_game
from dicecourt.support.errors import DicecourtError, JudgeError
from dicecourt.support.imports import with_imports
from dicecourt.support.words import listing, quoted

OWN = "sha256:"  # the version of an author's judge starts with this
_QUOTED_NAME = re.compile(rb"""["']([^"'\s\0]{1,200}\.\w{1,12})["']""")


def load_judge(game: str | Game) -> Judge:
    """Return the game's own judge, for any of its boards. A plugin's game needs an `estimate`."""
    return _GamesJudge(game if isinstance(game, Game) else load_game(game))


class _GamesJudge(Judge):
    def __init__(self, game: Game) -> None:
        self._game = game
        self._judge = game._new_judge()
        self.version = self._judge.version

    def chances(self, state: State) -> tuple[float, ...]:
        position = self._take_up(state)
        return tuple(self._judge.chances(position))

    def values(self, state: State, actions: Iterable[Action] | None = None) -> dict[Any, float]:
        position = self._take_up(state)
        chosen = list(state.legal if actions is None else actions)
        for action in chosen:
            if action not in state.legal:
                raise ValueError(f"{quoted(str(action))} is not legal here")
        codes = [position.lexicon.code_of(action, position.names) for action in chosen]
        return dict(zip(chosen, self._judge.chances_after(position, codes), strict=True))

    def _take_up(self, state: State) -> EngineState:
        """Get ready to weigh this state, and return the engine's."""
        if not isinstance(state, State):
            raise TypeError(f"a judge weighs a State, such as view.sample(rng), not a {type(state).__name__}")
        position = engine_state_of(state)
        if state.game.name != self._game.name:
            raise DicecourtError(f"this judge was loaded for {self._game.name}, not {state.game.name}")
        game = state.game
        if game._lacks_cards(position):
            raise ValueError("a judge needs everyone's cards; take a state from view.sample(rng)")
        if game is not self._game:  # its tables are those of one board, with one set of options
            self._game = game
            self._judge = game._new_judge()
        return position

    def __reduce__(self) -> tuple[Any, ...]:
        return load_judge, (self._game,)


def judge_files(file: str | Path | None) -> tuple[Path, ...]:
    """Return an author's file, the modules that it imports from beside it, and the data files that they name."""
    if file is None:
        return ()
    path = Path(os.path.abspath(file))
    if not path.is_file() or path.suffix.lower() != ".py":
        problem = "a judge is a .py file" if path.exists() else "no such file"
        raise DicecourtError(f"{file}: {problem}")
    with _blamed_on(path):
        code = with_imports(path, path.parent)
        data = {each for file in code if file.suffix == ".py" for each in _files_named_in(file)}
    return (*code, *sorted(data.difference(code)))


def _files_named_in(code: Path) -> Iterator[Path]:
    """Return the data files that this code names.

    They are part of a judge's stored version, so the way in which they are found must not change.
    """
    for name in _QUOTED_NAME.findall(code.read_bytes()):
        places = [Path(os.path.abspath(folder / os.fsdecode(name))) for folder in (code.parent, Path.cwd())]
        yield from filter(os.path.isfile, places)


class Meters:
    """Gives each game a luck meter, with the judge of these `judge_files` or else the game's own.

    The meters are kept, since a judge takes longer to set up than a game takes to measure.
    """

    def __init__(self, files: Sequence[Path] = (), depth: int = 0) -> None:
        self.files = tuple(files)
        self.depth = depth
        self._own = _AuthorsJudge(files) if files else None
        self.of = lru_cache(8)(self._new_meter)

    def _new_meter(self, game: Game) -> LuckMeter:
        """Make a meter, or raise `DicecourtError` for a plugin's game that has no judge."""
        return luck_meter(game, self._own or game._new_judge(), self.depth)

    def __reduce__(self) -> tuple[Any, ...]:
        return Meters, (self.files, self.depth)


class _AuthorsJudge(ChancesJudge):
    def __init__(self, files: Sequence[Path]) -> None:
        self._path = path = files[0]
        with _blamed_on(path):
            digests = [hashlib.sha256(file.read_bytes()).digest() for file in files]
            digest = hashlib.sha256(b"".join([digests[0], *sorted(digests[1:])]))
            judge = _class_in(load_plugin_file(path, digest.digest()))()  # new data must be read anew
        super().__init__(OWN + digest.hexdigest()[:16], judge.chances, "chances()")

    def weigh(self, state: EngineState) -> None:
        if state.setting_up and state.chance:  # no author should have to cope with half a deal
            self.chance = [1 / state.players] * len(self.chance)
        else:
            with _blamed_on(self._path):
                super().weigh(state.clone())

    def glance(self, state: EngineState) -> None:
        if state.setting_up:  # to reply would be to set up the whole board, for each deal that is sampled
            self.weigh(state)
        else:
            super().glance(state)

    def check(self, chances: list[float]) -> None:
        if not all(-0.01 <= each <= 1.01 for each in chances):  # percentages, say, would be cut to 1 in silence
            raise DicecourtError(f"chances() must give numbers from 0 to 1, not {list(map(float, chances))}")


def _class_in(module: ModuleType) -> type[Judge]:
    classes = dict.fromkeys(value for value in vars(module).values() if isinstance(value, type))
    judges = [cls for cls in classes if issubclass(cls, Judge) and cls.chances is not Judge.chances]
    judges = [cls for cls in judges if cls.__module__ == module.__name__] or judges
    judges = [cls for cls in judges if not inspect.isabstract(cls) and not set(cls.__subclasses__()) & set(judges)]
    if not judges:
        raise DicecourtError("it has no subclass of dicecourt.Judge with a chances method")
    if len(judges) > 1:
        raise DicecourtError(
            f"it has {len(judges)} judges, {listing([cls.__name__ for cls in judges], 'and')}; keep one"
        )
    return judges[0]


@contextlib.contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Show what the author's code raises with its line.

    What it prints goes to the process's own standard error, since a worker files `sys.stderr` under the last bot to
    play, and a judge sees that bot's rivals' cards.
    """
    try:
        with contextlib.redirect_stdout(sys.__stderr__), contextlib.redirect_stderr(sys.__stderr__):
            yield
    except (Exception, SystemExit) as error:
        text = place_and_cause(error, path)
        raise JudgeError(text if text.startswith(str(path)) else f"{path}: {text}") from None
