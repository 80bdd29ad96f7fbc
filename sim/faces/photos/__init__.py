"""Faces from a user's photos: finding, decoding and splitting them."""
