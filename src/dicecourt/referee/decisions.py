# FORWARDS TO dicecourt.referee.replay
from dicecourt.referee.replay import *  # noqa: F403
