"""Who plays: the entrants that are named or on a roster, loaded once and given their labels."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from dicecourt.core.engine.player import Forfeit
from dicecourt.entrants.entries.classes import entry_of_class
from dicecourt.entrants.entries.entry import Entry, read_parameters
from dicecourt.entrants.entries.labels import EarlierFields, choose_labels
from dicecourt.entrants.entries.resolving import Entrant, Resolver
from dicecourt.entrants.entries.roster import read_roster
from dicecourt.entrants.hosting.lineup import Lineup
from dicecourt.entrants.hosting.loading import is_compiled, load_here
from dicecourt.entrants.hosting.sandbox import check_data_is_shown
from dicecourt.games.catalog import Catalog
from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import fold, quoted, suggestion
from dicecourt.tournament.listener import Listener
from dicecourt.tournament.results.standings import Skipped
from dicecourt.tournament.results.totals import find_anchor
from dicecourt.tournament.settings import WITHHELD, Settings
from dicecourt.tournament.store.manifest import Manifest
from dicecourt.tournament.workers.bot_output import with_later_lines_labelled
from dicecourt.tournament.workers.in_process import InProcess
from dicecourt.tournament.workers.pool import WorkerPool

_CLASS = "<class "  # starts the word for a class that no command line can name


class Field(NamedTuple):
    """Each list is in the order of the schedule."""

    entrants: list[int]  # places in the lineup
    entries: list[Entry]
    labels: list[str]
    skipped: list[Skipped]

    @property
    def hashes(self) -> list[str]:
        return [entry.digest for entry in self.entries]

    def by_label(self) -> "Field":
        return self.of(sorted(range(len(self.labels)), key=self.labels.__getitem__))

    def of(self, order: Sequence[int]) -> "Field":
        entrants = [self.entrants[at] for at in order]
        return Field(entrants, [self.entries[at] for at in order], [self.labels[at] for at in order], self.skipped)


def with_roster(settings: Settings, catalog: Catalog, game: str) -> tuple[Settings, list[str]]:
    """Return the settings with the roster's teams among their bots, and the labels of those that handed in nothing."""
    if not settings.roster:
        return settings, []
    roster = read_roster(settings.roster)
    teams = roster.teams()
    if not teams:
        raise DicecourtError(f"{settings.roster}: it has no entrants")
    lines = {fold(team.label): team.line for team in teams}
    for given in settings.bots:
        if line := isinstance(given, str) and lines.get(fold(given.partition("=")[0])):
            raise DicecourtError(
                f"{given} and line {line} of {settings.roster} have the same label; enter it only once"
            )
    offered = [bot.name for bot, _ in catalog.offers(game).bots]
    bots = [f"{team.label}={roster.source_of(team, settings.folder, offered)}" for team in teams if team.entry]
    references = [team.label for team in teams if team.is_reference and team.entry]
    is_inherited = "reference" in settings.inherited  # today's roster then has the last word on its own rows
    others = [label for label in settings.reference if not (is_inherited and fold(label) in lines)]
    settings = replace(settings, bots=[*settings.bots, *bots], reference=[*others, *references])
    return settings, [team.label for team in teams if not team.entry]


def resolved(bots: Sequence[Entrant], resolver: Resolver) -> list[Entry | Skipped]:
    found: list[Entry | Skipped] = []
    for given in bots:
        if isinstance(given, str) and given.startswith(_CLASS):
            raise DicecourtError(f"{given} was entered from Python: repeat it there, or name it as FILE.py::Class")
        if isinstance(given, str) and given.endswith(f"={WITHHELD}"):
            raise DicecourtError(
                f"{given}: results do not say where an entry lies; put its path in place of {WITHHELD}"
            )
        try:
            found.append(resolver.resolve(given))
        except DicecourtError as error:
            found.append(Skipped(str(given), str(error), resolver.label_and_source(str(given))[0]))
    return found


def admit(
    settings: Settings,
    found: Sequence[Entry | Skipped],
    lineup: Lineup,
    executor: WorkerPool | InProcess,
    history: EarlierFields,
    listener: Listener,
) -> Field:
    """Load each entry once, to learn whether it can play and what it calls itself."""
    entrants = []
    names = []
    skipped = []
    places = iter(range(len(lineup.entries)))
    can_skip = settings.skip_broken
    for each in found:
        if isinstance(each, Entry):
            place = next(places)
            try:
                if settings.sandbox:
                    check_data_is_shown(each)
                names.append(load_here(each, lineup.game)[1] if is_compiled(each.bot) else executor.load(place))
                entrants.append(place)
                continue
            except Forfeit as forfeit:
                each = Skipped(each.source, forfeit.detail, each.label)
        if settings.gauntlet and not entrants:  # a gauntlet is nothing without its first entrant
            can_skip = False
        skipped.append(each)
    problems = [with_later_lines_labelled(x.source, f"{x.source} cannot be loaded: {x.cause}") for x in skipped]
    if problems and not can_skip and settings.roster:
        problems.append("--skip-broken plays on without them")
    if len(entrants) < 2 or (problems and not can_skip):
        raise DicecourtError("\n".join(problems) or "a tournament needs at least two bots")
    for problem in problems:
        listener.notice(f"{problem}; playing on without it")

    entries = [lineup.entries[place] for place in entrants]
    # A broken entry keeps its label for when it is mended.
    reserved = [(each.label, "broken") for each in skipped if each.label]
    labels = choose_labels(entries, names, [reserved, *history], listener.notice)
    _check_named(settings, entries, labels, skipped)
    return Field(entrants, entries, labels, skipped)


def _check_named(settings: Settings, entries: list[Entry], labels: list[str], skipped: list[Skipped]) -> None:
    """Refuse an anchor or a reference bot that may not be the one that the organiser means."""
    if "anchor" not in settings.inherited and not settings.top:  # it may miss a later call, or the final
        find_anchor(settings.anchor, labels)
    absent = {*settings.reference} - {*labels, *[each.label for each in skipped]}
    if absent and not settings.top and "reference" not in settings.inherited:
        label = min(absent)
        raise DicecourtError(f"--reference: no entrant is labelled {quoted(label)}{suggestion(label, labels)}")
    built_in = {entry.bot.name: entry.source for entry in entries if entry.bot}
    for entry, label in zip(entries, labels, strict=True):
        if label in (settings.anchor, *settings.reference) and label in built_in and not (entry.label or entry.bot):
            raise DicecourtError(
                f"{label} is the label of {entry.source}, and not of the bot {built_in[label]}; "
                f"enter that as LABEL={built_in[label]}, and name it by that label"
            )


def with_known_hashes(field: Field, stored: Manifest | None, is_expected: Callable[[Sequence[str]], bool]) -> Field:
    """Return the field with the hashes that a store or a command has, where an earlier release hashed differently."""
    known = set(stored.run_info.entry_hashes) if stored else set()
    choices = itertools.product(*[(entry.digest, *entry.other_digests) for entry in field.entries])
    for digests in filter(is_expected, itertools.islice(choices, 1024)):
        known.update(digests)
    return field._replace(entries=[entry.known_by(known) for entry in field.entries])


def bot_words(field: Field, catalog: Catalog, with_labels: bool) -> list[str]:
    """Return the words by which a repeat command names those that play.

    It needs their labels if anything else may have shaped those.
    """
    words = []
    for entry, label in zip(field.entries, field.labels, strict=True):
        source = entry.source
        label = label if with_labels and label != source else entry.label
        if entry.bot and entry.is_class:
            if entry.bot not in dict(catalog.bots) or not _can_be_typed(entry):
                words.append(f"{_CLASS}{source}>")
                continue
            source = entry.bot.name + "".join(source.partition(":")[1:])
        words.append(f"{label}={source}" if label else source)
    return words


def given_words(bots: Sequence[Entrant]) -> list[str]:
    """Return the bots that were named, in the words that a store keeps."""
    return [bot if isinstance(bot, str) else f"{_CLASS}{entry_of_class(bot).source}>" for bot in bots]


def _can_be_typed(entry: Entry) -> bool:
    """Say whether the command line would read the entry's parameters as the very same values."""
    try:
        return repr(read_parameters(entry.source.partition(":")[2])) == repr(entry.parameters)
    except DicecourtError:
        return False
