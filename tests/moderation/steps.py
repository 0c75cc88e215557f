from tests.doors import Caller


def report(thing_id, times=1, **said):
    for _ in range(times):
        Caller.new().api("POST", f"reports/{thing_id}", said or {"reason": "Bad"}, expect=201)


def queued(caller, path="queue", **query):
    return [item["thingId"] for item in caller.read(path, **query)["items"]]


def logged(caller, name="tea", **query):
    """Oldest first."""
    entries = caller.read(f"communities/{name}/log", limit=100, **query)["items"]
    return [(entry["action"], entry["details"]) for entry in reversed(entries)]


def letters(caller):
    caller.notices()
    return [
        (one["subject"], one["body"]) for one in reversed(caller.read("inbox", type="moderation")["items"])
    ]
