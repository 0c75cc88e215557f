"""/admin/, whose front page is arranged by what staff come to do, and not by app."""

from typing import Any

from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from accounts.admin_site import StaffSite


def _list(model: str) -> str:
    return f"admin:{model}_changelist"


CONTENTS = {
    _("The site"): [
        (
            _list("accounts_site"),
            _("Site settings"),
            _("Its name, and who may sign up or create communities"),
        ),
        ("status", _("Status"), _("Servers, workers, events and traffic")),
        (
            _list("core_outboxevent"),
            _("Events"),
            _("Work that is waiting, or has failed and can be replayed"),
        ),
        (_list("screening_training"), _("Screening"), _("Which checks for spam and toxicity are running")),
    ],
    _("People"): [
        (_list("accounts_user"), _("Users"), _("Suspend, reset a password, grant coins, choose the staff")),
        (_list("accounts_invitation"), _("Invitations"), _("Links that each admit one person")),
        (_list("articles_member"), _("Members"), _("Who reads past the paywall; add them under Users")),
        (_list("interop_importedauthor"), _("Imported authors"), _("Hand a history over, or erase it")),
    ],
    _("Communities"): [
        (_list("communities_community"), _("Communities"), _("Appoint a moderator, close or reopen")),
        (_list("communities_membership"), _("Memberships"), _("Their moderators and approved users")),
        ("mod:all-queue", _("Queue"), _("What has been reported or held")),
        (_list("communities_modlogentry"), _("Mod log"), _("What moderators and staff have done")),
        (_list("posts_post"), _("Posts"), _("Find, remove or restore")),
        (_list("comments_comment"), _("Comments"), _("Find, remove or restore")),
    ],
    _("Awards and coins"): [
        (_list("awards_award"), _("Awards"), _("What can be given, and its price")),
        (_list("awards_allowance"), _("Allowance"), _("The coins that every account is given")),
        (_list("awards_ledgerentry"), _("Ledger"), _("Every coin that was granted or spent")),
    ],
}


class OperatorSite(StaffSite):
    index_template = "admin/ops/index.html"
    enable_nav_sidebar = False  # beside it and the filters, a laptop has no room for a list's columns

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        return super().index(request, {"contents": CONTENTS})
