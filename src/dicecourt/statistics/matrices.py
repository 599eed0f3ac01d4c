# FORWARDS TO dicecourt.statistics.ratings
from dicecourt.statistics.ratings import *  # noqa: F403
