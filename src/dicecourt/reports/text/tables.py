# FORWARDS TO dicecourt.reports.formats
from dicecourt.reports.formats import *  # noqa: F403
