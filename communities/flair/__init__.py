"""A community's lists of flair, and the flair that its posts and people wear."""
