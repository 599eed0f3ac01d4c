"""Data that a bot seems to open, but that its hash does not cover."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from dicecourt.entrants.bundles.bundle import Bundle

_QUOTED_NAME = re.compile(rb"""["']([^"'\s\0]{1,200}\.\w{1,12})["']""")


def named_data(bundle: Bundle) -> Iterator[Path]:
    """The files outside the bundle that a string in its code names, from that code's folder or from here."""
    own = {*bundle.paths()}
    for code in sorted(path for path in own if path.suffix == ".py" and not bundle.is_copy):
        for name in map(os.fsdecode, _QUOTED_NAME.findall(code.read_bytes())):
            places = [Path(os.path.abspath(folder / name)) for folder in (code.parent, Path.cwd())]
            yield from [path for path in places if path not in own and os.path.isfile(path)]
