"""The file that holds an organiser's secret, and the seal of a run that is played with it."""

import os
from collections.abc import Iterable
from pathlib import Path

from dicecourt.scheduling.seals import HEX_256, SEAL_VERSION, Seal, commitment_to
from dicecourt.support.documents import read_toml
from dicecourt.support.errors import DicecourtError


def make_seal(file: str | Path) -> str:
    """Write a new secret, as `dicecourt seal` does, and return the commitment to publish.

    :param file: Where to keep the secret. It must not exist, and only its owner can read it.
    """
    import secrets

    secret = secrets.token_hex(32)
    commitment = commitment_to(secret)
    text = (
        "# A dicecourt seal. Publish the commitment; keep this file to yourself until the run has ended.\n"
        f'version = {SEAL_VERSION}\ncommitment = "{commitment}"\nsecret = "{secret}"\n'
    )
    try:
        with open(file, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())  # a published commitment is worthless if its secret is lost
    except FileExistsError:
        raise DicecourtError(f"{file}: exists, and a seal never replaces a file; choose another name") from None
    except OSError as error:
        raise DicecourtError(f"{file}: cannot be written: {error.strerror}") from None
    return commitment


def read_seal(file: str | Path, beacon: str = "") -> Seal:
    found = read_toml(Path(file))
    version, secret = found.get("version"), found.get("secret")
    if isinstance(version, int) and version > SEAL_VERSION and secret:
        raise DicecourtError(f"{file}: is a seal of version {version}, which needs a newer dicecourt")
    if version != SEAL_VERSION or not isinstance(secret, str):
        raise DicecourtError(f"{file}: is not a seal; `dicecourt seal FILE` writes one")
    if not HEX_256.fullmatch(secret) or commitment_to(secret) != found.get("commitment"):
        raise DicecourtError(f"{file}: is damaged: its secret does not match its commitment")
    return Seal.of(secret, beacon)


def check_apart(file: str | Path, entry_paths: Iterable[str | Path]) -> None:
    """Even a sandbox shows an entry its own files."""
    for path in entry_paths:
        if Path(os.path.realpath(file)).is_relative_to(os.path.realpath(path)):
            raise DicecourtError(f"{file}: is among an entry's files ({path}), which could read it; move it elsewhere")


def check_same_seal(given: Seal, stored: Seal | None, folder: str | Path | None) -> None:
    if stored is None:
        cause = "it was not sealed"
    elif given.commitment != stored.commitment:
        cause = f"it was sealed with the commitment {stored.commitment}, not {given.commitment}"
    elif given.beacon != stored.beacon:
        cause = f"its --beacon is {stored.beacon!r}" if stored.beacon else "it had no --beacon"
    else:
        return
    raise DicecourtError(f"{folder} holds another run: {cause}")
