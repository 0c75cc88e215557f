"""Notices by email, for those who ask for them."""
