"""The results of a stored run, or of its shards together."""

import warnings
from collections.abc import Sequence

from dicecourt.support.errors import DicecourtError, DicecourtWarning
from dicecourt.support.files import Paths, as_list
from dicecourt.support.words import listing
from dicecourt.tournament.manifest import Manifest
from dicecourt.tournament.results.standings import Results, Totals
from dicecourt.tournament.store import Store


def load_results(folders: Paths) -> Results:
    """The results stored by `out`. Give every shard of a sharded run."""
    names = as_list(folders)
    manifests = [_manifest_in(name) for name in names]
    _check_shards(names, manifests)
    longest = max(manifests, key=lambda manifest: manifest.games)
    totals = Totals(longest.schedule.seats)
    for name, manifest in zip(names, manifests, strict=True):
        with Store.for_reading(name) as store:
            for batch in store.batches(min(store.count_deals(), len(manifest.deals))):
                totals.add(batch)
    if totals.tally.games < longest.games:
        message = f"the run is not complete: {totals.tally.games:,} of its {longest.games:,} games are stored"
        warnings.warn(message, DicecourtWarning, stacklevel=2)
    return totals.results(longest.run_info, longest.engine, longest.setup)


def _manifest_in(folder: str) -> Manifest:
    with Store.for_reading(folder) as store:
        if store.manifest is None:
            raise DicecourtError(f"{folder}: no run is stored here")
        return store.manifest


def _check_shards(folders: Sequence[str], manifests: Sequence[Manifest]) -> None:
    if not folders:
        raise DicecourtError("name the folder of a run")
    first, problems = manifests[0], []
    newest = next((manifest for manifest in manifests if manifest.code), first)
    count = first.shard[1]
    holders: dict[int, list[str]] = {}
    for folder, manifest in zip(folders, manifests, strict=True):
        differences = first.differences(manifest)
        if not differences and newest.code and manifest.code:  # version 1 cannot tell all that differs between these
            differences = newest.differences(manifest)
        if manifest.shard[1] != count:
            differences.append(f"it is one of {manifest.shard[1]} shards, not of {count}")
        if differences:
            problems.append(f"{folder} is of another run than {folders[0]}: {'; '.join(differences)}")
        else:
            holders.setdefault(manifest.shard[0], []).append(folder)
    problems += [f"shard {at}/{count} is repeated: {listing(held, 'and')}" for at, held in holders.items() if held[1:]]
    if missing := [f"{at}/{count}" for at in range(1, count + 1) if at not in holders]:
        problems.append(
            f"shard {missing[0]} is missing"
            if len(missing) == 1
            else f"shards {listing(missing, 'and', 20)} are missing"
        )
    if problems:
        raise DicecourtError("\n".join(problems))
