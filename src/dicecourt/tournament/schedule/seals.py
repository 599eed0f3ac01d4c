"""A seed that nobody could choose. docs/reference/seeds.md specifies the derivation, which must never change."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dicecourt.support.documents import read_toml
from dicecourt.support.errors import DicecourtError
from dicecourt.support.files import write_new
from dicecourt.support.words import quoted

SEAL_VERSION = 1
HEX_256 = re.compile(r"[0-9a-f]{64}")


def commitment_to(secret: str) -> str:
    return hashlib.sha256(f"dicecourt/1/commitment/{secret}".encode()).hexdigest()


def read_commitment(text: str) -> str:
    """Return a whole commitment. A part of one is refused, since many secrets could match a short prefix."""
    if not HEX_256.fullmatch(commitment := text.strip().lower()):
        raise DicecourtError(f"--commitment takes the 64 hexadecimal digits that seal printed, not {quoted(text)}")
    return commitment


@dataclass(frozen=True)
class Seal:
    """A seal, opened. The fields are keys of the results' JSON and of the store."""

    version: int
    commitment: str
    secret: str
    beacon: str  # empty if there was none

    @classmethod
    def of(cls, secret: str, beacon: str = "") -> "Seal":
        return cls(SEAL_VERSION, commitment_to(secret), secret, beacon)

    def seed(self, entry_hashes: Sequence[str]) -> int:
        text = f"dicecourt/1/sealed/{self.secret}/{','.join(sorted(entry_hashes))}/{self.beacon}"
        return int.from_bytes(hashlib.shake_128(text.encode(errors="surrogatepass")).digest(16), "little")


def seal_fault(seal: Seal | None, seed: int, entry_hashes: Sequence[str], commitment: str | None = None) -> str:
    """Say why this seed does not come from this seal, or the seal from the commitment. Return "" if they do."""
    published = None if commitment is None else read_commitment(commitment)
    if seal is None:
        return "the run was not sealed, so its seed does not come from the commitment" if published else ""
    if seal.version != SEAL_VERSION:
        raise DicecourtError(f"the run's seal is of version {seal.version}, which needs a newer dicecourt")
    if not HEX_256.fullmatch(seal.secret) or commitment_to(seal.secret) != seal.commitment:
        return "the secret in the results does not match the commitment beside it"
    if published and published != seal.commitment:
        return f"the run was sealed with the commitment {seal.commitment}, not {published}"
    # Or part of the beacon could pass for part of a hash.
    if not all(re.fullmatch(r"[0-9a-f]+", each) for each in entry_hashes) or seal.seed(entry_hashes) != seed:
        return "the seed is not the one that the secret, the entries' hashes and the beacon give"
    return ""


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
        write_new(file, text.encode(), 0o600)
    except FileExistsError:
        raise DicecourtError(f"{file}: exists, and a seal never replaces a file; choose another name") from None
    except OSError as error:
        raise DicecourtError(f"{file}: cannot be written: {error.strerror}") from None
    return commitment


def read_seal(file: str | Path, beacon: str = "") -> Seal:
    found = read_toml(Path(file))
    version = found.get("version")
    secret = found.get("secret")
    if isinstance(version, int) and version > SEAL_VERSION and secret:
        raise DicecourtError(f"{file}: is a seal of version {version}, which needs a newer dicecourt")
    if version != SEAL_VERSION or not isinstance(secret, str):
        raise DicecourtError(f"{file}: is not a seal; `dicecourt seal FILE` writes one")
    if not HEX_256.fullmatch(secret) or commitment_to(secret) != found.get("commitment"):
        raise DicecourtError(f"{file}: is damaged: its secret does not match its commitment")
    return Seal.of(secret, beacon)


def check_apart(file: str | Path, entry_paths: Iterable[str | Path]) -> None:
    """Refuse a seal that lies inside an entry, since even a sandbox shows an entry its own files."""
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
