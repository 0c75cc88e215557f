"""The API and its schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": [
        "core.api.parsing.JsonParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["core.api.rendering.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "core.api.parsing.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "core.api.schema.Schema",
    "EXCEPTION_HANDLER": "core.api.problems.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Upthread",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "CAMELIZE_NAMES": True,
    "COMPONENT_SPLIT_PATCH": False,  # which would call every field of a PATCH optional
    "ENUM_NAME_OVERRIDES": {
        "KindEnum": "posts.models.PostKind.values",
        "MediaKindEnum": "posts.models.MediaKind.values",
        "NoticeTypeEnum": "inbox.models.NoticeType.values",
        "MailKindEnum": "moderation.modmail.models.MailKind.values",
        "ModmailStateEnum": "moderation.modmail.models.State.values",
        "StateEnum": "posts.models.MediaState.values",
        "ActionEnum": "communities.models.ModAction.values",
        "ScreeningActionEnum": "moderation.screening.models.Action.values",
        "AccessEnum": "communities.models.Access.values",
        "ChosenAccessEnum": ["public", "restricted", "private"],
        "CommentSortEnum": "accounts.preferences.CommentSort.values",
        "AppKindEnum": "interop.oauth.models.AppKind.values",
        "RuleKindEnum": "communities.models.RuleKind.values",
        "FlairKindEnum": "communities.models.FlairKind.values",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
