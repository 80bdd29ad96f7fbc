"""What the embedder minimises, with a file for each kind."""
