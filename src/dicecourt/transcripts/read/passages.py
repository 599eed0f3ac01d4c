# FORWARDS TO dicecourt.transcripts.passages
from dicecourt.transcripts.passages import *  # noqa: F403
