# FORWARDS TO dicecourt.transcripts.writing
from dicecourt.transcripts.writing import *  # noqa: F403
