from django.urls import URLPattern, URLResolver, include, path

from communities.models import Sanction
from moderation import api, services, views
from moderation.admin import members
from moderation.log import api as log_api
from moderation.log import views as log
from moderation.modmail import api as modmail_api
from moderation.modmail import views as modmail
from moderation.people import api as people
from moderation.people.views import join
from moderation.queue import api as queue
from moderation.team import api as team
from moderation.team.views import invitation

BAN: dict[str, object] = {"kind": Sanction.BAN}
MUTE: dict[str, object] = {"kind": Sanction.MUTE}


def button(name: str, service: object, **how: object) -> URLPattern:
    return path(f"{name}/", views.press, {"service": service, **how}, name=name)


thing = [
    path("report/", views.report, name="report"),
    path("moderate/", views.panel, name="moderate"),
    path("remove/", views.remove, name="remove"),
    button("restore", services.restore),
    button("approve", services.approve),
    button("spam", services.remove, spam=True),
    button("lock", services.set_locked, on=True),
    button("unlock", services.set_locked, on=False),
    button("pin", services.set_pinned, on=True),
    button("unpin", services.set_pinned, on=False),
    button("distinguish", services.set_distinguished, on=True),
    button("undistinguish", services.set_distinguished, on=False),
    button("start-contest", services.set_contest_mode, on=True),
    button("end-contest", services.set_contest_mode, on=False),
    button("ignore-reports", services.set_reports_ignored, on=True),
    button("heed-reports", services.set_reports_ignored, on=False),
]

community = [
    path("queue", queue.CommunityQueue.as_view()),
    path("log", log_api.Log.as_view()),
    path("bans", people.Restrictions.as_view(), BAN),
    path("bans/<name:username>", people.Restriction.as_view(), BAN),
    path("mutes", people.Restrictions.as_view(), MUTE),
    path("mutes/<name:username>", people.Restriction.as_view(), MUTE),
    path("people/<name:username>", people.History.as_view()),
    path("people/<name:username>/notes", people.Notes.as_view()),
    path("people/<name:username>/notes/<int:note_id>", people.Note.as_view()),
    path("requests", people.JoinRequests.as_view()),
    path("requests/<name:username>", people.JoinRequest.as_view()),
    path("moderators/<name:username>", team.Moderator.as_view()),
    path("invitations", team.Invitations.as_view()),
    path("invitations/<name:username>", team.Invitation.as_view()),
    path("accept-invitation", team.Acceptance.as_view()),
    path("modmail", modmail_api.CommunityInbox.as_view()),
    path("modmail/outgoing", modmail_api.Outbox.as_view()),
    path("closure", api.Closure.as_view()),
]

v1: list[URLPattern | URLResolver] = [
    path("removals/<thing:thing_id>", api.Removal.as_view()),
    path("approvals/<thing:thing_id>", api.Approval.as_view()),
    path("reports/<thing:thing_id>", api.Report.as_view()),
    path("locks/<thing:thing_id>", api.Lock.as_view()),
    path("pins/<thing:thing_id>", api.Pin.as_view()),
    path("distinctions/<thing:thing_id>", api.Distinction.as_view()),
    path("contests/<thing:thing_id>", api.Contest.as_view()),
    path("ignored-reports/<thing:thing_id>", api.IgnoredReports.as_view()),
    path("posts/<t3:post_id>/suggested-sort", api.SuggestedSort.as_view()),
    path("queue", queue.WholeQueue.as_view()),
    path("users/<name:username>/suspension", people.Restriction.as_view(), BAN),
    path("me/invitations", team.MyInvitations.as_view()),
    path("me/modmail", modmail_api.MyModmail.as_view()),
    path("modmail", modmail_api.TeamInbox.as_view()),
    path("modmail/<int:thread_id>", modmail_api.Conversation.as_view()),
    path("modmail/<int:thread_id>/messages", modmail_api.Messages.as_view()),
    path("modmail/<int:thread_id>/archive", modmail_api.Archive.as_view()),
    path("communities/<name:name>/", include(community)),
]

urlpatterns = [
    path("things/<thing:thing_id>/", include(thing)),
    path("r/<name:name>/about/log/", log.log, name="mod-log"),
    path("r/<name:name>/about/members/", members.outside_mod, {"view": members.members}),
    path(
        "r/<name:name>/about/members/<name:username>/remove/", members.outside_mod, {"view": members.member}
    ),
    path("r/<name:name>/about/join/", join, name="join"),
    path("r/<name:name>/about/invitation/", invitation, name="team-invitation"),
    path("r/<name:name>/about/message/", modmail.write, name="write-modmail"),
    path("inbox/modmail/", modmail.threads, name="modmail"),
    path("inbox/modmail/<int:thread_id>/", modmail.thread, name="modmail-thread"),
    path("v1/", include(v1)),
]
