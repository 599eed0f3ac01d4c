# FORWARDS TO dicecourt.transcripts.record
from dicecourt.transcripts.record import *  # noqa: F403
