"""The fault drill: docs/operations.md says what it does."""
