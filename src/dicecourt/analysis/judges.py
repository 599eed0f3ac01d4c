# FORWARDS TO dicecourt.analysis.luck
from dicecourt.analysis.luck import *  # noqa: F403
