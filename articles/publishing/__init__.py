"""Making a draft an article and its post, doing so again, and taking it back."""
