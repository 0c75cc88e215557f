from django.apps import AppConfig


class OauthConfig(AppConfig):
    name = "interop.oauth"
