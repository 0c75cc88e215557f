"""Simulated brigades and honest crowds, put through the real detector: `./run bench brigades`."""
