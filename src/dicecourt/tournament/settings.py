"""What a user can say about a run, declared once.

The flags, the keys of a config file, the checks, the repeat command and the stored manifest all derive from the
fields of `Settings`. To add a setting, add a field here and a keyword in `cli/python_api.py`.
"""

import math
import numbers
import operator
import os
import reprlib
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from dicecourt.core.engine.player import DEFAULT_GAME_SECONDS, DEFAULT_MOVE_SECONDS
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import as_list
from dicecourt.support.words import listing, read_pairs

if TYPE_CHECKING:
    from dicecourt.entrants.entries.resolving import Entrant

RUN, LEAGUE, COMPARE, TEST_BOT = COMMANDS = "run", "league", "compare", "test-bot"
DEFAULT_GAMES = 1000
MOST_GAMES_TO_SETTLE = 1_000_000
DEFAULT_LOAD_SECONDS = 60.0
MAX_BEACON_LENGTH = 1000
WITHHELD = "<withheld>"  # stands for a private path in the command that results give
OnForfeit = Literal["share", "play-on"]


class ValueType(NamedTuple):
    """A type of value, with its range."""

    flag_type: Any  # int, float, bool, str, Path, dict for pairs, list for folders, or a tuple of choices
    takes: str  # as in "--jobs takes ..."
    convert: Callable[[Any], Any]  # raises TypeError or ValueError
    is_allowed: Callable[[Any], object] = bool


def _only(*types: type) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, types) or isinstance(value, bool):  # to Python, True is also the number 1
            raise TypeError
        return value

    return check


def _integer(value: Any) -> int:
    return operator.index(_only(numbers.Integral)(value))


def _real(value: Any) -> float:
    return value if type(value) is int else float(_only(numbers.Real)(value))


def _switch(value: Any) -> bool:
    if value not in (True, False, None):
        raise TypeError
    return bool(value)


def _shard(value: Any) -> tuple[int, ...]:
    if isinstance(value, str):
        value = [int(part) for part in value.split("/")]
    return tuple(map(_integer, value))


def _pairs(value: Any) -> dict[str, int | str]:
    if isinstance(value, Mapping):
        return dict(value)
    return dict(read_pairs([value] if isinstance(value, str) else map(_only(str), value)))


def _whole(low: int, high: int) -> ValueType:
    return ValueType(int, f"a whole number from {low} to {high:,}", _integer, lambda value: low <= value <= high)


def _number(takes: str, is_allowed: Callable[[float], bool]) -> ValueType:
    return ValueType(float, takes, _real, is_allowed)


def _choice(*choices: str) -> ValueType:
    return ValueType(choices, listing(choices), _only(str), choices.__contains__)


SWITCH = ValueType(bool, "true or false", _switch, lambda _: True)
# An empty value, as an unset shell variable gives, must not pass for none.
PATH = ValueType(Path, "the name of a file or folder", _only(str, os.PathLike))
FOLDERS = ValueType(list, "the names of folders", as_list, all)
_TEXT = ValueType(str, "some text", _only(str))
_LABELS = ValueType(
    list, "labels", lambda value: [value] if isinstance(value, str) else list(map(_only(str), value)), all
)
_PAIRS = ValueType(dict, "KEY=VALUE", _pairs, lambda _: True)
_SEED = ValueType(int, "an integer of up to 512 bits", _integer, lambda seed: abs(seed) < 2**512)
_SHARD = ValueType(str, "I/N, with I from 1 to N", _shard, lambda shard: len(shard) == 2 and 1 <= shard[0] <= shard[1])
_SECONDS = _number("seconds above 0", lambda seconds: 0 < seconds < math.inf)
_ELO = _number("a rating from -2000 to 2000", lambda elo: abs(elo) <= 2000)
_CHANCE = _number("a chance between 0 and 0.5", lambda chance: 0 < chance < 0.5)
_LINE = ValueType(
    str,
    f"one line of 1 to {MAX_BEACON_LENGTH:,} printable characters, with no space at either end",
    _only(str),
    lambda text: 0 < len(text) <= MAX_BEACON_LENGTH and text.isprintable() and text == text.strip(),
)


@dataclass(frozen=True, eq=False, repr=False)  # every command pays for each method that is generated
class Setting:
    default: Any
    kind: ValueType
    metavar: str
    help: str
    commands: tuple[str, ...] = COMMANDS
    key: str = ""  # in a config file, and after the dashes of its flag. Default: the field's name
    is_repeated: bool = False  # it bears on the games or the standings, so a repeat command gives it
    stored_as: str = ""  # its key in a manifest, if a run may not be resumed with another value. Never change one
    defaults: Mapping[str, Any] = field(default_factory=dict)  # of the commands that have their own
    refusals: Mapping[str, str] = field(default_factory=dict)  # by command, what to do in its place
    is_keyword: bool = True  # the Python functions take it too
    is_kept: bool = False  # whatever continues a stored run has it too. So it has each that is repeated

    @property
    def flag(self) -> str:
        return f"--{self.key}"

    def help_with_default(self, command: str = "") -> str:
        default = self.defaults.get(command, self.default)
        return f"{self.help} Default: {default}." if default and default not in (".", True) else self.help

    def checked(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        try:
            converted = self.kind.convert(value)
            if self.kind.is_allowed(converted):
                return converted
            shown = reprlib.repr(converted)
        except TypeError:
            shown = f"the {type(value).__name__} {reprlib.repr(value)}"
        except (ValueError, OverflowError):
            shown = reprlib.repr(value)
        raise DicecourtError(f"{self.flag} takes {self.kind.takes}, not {shown}")

    def words(self, value: Any) -> list[str]:
        """Return the words of a command line that give the setting this value."""
        if self.kind is SWITCH:
            return [self.flag if value else f"--no-{self.key}"]
        if isinstance(value, dict):
            value = [f"{key}={item}" for key, item in value.items()]
        return [word for item in (value if isinstance(value, list) else [value]) for word in (self.flag, str(item))]


def _row(default: Any, *row: Any, **more: Any) -> Any:
    return field(default_factory=lambda: default, metadata={"setting": Setting(default, *row, **more)})


_SEALED_LEAGUE = {LEAGUE: "a sealed seed depends on every entry, so each resubmission would replay every game"}
_FINAL_OF_LEAGUE = {LEAGUE: "hold a final with run"}
_PLAYING = RUN, LEAGUE, COMPARE
_RANKING = RUN, LEAGUE


@dataclass(frozen=True, repr=False)
class Settings:
    """They are checked as they are made. A repeat command gives them in this order."""

    game: str
    bots: "Sequence[Entrant]"
    command: str = RUN
    chosen: frozenset[str] = frozenset()  # the names of those that are not merely defaults
    inherited: frozenset[str] = frozenset()  # those among them that come from a stored run

    # fmt: off
    players: int | None = _row(
        None, _whole(1, 99), "K", "Seats at a table.", is_repeated=True, stored_as="--players")
    board: str | Path | None = _row(
        None, PATH, "NAME_OR_FILE", "Play on this board.", is_repeated=True)
    max_turns: int = _row(
        1000, _whole(1, 10**8), "N", "Turns after which a game is drawn.", is_repeated=True, stored_as="--max-turns")
    move_time: float = _row(
        DEFAULT_MOVE_SECONDS, _SECONDS, "SECONDS", "The limit for one decision.",
        is_repeated=True, stored_as="--move-time")
    game_time: float = _row(
        DEFAULT_GAME_SECONDS, _SECONDS, "SECONDS", "The limit for all of a bot's decisions in one game.",
        is_repeated=True, stored_as="--game-time")
    load_time: float | None = _row(
        None, _SECONDS, "SECONDS", "The limit for a bot to start. Default: 60, or a longer --move-time.",
        is_repeated=True, stored_as="--load-time")
    on_forfeit: OnForfeit = _row(
        "play-on", _choice(*get_args(OnForfeit)), "",
        "End the game and share its point, or let a built-in bot finish that seat.", _PLAYING,
        is_repeated=True, stored_as="--on-forfeit")
    memory: int = _row(
        1024, _whole(1, 10**9), "MB", "The limit for each bot's memory.", is_repeated=True, stored_as="--memory")
    folder: str | Path = _row(
        ".", PATH, "DIR", "Where the bots' paths start, and where programs run.", is_repeated=True)
    seed: int | None = _row(
        None, _SEED, "S", "Makes the games repeatable. Default: that of a stored run, or else 128 random bits.")
    games: int | None = _row(
        None, _whole(1, 10**12), "N",
        "In run, the games in all, rounded up to whole rounds (1,000, or as stored); with --settle, the most to play "
        "(1,000,000). In test-bot, at each table size.",
        (RUN, TEST_BOT), defaults={TEST_BOT: 12}, refusals={LEAGUE: "give --rounds"})
    rounds: int | None = _row(
        None, _whole(1, 10**6), "N", "Deals for each table. Default: as in the last call.", (LEAGUE,),
        refusals={RUN: "that is for league; give --games"})
    settle: int | None = _row(
        None, _whole(1, 10**6), "N", "Play until the first N places are settled, and only where they are open.", (RUN,),
        is_repeated=True, stored_as="--settle", refusals={LEAGUE: "settle its final, with run --top"})
    margin: float = _row(
        10.0, _number("a rating from 0 to 2000", lambda elo: 0 <= elo <= 2000), "ELO",
        "With --settle: a lower place may be better by this much.", (RUN,), is_repeated=True, stored_as="--margin")
    stop_after: float | None = _row(
        None, _SECONDS, "SECONDS", "After this long, end at the next whole round.", _RANKING)
    only: int | None = _row(
        None, _whole(1, 10**12), "N", "Play game N alone. Unless isolated, bots run here with no limits.", (RUN,),
        refusals={LEAGUE: "use replay --bot on its log"})
    shard: tuple[int, int] | None = _row(
        None, _SHARD, "I/N", "Play every N-th deal, from the I-th.", (RUN,),
        refusals={LEAGUE: "use --scheduler to play on several machines"})
    out: str | Path | None = _row(
        None, PATH, "DIR", "Store the games in this folder. If it holds some, go on with their settings.", _PLAYING)
    expect: str | None = _row(
        None, _TEXT, "HASH", "Refuse if a bot, the board or the game has changed. Repeat commands give it.", _RANKING,
        is_keyword=False)
    anchor: str | None = _row(
        None, _TEXT, "LABEL", "Rate this entrant 0. Default: the mean is 0.", _RANKING, is_repeated=True)
    reference: Sequence[str] = _row(
        [], _LABELS, "LABEL", "Rate this bot, but give it no place.", _RANKING, is_repeated=True)
    roster: str | Path | None = _row(
        None, PATH, "FILE", "Also enter those in this CSV file, under its labels.", (RUN, LEAGUE, TEST_BOT),
        is_kept=True)
    ring: bool = _row(
        False, SWITCH, "", "Seat each entrant with a few others a round, as a league with too many tables does anyway.",
        (LEAGUE,), is_repeated=True, stored_as="--ring")
    again: str | None = _row(
        None, _TEXT, "LABEL", "Play this entrant's forfeited games again.", (LEAGUE,))
    reason: str | None = _row(
        None, _LINE, "TEXT", "With --again: why. It is published with the results.", (LEAGUE,))
    options: Mapping[str, int | str] = _row(
        {}, _PAIRS, "KEY=VALUE", "An option of the game.", key="set", is_repeated=True)
    plugins: Sequence[str] = _row(
        [], FOLDERS, "DIR", "Also load the plugins in this folder.", is_repeated=True)
    mirror: bool = _row(
        False, SWITCH, "", "Give the games of a deal the same bot seeds too.", _RANKING,
        is_repeated=True, stored_as="--mirror")
    gauntlet: bool = _row(
        False, SWITCH, "", "Play only the tables of the first entrant.", (RUN,),
        is_repeated=True, stored_as="--gauntlet", refusals={LEAGUE: "it plays every table"})
    isolate: bool = _row(
        False, SWITCH, "", "Give each bot a process of its own.", is_repeated=True, stored_as="--isolate")
    sandbox: bool = _row(
        False, SWITCH, "", "Isolate each bot, and take away files and network. The default with --roster.",
        is_repeated=True, stored_as="--sandbox")
    adjust_luck: bool = _row(
        False, SWITCH, "", "Also give the scores with the luck of rolls and cards taken out.", _PLAYING,
        is_repeated=True)
    judge: str | Path | None = _row(
        None, PATH, "FILE.py", "With --adjust-luck: use the Judge in this file.", _PLAYING, is_repeated=True)
    luck_depth: int = _row(
        0, _whole(0, 1), "D", "With --adjust-luck: 1 takes out more luck, by the judge's full search.", _PLAYING,
        is_repeated=True, stored_as="--luck-depth")
    pairing: bool = _row(
        True, SWITCH, "", "Play each seed once for every rotation of the seats. Default: unless you give --sandbox.",
        is_repeated=True)
    jobs: int | None = _row(
        None, _whole(1, 4096), "J", "Worker processes. Default: one for each core.")
    log: str | Path | None = _row(
        None, PATH, "FILE", "Write every transcript; .gz compresses, and .jsonl picks that form.", _PLAYING)
    html: str | Path | None = _row(
        None, PATH, "FILE", "Also write the results as a page.", _PLAYING)
    title: str | None = _row(
        None, _LINE, "TEXT", "The competition's name, for its pages.", _RANKING, is_kept=True)
    strict: bool = _row(
        False, SWITCH, "", "Stop at the first forfeit, with exit status 1 or a ForfeitError.", _RANKING)
    skip_broken: bool = _row(
        False, SWITCH, "", "Play on without the entrants that cannot be loaded.", _RANKING, is_kept=True)
    scheduler: str | None = _row(
        None, _TEXT, "ADDRESS", "Play on this Dask cluster.", _RANKING)
    sealed: str | Path | None = _row(
        None, PATH, "FILE", "Derive the seed from this seal, the entries' hashes and the beacon.", (RUN,),
        refusals=_SEALED_LEAGUE)
    beacon: str | None = _row(
        None, _LINE, "TEXT", "With --sealed: a public value that nobody knew when entries closed.", (RUN,),
        refusals=_SEALED_LEAGUE)
    top: int | None = _row(
        None, _whole(2, 10**6), "N", "Play a final among the N best of --from. The bots may then be left out.", (RUN,),
        refusals=_FINAL_OF_LEAGUE)
    from_: str | Path | None = _row(
        None, PATH, "DIR", "The stored run or league whose best play the final.", (RUN,), refusals=_FINAL_OF_LEAGUE)
    elo0: float | None = _row(
        None, _ELO, "ELO", "NEW fails if it is no better than this. Default: 0.", (COMPARE,))
    elo1: float | None = _row(
        None, _ELO, "ELO", "NEW passes if it is at least this much better. Default: 10.", (COMPARE,))
    no_worse: bool = _row(
        False, SWITCH, "", "For CI: --elo0 -10 --elo1 0, which an unchanged bot passes.", (COMPARE,))
    alpha: float = _row(
        0.05, _CHANCE, "P", "The chance of passing at --elo0.", (COMPARE,))
    beta: float = _row(
        0.05, _CHANCE, "P", "The chance of failing at --elo1.", (COMPARE,))
    max_games: int = _row(
        100_000, _whole(1, 10**12), "N", "Give up, undecided, after this many games.", (COMPARE,))
    max_slowdown: float | None = _row(
        None, _number("a percentage from 0", lambda percent: 0 <= percent < math.inf), "PCT",
        "Also fail if NEW takes this much more CPU time for a decision.", (COMPARE,))
    config: str | None = _row(
        None, PATH, "FILE.toml", "Read options from this file. The command line wins.", is_keyword=False)
    # fmt: on

    @classmethod
    def of(cls, command: str, given: Mapping[str, Any], inherited: Collection[str] = ()) -> "Settings":
        """Return a command's settings from those that were chosen, ignoring any that only other commands take."""
        values = {}
        for name, setting in SETTINGS.items():
            if command in setting.refusals and given.get(name) and name not in inherited:
                raise DicecourtError(f"a {command} takes no {setting.flag}: {setting.refusals[command]}")
            if command in setting.commands:
                values[name] = given.get(name, setting.defaults.get(command, setting.default))
        chosen = frozenset(values.keys() & given.keys())
        return cls(given["game"], given["bots"], command, chosen, frozenset(inherited), **values)

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            object.__setattr__(self, name, setting.checked(getattr(self, name)))
        if (self.top is None) != (self.from_ is None):
            raise DicecourtError("--top N and --from DIR go together")
        if self.command == COMPARE and not (self.game and len(self.bots) >= 2):
            raise DicecourtError("name a GAME and two bots, NEW and OLD")
        may_be_few = self.command == TEST_BOT or self.roster or (self.top and not self.bots)
        if isinstance(self.bots, str) or (len(self.bots) < 2 and not may_be_few):
            raise DicecourtError("a tournament needs at least two bots")
        if self.sealed and self.seed is not None:
            raise DicecourtError("--sealed derives the seed, so leave --seed out")
        if self.beacon and not self.sealed:
            raise DicecourtError("--beacon goes with --sealed")
        if self.judge and not self.adjust_luck:
            raise DicecourtError("--judge goes with --adjust-luck")
        if self.luck_depth and not self.adjust_luck:
            raise DicecourtError("--luck-depth goes with --adjust-luck")
        if not self.settle and self.margin != SETTINGS["margin"].default:
            raise DicecourtError("--margin goes with --settle")
        if self.settle and self.gauntlet:
            raise DicecourtError("--settle chooses its own tables, so it takes no --gauntlet")
        if self.shard not in (None, (1, 1)) and (self.settle or self.stop_after):
            flag = "--settle" if self.settle else "--stop-after"
            raise DicecourtError(f"shards would disagree on where {flag} ends; use --scheduler for several machines")
        if (self.again is None) != (self.reason is None):
            raise DicecourtError("--again LABEL and --reason TEXT go together")
        if self.command == LEAGUE and not (self.out or self.expect):
            raise DicecourtError("a league needs --out DIR, where it keeps its games")
        if self.elo_bounds[0] >= self.elo_bounds[1]:
            raise DicecourtError("--elo0 must be below --elo1")

    @property
    def elo_bounds(self) -> tuple[float, float]:
        low, high = (-10, 0) if self.no_worse else (0, 10)
        return low if self.elo0 is None else self.elo0, high if self.elo1 is None else self.elo1

    @property
    def load_seconds(self) -> float:
        """Return the time allowed for loading. A bot that may think for long is likely to load slowly too."""
        return self.load_time or max(DEFAULT_LOAD_SECONDS, self.move_time)

    def kept(self) -> dict[str, Any]:
        """Return what a store keeps for whatever continues it, as JSON's types."""
        values = {name: getattr(self, name) for name, each in SETTINGS.items() if each.is_repeated or each.is_kept}
        return {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in values.items()
            if name in self.chosen or value != SETTINGS[name].default
        }

    def repeat_command(self, bots: Sequence[str], **more: object) -> str:
        """Return a command line with `more` and all that bears on what is played, but not on where."""
        words = ["dicecourt", LEAGUE if self.command == LEAGUE else RUN, self.game, *bots]
        for name, setting in SETTINGS.items():
            default = not self.sandbox if name == "pairing" else setting.default
            if more.get(name) is not None:
                words += setting.words(more[name])
            elif setting.is_repeated and getattr(self, name) != default:
                words += setting.words(getattr(self, name))
        return shlex.join(words)


class Command(NamedTuple):
    """A repeat command, read back."""

    start: list[str]  # the program, the command and the game
    bots: list[str]
    flags: list[tuple[str, list[str]]]  # each setting's name, with the words that give it

    @classmethod
    def read(cls, line: str) -> "Command":
        words = shlex.split(line)
        names = {flag: name for name, each in SETTINGS.items() for flag in (each.flag, f"--no-{each.key}")}
        command = cls(words[:3], [], [])
        for word in words[3:]:
            if word in names:
                command.flags.append((names[word], [word]))
            else:
                (command.flags[-1][1] if command.flags else command.bots).append(word)
        return command

    def values(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, (flag, *words) in self.flags:
            kind = SETTINGS[name].kind.flag_type
            if kind is bool:
                found[name] = flag == SETTINGS[name].flag
            elif kind in (list, dict):
                found.setdefault(name, []).extend(words)
            elif words:
                found[name] = kind(words[0]) if kind in (int, float) else words[0]
        return found

    def __str__(self) -> str:
        return shlex.join([*self.start, *self.bots, *[word for _, words in self.flags for word in words]])


def _named(name: str, setting: Setting) -> Setting:
    return replace(setting, key=setting.key or name.rstrip("_").replace("_", "-"))


SETTINGS = {each.name: _named(each.name, each.metadata["setting"]) for each in fields(Settings) if each.metadata}
