"""`intake`: from a download of hand-ins to a folder for each student, and a roster."""
