"""Fixed pictures for probes: studio photos, their edits, LFW and a lab's own folders."""
