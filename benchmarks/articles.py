"""The drafts and articles of the benchmark, and the requests for them."""

from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction

from accounts.models import User
from articles.drafts.changes import Change, applied
from articles.drafts.selectors import text_of
from articles.drafts.services import COPY_EVERY, create_draft, save
from articles.models import Draft
from articles.publishing.services import Choices, publish_draft
from benchmarks.calls import Call, WrongAnswer
from benchmarks.loads import Loads

LENGTH = 30_000
ARTICLES = 100
TYPED = 40  # characters in five seconds, at nearly 100 words a minute


class Writing:
    """Each writer has a draft, and all that they will type into it."""

    def __init__(self, loads: Loads, *, saves: int) -> None:
        self.loads, self.scripts = loads, dict[int, tuple[str, list[Change]]]()
        users, self.rounds = User.objects.in_bulk(one.pk for one in loads.writers), list[list[Call]]()
        with transaction.atomic():
            for number, writer in enumerate(loads.writers):
                draft = create_draft(actor=users[writer.pk], title="A draft", body=(text := long_text(loads)))
                # Their versions are spread evenly, so that one save in a hundred also makes a full copy.
                changes = [*self._typing(len(text), (done := number % COPY_EVERY) + saves)]
                for base, change in enumerate(changes[:done], 1):
                    save(actor=users[writer.pk], draft_id=draft.pk, base=base, changes=[change])
                self.scripts[draft.pk] = text, changes
                call = Call(f"/v1/drafts/{draft.pk}", writer, "PATCH", by_cookie=True)
                self.rounds.append(
                    [
                        replace(call, fields={"base": base, "change": [one._asdict()]}, text=f":{base + 1}}}")
                        for base, one in enumerate(changes[done:], done + 1)
                    ]
                )

    @property
    def calls(self) -> list[Call]:
        """Everyone in turn. Their first saves come last, since a load warms up on its last calls."""
        first, *later = zip(*self.rounds, strict=True)
        return [call for turn in (*later, first) for call in turn]

    def check(self) -> None:
        for draft in Draft.objects.filter(pk__in=self.scripts):
            text, changes = self.scripts[draft.pk]
            if text_of(draft).body != applied(text, changes[: draft.version - 1]):
                raise WrongAnswer(f"Draft {draft.pk} is not what was typed.")

    def _typing(self, length: int, count: int) -> Iterator[Change]:
        at = self.loads.random.randrange(3, length)
        for _ in range(count):
            yield Change(at - 3, 3, self.loads.data.prose.body()["body"].ljust(TYPED)[:TYPED])
            at += TYPED - 3


def long_text(loads: Loads) -> str:
    text = ""
    while len(text) < LENGTH:
        text += f"{loads.data.prose.body()['body']}\n\n"
    return text[:LENGTH]


def pages(loads: Loads) -> list[Call]:
    """Free ones, which are the largest."""
    calls = []
    for writer in User.objects.filter(pk__in=[one.pk for one in loads.writers[:ARTICLES]]):
        draft = create_draft(actor=writer, title=loads.data.prose.sentence(), body=long_text(loads))
        article = publish_draft(actor=writer, draft_id=draft.pk, choices=Choices("http://localhost")).article
        calls.append(Call(article.get_absolute_url(), text=article.html[-200:]))
    return calls
