# FORWARDS TO dicecourt.reports.gates
from dicecourt.reports.gates import *  # noqa: F403
