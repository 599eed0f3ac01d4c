"""What a stored run is: enough to refuse any other, and to report on it with no bot at hand."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from typing import Any

import msgspec
from msgspec import field

from dicecourt.analysis.judges import OWN
from dicecourt.core.game import Game
from dicecourt.support.words import listing, read_pairs
from dicecourt.tournament.results.publishing import published
from dicecourt.tournament.results.standings import RunInfo, RunSetup
from dicecourt.tournament.schedule.tables import LeagueSchedule, Schedule
from dicecourt.tournament.settings import SETTINGS, Settings
from dicecourt.tournament.store import migrations

# An identity holds all that bears on the games. Its keys are part of the stored format, so none may change.
Identity = dict[str, Any]
_GAME, _LABELS, _BOARD, _JUDGE = "the game", "the list of bots", "the board's hash", "--adjust-luck"
# Every identity has these. Release 1.0 stored two switches as a Python caller gave them: perhaps as 0, 1 or null.
_REQUIRED: dict[str, Any] = {
    **dict.fromkeys((_GAME, _LABELS, _BOARD, "--seed", "--set"), str),
    **dict.fromkeys(("--players", "--max-turns", "--memory"), int),
    **dict.fromkeys(("--no-pairing", "--mirror", "--gauntlet"), bool),
    **dict.fromkeys(("--sandbox", "--isolate"), int | None),
    **dict.fromkeys(("--move-time", "--game-time"), int | float),
}
# Any other key is left out while it has its default, so a new setting leaves older stores as they are.
_DEFAULTS: Identity = {each.stored_as: each.default for each in SETTINGS.values() if each.stored_as}
_DEFAULTS |= {_JUDGE: "off", "--on-forfeit": "share"}  # the default when the format was fixed
LEVELS = "--sandbox", "--isolate"


def identity_of(settings: Settings, game: Game, labels: Sequence[str], judge: str) -> Identity:
    """Return what makes a run the run that it is. The settings must have their seed and their players."""
    identity = {each.stored_as: getattr(settings, name) for name, each in SETTINGS.items() if each.stored_as}
    identity |= {
        _GAME: game.name,
        _LABELS: " ".join(labels),
        _BOARD: game.board_hash,
        _JUDGE: judge or "off",
        "--seed": str(settings.seed),
        "--set": ", ".join(f"{key}={value}" for key, value in game.changed_options.items()) or "nothing",
        "--no-pairing": not settings.pairing,
        "--isolate": settings.isolate or settings.sandbox,
        "--load-time": settings.load_seconds,
    }
    return {key: value for key, value in identity.items() if key in _REQUIRED or value != _DEFAULTS[key]}


def _shown(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


class Code(msgspec.Struct, frozen=True):
    """What version 2 records of the code that played."""

    digests: dict[str, str]  # by label
    files: dict[str, dict[str, str]]  # by label, the hash of each file of its bundle
    game_options: dict[str, int | str]  # the defaults too
    game_files: dict[str, str]  # of a plugin's game
    data: dict[str, dict[str, str]] = {}  # by label, the hash of each file that a lone file named when it first played

    def differences(self, other: "Code") -> list[str]:
        found = []
        for label in [label for label in self.digests if label in other.digests]:
            if self.digests[label] != other.digests[label]:
                found.append(_edited(label) + _changed_files(self.files[label], other.files[label]))
        # An option that only one has is of another game, or came with a release whose default plays as before.
        found += [
            f"option {key} is {other.game_options[key]}, not {value}"
            for key, value in self.game_options.items()
            if other.game_options.get(key, value) != value
        ]
        # A file's name may start with that of its folder of plugins, which may have been moved.
        if sorted(self.game_files.values()) != sorted(other.game_files.values()):
            found.append(f"the game's source has changed{_changed_files(self.game_files, other.game_files)}")
        return found


def _edited(label: str) -> str:
    return f"the source or parameters of bot {label} have changed"


def _changed_files(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str:
    names = sorted(name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name))
    return f" ({listing(names, 'and', 10)})" if names else ""


class Request(msgspec.Struct, frozen=True):
    """What the user asked for, so that whatever continues the run need not ask again."""

    bots: list[str]  # without those of a roster
    settings: dict[str, Any]  # by name, those that were chosen
    start: str | None = None  # where the paths start, from the store's folder. None for the current folder


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True, dict=True):
    identity: Identity
    sources: dict[str, str]  # version 1's hash of each bot, by label; empty in a run that began in version 2
    schedule: Schedule
    run_info: RunInfo = field(name="billing")  # its key in the store's version 1
    games: int  # asked for, in all shards together
    shard: tuple[int, int]
    engine: str
    code: Code | None = None  # not in version 1
    release: str = ""  # of dicecourt; those up to 1.1 did not say
    verdicts: tuple[int, ...] = ()  # the numbers of games after which `compare` has stopped
    request: Request | None = None  # up to release 1.2 only the repeat command was stored
    has_own_deals: bool = False  # it is a league that gives each table its own
    date: str = ""  # ISO 8601, of the last command that asked for more games. Releases up to 1.2 did not say

    def __post_init__(self) -> None:
        """Refuse a missing key, which must not pass for one that agrees. The store reports this as damage."""
        identity = self.identity
        schedule = self.schedule
        run_info = self.run_info
        if not all(key in identity and isinstance(identity[key], kind) for key, kind in _REQUIRED.items()):
            raise ValueError("it lacks one of its settings")
        if set(self.code.digests if self.code else self.sources) != set(run_info.labels):
            raise ValueError("it lacks the hash of a bot's source")
        implied = {
            _GAME: run_info.game,
            _LABELS: " ".join(run_info.labels),
            "--seed": str(run_info.seed),
            "--players": schedule.seats,
            "--no-pairing": not schedule.pairing,
            "--mirror": schedule.mirror,
            "--gauntlet": schedule.gauntlet,
        }
        if identity | implied != identity or run_info.seed != schedule.seed:
            raise ValueError("its settings disagree with each other")
        entrants = len(run_info.labels)
        if not (schedule.entrants == entrants == len(run_info.sources) and 1 <= self.shard[0] <= self.shard[1]):
            raise ValueError("its schedule disagrees with its bots or its shard")

    @cached_property
    def setup(self) -> RunSetup:
        """Return the `setup` of the results of all the shards together."""
        identity = _DEFAULTS | self.identity
        schedule = self.schedule
        values = {name: identity[each.stored_as] for name, each in SETTINGS.items() if each.stored_as}
        values["isolate"] = bool(values["isolate"])
        return RunSetup(
            version=3 if schedule.settling else 2 if self.has_own_deals else 1,
            settling=schedule.settling,
            kind="run",
            labels=self.run_info.labels,
            seats=schedule.seats,
            games=self.games,
            pairing=bool(schedule.pairing),
            shard=(1, 1),
            only=None,
            board_hash=identity[_BOARD],
            options={} if identity["--set"] == "nothing" else read_pairs(identity["--set"].split(", ")),
            game_files=self.code.game_files if self.code else {},
            seal=self.run_info.seal,
            references=self.run_info.references,
            judge=None if identity[_JUDGE] == "off" else identity[_JUDGE],
            **{each.name: values[each.name] for each in fields(RunSetup) if each.name in values},
        )

    @cached_property
    def league_schedule(self) -> LeagueSchedule:
        hashes = self.run_info.entry_hashes if self.has_own_deals else []
        return self.schedule.as_league(self.run_info.labels, self.setup.ring, hashes)

    @cached_property
    def asked(self) -> Request:
        """Return the request of the last command that played the run."""
        return self.request or Request(*migrations.request_in(self.run_info.command))

    @property
    def anchor(self) -> str | None:
        anchor = self.asked.settings.get("anchor")
        return anchor if anchor in self.run_info.labels else None

    @property
    def is_sandboxed(self) -> bool:
        return bool(self.identity["--sandbox"])

    @cached_property
    def public_info(self) -> RunInfo:
        """Return what the results say of the run."""
        run_info = self.run_info
        command = migrations.command_for_today(run_info, self.setup)
        sources = run_info.sources_by_label()
        has_no_files = [label for label, files in self.code.files.items() if not files] if self.code else []
        built_in = [label for label in has_no_files if not sources[label].startswith("exec:")]
        return published(msgspec.structs.replace(run_info, command=command), built_in, set(self.asked.bots))

    @property
    def deals(self) -> range:
        """Return this shard's deals."""
        return range(self.games // self.schedule.seats)[self.shard[0] - 1 :: self.shard[1]]

    def differences(self, other: "Manifest", ignoring: Collection[str] = (), any_field: bool = False) -> list[str]:
        """Return the ways in which the other is another run. Its shard and its number of games do not count.

        Nor do the keys of the identity in `ignoring` or, with `any_field`, who the entrants are.
        """
        ignored = {*ignoring, _LABELS, "--ring"} if any_field else {*ignoring}
        if self._load_times & other._load_times or not other.code:
            ignored.add("--load-time")
        found = self.differences_in_settings(other.identity, ignored)
        ours, theirs = self.schedule.settling, other.schedule.settling
        if ours and theirs and ours.references != theirs.references:
            found.append("its reference bots are others, and they bear on whom --settle plays")
        if self.code and other.code:
            code = msgspec.structs.replace(self.code, digests={}) if any_field else self.code
            return found + code.differences(other.code)
        if not self.sources or not other.sources:
            return [*found, "only one of them is stored in format 1: run its command again, to bring it up to date"]
        # A label that only one of them has shows as a difference in the list of bots.
        return found + [_edited(label) for label, old in self.sources.items() if other.sources.get(label, old) != old]

    def differences_in_settings(self, identity: Identity, ignoring: Collection[str]) -> list[str]:
        """Return the settings in which the other differs.

        A bot plays the same games wherever it runs, so the other may confine the bots more, though never less.
        """
        ours = _DEFAULTS | self.identity
        theirs = _DEFAULTS | identity
        ignored = {*ignoring, *[level for level in LEVELS if theirs[level]]}
        if theirs["--load-time"] in self._load_times or not self.code:
            ignored.add("--load-time")
        if all(judge != "off" and not judge.startswith(OWN) for judge in (ours[_JUDGE], theirs[_JUDGE])):
            ignored.add(_JUDGE)  # luck has a mean of zero under any judge, so one release may go on from another
        return [
            f"{'the judge of ' if key == _JUDGE else ''}{key} is {_shown(theirs.get(key))}, not {_shown(ours.get(key))}"
            for key in sorted(ours | theirs, key=lambda key: key.startswith("--"))
            if key not in ignored and ours.get(key) != theirs.get(key)
        ]

    def with_judges_of(self, *manifests: "Manifest") -> "Manifest":
        """Return this run as having had its luck measured by the judges of those. Several are joined by `+`."""
        judges = {judge for each in manifests for judge in (each.setup.judge or "").split("+") if judge}
        if not judges:
            return self
        return msgspec.structs.replace(self, identity=self.identity | {_JUDGE: "+".join(sorted(judges))})

    @property
    def _load_times(self) -> set[float | None]:
        return migrations.possible_load_times(self.identity, self.release)
