"""What an operator sees: request ids, metrics and the status page."""
