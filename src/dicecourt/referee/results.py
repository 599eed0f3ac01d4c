# FORWARDS TO dicecourt.referee.verdicts
from dicecourt.referee.verdicts import *  # noqa: F403
