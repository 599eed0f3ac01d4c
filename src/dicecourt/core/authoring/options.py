# FORWARDS TO dicecourt.core.game
from dicecourt.core.game import *  # noqa: F403
