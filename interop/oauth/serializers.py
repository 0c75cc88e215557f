from rest_framework import serializers

from core.api.parsing import Input, KeywordField, Query, TextField
from core.api.schema import Output, PageOutput
from interop.oauth import models
from interop.oauth.selectors import granted_scopes


class AskingQuery(Query):
    client_id = TextField()
    redirect_uri = TextField()
    response_type = KeywordField(["code"])
    scope = TextField()
    duration = KeywordField(["temporary", "permanent"], default="temporary")
    state = TextField(default="")


class NewApp(Input):
    name = TextField()
    kind = KeywordField(models.AppKind.values)
    redirectUri = TextField(source="redirect_uri", required=False)


class App(Output):
    clientId = serializers.CharField(source="client_id")
    name = serializers.CharField()
    kind = serializers.ChoiceField(models.AppKind.values)
    redirectUri = serializers.SerializerMethodField()
    createdAt = serializers.DateTimeField(source="created_at")

    def get_redirectUri(self, app: models.App) -> str | None:  # noqa: N802 - named for its field
        return app.redirect_uri or None


class RegisteredApp(App):
    clientSecret = serializers.CharField(
        allow_null=True, help_text="Shown only this once. An installed app has none."
    )


class AppPage(PageOutput):
    apps = App(many=True, source="items")


class AuthorizedApp(Output):
    clientId = serializers.CharField(source="client_id")
    name = serializers.CharField()
    owner = serializers.CharField(source="owner.username")
    scopes = serializers.SerializerMethodField()

    def get_scopes(self, app: models.App) -> list[str]:
        return granted_scopes(app)


class AuthorizedAppPage(PageOutput):
    apps = AuthorizedApp(many=True, source="items")
