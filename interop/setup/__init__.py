"""Loads the rules and flair templates that a moderator has saved from Reddit."""
