"""How Switchboard is written as numbers. The build turns them into C constants."""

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

# The steps of a turn. An event's code is its step's number plus its argument.
PASS = 0
ROLL = 64  # + first die * 8 + second die
TURN = 128  # + quarter turns
MOVE = 512  # + spot
BUMP = 1024  # + spot
SHIFT = 4096  # + (tile * CELLS + cell) * 4 + quarter turns
CODE_COUNT = SHIFT + TILES * CELLS * 4

MAX_STEPS = 12
MAX_CHOICES = TILES * 5 + 1
STALE = -1  # the legal actions have not been counted
FAR = 999  # the distance to a place that cannot be reached

# For the bots and their helpers.
OWN_FEATURES = 40  # of one token
FEATURES = 2 * OWN_FEATURES  # its own, and then the mean of its rivals'
HIDDEN = 32  # units in the expert's evaluation
LOOSE_ARMS = 2 * TILES + 2  # the most that one pathway can have
