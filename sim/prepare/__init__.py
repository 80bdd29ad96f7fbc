"""Turn raw photos and videos into aligned crops. It needs the `prepare` extra."""

SEARCH = 384  # pixels; a face that fills a frame of this width is still found
