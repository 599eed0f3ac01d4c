# FORWARDS TO dicecourt.core.boards
from dicecourt.core.boards import *  # noqa: F403
