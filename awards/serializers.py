from rest_framework import serializers

from awards.models import Icon, Reason
from core.api.parsing import Input, TextField
from core.api.schema import Output, PageOutput


class Gift(Input):
    award = TextField(help_text="A slug from the catalogue.")


class Grant(Input):
    coins = serializers.IntegerField(help_text="A negative number takes coins back.")


class Award(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField()
    icon = serializers.ChoiceField(Icon.values)
    cost = serializers.IntegerField()
    karma = serializers.IntegerField()


class Catalogue(Output):
    awards = Award(many=True)


class Entry(Output):
    change = serializers.IntegerField(source="coins")
    reason = serializers.ChoiceField(Reason.values)
    award = serializers.CharField(source="award.slug", allow_null=True)
    thingId = serializers.CharField(source="thing", allow_null=True)
    createdAt = serializers.DateTimeField(source="created_at")


class Receipt(Entry):
    coins = serializers.IntegerField(source="user.coins", help_text="The balance afterwards.")


class Ledger(PageOutput):
    items = Entry(many=True)
