"""Conversations between one person and a community's moderators, or among the moderators."""
