"""What moderators know about a person and do to them: bans, mutes, notes and requests to join."""
