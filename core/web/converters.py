"""How ids and names appear in URLs."""

from django.urls import register_converter
from django.urls.converters import StringConverter
from django.utils.http import int_to_base36

from core.ids import BASE36, FULLNAME, Kind, ThingId


class Base36:
    regex = BASE36

    def to_python(self, value: str) -> int:
        return int(value, 36)

    def to_url(self, value: int) -> str:
        return int_to_base36(value)


class AnyThing:
    regex = FULLNAME

    def to_python(self, value: str) -> ThingId:
        return ThingId.parse(value)

    def to_url(self, value: ThingId) -> str:
        return str(value)


class PostFullname:
    kind = Kind.POST
    regex = f"[tT]3_{BASE36}"

    def to_python(self, value: str) -> int:
        return ThingId.parse(value).pk

    def to_url(self, value: int) -> str:
        return str(ThingId(self.kind, value))


class CommentFullname(PostFullname):
    kind = Kind.COMMENT
    regex = f"[tT]1_{BASE36}"


class Name(StringConverter):
    """A community, `a+b` or a user. Wider than the naming rules, which imported names may break."""

    regex = "[A-Za-z0-9_.:+-]+"


def register_converters() -> None:
    register_converter(Base36, "base36")
    register_converter(AnyThing, "thing")
    register_converter(PostFullname, "t3")
    register_converter(CommentFullname, "t1")
    register_converter(Name, "name")
