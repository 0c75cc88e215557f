"""Finds bursts of correlated votes and discounts them. docs/brigading.md says how."""
