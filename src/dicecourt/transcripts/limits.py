# FORWARDS TO dicecourt.transcripts.model
from dicecourt.transcripts.model import *  # noqa: F403
