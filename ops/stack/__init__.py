"""Installs, starts and watches the site's processes. Nothing here needs Django to be configured."""
