"""Changes the class's folder whole or not at all.

The new folders, the roster and lastly the record are prepared out of sight. Moving the roster into place decides: a
call that was stopped before that is thrown away by the next, and one that was stopped after it is finished.
"""

import itertools
import os
import shutil
from pathlib import Path

import msgspec

from dicecourt.entrants.intake.record import RECORD_FILE, Record
from dicecourt.support.files import remove_folder

ROSTER_FILE = "roster.csv"
_EARLIER = ".earlier"


class Changes:
    def __init__(self, out: Path) -> None:
        self._out = out
        self.work = out / ".dicecourt-draft"
        self._folders = self.work / "folders"
        self._record = self.work / "record"
        self._roster_in_place = Path(os.path.realpath(out / ROSTER_FILE))
        self._roster = self._roster_in_place.with_name(".dicecourt-roster")

    def replace_folder(self, name: str, draft: Path) -> None:
        self._folders.mkdir(parents=True, exist_ok=True)
        draft.rename(self._folders / name)

    def commit(self, record: Record, roster: bytes | None) -> None:
        """Decide on the changes. The roster is None if it is to stay as it is."""
        if roster is not None:
            self._roster.write_bytes(roster)
            if self._roster_in_place.exists():
                shutil.copymode(self._roster_in_place, self._roster)
        self.work.mkdir(exist_ok=True)
        unfinished = self.work / "unfinished-record"
        unfinished.write_bytes(msgspec.json.encode(record))
        unfinished.rename(self._record)
        if roster is not None:
            self._roster.replace(self._roster_in_place)

    def settle(self) -> None:
        """Finish the changes if they were decided on, and otherwise throw them away."""
        if self._record.exists() and not self._roster.exists():
            for draft in sorted(self._folders.glob("*")):
                self._set_aside(self._out / draft.name)
                draft.rename(self._out / draft.name)
            self._record.replace(self._out / RECORD_FILE)
        self._record.unlink(missing_ok=True)  # before the roster, whose absence would say that they were decided on
        self._roster.unlink(missing_ok=True)
        remove_folder(self.work)

    def _set_aside(self, folder: Path) -> None:
        if os.path.lexists(folder):
            earlier = self._out / _EARLIER / folder.name
            earlier.mkdir(parents=True, exist_ok=True)
            places = (earlier / str(number) for number in itertools.count(1))
            folder.rename(next(place for place in places if not os.path.lexists(place)))
