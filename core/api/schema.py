"""What every operation in the OpenAPI schema shares."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from core.api.parsing import reusable

PROBLEMS = {"4XX": "The request was refused.", "503": "The site is unavailable for now. Try again shortly."}


class Output(serializers.Serializer[Any]):
    """A response body."""

    @classmethod
    def of(cls, instance: Any) -> dict[str, Any]:
        return reusable(cls).to_representation(instance)


# For a `Page`. A subclass names its items, which come first. A docstring would go into the schema.
class PageOutput(Output):
    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "after": serializers.CharField(allow_null=True)}


class Problem(Output):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        # Declared here because `errors` is also an attribute of every serializer.
        by_field = serializers.DictField(
            child=serializers.ListField(child=serializers.CharField()), required=False
        )
        return {**super().get_fields(), "errors": by_field}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            schema = self.resolve_serializer(Problem(), "response").ref
            content = {"application/problem+json": {"schema": schema}}
            for status, description in PROBLEMS.items():
                operation["responses"][status] = {"description": description, "content": content}
        return operation

    def _map_serializer_field(self, field: Any, direction: Any, bypass_extensions: bool = False) -> Any:
        # The library would describe a file as its address, which is how a response holds one.
        if isinstance(field, serializers.FileField):
            return {"type": "string", "format": "binary"}
        return super()._map_serializer_field(field, direction, bypass_extensions)
