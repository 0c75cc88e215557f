from rest_framework import serializers

from core.api.parsing import Input, TextField
from core.api.schema import Output


class Credentials(Input):
    username = TextField()
    password = TextField()


class NewAccount(Credentials):
    email = TextField(required=False)


class NewToken(Credentials):
    name = TextField(required=False, help_text="What the token is for.")


class PasswordChange(Input):
    oldPassword = TextField(source="old_password")
    newPassword = TextField(source="new_password")


class Profile(Output):
    username = serializers.CharField(source="display_name")
    imported = serializers.BooleanField(source="is_imported")
    karma = serializers.IntegerField()
    postKarma = serializers.IntegerField(source="post_karma")
    commentKarma = serializers.IntegerField(source="comment_karma")
    createdAt = serializers.DateTimeField(source="created_at")


class Me(Profile):
    email = serializers.CharField()
    staff = serializers.BooleanField(source="is_staff")
    coins = serializers.IntegerField(default=0, help_text="0: the site has no awards.")
    unread = serializers.IntegerField(default=0, help_text="0: the site has no inbox.")


class Token(Output):
    tokenId = serializers.CharField(source="pk")
    name = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")


class IssuedToken(Token):
    token = serializers.CharField(required=False, help_text="Shown only this once.")


class TokenPage(Output):
    tokens = Token(many=True, source="items")
    after = serializers.CharField(allow_null=True)
