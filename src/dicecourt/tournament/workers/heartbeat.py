"""The layout of a worker's heartbeat: 64-bit integers that it shares with its supervisor."""

# The first two are the worker's clock: see `support.clock`.
GAME = 2  # the current game, counted within its job
SEAT = 3  # whose bot is being called, or was last
DEADLINE = 4  # for the current call; 0 while no bot is being called
LIMIT = 5  # which limit set that deadline
MEMORY_ALLOWED = 6  # bytes; 0 while no entrant's code has run in the worker, or if there are no limits
WORKER_PID = 7  # 0 if it could not be started
EXIT_STATUS = 8
CALLED_AT = 9  # when the current call began, or the last one
LENGTH = 10

MOVE_TIME, GAME_TIME, LOAD_TIME = range(3)
