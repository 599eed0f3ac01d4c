# FORWARDS TO dicecourt.transcripts.typed
from dicecourt.transcripts.typed import *  # noqa: F403
