"""Django settings, read from the environment. docs/configuration.md lists the variables."""

from reddit.settings.api import *  # noqa: F403
from reddit.settings.base import *  # noqa: F403
from reddit.settings.hooks import *  # noqa: F403
from reddit.settings.product import *  # noqa: F403
from reddit.settings.serving import *  # noqa: F403
from reddit.settings.stores import *  # noqa: F403
from reddit.settings.workers import *  # noqa: F403
