from django.urls import path

from ops import views

urlpatterns = [
    path("healthz", views.healthz),
    path("readyz", views.readyz),
]
