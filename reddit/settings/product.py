"""The product's switches and limits."""

from core import environment

ARCHIVE_AFTER_DAYS = environment.whole_number("UPTHREAD_ARCHIVE_AFTER_DAYS", most=100_000)
LINK_PREVIEWS_ON = environment.switch("UPTHREAD_LINK_PREVIEWS", "on")
PREVIEW_NETWORKS = environment.networks("UPTHREAD_PREVIEW_NETWORKS")
LIVE_CONNECTIONS = environment.whole_number("UPTHREAD_LIVE_CONNECTIONS", default=30, least=1, most=100_000)
SCREENING_ON = environment.switch("UPTHREAD_SCREENING", "on")
AUTOMOD_CACHE_BYTES = 2**20 * environment.whole_number(
    "UPTHREAD_AUTOMOD_CACHE_MB", default=60, least=1, most=10**5
)
TOXICITY_MODEL = environment.as_given("UPTHREAD_TOXICITY_MODEL").strip()
TOXICITY_THREADS = environment.whole_number("UPTHREAD_TOXICITY_THREADS", default=1, least=1, most=256)
SEARCH_URL = environment.server_address("UPTHREAD_SEARCH_URL")
SEARCH_PREFIX = environment.plain_name("UPTHREAD_SEARCH_PREFIX", "upthread")
FAN_OUT_LIMIT = environment.whole_number("UPTHREAD_FAN_OUT_LIMIT", default=10_000, most=1_000_000)
FREE_ARTICLES = environment.whole_number("UPTHREAD_FREE_ARTICLES", default=3, most=1000)
SUBSCRIBE_URL = environment.link("UPTHREAD_SUBSCRIBE_URL")
PURGE_URL = environment.site_address("UPTHREAD_PURGE_URL")
PURGE_HEADERS = environment.headers("UPTHREAD_PURGE_HEADERS")
RATE_LIMITS_ON = environment.switch("UPTHREAD_RATE_LIMITS", "on")
RATE_LIMITS = {
    action: environment.allowance(f"UPTHREAD_RATE_LIMIT_{action.upper()}", default)
    for action, default in {
        "login": "60 per 5 minutes",
        "password": "10 per 5 minutes",
        "account": "200 per hour",
        "code": "100 per day",
        "oauth": "300 per 5 minutes",
        "signup_attempt": "60 per hour",
        "signup": "10 per hour",
        "mail": "10 per hour",
        "export": "5 per hour",
        "community": "10 per day",
        "post": "20 per 10 minutes",
        "draft": "100 per hour",
        "autosave": "600 per minute",
        "long_save": "30 per 10 minutes",
        "meter": "600 per minute",
        "comment": "60 per 5 minutes",
        "upload": "100 per 10 minutes",
        "vote": "240 per minute",
        "award": "60 per minute",
        "message": "30 per 10 minutes",
        "conversation": "10 per hour",
        "read": "300 per minute",
        "search": "300 per minute",
        "edit": "120 per minute",
        "watch": "300 per minute",
        "report": "60 per 10 minutes",
        "modmail": "20 per hour",
        "letter": "10 per hour",
        "automod": "60 per 10 minutes",
        "reddit_api": "6000 per 10 minutes",
        "long_page": "30 per 10 minutes",
        "moderate": "600 per minute",
    }.items()
}
