"""What of a run may be published."""

import re
from dataclasses import replace
from pathlib import PurePath

from dicecourt.tournament.results.standings import Results, Skipped


def is_live(results: Results) -> bool:
    """More games will be dealt from its seed."""
    setup = results.setup
    return setup is None or setup.kind == "league" or results.games < setup.games


def public_results(results: Results) -> Results:
    """Without paths, entrants' messages or, while it is live, the seed and the secret that it comes from."""
    setup, is_secret = results.setup, is_live(results)
    seal = setup.seal if setup else None
    if seal and is_secret:
        seal = replace(seal, secret="")
    return replace(
        results,
        seed="withheld" if is_secret else results.seed,
        command="",
        standings=[replace(row, source="") for row in results.standings],
        skipped=[Skipped(_name_of(each.source), "it could not be loaded") for each in results.skipped],
        setup=setup and replace(setup, game_files={}, seal=seal),
    )


def without_seed(transcript: str) -> str:
    """A game's seed foretells every roll of its deal, whatever moves are made."""
    return re.sub(r"(?m)^seed: \d+\n", "", transcript)


def _name_of(source: str) -> str:
    """Its label or its file's stem. A command or an address may hold a password."""
    if labelled := re.match(r"([\w.-]+)=", source):
        return labelled[1]
    return PurePath(source).stem if re.fullmatch(r"[\w./-]+", source) else "an entry"
