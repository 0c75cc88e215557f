import io
import json
import re

from django.core.management import call_command

from comments.models import Comment
from tests.doors import Caller, flatten, wrong_counters

TIME = 1_400_000_000


def post(**fields):
    row = {
        "id": "p1",
        "subreddit": "Kites",
        "author": "Ada",
        "created_utc": TIME,
        "score": 12,
        "is_self": True,
    }
    return row | {"title": "First flight", "selftext": "It flew."} | fields


def comment(id, parent="t3_p1", **fields):
    row = {"id": id, "link_id": "t3_p1", "parent_id": parent, "subreddit": "Kites", "author": "Bo"}
    return row | {"created_utc": TIME + 60, "score": 1, "body": f"Comment {id}"} | fields


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": list(children)}}


def lines(rows):
    return b"\n".join(row if isinstance(row, bytes) else json.dumps(row).encode() for row in rows)


def run(*arguments):
    """Imports, and checks what has to hold after any import."""
    call_command("import_archive", *arguments, stdout=(output := io.StringIO()), stderr=output)
    assert Comment.objects.find_problems() == ([], [], [], [], [])
    assert wrong_counters() == []
    read, *rest = figures(output.getvalue()).values()
    assert read == sum(rest)
    return output.getvalue()


def figures(output):
    """Those of the summary's first paragraph."""
    rows = output[output.index("Rows read") :].partition("\n\n")[0]
    return {
        label: int(count.replace(",", "")) for label, count in re.findall(r"(?m)^(\w.*): ([\d,]+)$", rows)
    }


def outline():
    tree = Caller().read("posts/t3_p1/comments")["tree"]
    return [(c["commentId"], c["depth"], c["body"]) for c in flatten(tree)]
