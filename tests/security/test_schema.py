"""Schemathesis over every operation of /v1: no server error, and no answer that the schema does not allow."""

import itertools
from collections import Counter
from random import Random

import hypothesis
import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection, transaction
from hypothesis.internal.conjecture import engine
from hypothesis.strategies._internal import collections
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

from tests.security.effort import SEED, TIMES, examples
from tests.security.furnished import furnish

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# These take a code from an authenticator app, or a body that OpenAPI 3.0 cannot give to a DELETE.
OUT_OF_REACH = {
    "DELETE /v1/me",
    "PUT /v1/me/two-factor",
    "DELETE /v1/me/two-factor",
    "POST /v1/me/two-factor/recovery-codes",
}
OPEN_TO_VISITORS = {
    "POST /v1/accounts",
    "POST /v1/tokens",
    "POST /v1/password-resets",
    "PUT /v1/password-resets",
}
# What a random run seldom meets: the ends of the stores' types, and characters that they refuse.
EDGES = {
    "integer": [-1, 2**31, 2**63, 10**30],
    "number": [-1, 1e308],
    "string": [
        "\x00",
        "a\x00b",
        "İ" * 300,
        "9" * 30,
        "9999-12-31T23:59:59-23:59",
        "0001-01-01T00:00:00+23:59",
    ],
}
# Where one of several optional fields has to be given, or a field is not what its name is elsewhere.
ALSO_NEEDED = {
    "PATCH /v1/posts/{postId}": {"body": "More tea"},
    "POST /v1/reports/{thingId}": {"reason": "Rude"},
    "PUT /v1/me/notices": {"email": []},
    "PATCH /v1/drafts/{draftId}": {"change": [{"at": 0, "insert": "Tea"}]},
    "POST /v1/communities/{name}/from-reddit": {"rules": [{"short_name": "No spam"}]},
}


@pytest.fixture
def site(db, first_awards, no_rate_limits, settings, tmp_path):
    settings.SENDS_MAIL = True
    return furnish(tmp_path)


@pytest.fixture
def schema(visitor, monkeypatch):
    # Schemathesis changes these for the whole process, so they are put back for the other tests.
    monkeypatch.setattr(hypothesis.core, "RepresentationPrinter", hypothesis.core.RepresentationPrinter)
    for module in (hypothesis.core, engine, collections):
        monkeypatch.setattr(module, "BUFFER_SIZE", engine.BUFFER_SIZE, raising=False)
    document = visitor.read("schema")
    # So that a field which the schema leaves out is a mismatch too. Only a problem may hold further facts.
    for name, component in document["components"]["schemas"].items():
        if "properties" in component and name != "Problem":
            component.setdefault("additionalProperties", False)
    return schemathesis.openapi.from_dict(document)


@pytest.fixture
def app():
    """As Django's own test client does, it keeps the connection that holds the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def generated(operation, mode, count, **fixed):
    cases = []

    @examples(count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(operation.as_strategy(mode, **fixed))
    def collect(case):
        cases.append(case)

    try:
        collect()
    except (hypothesis.errors.Unsatisfiable, schemathesis.core.control.SkipTest):
        assert mode == GenerationMode.NEGATIVE, "only an operation that takes anything has no wrong request"
    return cases


def combinations(values, names):
    return [dict(zip(names, one, strict=True)) for one in itertools.product(*map(values.get, names))]


class Run:
    def __init__(self, site, app, redis):
        self.site, self.app, self.redis = site, app, redis
        self.failures, self.statuses = {}, Counter()

    def succeeds(self, case, role):
        headers = {"Accept-Encoding": "identity"}
        if role != "visitor":
            headers["Authorization"] = f"Bearer {self.site.tokens[role]}"
        with transaction.atomic():
            response = case.call(app=self.app, base_url="http://localhost", headers=headers)
            if case.method != "GET" and response.status_code < 400:
                connection.check_constraints()
                self.redis.flushdb()  # what was cached is about to be rolled back
            transaction.set_rollback(True)
        self.statuses[response.status_code] += 1
        try:
            case.validate_response(response, checks=CHECKS)
        except FailureGroup as failures:
            self.failures.setdefault((case.operation.label, response.status_code), failures.message)
        return response.status_code < 300

    def sound_requests(self, operation, simplest):
        """Every way to fill the path, and the fields that have to be there, with things that exist."""
        fields, names = self.site.in_fields, [parameter.name for parameter in operation.path_parameters]
        body = simplest.body if isinstance(simplest.body, dict) else {}
        for path, in_query, in_body in itertools.product(
            combinations(self.site.in_paths, names),
            combinations(fields, [name for name in simplest.query or {} if name in fields]),
            combinations(fields, [name for name in body if name in fields]),
        ):
            yield operation.Case(
                path_parameters=path,
                query={**(simplest.query or {}), **in_query},
                body=body | in_body | ALSO_NEEDED.get(operation.label, {}) or simplest.body,
                media_type=simplest.media_type,
            )

    def at_the_edges(self, sound):
        """A sound request with one value replaced, for each value and edge."""
        operation, document = sound.operation, sound.operation.schema.raw_schema
        described = document["paths"][operation.path][operation.method.lower()]
        parts = {"path_parameters": sound.path_parameters, "query": sound.query, "body": sound.body}
        places = [
            ("query" if one["in"] == "query" else "path_parameters", one["name"], one["schema"])
            for one in described.get("parameters", ())
            if one["in"] != "header"
        ]
        if body := described.get("requestBody", {}).get("content", {}).get("application/json"):
            component = document["components"]["schemas"][body["schema"]["$ref"].rpartition("/")[2]]
            places += [("body", *field) for field in component["properties"].items()]
        for part, name, kind in places:
            for edge in EDGES.get(kind.get("type"), ()):
                others = parts[part] if isinstance(parts[part], dict) else {}
                media_type = "application/json" if part == "body" else sound.media_type
                yield operation.Case(**parts | {part: others | {name: edge}}, media_type=media_type)

    def make_likelier(self, case, paths, random):
        """Made-up ids would end nearly every request at a 404, and one made-up field at a 400."""
        if random.random() < 0.85:
            case.path_parameters = dict(random.choice(paths))
        for part in (case.query, case.body):
            for name in sorted(part.keys() & self.site.in_fields.keys()) if isinstance(part, dict) else ():
                if random.random() < 0.5:
                    part[name] = random.choice(self.site.in_fields[name])
        if case.query and random.random() < 0.7:
            case.query.pop("after", None)


@pytest.mark.slow
def test_every_operation_answers_as_its_schema_says(site, schema, app, redis):
    run, never_succeeded, visitors_writes = Run(site, app, redis), set(), set()
    for operation in (result.ok() for result in schema.get_all_operations()):
        random = Random(f"{SEED} {operation.label}")
        cases = generated(operation, GenerationMode.POSITIVE, 4)
        sound = list(run.sound_requests(operation, cases[0]))
        accepted = list(itertools.islice((one for one in sound if run.succeeds(one, "staff")), 3 * TIMES))
        if run.succeeds((accepted or sound)[0], "visitor") and operation.method.upper() != "GET":
            visitors_writes.add(operation.label)
        if not (accepted := accepted or [case for case in sound if run.succeeds(case, "member")]):
            never_succeeded.add(operation.label)
        for case in cases[1:] + generated(operation, GenerationMode.NEGATIVE, 2):
            run.make_likelier(case, [one.path_parameters for one in accepted or sound], random)
            run.succeeds(case, random.choices(["staff", "member", "visitor"], [4, 1, 1])[0])
        for case in run.at_the_edges((accepted or sound)[0]) if TIMES > 1 else ():
            run.succeeds(case, "staff")
    print(f"Answers by status: {sorted(run.statuses.items())}")
    assert not run.failures, "\n".join(f"{key}\n{text}" for key, text in run.failures.items())
    assert never_succeeded == OUT_OF_REACH
    assert visitors_writes == OPEN_TO_VISITORS
