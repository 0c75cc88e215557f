from django.db import models
from django.utils import timezone

from posts.models import Post


class Rising(models.Model):
    """The rising score of a young, active post. `rising.refresh` maintains these rows."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")
    score = models.FloatField()
    # When the post becomes too old. The sweep finds such rows by this, however long it has been away.
    until = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.score:.2f}"
