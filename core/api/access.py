"""By default anyone may read through /v1, and writing takes a log-in. These are the exceptions."""

from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.views import APIView


class OpenToAll(APIView):
    authentication_classes = ()
    permission_classes = (AllowAny,)


class Personal(APIView):
    permission_classes = (IsAuthenticated,)
