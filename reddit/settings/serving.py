"""How requests arrive: under which names, through which proxies, and whether over HTTPS."""

from urllib.parse import urlsplit

from core import environment
from core.web import https
from reddit.settings.base import SITE_URL

ALLOWED_HOSTS = (
    (environment.as_given("UPTHREAD_ALLOWED_HOSTS") or "localhost,127.0.0.1").replace(",", " ").split()
)
if _host := urlsplit(SITE_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)

BEHIND_NGINX = environment.switch("UPTHREAD_BEHIND_NGINX", "off")
TRUSTED_PROXIES = environment.networks("UPTHREAD_TRUSTED_PROXIES")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_NGINX else None

HTTPS_ONLY = https.is_required()
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS_ONLY
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc or None
SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
SECURE_HSTS_SECONDS = https.HSTS_SECONDS if HTTPS_ONLY else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = https.covers_subdomains()

METRICS_TOKEN = environment.as_given("UPTHREAD_METRICS_TOKEN").strip()
