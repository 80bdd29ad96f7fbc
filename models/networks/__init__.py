"""The embedder: its layers, and how its batches are drawn, varied and learnt from."""
