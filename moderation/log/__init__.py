"""Reading the mod log. `communities.log` writes it."""
