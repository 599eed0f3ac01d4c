"""The layout of a worker's heartbeat: 64-bit integers that it shares with its supervisor."""

# The first two are the worker's clock: see `support.clock`.
GAME = 2  # the current game, counted within its job
SEAT = 3  # whose bot is being called, or was last
DEADLINE = 4  # for the current call; 0 while no bot is being called
LIMIT = 5  # which limit set that deadline
MEMORY_ALLOWED = 6  # bytes; 0 for no limit
OVER_MEMORY = 7
WORKER_PID = 8  # 0 if it could not be started
EXIT_STATUS = 9
CHOICE_COUNT = 10
ENDED = 11  # 1 while an `on_game_end` is called
CALLED_AT = 12  # when the current call began, or the last one
FORFEITS = 13  # that game's, in order and ended by 0: see `recovery`
CHOICES = 29  # from here on, the codes chosen so far in the current game
LENGTH = 1 << 17

MOVE_TIME, GAME_TIME, LOAD_TIME = range(3)
