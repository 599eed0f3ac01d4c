# FORWARDS TO dicecourt.statistics.intervals
from dicecourt.statistics.intervals import *  # noqa: F403
