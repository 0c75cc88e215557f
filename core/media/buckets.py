"""S3-compatible storage that fails quickly, and says when the failure is the server's."""

import socket
import time
from typing import Any, NamedTuple, NoReturn
from urllib.parse import urlsplit

from botocore.config import Config
from storages.backends.s3 import S3Storage

from core.outages import StorageIsDown

REST_AFTER_FAILURE = 5  # seconds, so that a server which hangs does not hold every web worker
LINK_LASTS = 60
RESOLVED_FOR = 30
NOT_THE_FILES_FAULT = {"NoSuchBucket", "ExpiredToken", "RequestTimeout"}  # S3 sends these as 404 or 400
QUICKLY = Config(
    connect_timeout=2,
    read_timeout=5,
    retries={"mode": "standard", "total_max_attempts": 2},
    # Many servers other than Amazon's refuse the checksums that boto3 adds unasked.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class SignedLink(NamedTuple):
    url: str  # with an IP address, since nginx does not use the system's resolver
    host: str


class Bucket(S3Storage):
    resting_until = resolved_until = 0.0

    def __init__(self, **options: Any) -> None:
        # A file that is read goes to disk beyond that size. By default, a whole video would be in memory.
        super().__init__(**{"signature_version": "s3v4", "max_memory_size": 2**23, **options})
        self.client_config: Config = self.client_config.merge(QUICKLY)

    def signed_link(self, name: str) -> SignedLink:
        key = {"Bucket": self.bucket_name, "Key": self._normalize_name(name)}
        parts = urlsplit(self.connection.meta.client.generate_presigned_url("get_object", key, LINK_LASTS))
        if time.monotonic() > self.resolved_until:
            self.address = _resolved(parts.hostname, parts.port or (443 if parts.scheme == "https" else 80))
            self.resolved_until = time.monotonic() + RESOLVED_FOR
        return SignedLink(parts._replace(netloc=self.address).geturl(), parts.netloc)

    def _create_session(self) -> Any:
        session = super()._create_session()
        session.events.register("before-call.s3", self._refuse_while_resting)
        session.events.register("after-call-error.s3", lambda exception, **details: self._fail(exception))
        session.events.register("after-call.s3", self._check_answer)
        return session

    def _refuse_while_resting(self, **details: Any) -> None:
        if time.monotonic() < self.resting_until:
            raise StorageIsDown("The object store has just failed.")

    def _check_answer(self, http_response: Any, parsed: dict[str, Any], **details: Any) -> None:
        status, code = http_response.status_code, parsed.get("Error", {}).get("Code")
        if status >= 500 or status in {401, 403, 429} or code in NOT_THE_FILES_FAULT:
            self._fail(f"it answered {status}, {code}")

    def _fail(self, cause: object) -> NoReturn:
        self.resting_until = time.monotonic() + REST_AFTER_FAILURE
        raise StorageIsDown(f"The object store cannot be used: {cause}")


def _resolved(host: str, port: int) -> str:
    try:
        # IPv4 first: only one address is tried, and fewer servers listen on the other.
        family, *_, (address, *_) = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except OSError as error:
        raise StorageIsDown(f"The object store cannot be found: {error}") from error
    return f"[{address}]:{port}" if family == socket.AF_INET6 else f"{address}:{port}"
