"""Results, put into words and small tables."""
