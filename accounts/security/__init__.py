"""Keeping an account its owner's: passwords, addresses, second factors and getting back in."""
