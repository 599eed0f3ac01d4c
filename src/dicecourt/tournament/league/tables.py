"""Between a league's store, which knows tables, and the batches of one call, which know that call's field."""

import hashlib
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator

from dicecourt.scheduling.batch import MOST_PRINTED, Batch
from dicecourt.scheduling.league import LeagueSchedule
from dicecourt.scheduling.outcomes import OUTCOME, add_thinking
from dicecourt.scheduling.tally import Tally
from dicecourt.tournament.league.store import Deal, LeagueStore, Notes
from dicecourt.tournament.manifest import Manifest
from dicecourt.transcripts.write.run_log import games_in_log

_DEALS_A_BATCH = 256
_NUMBER = re.compile(rb"(?m)^number: [0-9]+$")


class Tables:
    def __init__(self, store: LeagueStore, manifest: Manifest) -> None:
        assert manifest.code is not None
        usual, labels = manifest.schedule, tuple(manifest.run_info.labels)
        self.store = store
        self.schedule = LeagueSchedule(len(labels), usual.seats, usual.seed, False, usual.pairing, usual.mirror, labels)
        self.rounds = len(manifest.deals) // usual.table_count
        self._members = list(self.schedule.seatings(range(usual.table_count)))  # the first round seats them in order
        entries = [(label, manifest.code.digests[label]) for label in labels]
        self._keys = [
            hashlib.sha256(json.dumps([entries[member] for member in members]).encode()).hexdigest()[:32]
            for members in self._members
        ]
        self._printed: Counter[int] = Counter()

    def lacking(self) -> list[range]:
        """The deals still to play, as stretches of one table's rounds."""
        count, stretches = len(self._keys), []
        for table, key in enumerate(self._keys):
            start = 0
            for stop in sorted({*[held for held in self.store.rounds_of(key) if held < self.rounds], self.rounds}):
                if start < stop:
                    stretches.append(range(start * count + table, stop * count, count))
                start = stop + 1
        return stretches

    def keep(self, batch: Batch) -> None:
        """Store some rounds of one table."""
        seats, count = self.schedule.seats, len(self._keys)
        key, members = self._keys[batch.deals.start % count], self._members[batch.deals.start % count]
        games, size = games_in_log(batch.log), seats * OUTCOME.size
        assert len(games) == len(batch.deals) * seats
        notes = Notes(batch.seconds, {members.index(entrant): each for entrant, each in batch.thinking.items()})
        for place, entrant in enumerate(members):
            if printed := batch.prints.get(entrant, b"")[: MOST_PRINTED + 1 - self._printed[entrant]]:
                notes.prints[place] = printed
                self._printed[entrant] += len(printed)
        for at, deal in enumerate(batch.deals):
            notes.incidents = [
                incident._replace(game=(incident.game - 1) % seats, entrant=members.index(incident.entrant))
                for incident in batch.incidents
                if (incident.game - 1) // seats == deal
            ]
            outcomes, log = batch.outcomes[at * size : (at + 1) * size], b"".join(games[at * seats : (at + 1) * seats])
            notes.luck = batch.luck[at * seats**2 : (at + 1) * seats**2]
            self.store.add(Deal(key, deal // count, outcomes, notes), log)
            notes = Notes()

    def batches(self) -> Iterator[Batch]:
        """Every deal of the call in order, with no logs."""
        seats, count = self.schedule.seats, len(self._keys)
        for start in range(0, self.rounds * count, _DEALS_A_BATCH):
            batch = Batch(range(start, min(start + _DEALS_A_BATCH, self.rounds * count)))
            for deal in batch.deals:
                _, _, outcomes, notes = self.store.deal(self._keys[deal % count], deal // count)
                members = self._members[deal % count]
                batch.outcomes += outcomes
                batch.luck += notes.luck
                batch.seconds += notes.seconds
                add_thinking(batch.thinking, {members[place]: each for place, each in notes.thinking.items()})
                batch.incidents += [
                    incident._replace(game=deal * seats + incident.game + 1, entrant=members[incident.entrant])
                    for incident in notes.incidents
                ]
                for place, printed in notes.prints.items():
                    batch.prints[members[place]] = batch.prints.get(members[place], b"") + printed
            batch.tally = Tally.of(seats, batch.deals, self.schedule.seatings(batch.deals), batch.outcomes, batch.luck)
            yield batch

    def log_of(self, deals: range) -> bytes:
        """With the games numbered for this call's field."""
        count, numbers = len(self._keys), itertools.count(deals.start * self.schedule.seats + 1)
        log = b"".join(self.store.log(self._keys[deal % count], deal // count) for deal in deals)
        return _NUMBER.sub(lambda _: b"number: %d" % next(numbers), log)
