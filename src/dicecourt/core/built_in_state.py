# FORWARDS TO dicecourt.core.state
from dicecourt.core.state import *  # noqa: F403
