from rest_framework import serializers

from accounts.models import SignUpMode, User
from accounts.preferences import CommentSort, Nsfw, PostSort, Theme, View
from core.api.parsing import Input, KeywordField, TextField
from core.api.schema import Output, PageOutput
from core.hooks import hooks


class Credentials(Input):
    username = TextField()
    password = TextField()


class NewAccount(Credentials):
    email = TextField(required=False)
    invitation = TextField(required=False, help_text="Its code, where the site asks for one.")


class NewToken(Credentials):
    name = TextField(required=False, help_text="What the token is for.")
    code = TextField(required=False, help_text="From the account's authenticator app, or a recovery code.")


class PasswordChange(Input):
    oldPassword = TextField(source="old_password")
    newPassword = TextField(source="new_password")


class ResetRequest(Input):
    account = TextField(help_text="A username or an email address.")


class Link(Input):
    secret = TextField(help_text="The last part of the link.")


class Reset(Link):
    newPassword = TextField(source="new_password")


class EmailChange(Input):
    email = TextField(help_text="Empty removes it.")
    password = TextField()


class BothFactors(Input):
    password = TextField()
    code = TextField(default="")


class Deletion(BothFactors):
    eraseWriting = serializers.BooleanField(source="erase_writing", required=False)


class ViewChoice(Input):
    view = KeywordField(View.values, required=False)


class Preferences(ViewChoice):
    about = TextField(required=False)
    theme = KeywordField(Theme.values, required=False)
    postSort = KeywordField(PostSort.values, source="post_sort", required=False)
    commentSort = KeywordField(CommentSort.values, source="comment_sort", required=False)
    nsfw = KeywordField(Nsfw.values, required=False)
    shortcuts = serializers.BooleanField(required=False)


class Site(Output):
    name = serializers.CharField()
    description = serializers.CharField()
    signUp = serializers.ChoiceField(SignUpMode.values, source="sign_up")
    onlyStaffCreateCommunities = serializers.BooleanField(source="only_staff_create_communities")


class Invitation(Output):
    invitation = serializers.CharField()


class TwoFactor(Output):
    on = serializers.BooleanField(source="is_on", default=False)
    recoveryCodesLeft = serializers.IntegerField(source="recovery_codes_left", default=0)


class AppSecret(Output):
    secret = serializers.CharField()
    uri = serializers.CharField()


class RecoveryCodes(Output):
    recoveryCodes = serializers.ListField(child=serializers.CharField())


class Profile(Output):
    username = serializers.CharField(source="display_name")
    imported = serializers.BooleanField(source="is_imported")
    karma = serializers.IntegerField()
    postKarma = serializers.IntegerField(source="post_karma")
    commentKarma = serializers.IntegerField(source="comment_karma")
    awardKarma = serializers.IntegerField(source="award_karma")
    about = TextField()
    createdAt = serializers.DateTimeField(source="created_at")


class Me(Profile, Preferences):
    email = serializers.CharField()
    emailConfirmed = serializers.BooleanField(source="email_confirmed")
    staff = serializers.BooleanField(source="is_staff")
    coins = serializers.IntegerField()
    unread = serializers.SerializerMethodField(help_text="Notices in the inbox.")

    def get_unread(self, user: User) -> int:
        return sum(count(user) for count in hooks("UNREAD_COUNTERS"))


class Token(Output):
    tokenId = serializers.CharField(source="pk")
    name = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")


class IssuedToken(Token):
    token = serializers.CharField(required=False, help_text="Shown only this once.")


class TokenPage(PageOutput):
    tokens = Token(many=True, source="items")


class Blocked(Output):
    username = serializers.CharField(source="blocked.username")
    createdAt = serializers.DateTimeField(source="created_at")


class BlockPage(PageOutput):
    users = Blocked(many=True, source="items")
