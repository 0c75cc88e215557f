from django.urls import path

from awards import api, views

urlpatterns = [
    path("things/<thing:thing_id>/award/", views.give, name="award"),
    path("accounts/settings/coins/", views.coins, name="coins"),
    path("v1/awards", api.Catalogue.as_view()),
    path("v1/awards/<thing:thing_id>", api.Gift.as_view()),
    path("v1/me/coins", api.MyCoins.as_view()),
    path("v1/users/<name:username>/coins", api.Grant.as_view()),
]
