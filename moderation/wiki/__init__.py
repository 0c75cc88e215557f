"""A community's wiki. Its page `config/automoderator` is AutoModerator's config, and is stored there."""
