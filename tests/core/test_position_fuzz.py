"""A damaged position is refused, or can be played to its end."""

import random
import re
from collections import Counter, defaultdict

import pytest
from position_samples import TABLES, played

from dicecourt import DicecourtError

ODD = ["-", "0", "1", "7", "-1", "13", "99999999999", "none", "yes", "", "@", "/", "+", "é", "2-3:N", "Sligo", "Larne"]


def mutated(text, others, rng):
    words, other = text.split(), rng.choice(others)
    kind = rng.randrange(4)
    if kind == 0:
        del words[rng.randrange(len(words))]
    elif kind == 1:
        word = rng.choice(other.split())
        words = [each for each in words if each.partition("=")[0] != word.partition("=")[0]] + [word]
    else:
        separators = r"([ =/+@])" if kind == 2 else r"([ =/+@:])"
        parts, spare = re.split(separators, text), re.split(separators, other)
        at = rng.randrange(0, len(parts), 2)
        nearby = spare[min(at + rng.choice((-2, 0, 2)), len(spare) - 1)]
        parts[at] = rng.choice([rng.choice(ODD), rng.choice(spare[::2]), nearby, f"{parts[at]}+{nearby}"])
        return "".join(parts)
    return " ".join(words)


@pytest.mark.parametrize(
    "table", [0, 2, *[pytest.param(table, marks=pytest.mark.slow) for table in (1, *range(3, len(TABLES)))]]
)
def test_a_damaged_position_is_refused_or_playable(table):
    record, rng, ends = played(table, 1), random.Random(table), Counter()
    game, by_step = record.game, defaultdict(list)
    for state in record.positions():
        by_step[tuple(re.findall(r"(?:step|then|winner)=\S+", text := state.position()))].append(text)
    texts = [text for each in by_step.values() for text in rng.choices(each, k=8)]
    for _ in range(700):
        text = rng.choice(texts)
        for _ in range(rng.choice((1, 1, 2))):
            text = mutated(text, texts, rng) or "x"
        try:
            state = game.from_position(text, max_turns=0)
        except DicecourtError:
            ends["refused"] += 1
            continue
        ends["played"] += 1
        state = game.from_position(state.position(), max_turns=state.turns + 3)
        game.draw_text(state)
        for _ in range(3):  # what follows an accepted position is accepted too
            if not state.over:
                assert game.from_position(state.position(), max_turns=0).position() == state.position(), text
                state.view().as_dict()
                state.view().sample(rng).estimate()
                state.apply(rng.choice(state.legal))
        assert sum(state.playout()) == pytest.approx(1), text
    assert ends["refused"] > 200, ends
    assert ends["played"] > 30, ends
