"""Warns where stored games may have been played with other data than today's."""

import os
from pathlib import Path

from dicecourt.entries.edits import named_data
from dicecourt.store.manifest import Manifest
from dicecourt.support.files import STORE_FILE
from dicecourt.support.words import listing
from dicecourt.tournament.setup import Tournament


def warn_of_newer_data(tournament: Tournament, stored: Manifest) -> None:
    """Call this before writing to the store. A file's time is only a hint, so nothing is refused."""
    written = Path(tournament.settings.out or "", STORE_FILE).stat().st_mtime_ns
    for label, entry in zip(tournament.labels, tournament.entries, strict=True):
        if label in stored.run_info.labels and (not stored.code or stored.code.digests[label] == entry.digest):
            newer = {os.path.relpath(path) for path in named_data(entry.bundle) if path.stat().st_mtime_ns > written}
            if newer:
                tournament.listener.notice(
                    f"warning: {label} names {listing(sorted(newer), 'and', 5)}, changed since its games were stored; "
                    "those games still count, since only a folder's data is hashed"
                )
