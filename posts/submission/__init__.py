"""Creating a post, of any kind."""
