"""Each record is one line of JSON, with the id of the request that caused it."""

import json
import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

# Django, gunicorn and HTTP clients all quote addresses in their messages.
SECRETS = re.compile(
    r"""
      (?<=://) [^\s/@]+ (?=@)                                      # a user and password
    | (?<=[\w/]\?) [\w.\[\]%-]+ = [^\s'"]*                         # a query
    | (?: (?<=/setup/) | (?<=/reset/) | (?<=/confirm/) | (?<=/claim/) | (?<=/unsubscribe/) ) [^\s/'"]+
    | (?<=\)=\() .* (?=\)\ already\ exists) | (?<=Failing\ row\ contains\ ) .*  # PostgreSQL's details
    """,
    re.VERBOSE,
)

request_id: ContextVar[str] = ContextVar("request id", default="")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            # Django logs some answers after they have left the middleware.
            "request_id": request_id.get() or getattr(getattr(record, "request", None), "id", ""),
            "message": SECRETS.sub("…", record.getMessage()),
            "traceback": SECRETS.sub("…", self.formatException(record.exc_info)) if record.exc_info else "",
        }
        return json.dumps({name: value for name, value in fields.items() if value})
