"""The open cases of all of a moderator's communities, most urgent first."""
