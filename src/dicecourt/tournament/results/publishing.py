"""What results may say of the entries and of the machine. They are made to be published, in any format."""

import re
import shlex
from collections.abc import Collection
from pathlib import PurePath

import msgspec

from dicecourt.tournament.results.standings import Results, RunInfo, Skipped
from dicecourt.tournament.settings import FOLDERS, PATH, SETTINGS, WITHHELD, Command

_LOCAL = re.compile(r"""(?:^|[\s:=,'"])[/~]|(?<![\w.])\.\.(?![\w.])""")  # a path that leaves the current folder


def published(run_info: RunInfo, built_in: Collection[str], unlabelled: Collection[str]) -> RunInfo:
    """Return it without what is private. `built_in` has the labels of the built-in bots.

    A label is there to be shown in place of its entry, whose path may name a person. So an entry that the command
    gives a label is withheld, unless its name is that label. So is every path that tells of this machine.
    The sources in `unlabelled` keep their parameters, since nothing else tells such entrants apart.
    """
    command = Command.read(run_info.command)
    sources = []
    bots = []
    for label, source, word in zip(run_info.labels, run_info.sources, command.bots, strict=False):
        is_named = re.fullmatch(rf"{re.escape(label)}(\.[a-z.]+)?(:.*)?", source)
        is_public = label in built_in or (not _LOCAL.search(source) and (is_named or not word.endswith(f"={source}")))
        parameters = parameters_in(source) if source in unlabelled else ""
        has_parameters = parameters and not _LOCAL.search(parameters)
        sources.append(source if is_public else f"{WITHHELD}:{parameters}" if has_parameters else "")
        bots.append(word if is_public else f"{label}={WITHHELD}")
    flags = [
        (name, [words[0], WITHHELD] if SETTINGS[name].kind in (PATH, FOLDERS) and _LOCAL.search(words[-1]) else words)
        for name, words in command.flags
    ]
    sources += [""] * (len(run_info.labels) - len(sources))
    # A cause quotes the entry's files and its own words.
    skipped = [Skipped(_name_of(each), "it could not be loaded", each.label) for each in run_info.skipped]
    line = str(Command(command.start, bots, flags))
    return msgspec.structs.replace(run_info, sources=sources, skipped=skipped, command=line)


def parameters_in(source: str) -> str:
    """Return the `key=value` pairs with which a Python bot was entered, if any."""
    found = re.search(r":([A-Za-z_]\w*=.*)", source)
    return found[1] if found and not source.startswith("exec:") else ""


def _name_of(skipped: Skipped) -> str:
    """Return its label, or else its file's name. A command or an address may hold a password."""
    if skipped.label:
        return skipped.label
    if labelled := re.match(r"([\w.-]+)=", skipped.source):  # release 1.1 stored no label apart
        return labelled[1]
    return PurePath(skipped.source).name if re.fullmatch(r"[\w./-]+", skipped.source) else "an entry"


def flags_for(results: Results, *names: str) -> str:
    """Return the run's own flags of these settings, for another command that is to read its games."""
    return shlex.join(word for name, words in Command.read(results.command).flags if name in names for word in words)
