"""A study's folder: its format, reading it in any released format, and remaking its tables."""

FORMAT = 2  # of everything in a study's folder
