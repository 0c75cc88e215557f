"""The flair that an archive's posts and authors had. It is shown, and is on offer to nobody."""

from collections.abc import Collection, Sequence
from itertools import islice
from uuid import UUID

from django.db import transaction

from communities.flair.services import flair_saying
from communities.flair.worn import Worn, row_for
from communities.models import Community, FlairKind, UserFlair
from core.postgres import sql
from interop.archives.planning import ARRIVES
from interop.archives.rows import Row
from interop.archives.staging import streamed, unstaged
from interop.authors.accounts import current_owners, placeholders_for

AT_ONCE = 1000
LATEST_OF_EACH_AUTHOR = f"""
    SELECT latest.community, file, data FROM (
        SELECT DISTINCT ON (upper(author), upper(threads.community)) threads.community, source, has_flair
        FROM staged_rows AS row JOIN plan ON source = row.ctid JOIN threads ON threads.post_id = plan.post_id
        WHERE NOT gone AND author IS NOT NULL AND {ARRIVES}
        ORDER BY upper(author), upper(threads.community), row.created DESC, has_flair DESC
    ) AS latest JOIN staged_rows AS row ON row.ctid = source WHERE latest.has_flair
"""


def post_flair(posts: Sequence[tuple[Community, Row]]) -> dict[int, UUID | None]:
    """Of posts that have any, by their ids."""
    looks = {
        row.id: (community, Worn(row.flair_text, row.flair_class, row.flair_id).cut_to_fit())
        for community, row in posts
    }
    if not looks:
        return {}
    with transaction.atomic():
        sql.lock("imported flair")  # or two workers would each make the same
        made = {look: _post_template(*look) for look in dict.fromkeys(looks.values())}
    return {pk: made[look] for pk, look in looks.items()}


def dress_authors(unescaped: Collection[int]) -> None:
    """Here a person has one flair in a community, so it is their latest. One that they have is left."""
    latest = streamed(LATEST_OF_EACH_AUTHOR)
    while some := list(islice(latest, AT_ONCE)):
        rows = [(name, unstaged(data, is_escaped=file not in unescaped)) for name, file, data in some]
        authors = placeholders_for({row.author or "" for _, row in rows})
        homes = {name: Community.objects.get(name__iexact=name).pk for name in {name for name, _ in rows}}
        worn = [
            (authors[row.author or ""], homes[name], Worn(row.author_flair).cut_to_fit().text)
            for name, row in rows
        ]
        with transaction.atomic():
            retired = current_owners(authors.values())
            worn = [one for one in worn if one[0] not in retired]
            made = {
                (home, text): flair_saying(home, FlairKind.USER, text).pk
                for home, text in {one[1:] for one in worn}
            }
            UserFlair.objects.bulk_create(
                (
                    UserFlair(user_id=pk, community_id=home, flair_id=made[home, text])
                    for pk, home, text in worn
                ),
                ignore_conflicts=True,
            )


def _post_template(community: Community, flair: Worn) -> UUID | None:
    if not flair.template_id or community.about.flair_in_rules(flair.template_id):
        return row_for(community, FlairKind.POST, flair)
    # Until the template itself is loaded, the first words that were seen with it hold its id.
    look = {"text": flair.text, "css_class": flair.css_class, "kind": FlairKind.POST, "listed": False}
    holder, _ = community.flair_templates.get_or_create(reddit_id=flair.template_id, defaults=look)
    if (holder.text, holder.css_class) == flair[:2]:
        return holder.pk
    return flair_saying(community.pk, FlairKind.POST, flair.text, flair.css_class).pk
