"""Numbers that all games share. The build inlines this module."""

PASS = 0  # the code of `pass` in every game
NOBODY = -1
MAX_SEATS = 12
STREAMS = 16  # a game's streams of random numbers: one for the cards, one for each seat, and spares
CARD_STREAM = 0

MAX_TURNS_OWED = 99

# For a judge's network.
MAX_MEASURES = 96  # of one seat
FIRST_KNOT_ROW = 66
CACHED_POSITIONS = 2048  # a power of two

# What a record can hold in the place of an event's code.
FORFEIT = -2
UNREADABLE = -3
UNKNOWN_CARD = -4  # this code and all lower ones are gaps in the record
UNKNOWN_ROLL = -5
ROLL_TOTAL = -10  # minus the total, for a roll whose dice matter but were not noted
UNKNOWN_MOVE, UNKNOWN_DRAW, UNKNOWN_BLOCK = -30, -31, -32
UNKNOWN_TURN = -33
FIRST_CHANGE = 1 << 28  # this code and all higher ones are changes to the position
UNSEEN = (1 << 20) - 1  # in a change, a card that was not seen
