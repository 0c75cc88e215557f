import io

from django.core.management import call_command

KEYS = {"post": "postId", "comment": "commentId", "community": "name"}


def keys_in(answer):
    return [result[KEYS[result["type"]]] for result in answer["results"]]


def found(caller, q, **query):
    """The ids or names on the first page."""
    return keys_in(caller.read("search", q=q, **query))


def titles(caller, q, **query):
    return [result["title"] for result in caller.read("search", q=q, **query)["results"]]


def every_found(caller, q, *, after=None, **query):
    keys = []
    while True:
        answer = caller.read("search", q=q, after=after, **query)
        keys += keys_in(answer)
        if not (after := answer["after"]):
            return keys


def facets(caller, q, **query):
    answer = caller.read("search", q=q, **query)["facets"]
    return {name: {share["value"]: share["count"] for share in shares} for name, shares in answer.items()}


def reindex():
    call_command("reindex", stdout=(output := io.StringIO()), stderr=output)
    return output.getvalue()
