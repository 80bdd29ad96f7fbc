"""Figures, with a file for each kind."""
