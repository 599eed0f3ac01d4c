"""How much of a transcript is read before it is refused."""

MAX_FAULTS = 100  # that are reported of one game
MAX_LINE_BYTES = 64 * 1024
MAX_EVENTS = 1_000_000
MAX_GAME_CHARACTERS = 48_000_000
MAX_SKIPPED_CHARACTERS = 32_000_000  # past a limit, how far to look for the next game
MAX_HEADERS = 1000
MAX_VALUE_CHARACTERS = 2000  # in a header that is checked
MAX_REPLAY_EVENTS = 50_000  # a replay keeps every position
