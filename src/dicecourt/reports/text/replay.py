# FORWARDS TO dicecourt.reports.referee
from dicecourt.reports.referee import *  # noqa: F403
