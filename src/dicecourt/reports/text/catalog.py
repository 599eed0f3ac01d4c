# FORWARDS TO dicecourt.reports.catalog
from dicecourt.reports.catalog import *  # noqa: F403
