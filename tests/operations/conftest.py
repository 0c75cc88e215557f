from contextlib import contextmanager

import pytest
from django.db import connection


@pytest.fixture
def postgres_is_down(transactional_db):
    """For the length of a block, connecting fails as it does when the server has died."""

    @contextmanager
    def down():
        options = connection.settings_dict["OPTIONS"]
        connection.close()
        connection.settings_dict["OPTIONS"] = options | {"port": "1"}
        try:
            yield
        finally:
            connection.settings_dict["OPTIONS"] = options

    return down
