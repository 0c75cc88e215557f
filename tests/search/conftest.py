import io
import json
import socket
import uuid

import httpx
import pytest
from django.core.management import call_command

from ops.stack.sockets import free_port
from search.tasks import index_backlog


@pytest.fixture(autouse=True)
def _site(db, no_rate_limits):
    pass


@pytest.fixture
def opensearch(db, settings, opensearch_url, monkeypatch):
    """The site uses indexes of this test's own. Gives a client of the server."""
    for name in ("SEARCHING", "WRITING"):  # or a busy machine would look like an outage
        monkeypatch.setattr(f"search.backends.opensearch.{name}", httpx.Timeout(120))
    settings.SEARCH_URL, settings.SEARCH_PREFIX = opensearch_url, uuid.uuid4().hex
    index_backlog()
    with httpx.Client(base_url=opensearch_url, trust_env=False, timeout=120) as server:
        prefix = settings.SEARCH_PREFIX
        yield server
        server.delete(f"{prefix}-*").raise_for_status()


@pytest.fixture(params=["postgresql", "opensearch"])
def each_backend(request):
    if request.param == "opensearch":
        request.getfixturevalue("opensearch")


@pytest.fixture
def nobody_listens():
    return f"http://reader:hunter2@127.0.0.1:{free_port()}"


@pytest.fixture
def nobody_answers():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def import_rows(tmp_path):
    """Each row needs only what the test is about. One without a title is a comment on the post `p`."""

    def import_rows(*rows):
        usual = {"subreddit": "kites", "author": "Ada", "created_utc": 1_400_000_000, "score": 1}
        post, comment = {"is_self": True, "selftext": ""}, {"link_id": "t3_p", "parent_id": "t3_p"}
        lines = (json.dumps(usual | (post if "title" in row else comment) | row) for row in rows)
        (path := tmp_path / "rows.ndjson").write_text("\n".join(lines))
        call_command("import_archive", path, stdout=io.StringIO(), stderr=io.StringIO())

    return import_rows
