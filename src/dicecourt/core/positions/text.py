# FORWARDS TO dicecourt.core.engine.game_engine
from dicecourt.core.engine.game_engine import *  # noqa: F403
