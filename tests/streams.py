"""Reads server-sent events, as a bot would."""

import json
from typing import Any, NamedTuple


class Event(NamedTuple):
    name: str
    data: Any
    id: str


class Reader:
    def __init__(self, last_id=None):
        self.last_id, self.fields = last_id, {}

    @property
    def headers(self):
        return {"Last-Event-ID": self.last_id} if self.last_id else {}

    def events_in(self, lines):
        for line in lines:
            if line:
                name, _, value = line.partition(": ")
                self.fields[name] = value
                continue
            fields, self.fields = self.fields, {}
            self.last_id = fields.get("id", self.last_id)
            if "event" in fields:
                yield Event(fields["event"], json.loads(fields["data"]), fields["id"])


def gist(events):
    """The comments, edits, removals and resets, each with its text or else its id."""
    return [
        (event.name, event.data.get("body") or event.data.get("thingId"))
        for event in events
        if event.name not in {"score", "count"}
    ]
