"""Misuses every public member of a game's states, views, actions and `Game`.

    python safety_driver.py GAME SEED COUNT

Each member is misused COUNT times in each way, in a forked process, so that damage goes no further. Results and
exceptions are both fine. A crash or a hang is printed with the calls that led to it, and the status is 1.
"""

import contextlib
import inspect
import itertools
import mmap
import os
import pickle
import random
import re
import resource
import signal
import sys
from functools import partial
from pathlib import Path

import dicecourt

PIG = Path(__file__).parents[2] / "plugins" / "pig"
NAMES = ("ann", "bob", "cat")
SECONDS_FOR_A_CALL = 2  # of CPU
MAX_FAILURES = 8
PIGS_OWN = {"target", "banked", "at_stake"}  # a plugin answers for its own fields
NUMBERS = [-(2**31), -2, -1, 0, 1, 2, 3, 6, 7, 13, 64, 255, 4096, 10**6, 2**31 - 1, 2**63, 2**200]
JUNK = [None, True, 0.5, float("nan"), "", "x", "Sligo", "A", b"", b"\xff" * 99, (), [None], {}, ("p", "p"), NAMES,
        tuple("abcdefghijklmnopqrst"), (10**6, -1), object(), int, slice(None)]  # fmt: skip


class FixedWord(dicecourt.RandomSource):
    def __init__(self, value):
        self.value = value

    def word(self, stream):
        return self.value

    def __repr__(self):
        return f"{type(self).__name__}({self.value})"


class FixedBelow(FixedWord):
    def below(self, stream, bound):
        return self.value

    def two_dice(self, seat):
        return self.value


class FixedBits(random.Random):
    def getrandbits(self, bits):
        return -(2**70)


LUCKS = [
    dicecourt.RandomSource(),
    *[kind(n) for kind in (FixedWord, FixedBelow) for n in (0, -1, 999, 2**31 - 1, None)],
]


def subjects_of(game, seed):
    """For each kind of object, ways to make one, by their descriptions."""
    rng, state, played = random.Random(seed), game.start(NAMES, seed, 40), []
    while not state.over:
        played.append(state.clone())
        state.apply(rng.choice(state.legal))
    middle, at_chance = played[len(played) // 2], played[len(played) // 2].clone()
    while not at_chance.chance and not at_chance.over:
        at_chance.apply(at_chance.legal[0], settle=False)
    states = {
        "fresh": partial(game.state_class, game, NAMES, 40),
        "first": played[0].clone,
        "at_chance": at_chance.clone,
        "mid_game": middle.clone,
        "late": played[-1].clone,
        "sampled": lambda: middle.view().sample(random.Random(seed)),
        "masked": middle.masked,
        "over": state.clone,
    }
    actions = {action.verb: action for each in played for action in each.legal}
    return {
        "state": states,
        "view": {f"{name}.view()": lambda make=make: make().view() for name, make in states.items()},
        "action": {repr(action): lambda action=action: action for action in actions.values()},
        "game": {"game": lambda: game},
    }


def public_names(thing):
    names = {name for owner in (thing, *type(thing).__mro__) for name in dir(owner)}
    return sorted(name for name in names - PIGS_OWN if not name.startswith("_"))


def signatures_in_source():
    """Each method's parameters, since a compiled one does not tell."""
    found, package = {}, Path(dicecourt.__file__).parent
    for path in sorted([*package.glob("core/**/*.py"), *package.glob("games/**/*.py")]):
        for name, parameters in re.findall(r"def (\w+)\(\s*self\b([^)]*)\)", path.read_text()):
            found.setdefault(name, []).append(re.findall(r"(\w+):", parameters))
    return found


def is_ours(thing):
    return any(cls.__module__.startswith("dicecourt.") for cls in type(thing).__mro__)


class Fuzzer:
    def __init__(self, name, seed):
        games = {each: dicecourt.load_game(each, plugins=[PIG]) for each in ("switchboard", "ireland", "pig")}
        everything = {each: subjects_of(game, seed) for each, game in games.items()}
        self.game, self.subjects = games[name], everything[name]
        self.makers = {
            kind: [
                (f"{each}:{label}", make) for each in [*games, name] for label, make in everything[each][kind].items()
            ]
            for kind in self.subjects
        }
        self.signatures = signatures_in_source()
        self.journal = mmap.mmap(-1, 4096)  # shared with the forked processes
        self.rng, self.trail, self.results = random.Random(), [], []

    def attempt(self, description, call, *arguments):
        self.trail.append(description[:200])
        self.journal[:] = "\n    ".join(self.trail).encode(errors="replace")[-4096:].ljust(4096)
        signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_A_CALL)
        try:
            return call(*arguments)
        except Exception:
            return None

    def argument(self, parameter=""):
        """A description and a value: often what the parameter's name asks for, or nearly."""
        rng = self.rng
        kinds = {"other": "state", "dumped": "dump", "names": "names", "seat": "number", "next_seat": "number",
                 "index": "number", "code": "code", "text": "text"}  # fmt: skip
        every = [*self.makers, "dump", "luck", "rng", "code", "text", "result", "names", *["number", "junk"] * 3]
        kind = kinds.get(parameter, parameter)
        if kind not in every or rng.random() < 0.3:
            kind = rng.choice(every)
        if kind in self.makers:
            label, make = rng.choice(self.makers[kind])
            return label, self.attempt(f"making {label}", make)
        if kind == "dump":
            label, make = rng.choice(self.makers["state"])
            dump = self.attempt(f"dumping {label}", lambda: make().dump()) or b"?"
            at, byte = rng.randrange(len(dump)), rng.choice([0, 1, 9, 127, 255])
            changed = dump[:at] + bytes([byte]) + dump[at + 1 :]
            how, dump = rng.choice([("", dump), (f"[:{at}]", dump[:at]), (f" with [{at}] = {byte}", changed)])
            return f"{label}.dump(){how}", dump
        if kind == "result" and self.results:
            return rng.choice(self.results)
        action = rng.choice(self.makers["action"])[1]()
        choices = {
            "luck": [*LUCKS, None],
            "rng": [random.Random(1), FixedBits(), None],
            "code": [self.attempt("code", lambda: action.code), rng.choice(NUMBERS), rng.randrange(20_000)],
            "text": [self.attempt("text", str, action), "roll 7"],
            "names": [NAMES, NAMES[:1], (), ("p", "p"), (None, 1)],
            "number": NUMBERS,
        }
        del self.trail[-2:]
        value = rng.choice(choices.get(kind, JUNK))
        return repr(value), value

    def arguments(self, function):
        try:
            parameters = [name for name in inspect.signature(function).parameters if name != "self"]
        except (TypeError, ValueError):
            unknown = [[""] * self.rng.randrange(4)]
            parameters = self.rng.choice(self.signatures.get(getattr(function, "__name__", ""), unknown))
        if self.rng.random() < 0.15:
            parameters = parameters[: self.rng.randrange(3)]
        return [self.argument(name) for name in parameters]

    def use(self, label, thing, name):
        """Read or call the member, on the object or through one of its classes."""
        member, path, first = self.attempt(f"{label}.{name}", getattr, thing, name), f"{label}.{name}", []
        owners = [cls for cls in type(thing).__mro__ if inspect.isroutine(getattr(cls, name, None))]
        if owners and self.rng.random() < 0.4:
            owner = self.rng.choice(owners)
            member, path = getattr(owner, name), f"{owner.__name__}.{name}"
            first = [(label, thing) if self.rng.random() < 0.7 else self.argument()]
        if callable(member):
            given = first + self.arguments(member)
            path += f"({', '.join(text for text, _ in given)})"
            member = self.attempt(path, member, *[value for _, value in given])
        self.results = [*self.results[-9:], (path[:80], member)]
        return path, member

    def change(self, label, thing, name):
        if self.rng.random() < 0.15:
            self.attempt(f"del {label}.{name}", delattr, thing, name)
        else:
            text, value = self.argument(self.rng.choice([name, "number"]))
            self.attempt(f"{label}.{name} = {text}", setattr, thing, name, value)

    def follow(self, label, thing, name, depth=2):
        """Misuse what the member returns."""
        path, result = self.use(label, thing, name)
        if isinstance(result, list | dict | set | bytearray) and self.rng.random() < 0.7:
            text, value = self.argument()
            if self.rng.random() < 0.3:
                self.attempt(f"{path}.clear()", result.clear)
            else:
                keys = list(result) if isinstance(result, dict) else range(len(result))
                self.attempt(f"{path}[each] = {text}", lambda: [result.__setitem__(key, value) for key in keys])
            return
        if hasattr(result, "__getitem__") and (not is_ours(result) or self.rng.random() < 0.5):
            text, key = self.argument("index")
            self.attempt(f"{path}[{text}]", lambda: result[key])
            self.attempt(f"{text} in {path}", lambda: key in result)
            path, result = f"{path}[0]", self.attempt(f"{path}[0]", lambda: next(iter(result)))
        if is_ours(result) and (names := public_names(result)):
            deeper = [partial(self.follow, depth=depth - 1)] if depth > 1 else []
            self.rng.choice([self.use, self.change, *deeper])(path, result, self.rng.choice(names))
            self.keep_playing(path, result)

    def keep_playing(self, label, thing):
        steps = {}
        if isinstance(thing, dicecourt.State):
            steps = {
                "view().as_dict()": lambda: thing.view().as_dict(),
                "estimate()": lambda: thing.estimate(),
                "view().sample(rng).playout()": lambda: thing.view().sample(self.rng).playout(),
                "apply(legal[-1])": lambda: thing.apply(thing.legal[-1]),
                "playout(rng)": lambda: thing.playout(self.rng),
                "dump()": lambda: thing.dump(),
            }
        elif isinstance(thing, dicecourt.View):
            steps = {
                "as_dict()": lambda: (thing.as_dict(), list(thing.legal)),
                "sample(rng).playout()": lambda: thing.sample(self.rng).playout(),
            }
        elif isinstance(thing, dicecourt.Action):
            steps = {"__reduce__()": lambda: (hash(thing), repr(thing), pickle.loads(pickle.dumps(thing)))}
        elif isinstance(thing, dicecourt.Game):
            steps = {
                "start(names).playout()": lambda: thing.start(NAMES, 1, 20).playout(),
                "mid_game.playout()": lambda: self.subjects["state"]["mid_game"]().playout(),
            }
        for text, step in steps.items():
            self.attempt(f"then {label}.{text}", step)

    def members(self):
        for kind, makers in self.subjects.items():
            names = set()
            for make in makers.values():
                with contextlib.suppress(ValueError):  # not every state has a view
                    names.update(public_names(make()))
            assert names, kind
            yield from [(kind, name) for name in sorted(names)]

    def misuse(self, kind, name, way, count):
        makers = list(self.subjects[kind].items())
        self.rng.shuffle(makers)
        for label, make in itertools.islice(itertools.cycle(makers), count):
            self.trail = []
            thing = self.attempt(f"making {label}", make)
            if thing is not None:
                way(label, thing, name)
                self.keep_playing(label, thing)


def main(name, seed, count):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (60 + count, 60 + count))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    fuzzer, failures = Fuzzer(name, seed), 0
    members = list(fuzzer.members())
    for (kind, member), way in itertools.product(members, (fuzzer.use, fuzzer.change, fuzzer.follow)):
        fuzzer.rng.seed(f"{seed} {kind} {member} {way.__name__}")
        if (child := os.fork()) == 0:
            try:
                fuzzer.misuse(kind, member, way, count)
            except BaseException:
                sys.excepthook(*sys.exc_info())
                os._exit(1)
            os._exit(0)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            how = "hang" if status == -signal.SIGPROF else signal.Signals(-status).name if status < 0 else "exit"
            print(
                f"{how} in {kind}.{member}, after:\n    {fuzzer.journal[:].decode(errors='replace').strip()}",
                flush=True,
            )
            if (failures := failures + 1) == MAX_FAILURES:
                break
    print(f"{len(members)} members, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
