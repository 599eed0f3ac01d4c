# FORWARDS TO dicecourt.analysis.results
from dicecourt.analysis.results import *  # noqa: F403
