"""What a client that is generated from the schema relies on, and no answer shows."""

import pytest


@pytest.fixture
def document(visitor):
    return visitor.read("schema")


def component(document, content):
    return document["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]


def test_every_operation_may_be_unavailable(document):
    for operation in (one for path in document["paths"].values() for one in path.values()):
        assert list(operation["responses"]["503"]["content"]) == ["application/problem+json"]


def test_a_patch_says_which_fields_it_needs(document):
    content = document["paths"]["/v1/drafts/{draftId}"]["patch"]["requestBody"]["content"]
    assert component(document, content["application/json"])["required"] == ["base"]


def test_an_upload_is_a_file(document):
    content = document["paths"]["/v1/media"]["post"]["requestBody"]["content"]
    assert component(document, content["multipart/form-data"])["properties"]["file"]["format"] == "binary"


def test_a_stream_describes_its_events(document):
    answer = document["paths"]["/v1/posts/{postId}/comments/subscribe"]["get"]["responses"]["200"]
    assert set(component(document, answer["content"]["text/event-stream"])["required"]) == {
        "id",
        "event",
        "data",
    }
