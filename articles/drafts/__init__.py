"""Drafts: private texts, stored as the changes that made them."""
