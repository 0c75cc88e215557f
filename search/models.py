from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models


class Entry(models.Model):
    """A `Document` in the PostgreSQL back end. `search.indexing` writes it, and can always write it again."""

    id = models.BigIntegerField(primary_key=True)
    community_id = models.BigIntegerField()
    created = models.BigIntegerField()  # microseconds since 1970
    score = models.IntegerField()
    lexemes = SearchVectorField()
    # Stems between spaces. Phrases are checked here, since a tsvector's positions end at 16,383.
    title = models.TextField()
    body = models.TextField()

    class Meta:
        abstract = True
        indexes = [
            GinIndex(fields=["lexemes"], name="%(class)s_lexemes"),
            models.Index(fields=["score", "id", "created"], name="%(class)s_top"),
            models.Index(fields=["created", "id"], name="%(class)s_new"),
        ]

    def __str__(self) -> str:
        return str(self.pk)


class PostEntry(Entry):
    pass


class CommentEntry(Entry):
    pass


class CommunityEntry(Entry):
    pass


class Build(models.Model):
    """Which index holds a subject, and how far `search.rebuilding` has filled it."""

    subject = models.CharField(max_length=20, primary_key=True)
    index = models.TextField()
    position = models.BigIntegerField(null=True)  # the last id done; null once all are

    def __str__(self) -> str:
        return self.subject
