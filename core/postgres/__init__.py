"""Django's PostgreSQL back end, which Django expects to find in `base`."""
