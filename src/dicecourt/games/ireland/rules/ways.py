"""The ways that a count can take from a square, whatever the blocks and cards."""

from array import array

from dicecourt.games.ireland.rules import codes
from dicecourt.games.ireland.rules.atlas import Atlas
from dicecourt.support import native


class Ways:
    """Every way from one square that enters no square twice (I7), as a tree of *steps*.

    Steps are numbered by distance, from 0 for the square itself: those of a count of n are below `within[n]`.
    """

    def __init__(self, atlas: Atlas, origin: int) -> None:
        if not native.COMPILED:
            self.within = native.zeros(codes.MAX_STEPS + 1)
        steps, done = [codes.step_onto(origin, 0, False)], 0
        for count in range(codes.MAX_STEPS):
            self.within[count] = len(steps)
            while done < self.within[count]:
                _extend(atlas, steps, done)
                done += 1
        self.within[codes.MAX_STEPS] = len(steps)
        self.memory = array("Q", steps)
        self.steps = native.words(self.memory)


def _extend(atlas: Atlas, steps: list[int], last: int) -> None:
    square = codes.square_of(steps[last])
    for index in range(atlas.degree[square]):
        beyond, earlier = atlas.neighbours[square * codes.MAX_NEIGHBOURS + index], last
        while earlier and codes.square_of(steps[earlier]) != beyond:
            earlier = codes.step_before(steps[earlier])
        if codes.square_of(steps[earlier]) != beyond:
            steps.append(codes.step_onto(beyond, last, atlas.degree[beyond] == 1))
