import dataclasses
import hashlib
import os
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES, cli, cli_json, write_bot

import dicecourt
from dicecourt import DicecourtError, make_seal
from dicecourt.tournament.schedule.seals import Seal, seal_fault

SECRET = bytes(range(32)).hex()
COMMITMENT = "ebd2b1d6b986c23f62ef6f152966d13f134192ba5dcc66b5ba8a755c3892560d"
VERSION_1 = f'version = 1\ncommitment = "{COMMITMENT}"\nsecret = "{SECRET}"\n'
HASHES = ["b" * 64, "a" * 64]
VECTORS = {
    "": 215344594087343237907706468635004880896,
    "Lotto 4 8 15": 218200117616119927880693512618616134520,
    "Dún 7/2": 176257574598337462801769258030139594958,
}


def as_documented(hashes, beacon):
    text = "/".join(["dicecourt", "1", "sealed", SECRET, ",".join(sorted(hashes)), beacon])
    return int(hashlib.shake_128(text.encode()).digest(16)[::-1].hex(), 16)


def play(bots=("greedy", "random"), **keywords):
    return dicecourt.run_tournament("switchboard", bots, **{"games": 4, "jobs": 1} | keywords)


@pytest.fixture(autouse=True)
def sample(in_scratch_folder):
    Path("seal").write_text(VERSION_1)


def test_the_vectors():
    page = (ROOT / "docs/reference/seeds.md").read_text()
    assert Seal.of(SECRET).commitment == COMMITMENT
    assert COMMITMENT in page
    for beacon, seed in VECTORS.items():
        assert Seal.of(SECRET, beacon).seed(HASHES) == as_documented(HASHES, beacon) == seed
        assert str(seed) in page


def test_a_seal_is_private_new_and_never_replaced():
    commitment = cli("seal", "new").stdout.strip()
    text = Path("new").read_text()
    assert os.stat("new").st_mode & 0o777 == 0o600
    assert commitment != make_seal("other")
    assert "never replaces" in cli("seal", "new", status=2).stderr
    assert Path("new").read_text() == text
    assert play(sealed="new").setup.seal.commitment == commitment
    with pytest.raises(DicecourtError, match="also an input"):
        play(sealed="new", log="new")


def test_a_config_seals_a_run_and_the_seed_is_as_documented():
    Path("course").mkdir()
    Path("seal").rename("course/seal")
    Path("course/run.toml").write_text('game = "ireland"\nbots = ["random", "greedy"]\nsealed = "seal"\nbeacon = "x"')
    results = cli_json("run", "--config", "course/run.toml", "--games", 2, "--jobs", 1)
    assert int(results["seed"]) == as_documented([row["entry_hash"] for row in results["standings"]], "x")
    assert results["setup"]["seal"] == {"version": 1, "commitment": COMMITMENT, "secret": SECRET, "beacon": "x"}


def test_a_sealed_run_resumes_and_keeps_its_seal():
    bots = [str(write_bot("mine.py")), "random"]
    whole = play(bots, sealed="seal", beacon="x", games=8)
    play(bots, sealed="seal", beacon="x", out="out")
    play(bots, sealed="seal", beacon="x", out="out", games=6)
    for results in (play(bots, out="out", games=8), dicecourt.load_results("out")):
        assert (results.digest, results.setup.seal) == (whole.digest, whole.setup.seal)
    make_seal("other")
    for change, cause in [({"beacon": "y"}, "--beacon is 'x'"), ({"sealed": "other"}, "with the commitment")]:
        with pytest.raises(DicecourtError, match=cause):
            play(bots, **{"sealed": "seal", "beacon": "x", "out": "out", "games": 8} | change)
    write_bot("mine.py", "return view.legal[0]")
    with pytest.raises(DicecourtError, match="bot mine have changed"):
        play(bots, sealed="seal", beacon="x", out="out", games=8)
    assert play(bots, sealed="seal", beacon="x").seed != whole.seed


def test_a_stored_run_cannot_be_sealed_afterwards():
    play(out="out")
    with pytest.raises(DicecourtError, match="was not sealed"):
        play(out="out", sealed="seal")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"sealed": "seal", "seed": 0}, "leave --seed out"),
        ({"beacon": "x"}, "goes with --sealed"),
        ({"sealed": ""}, "takes the name of a file"),
        ({"sealed": "seal", "beacon": ""}, "one line"),
        ({"sealed": "seal", "beacon": "x\r"}, "one line"),
        ({"sealed": "seal", "beacon": "x "}, "no space at either end"),
        ({"sealed": "missing"}, "No such file"),
    ],
)
def test_wrong_options_are_refused(keywords, cause):
    with pytest.raises(DicecourtError, match=cause):
        play(**keywords)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(VERSION_1.replace("0001", "0002"), "damaged"), (VERSION_1.replace("= 1", "= 2"), "newer"), ("", "not a seal")],
)
def test_a_wrong_file_is_refused(text, cause):
    Path("seal").write_text(text)
    with pytest.raises(DicecourtError, match=cause):
        play(sealed="seal")


def test_a_seal_inside_an_entry_is_refused():
    write_bot("team/bot.py")
    make_seal("team/seal")
    with pytest.raises(DicecourtError, match="among an entry's files"):
        play(["./team", "random"], sealed="team/seal")


def test_verify_holds_the_seed_to_the_published_commitment():
    def verify(results, commitment=COMMITMENT):
        return dicecourt.verify_log("log", results, commitment=commitment)

    sealed = play(sealed="seal", beacon="x", log="log", out="out")
    assert verify(sealed).ok
    assert verify("out").ok
    assert "beacon 'x'" in verify(sealed).notes[0]
    assert "proves nothing" in verify(sealed, None).notes[0]
    assert "sealed with" in cli("verify", "log", "out", "--commitment", "0" * 64, status=1).stdout
    assert "64 hexadecimal" in cli("verify", "log", "out", "--commitment", "", status=2).stderr
    chosen = play(seed=5, log="log")
    assert verify(chosen, None).ok
    assert verify(chosen).discrepancy.kind == "seal"
    dressed_up = dataclasses.replace(chosen, setup=sealed.setup)
    assert verify(dressed_up).discrepancy.kind == verify(dressed_up, None).discrepancy.kind == "seal"


def test_each_forgery_is_named():
    seal, seed = Seal.of(SECRET), VECTORS[""]
    assert seal_fault(seal, seed, HASHES, f" {COMMITMENT.upper()}\n") == seal_fault(None, seed, HASHES) == ""
    assert "not sealed" in seal_fault(None, seed, HASHES, COMMITMENT)
    assert "sealed with" in seal_fault(seal, seed, HASHES, "0" * 64)
    assert "does not match" in seal_fault(dataclasses.replace(seal, secret="1" * 64), seed, HASHES, COMMITMENT)
    for forged in [(seal, seed + 1, HASHES), (seal, seed, HASHES[:1]), (Seal.of(SECRET, "x"), seed, HASHES)]:
        assert "the seed is not" in seal_fault(*forged)
    with pytest.raises(DicecourtError, match="64 hexadecimal"):
        seal_fault(seal, seed, HASHES, COMMITMENT[:12])


def test_the_stored_seal_and_entry_still_give_their_seed():
    entry, seal = str(SAMPLES / "entry-v1"), SAMPLES / "seal-v1.toml"
    results = dicecourt.run_tournament("ireland", [entry, "random"], games=2, sealed=seal, beacon="b")
    assert results.seed == "193658125591350544775998596447210565712"
    assert {row.name for row in results.standings} == {"ada", "random"}
