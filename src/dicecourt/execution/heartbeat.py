"""The layout of a worker's heartbeat: 64-bit integers that it shares with its supervisor."""

GAME = 0  # the game in hand, counted within its job
SEAT = 1  # whose bot is being called, or was last
DEADLINE = 2  # for the call in hand; 0 while no bot is being called
LIMIT = 3  # which limit set that deadline
MEMORY_ALLOWED = 4  # bytes; 0 for no limit
OVER_MEMORY = 5
WORKER_PID = 6
EXIT_STATUS = 7
CHOICE_COUNT = 8
CHOICES = 9  # from here on, the codes chosen so far in the game in hand
LENGTH = 1 << 17

MOVE_TIME, GAME_TIME, LOAD_TIME = range(3)
