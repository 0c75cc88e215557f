"""The fields of a post or comment that are for its moderators."""

from accounts.models import ROBOT_NAME
from interop.reddit_api.shapes import Json, seconds
from moderation.models import Decision
from moderation.queue.dossiers import Dossier
from posts.content import Status
from posts.shown import Shown

UNKNOWN = ("approved_by", "approved_at_utc", "banned_by", "banned_at_utc", "num_reports")
FOR_READERS: Json = {
    **dict.fromkeys([*UNKNOWN, "approved", "removed", "spam", "ignore_reports"]),
    "user_reports": [],
    "mod_reports": [],
    "can_mod_post": False,
}


def moderators_view(item: Shown, dossier: Dossier | None) -> Json:
    if not item.moderated:
        return FOR_READERS
    case = dossier.case if dossier else None
    is_removed = item.status == Status.REMOVED
    is_spam = is_removed and bool(case and case.decision == Decision.SPAM)
    is_approved = item.status == Status.VISIBLE and bool(case and case.decision == Decision.APPROVED)
    view = FOR_READERS | {
        "approved": is_approved,
        "removed": is_removed and not is_spam,
        "spam": is_spam,
        "banned_by": True if item.hidden else None,  # by nobody who is known here
        "ignore_reports": bool(case and case.ignores_reports),
        "num_reports": 0,
        "can_mod_post": True,
    }
    if case and item.status == Status.HELD:
        view |= {"banned_by": ROBOT_NAME, "banned_at_utc": seconds(case.opened_at)}
    elif case and case.decided_by and case.decided_at and (is_approved or is_removed):
        verb = "approved" if is_approved else "banned"
        view |= {f"{verb}_by": case.decided_by.display_name, f"{verb}_at_utc": seconds(case.decided_at)}
    return view | _reports(dossier) if dossier else view


def removal_category(item: Shown) -> str | None:
    if item.status == Status.HELD:
        return "automod_filtered"
    return {Status.REMOVED.value: "moderator", Status.DELETED.value: "deleted"}.get(item.status)


def _reports(dossier: Dossier) -> Json:
    reasons = dossier.reasons
    named = [[_reason(flag.rule, flag.explanation), moderator] for flag, moderator in dossier.by_moderators]
    named += [[finding.explanation, ROBOT_NAME] for finding in reasons.findings]
    return {
        "user_reports": [[_reason(alike.rule, alike.reason), alike.times] for alike in reasons.reports],
        "mod_reports": named,
        "num_reports": reasons.report_count + len(named),
    }


def _reason(rule: str | None, explanation: str | None) -> str:
    return ": ".join(filter(None, [rule, explanation]))
