"""Faces from a 3D head: building it, lighting it and drawing it."""
