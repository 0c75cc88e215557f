from django.urls import path

from ops import views
from ops.monitoring.status import status

urlpatterns = [
    path("healthz", views.healthz),
    path("readyz", views.readyz),
    path("admin/status/", status, name="status"),
]
