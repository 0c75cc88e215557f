"""Following writers, and the feed of their articles."""
