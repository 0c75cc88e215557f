"""The pages of /mod/. Each module registers its own as it is imported."""

from moderation.admin import communities, content, home, log, members, people, queue, team

__all__ = ["communities", "content", "home", "log", "members", "people", "queue", "team"]
