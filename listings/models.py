from django.db import models

from posts.models import Post


class Rising(models.Model):
    """The rising score of a young, active post. `rising.refresh` maintains these rows."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="momentum")
    score = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["score", "post"], name="rising_by_score")]

    def __str__(self) -> str:
        return f"{self.score:.2f}"
