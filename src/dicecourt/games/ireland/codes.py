"""How Discovering Ireland is written as numbers. The build turns this module into C constants and inline code."""

from dicecourt.support.bitsets import Bits

NOBODY = -1
NOWHERE = -1
FAR = 9999  # the distance to a place that cannot be reached

# Limits. Squares are numbered with the towns first, so that a set of towns is one 64-bit word.
MAX_PLAYERS = 6
MAX_TOWNS = 64
MAX_SQUARES = 512
MAX_NEIGHBOURS = 8
MAX_CARDS = 128
MAX_KINDS = 64
MAX_CARD_STEPS = 8  # as they are written
MAX_DECK_STEPS = 1 + MAX_KINDS * (MAX_CARD_STEPS * MAX_PLAYERS + 2)  # as they are played
MAX_STEPS = 12
MAX_ROUTES = 1_000_000  # of MAX_STEPS steps, from all squares together
MAX_BLOCKS = 12
MAX_CHOICES = MAX_SQUARES + MAX_BLOCKS + 2
MIN_TOWN_CARDS = 5

TOWN, YELLOW, RED, BLUE = range(4)

# An event's code is its verb plus its argument. The argument is a square, unless a comment says otherwise.
ARGUMENT = 511
PASS = 0
TOWNS = 1 * 512  # + the number of cards, and then a CARD follows for each
PORTS = 2 * 512  # + the number of cards, in the same way
CARD = 3 * 512
ROLL = 4 * 512  # + a throw
BLOCK = 5 * 512
ENTER = 6 * 512
MOVE = 7 * 512
WAIT = 8 * 512
LIFT = 9 * 512
DRAW = 10 * 512  # + the kind of card
SEND = 11 * 512  # + a seat
CLEAR = 12 * 512
CHOOSE = 13 * 512  # + a seat. Only an unusual card needs this verb, or a later one
# The rest are written as a record's changes are.
REMOVE = 14 * 512
USE = 15 * 512  # + the kind of card
GIVE = 16 * 512  # + a seat and a town, as `holding` joins them. Only that seat sees the town
TAKE = 17 * 512  # + the same
CODE_COUNT = 18 * 512
SECRET = MAX_PLAYERS * MAX_TOWNS  # + a seat, in the place of its `holding`, for those who do not see the town

# The steps, which say what the game is waiting for. They are numbered in the order of play.
(
    DEAL_TOWNS,
    TOWN_CARD,
    DEAL_PORTS,
    PORT_CARD,
    START_THROW,
    FIRST_BLOCKS,
    ENTERING,
    BEFORE_THROW,
    THROW,
    MOVING,
    LIFTING,
    DRAWING,
    GOING_FORWARD,
    SENDING,
    TURN_END,
    PUTTING_BLOCK,
    OBEYING,  # any other decision that a Chance card asks for
    DRAWING_TOWN,  # a Town card that a Chance card gives or takes
) = range(18)
NOTHING = -1  # no step: what comes next needs no event

# What one step of a Chance card does. A record's changes do the same things.
(
    DO_END,
    DO_PUT,
    DO_SWAP,
    DO_MISS,
    DO_OWES,
    DO_AGAIN,
    DO_OTHER,
    DO_CHOOSE,
    DO_MOVE,
    DO_BACK,
    DO_GIVE,
    DO_TAKE,
    DO_MOVE_BLOCK,
    DO_REMOVE_BLOCK,
) = range(14)
# Whom it touches: the rival who was chosen, or else the seat that is so many places after the player's.
CHOSEN, ME, NEXT = -1, 0, 1
NEAREST_TOWN, NEAREST_PORT = -2, -3  # in the place of the town of a DO_PUT
PASSED_ON = 1  # the argument of the DO_TAKE and the DO_GIVE by which a card is passed
# What becomes of a card that is drawn.
OBEYED, KEPT_TO_CLEAR, KEPT_TO_USE = range(3)

ASIDE = 8  # added to the seat that keeps a card, unless it is a card for clearing a block
STALE = -1  # the legal actions have not been listed

# For `Ways`. A row has two sets. Row 0 is empty, the rows for the counts come next, and then those for the squares.
CUT_OFF, ENDED = range(2)
FIRST_SQUARE_ROW = MAX_STEPS + 1
WAY_ROWS = (MAX_SQUARES + 1) * (MAX_SQUARES + 32)
MAX_WAYS_BYTES = 32 << 20

# For the bots and their helpers.
MAX_TOUR = 18  # the most towns in an exact tour
MAX_STOPS = MAX_TOUR + 1
PLANNED = 7  # how many towns of a hand the expert plans for
TURN = 1000  # times are counted in thousandths of a turn
SEARCH_DEPTH = 6  # of the judge's search through the rest of a turn
MAX_GUESSES = 4000  # at the hands of all the opponents together
MAX_CLUES = 32  # that are remembered of each seat
TOWN_TURNS = 2  # roughly what one more Town card costs
KEPT_ENDS = 10  # how many ends of one throw from one square a forecast keeps


def verb_of(code: int) -> int:
    return code & ~ARGUMENT


def argument_of(code: int) -> int:
    return code & ARGUMENT


def is_deal(step: int) -> bool:
    return step in (DEAL_TOWNS, TOWN_CARD, DEAL_PORTS, PORT_CARD)


def is_chance(step: int) -> bool:
    return step in (DEAL_TOWNS, TOWN_CARD, DEAL_PORTS, PORT_CARD, START_THROW, THROW, DRAWING, DRAWING_TOWN)


def is_placing(step: int) -> bool:
    return step in (FIRST_BLOCKS, PUTTING_BLOCK)


def is_move(step: int) -> bool:
    return step in (MOVING, GOING_FORWARD)


def is_card_step(step: int) -> bool:
    return step in (GOING_FORWARD, SENDING, OBEYING, DRAWING_TOWN)


def holding(seat: int, town: int) -> int:
    return seat * MAX_TOWNS + town


def holder_in(argument: int) -> int:
    return argument >> 6


def town_in(argument: int) -> int:
    return argument & 63


def may_stop_for_block(step: int) -> bool:
    """Say whether a block could be moved at this step, if the table allowed it."""
    return step in (BEFORE_THROW, MOVING, LIFTING, DRAWING, TURN_END)


def is_in(towns: Bits, square: int) -> bool:
    """Say whether this square is one of these towns. Any square may be asked about, and the C code has no branch."""
    return (square < MAX_TOWNS) & (towns >> (square & 63) & 1 == 1)


def word_of(row: int, which: int, word: int, words: int) -> int:
    """Return where one word of one of a row's two sets lies in `Ways.sets`."""
    return (row * words + word) * 2 + which


def place_of_row(square: int, origin: int) -> int:
    """Return where `Atlas.way_rows` has a square's row in the ways from an origin.

    It is ordered by square, so that the few squares with a block or a stop stay in the processor's cache.
    """
    return (square + 1) * (MAX_SQUARES + 32) + origin


def passes_blocks(total: int) -> bool:  # I8
    return total == 6 or total == 8


def blocks_each(players: int) -> int:  # I4
    return 4 if players == 2 else 3 if players <= 4 else 2
