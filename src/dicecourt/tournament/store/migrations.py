"""What a manifest that an earlier release stored means today. A key that it lacks has a default in `manifest.py`."""

from collections.abc import Mapping
from typing import Any

from dicecourt.tournament.results.standings import RunInfo, RunSetup, code_hash_of
from dicecourt.tournament.settings import DEFAULT_LOAD_SECONDS, LEAGUE, SETTINGS, Command

UNCHECKED_IN_VERSION_1 = (
    "Format 1 did not record a bot's data files, a plugin game's source and default options, or --load-time, "
    "so a change to those before now cannot be seen."
)


def request_in(repeat_command: str) -> tuple[list[str], dict[str, Any]]:
    """Return the bots and the settings of a run of release 1.2 or earlier, which stored them only in its command."""
    command = Command.read(repeat_command)
    return command.bots, {name: value for name, value in command.values().items() if SETTINGS[name].is_repeated}


def command_for_today(run_info: RunInfo, setup: RunSetup) -> str:
    """Return the stored repeat command, with the flags that it needs to mean what it meant when it was stored."""
    command = Command.read(run_info.command)
    given = dict(command.flags)
    needed = {}
    if setup.on_forfeit == "share" and "on_forfeit" not in given:  # that was the default up to release 1.2
        needed["on_forfeit"] = "share"
    if command.start[1:2] == [LEAGUE] and "expect" not in given:  # without it, the command would change the league
        needed["expect"] = code_hash_of(run_info.entry_hashes, setup.labels, setup.board_hash, setup.game_files, False)
    command.flags.extend((name, SETTINGS[name].words(value)) for name, value in needed.items())
    return str(command)


def possible_load_times(identity: Mapping[str, Any], release: str) -> set[float | None]:
    """Return what `--load-time` may have been. Release 1.1 also stored 60 for a default that a move time raised."""
    stored = identity.get("--load-time")
    if not release and stored == DEFAULT_LOAD_SECONDS:
        return {stored, max(DEFAULT_LOAD_SECONDS, identity["--move-time"])}
    return {stored}
