"""Numbers that all games share. The build inlines these."""

PASS = 0  # the code of `pass` in every game
NOBODY = -1
MAX_SEATS = 12
STREAMS = 16  # of random numbers in one game: the cards' stream, one for each seat, and spares
CARD_STREAM = 0
