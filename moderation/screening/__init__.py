"""Looks at what is written for spam and abuse, and flags or holds it. It never removes anything."""
