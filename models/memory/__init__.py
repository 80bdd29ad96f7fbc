"""The recognition memory, and the prototypes that it is made of."""
