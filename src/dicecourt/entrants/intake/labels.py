"""A new student's label, which also names their folder."""

import itertools
import random
import re
from collections.abc import Container, Iterator

from dicecourt.entrants.entries.labels import as_name, label_fault
from dicecourt.support.words import fold

_ADJECTIVES = (
    "amber azure bold brave breezy bright brisk calm clever coral cosmic crisp daring dusky eager early fleet frosty "
    "gentle glad golden grand hardy icy indigo jaunty jolly keen kind leafy lively lucky lunar mellow merry mighty "
    "misty nimble noble plucky polar proud quick quiet rapid rustic silver sleek snowy solar spry steady sunny swift"
)
_ANIMALS = (
    "badger beaver bison condor crane curlew dingo dolphin eagle egret falcon ferret finch gannet gecko hare heron "
    "ibex ibis jackal kestrel koala lemur linnet llama lynx magpie marmot marten moose newt ocelot orca osprey otter "
    "owl panda petrel plover puffin quail raven salmon seal stoat stork swan tapir tern tiger trout walrus wombat wren"
)


def new_label(name: str, uses_name: bool, taken: Container[str]) -> str:
    """Return a label that, folded, is not among those taken."""
    labels = _from_name(name) if uses_name and name else _aliases(name)
    return next(label for label in labels if fold(label) not in taken and not label_fault(label))


def _from_name(name: str) -> Iterator[str]:
    label = as_name(re.sub(r"^[\W_]+", "", name))
    return itertools.chain([label], (f"{label}_{number}" for number in itertools.count(2)))


def _aliases(name: str) -> Iterator[str]:
    """Draw labels at random, so that nobody can work one out from a name or a number."""
    chance = random.SystemRandom()
    adjectives, animals = (
        [word for word in text.split() if word not in fold(name)] or text.split() for text in (_ADJECTIVES, _ANIMALS)
    )
    for tries in itertools.count():
        yield "-".join([*chance.choices(adjectives, k=1 + tries // 50), chance.choice(animals)])


def entry_for(folder: str) -> str:
    """Return the roster's entry for a folder. Without `./`, a student called `greedy` would enter that bot."""
    is_alias = "-" in folder and folder.rpartition("-")[2] in _ANIMALS.split()
    return folder if is_alias else f"./{folder}"


def folder_in(entry: str) -> str:
    """Return the folder beside the roster that an entry lies in."""
    return re.split(r"[/\\:]", re.sub(r"^\.[/\\]", "", entry))[0]
