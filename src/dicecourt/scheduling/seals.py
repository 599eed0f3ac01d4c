"""A seed that nobody could choose. docs/sealing.md specifies the derivation, which must never change."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dicecourt.support.errors import DicecourtError
from dicecourt.support.words import quoted

SEAL_VERSION = 1
MAX_BEACON_LENGTH = 1000
HEX_256 = re.compile(r"[0-9a-f]{64}")


def commitment_to(secret: str) -> str:
    return hashlib.sha256(f"dicecourt/1/commitment/{secret}".encode()).hexdigest()


def read_commitment(text: str) -> str:
    """A part of one is refused: a short prefix could be matched by many secrets."""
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
    """Why this seed does not come from this seal, or the seal from the published commitment. Empty if they do."""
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
