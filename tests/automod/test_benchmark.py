import pytest

from benchmarks import automod
from moderation.automod import compiled
from moderation.automod.language.rules import Target
from moderation.automod.models import Revision


@pytest.mark.django_db
def test_the_benchmark_runs_150_rules_of_which_some_fire():
    [row] = automod.added_time(most=40)
    config = compiled.compiled(Revision.objects.get().pk).config
    assert (len(config.in_turn[Target.COMMENT]), config.warnings, row.figures["fired"] > 0) == (150, [], True)
