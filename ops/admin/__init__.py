"""The parts of /admin/ that belong to no community. Each module registers its own as it is imported."""

from ops.admin import events, invitations, settings, users

__all__ = ["events", "invitations", "settings", "users"]
