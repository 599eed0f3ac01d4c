"""How Switchboard is written as numbers. The build inlines this module."""

NOBODY = -1
MAX_PLAYERS = 4
TILES = 36  # tile a-b is (a - 1) * 6 + (b - 1)

# A spot is `tile * 8 + side`, by the side that it faces now. A set of arms has bit `1 << side` for each.
NORTH, EAST, SOUTH, WEST, CENTRE = range(5)
SPOTS = TILES * 8
OFF_BOARD = -1
NO_SPOT, YELLOW, GREEN, RED, FINISH = range(5)

# A cell is `(row + MARGIN) * WIDTH + column + MARGIN`: the table, and a border so that every cell has neighbours.
FIRST_LINE, LAST_LINE = -11, 18
MARGIN = 12
WIDTH = 32
CELLS = WIDTH * WIDTH
EMPTY, BORDER = 254, 255  # what a cell holds when it holds no tile
TAKEN = 16  # added to the set of sides that face a cell, if the cell has a tile or is on the border

# The steps of a turn. An event's code is its step's number plus its argument.
PASS = 0
HELD = 1  # the turn is over but for a `pass`; see `EngineState.holds_turn`
ROLL = 64  # + a throw of two dice
TURN = 128  # + quarter turns
MOVE = 512  # + spot
BUMP = 1024  # + spot
SHIFT = 4096  # + tile * CELLS * 4 + a placing, which is cell * 4 + quarter turns
CODE_COUNT = SHIFT + TILES * CELLS * 4

MAX_STEPS = 12
MAX_VISITS = 1 + 4 + 12 + 36 + 108 + 1  # to centres, on all the routes from one spot, plus a spare slot
MAX_CHOICES = TILES * 5 + 1
STALE = -1  # the legal actions have not been counted
FAR = 999  # the distance to a place that cannot be reached

# The sizes of the evaluation's arrays, which C needs as constants.
OWN_FEATURES = 40  # of one token
FEATURES = 2 * OWN_FEATURES  # its own, and then the mean of its rivals'
HIDDEN = 32  # units in the network's hidden layer
LOOSE_ARMS = 2 * TILES + 2  # the most that one pathway can have
FOOTPRINT = (MAX_PLAYERS + 1) * (TILES + LOOSE_ARMS)  # the most cells that a position's features depend on

# For the judge.
MEASURES = 70  # how many of the judge's measures of a token are in the learning encoding
APART = 60  # the hops to a tile that no pathway leads to
SHORTLIST = 16  # the most endings of a turn that its search keeps
MAX_SHIFTS = 600  # the most that it weighs


def tile_at_start(row: int, column: int) -> int:
    return (row - 1) * 6 + column - 1


def total_naming(tile: int) -> int:
    """Return the total of the dice that name a tile."""
    return tile // 6 + tile % 6 + 2


def twin_of(tile: int) -> int:
    """Return the other tile that the same dice name."""
    return tile % 6 * 6 + tile // 6


def spot_of(tile: int, side: int) -> int:
    return tile * 8 + side


def tile_of(spot: int) -> int:
    return spot >> 3


def side_of(spot: int) -> int:
    return spot & 7


def opposite(side: int) -> int:
    return side ^ 2


def side_turned(side: int, quarters: int) -> int:
    return side if side == CENTRE else (side + quarters) & 3


def spot_at_start(spot: int, quarters: int) -> int:
    """Return the name that a spot had before its tile was turned. It has no `if`, which could not be predicted."""
    return spot & ~3 | (spot - quarters * (side_of(spot) < CENTRE)) & 3


def arms_turned(arms: int, quarters: int) -> int:
    return ((arms << quarters) | (arms >> (4 - quarters))) & 15


def facing_from(arms: int, side: int) -> int:
    """Return what a tile's arm on this side, if it has one, adds to the sides that face the next cell."""
    return (arms >> side & 1) << opposite(side)


def cell_of(row: int, column: int) -> int:
    return (row + MARGIN) * WIDTH + column + MARGIN


def row_of(cell: int) -> int:
    return (cell >> 5) - MARGIN


def column_of(cell: int) -> int:
    return (cell & 31) - MARGIN


def beside(cell: int, side: int) -> int:
    return cell + (1 if side & 1 else WIDTH) * (1 if (side + 1) & 2 else -1)


def cells_apart(one: int, other: int) -> int:
    return abs(row_of(one) - row_of(other)) + abs(column_of(one) - column_of(other))


def placing_of(cell: int, quarters: int) -> int:
    return cell * 4 + quarters


def cell_in(code: int) -> int:
    """Return the cell of a shift or a placing."""
    return code >> 2 & (CELLS - 1)


def quarters_in(code: int) -> int:
    """Return the quarter turns of a shift, a turn or a placing."""
    return code & 3


def tile_in(shift: int) -> int:
    return (shift - SHIFT) >> 12


def shift_code(tile: int, placing: int) -> int:
    return SHIFT + tile * CELLS * 4 + placing


def _step_before_move(code: int) -> int:
    return TURN if code >= TURN else ROLL if code >= ROLL else PASS


def step_of(code: int) -> int:
    return (SHIFT if code >= SHIFT else BUMP if code >= BUMP else MOVE) if code >= MOVE else _step_before_move(code)
