from rest_framework import serializers

from core.api.parsing import Input, TextField
from core.api.schema import Output


class IssuedClaimLink(Output):
    url = serializers.CharField()
    code = serializers.CharField()
    expiresAt = serializers.DateTimeField()


class NewClaim(Input):
    code = TextField()
