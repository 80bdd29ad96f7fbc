"""Tests and regressions over a study's results."""
