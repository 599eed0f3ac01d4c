# FORWARDS TO dicecourt.statistics.sequential
from dicecourt.statistics.sequential import *  # noqa: F403
