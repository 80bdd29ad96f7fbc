"""Living a study's runs, here or on a cluster, and keeping what they produce."""

CHECKPOINT_EVERY = 30.0  # seconds
