"""What is kept between requests, and how a write ends it. See docs/caching.md."""
