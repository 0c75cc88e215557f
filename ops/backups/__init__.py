"""Takes a consistent copy of a running site, and brings one back."""
