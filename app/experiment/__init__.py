"""The call task: an experiment for participants, which runs from any static host."""
