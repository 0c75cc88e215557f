"""Whether HTTPS is insisted on. Django has to know, and so has nginx, which serves some pages itself."""

from core import environment

HSTS_SECONDS = 365 * 24 * 3600


def is_required() -> bool:
    """With no proxy to believe, every request looks like plain HTTP, and a redirect would never end."""
    is_the_address = environment.site_address("UPTHREAD_SITE_URL").startswith("https:")
    return is_the_address and bool(environment.networks("UPTHREAD_TRUSTED_PROXIES"))


def covers_subdomains() -> bool:
    return environment.switch("UPTHREAD_HSTS_SUBDOMAINS", "off")


def hsts_header() -> str:
    """As Django writes it. Empty if none is sent."""
    subdomains = "; includeSubDomains; preload" if covers_subdomains() else ""
    return f"max-age={HSTS_SECONDS}{subdomains}" if is_required() else ""
