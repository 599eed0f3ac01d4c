"""Numbers that all games share. The build inlines these."""

PASS = 0  # the code of `pass` in every game
NOBODY = -1
MAX_SEATS = 12
STREAMS = 16  # of random numbers in one game: the cards' stream, one for each seat, and spares
CARD_STREAM = 0

# What a record can hold in the place of an event's code.
FORFEIT = -2
UNREADABLE = -3
UNKNOWN_CARD = -4  # this and all below it are gaps
UNKNOWN_ROLL = -5
ROLL_TOTAL = -10  # less the total, for a roll whose dice matter but were not noted
