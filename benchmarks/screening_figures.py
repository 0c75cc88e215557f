"""Each figure comes from the site's own screening code, at its default settings."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles

from accounts.models import User
from benchmarks import screening_data as data
from benchmarks.report import Row, Target
from comments.models import Comment
from communities.standing import Standing
from moderation.screening import spam
from moderation.screening.classifier import Classifier, train
from moderation.screening.learning import lesson
from moderation.screening.models import Sensitivity
from moderation.screening.toxicity import suspicion_of
from moderation.screening.toxicity_model import TOXIC, ToxicityModel, Unusable
from ops.stack.progress import CannotStart

Outcome = tuple[bool, bool]  # whether it was flagged, and whether it should have been


def default_checks(samples: Path) -> Iterator[Row]:
    """In the order and at the times of their writing. An account of unknown age has only just joined."""
    authors: dict[str, User] = {}
    flagged, held, milliseconds = 0, 0, []
    for real in (comments := data.real_comments(samples)):
        author = User(pk=len(authors) + 1, username=real.author, created_at=real.joined or real.written)
        author = authors.setdefault(real.author, author)
        author.facts = {"standing": Standing(author.pk)}
        comment = Comment(
            post_id=real.thread, community_id=1, author=author, created_at=real.written, body=real.body
        )
        comment.render_body()
        began = time.perf_counter()
        findings = list(spam.check(comment))
        milliseconds.append(1000 * (time.perf_counter() - began))
        flagged += bool(findings)
        held += any(finding.holds for finding in findings)
    share = flagged / len(comments)
    yield Row(
        "Default checks, real comments",
        {"share": share, "comments": len(comments), "held": held},
        f"{flagged} of {len(comments):,} flagged ({share:.2%}), {held} held",
        [Target("share", "<", 0.01, "{} {:.0%}")],
    )
    times = {"p50": median(milliseconds), "p99": quantiles(milliseconds, n=100)[-1]}
    yield Row("Their time for one comment", times, "p50 {p50:.2f} ms, p99 {p99:.2f} ms".format(**times))


def unseen_videos(samples: Path, *, with_ordinary: bool = False) -> Row:
    videos, scores = data.videos(samples), {}
    ordinary = _halves(samples)[0] if with_ordinary else []
    for video, unseen in videos.items():
        taught = [example for other, examples in videos.items() if other != video for example in examples]
        model = train(lesson(*_by_label(taught), ordinary))
        precision, recall = _precision_and_recall(
            [(_flags(model, text), is_spam) for text, is_spam in unseen]
        )
        scores[video] = 2 * precision * recall / (precision + recall or 1)
    folds = ", ".join(f"{video} {score:.3f}" for video, score in scores.items())
    return Row(
        f"Classifier, F1 on each video in turn{', with ordinary comments' if with_ordinary else ''}",
        {"mean": (overall := mean(scores.values())), **scores},
        f"{overall:.3f} ({folds})",
        [] if with_ordinary else [Target("mean", "≥", 0.9, "{} {:.2f}")],
    )


def classifier_on_real_comments(samples: Path) -> Iterator[Row]:
    """Decisions that are nothing like the site's own talk, with and without the older half of that talk."""
    examples = [example for video in data.videos(samples).values() for example in video]
    Random(0).shuffle(examples)
    (bad, good), (older, newer) = _by_label(examples), _halves(samples)
    for marked, approved in ((20, 20), (300, 20), (len(bad), len(good))):
        for ordinary in ([], older[::4], older):
            name = (
                f"Classifier, real comments: {marked} spam, {approved} approved, {len(ordinary):,} ordinary"
            )
            if taught := lesson(bad[:marked], good[:approved], ordinary):
                model = train(taught)
                share = mean(_flags(model, text) for text in newer)
                yield Row(name, {"share": share}, f"{share:.1%} of {len(newer):,} flagged")
            else:
                yield Row(name, {}, "silent")


def toxicity(samples: Path, name: str) -> Iterator[Row]:
    try:
        model = ToxicityModel(name, threads=1)
    except Unusable as error:
        raise CannotStart(str(error)) from error
    rated = [(model.scores(text), is_toxic) for text, is_toxic in data.rated_for_toxicity(samples)]
    began = time.perf_counter()
    real = [model.scores(comment.body) for comment in data.real_comments(samples)[::4]]
    rate = len(real) / (time.perf_counter() - began)
    judges: dict[str, Callable[[Mapping[str, float]], object]] = {
        **{f"{level} sensitivity": partial(suspicion_of, sensitivity=level) for level in Sensitivity},
        "the model's own verdict": lambda scores: scores[TOXIC] >= 0.5,
    }
    for how, flags in judges.items():
        precision, recall = _precision_and_recall([(bool(flags(scores)), bad) for scores, bad in rated])
        share = mean(bool(flags(scores)) for scores in real)
        yield Row(
            f"Toxicity, {how}",
            {"precision": precision, "recall": recall, "share": share},
            f"precision {precision:.2f}, recall {recall:.2f}; {share:.1%} of {len(real)} real ones flagged",
        )
    yield Row("Toxicity, on one thread", {"rate": rate}, f"{rate:.1f} real comments a second")


def _halves(samples: Path) -> tuple[list[str], list[str]]:
    """The older and the newer half of each archive."""
    by_file: dict[str, list[str]] = {}
    for comment in data.real_comments(samples):
        by_file.setdefault(comment.file, []).append(comment.body)
    older = [text for texts in by_file.values() for text in texts[: len(texts) // 2]]
    return older, [text for texts in by_file.values() for text in texts[len(texts) // 2 :]]


def _by_label(examples: list[tuple[str, bool]]) -> tuple[list[str], list[str]]:
    return [text for text, is_spam in examples if is_spam], [
        text for text, is_spam in examples if not is_spam
    ]


def _flags(model: Classifier, text: str) -> bool:
    return bool(spam.classify(model, text, Sensitivity.NORMAL))


def _precision_and_recall(outcomes: list[Outcome]) -> tuple[float, float]:
    hits = sum(flagged and should for flagged, should in outcomes)
    return hits / (sum(flagged for flagged, _ in outcomes) or 1), hits / sum(should for _, should in outcomes)
