# FORWARDS TO dicecourt.reports.analysis
from dicecourt.reports.analysis import *  # noqa: F403
