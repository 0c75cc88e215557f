"""The mod log."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from communities.models.community import Community


class ModAction(models.TextChoices):
    REMOVE_POST = "remove_post", _("Remove post")
    RESTORE_POST = "restore_post", _("Restore post")
    REMOVE_COMMENT = "remove_comment", _("Remove comment")
    RESTORE_COMMENT = "restore_comment", _("Restore comment")
    EDIT_SETTINGS = "edit_settings", _("Edit settings")
    APPROVE_USER = "approve_user", _("Approve user")
    UNAPPROVE_USER = "unapprove_user", _("Unapprove user")
    ADD_MODERATOR = "add_moderator", _("Add moderator")
    REMOVE_MODERATOR = "remove_moderator", _("Remove moderator")
    EDIT_FLAIR = "edit_flair", _("Edit flair")
    MARK_POST = "mark_post", _("Mark post")
    EDIT_SITE = "edit_site", _("Edit site")
    GRANT_COINS = "grant_coins", _("Grant coins")
    EDIT_ACCOUNT = "edit_account", _("Edit account")
    REPLAY_EVENTS = "replay_events", _("Replay events")
    APPROVE = "approve", _("Approve")
    SPAM = "spam", _("Remove as spam")
    HOLD = "hold", _("Hold for review")
    LOCK = "lock", _("Lock")
    UNLOCK = "unlock", _("Unlock")
    PIN = "pin", _("Pin")
    UNPIN = "unpin", _("Unpin")
    DISTINGUISH = "distinguish", _("Distinguish")
    UNDISTINGUISH = "undistinguish", _("Stop distinguishing")
    SUGGEST_SORT = "suggest_sort", _("Suggest a sort")
    BAN = "ban", _("Ban")
    CHANGE_BAN = "change_ban", _("Change ban")
    UNBAN = "unban", _("Lift ban")
    MUTE = "mute", _("Mute")
    UNMUTE = "unmute", _("Lift mute")
    SUSPEND = "suspend", _("Suspend account")
    UNSUSPEND = "unsuspend", _("Lift suspension")
    ADD_NOTE = "add_note", _("Add note")
    DELETE_NOTE = "delete_note", _("Delete note")
    INVITE_MODERATOR = "invite_moderator", _("Invite moderator")
    END_INVITATION = "end_invitation", _("Withdraw or decline invitation")
    SET_PERMISSIONS = "set_permissions", _("Change permissions")
    DECLINE_REQUEST = "decline_request", _("Decline request to join")
    CLOSE_COMMUNITY = "close_community", _("Close community")
    REOPEN_COMMUNITY = "reopen_community", _("Reopen community")
    MODMAIL = "modmail", _("Modmail")
    EDIT_AUTOMOD = "edit_automod", _("Edit AutoModerator")
    EDIT_SCREENING = "edit_screening", _("Edit screening")
    DISCOUNT_VOTES = "discount_votes", _("Discount votes")
    RESTORE_VOTES = "restore_votes", _("Restore votes")
    EDIT_WIKI = "edit_wiki", _("Edit wiki")
    START_CONTEST = "start_contest", _("Start contest mode")
    END_CONTEST = "end_contest", _("End contest mode")
    IGNORE_REPORTS = "ignore_reports", _("Ignore reports")
    HEED_REPORTS = "heed_reports", _("Stop ignoring reports")
    EXPLAIN_REMOVAL = "explain_removal", _("Explain a removal")


class ModLogEntry(models.Model):
    """One act of a moderator, or of staff; an act on the whole site has no community.

    It names its target and copies none of its text, so that deleting a post really deletes it.
    """

    community = models.ForeignKey(
        Community, models.PROTECT, null=True, db_index=False, verbose_name=_("community")
    )
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("actor"))
    action = models.CharField(_("action"), max_length=30, choices=ModAction)
    target_user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", verbose_name=_("target user")
    )
    target_thing = models.CharField(max_length=20, blank=True)
    details = models.TextField(_("details"), blank=True)
    # Reddit's API lists it among the notes on its target, until a moderator takes it off there.
    among_notes = models.BooleanField(default=True, db_default=True)
    created_at = models.DateTimeField(_("when"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("mod log entry"), _("mod log")
        indexes = [models.Index(fields=["community", "id"], name="modlog_by_community")]

    def __str__(self) -> str:
        return self.get_action_display()
