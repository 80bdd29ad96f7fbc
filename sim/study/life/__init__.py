"""One life, and what it leaves in tables and pictures."""
