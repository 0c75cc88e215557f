"""OAuth2 as Reddit speaks it: the apps that people register, and the tokens that those get."""
