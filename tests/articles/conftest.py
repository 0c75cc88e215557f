import shutil

import pytest

from tests.articles.steps import write


@pytest.fixture(autouse=True)
def _no_pages_yet(db, settings):
    shutil.rmtree(settings.PAGES_ROOT, ignore_errors=True)


@pytest.fixture
def article(tea, author):
    return write(author, community="tea")


@pytest.fixture
def metered(tea, author):
    return write(author, community="tea", metered=True)
