# FORWARDS TO dicecourt.reports.standings
from dicecourt.reports.standings import *  # noqa: F403
