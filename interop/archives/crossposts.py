"""A crosspost is stored as a link, and becomes a crosspost at the end if its original is here."""

from interop.archives.planning import ARRIVES, Verdict
from interop.archives.staging import streamed, unstaged
from posts.importing import turn_into_crosspost

STILL_LINKS = f"""
    SELECT data FROM staged_rows AS row JOIN plan ON source = row.ctid
    JOIN posts_post AS post ON post.id = plan.id JOIN threads ON threads.post_id = plan.id
    WHERE is_crosspost AND post.kind <> 'crosspost'
        AND ({ARRIVES} OR verdict = '{Verdict.HERE}' AND is_imported)
    ORDER BY plan.id
"""


def link_crossposts() -> None:
    for (data,) in streamed(STILL_LINKS):
        row = unstaged(data, is_escaped=False)
        turn_into_crosspost(row.id, original_id=row.crosspost_of or 0)
