"""Turn raw photos and videos into aligned crops. It needs the `prepare` extra."""
