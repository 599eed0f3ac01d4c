# FORWARDS TO dicecourt.core.engine.positions
from dicecourt.core.engine.positions import *  # noqa: F403
