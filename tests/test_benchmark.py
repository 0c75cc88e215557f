"""That the benchmark still fits the site, and would notice a wrong answer. Nothing here is timed."""

import subprocess
import sys
from dataclasses import replace

import pytest

from articles.models import Version
from benchmarks import articles, plans, scaling
from benchmarks.breaking_news import Probes
from benchmarks.calls import Answer, Call, Person, WrongAnswer
from benchmarks.corpus import Corpus
from benchmarks.data import Loader, Size
from benchmarks.loads import Loads
from benchmarks.report import Row, Target
from benchmarks.searching import Searcher, mixes
from benchmarks.watching import percentile
from comments.models import Comment
from core.postgres import sql
from posts.models import Post
from tests.doors import wrong_counters
from tests.factories import CommunityFactory, UserFactory
from votes.models import Vote

SMALL = Size(communities=3, users=30, posts=200, votes=3000, threads=(250, 400), readers=4, writers=8)


@pytest.mark.slow
@pytest.mark.django_db
def test_the_data_is_as_stated_and_every_request_gets_the_answer_that_it_expects(no_rate_limits, monkeypatch):
    loader = Loader(SMALL)
    loader.load()
    loader.settle()
    assert (Post.objects.count(), wrong_counters()) == (200, [])
    assert Vote.objects.count() == SMALL.votes
    assert [Comment.objects.filter(post=post).count() for post in loader.threads] == [250, 400]

    loads = Loads(loader)
    for call in (*loads.by_readers(loads.thread()), loads.community(), *loads.everything()[:20]):
        plans.in_this_process(call).checked()

    writing = articles.Writing(loads, saves=2)
    for call in (*writing.calls[-8:], *writing.calls[:8], *articles.pages(loads)[:1]):
        plans.in_this_process(call).checked()
    writing.check()
    Version.objects.filter(number=3).update(changes=b"[]")
    with pytest.raises(WrongAnswer, match="not what was typed"):
        writing.check()

    mine, theirs = (plans.in_this_process(call) for call in loads.by_readers(loads.tree())[:2])
    for wrong, reason in (
        (replace(mine, content=theirs.content), "the wrong votes"),
        (replace(mine, content=b"{}", compressed=False), "0 items"),
        (replace(mine, status=500), "status 500"),
    ):
        with pytest.raises(WrongAnswer, match=reason):
            wrong.checked()

    # With no index to use, the check of the plans has to object.
    sql.rows("ANALYZE comments_comment")
    sql.rows("SET LOCAL enable_indexscan = off; SET LOCAL enable_bitmapscan = off")
    monkeypatch.setattr(plans, "busy_calls", lambda loads, every=plans.busy_calls: every(loads)[:20])
    [row] = plans.query_plans(loads)
    assert (row.verdict, row.figures["whole_scans"] > 0) == ("MISSED", True)


@pytest.mark.django_db
def test_the_search_rows_notice_a_wrong_order_and_a_wrong_result(no_rate_limits, monkeypatch):
    monkeypatch.setattr(Call, "send", lambda call, port: plans.in_this_process(call))
    monkeypatch.setattr("benchmarks.corpus.VOCABULARY", 10_000)
    reader, community = UserFactory(), CommunityFactory()
    corpus, searcher = Corpus([community.pk], [reader.pk]), Searcher(0, [Person.logged_in(reader)])
    corpus.load(400)
    assert searcher.ranking(corpus).verdict == "met"
    queries = mixes(corpus, [community.name])["phrases from comments"][:3]
    assert searcher.timed("phrases", queries).name == "Search: phrases"

    Comment.objects.update(ups=1)
    assert searcher.ranking(corpus).verdict == "MISSED"
    Comment.objects.update(body="Something else")
    with pytest.raises(WrongAnswer, match="lacks one of its words"):
        searcher.timed("phrases", queries)


@pytest.mark.parametrize(("statuses", "refused"), [([503, 503, 200], 2), ([200], 0), ([500], 0)])
def test_a_probe_that_an_overloaded_site_turns_away_is_counted_and_sent_again(monkeypatch, statuses, refused):
    answers = iter(statuses)
    monkeypatch.setattr(Call, "send", lambda call, port: Answer(call, next(answers), b"", False))
    probes = Probes(0)
    assert (probes.send(Call("/")).status, probes.refused) == (statuses[-1], refused)


def test_a_site_that_turns_every_probe_away_stops_the_benchmark(monkeypatch):
    monkeypatch.setattr("benchmarks.breaking_news.PATIENCE", 0.1)
    monkeypatch.setattr(Call, "send", lambda call, port: Answer(call, 503, b"", False))
    with pytest.raises(WrongAnswer, match="status 503"):
        Probes(0).send(Call("/")).checked()


@pytest.mark.parametrize(("p50", "verdict"), [(10.5, "aim met"), (14, "met"), (16, "MISSED")])
def test_the_worst_p50_decides_how_well_it_scales(p50, verdict):
    baseline = {"rows": [{"name": name, "figures": {"p50": 10}} for name in "ab"]}
    [row] = scaling.against(baseline, [Row("a", {"p50": 5}, ""), Row("b", {"p50": p50}, "")])
    assert row.verdict == verdict


def test_a_percentile_counts_every_delivery():
    assert [percentile([(10, 98), (500, 1), (9000, 1)], share) for share in (50, 99, 100)] == [10, 500, 9000]
    assert percentile([], 99) == float("inf")


def test_a_row_meets_its_targets_only_if_it_meets_them_all():
    must = [Target("share", "≥", 0.12, "{} {}"), Target("p99", "<", 100, "{} {}")]
    verdicts = [
        Row("", {"share": s, "p99": p}, "", must).verdict for s, p in ((0.12, 99), (0.5, 100), (0.1, 1))
    ]
    assert verdicts == ["met", "MISSED", "MISSED"]


@pytest.mark.parametrize(
    ("argument", "reason"),
    [
        ("--scale=0", "from 1 to 100"),
        ("--only=speed", "invalid choice"),
        ("--baseline=README.md", "not the output"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(argument, reason):
    result = subprocess.run([sys.executable, "-m", "benchmarks", argument], capture_output=True, text=True)
    assert (result.returncode, reason in result.stderr) == (2, True)
