"""Loading the rules and flair templates that a moderator saved from Reddit."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from communities.models import FlairTemplate, ModLogEntry
from tests.doors import field_errors
from tests.factories import PostFactory

REVIEW, BLANK, TWIN = (f"0778d5ec-db43-11e8-9258-0e3a0227097{n}" for n in range(3))
RULES = [
    {
        "short_name": "Be kind",
        "kind": "comment",
        "priority": 1,
        "violation_reason": "Unkind",
        "description": None,
    },
    {"short_name": "No Q&amp;A", "kind": "link", "priority": 0, "description": "&gt; Ask elsewhere"},
]
FLAIR = [
    {"id": REVIEW, "text": "Review", "css_class": "r", "background_color": "#ea0027", "mod_only": True},
    {"id": BLANK, "text": "", "css_class": None, "background_color": "", "text_editable": True},
]
PAGE = "/mod/r/tea/from-reddit/"


def load(caller, **documents):
    return caller.api("POST", "communities/tea/from-reddit", documents)


def flair(caller):
    keys = ("text", "redditId", "colour", "moderatorsOnly", "editable")
    return [tuple(one[key] for key in keys) for one in caller.read("communities/tea/flair")["flair"]]


@pytest.mark.parametrize(
    "document",
    [
        {"rules": RULES, "site_rules": []},
        {"subreddit": "Tea", "rules": RULES},
        {"data": [{"subreddit": "coffee", "rules": []}, {"subreddit": "TEA", "rules": RULES}]},
        RULES,
    ],
)
def test_rules_lead_the_list_and_a_repeat_changes_nothing(tea, moderator, document):
    moderator.api("PATCH", "communities/tea", {"rules": [{"title": "Made here"}, {"title": "be KIND"}]})
    for _ in range(2):
        assert load(moderator, rules=document)["rules"] == 2
    assert moderator.read("communities/tea")["rules"] == [
        {"title": "No Q&A", "description": "> Ask elsewhere", "kind": "post"},
        {"title": "Be kind", "description": "", "kind": "comment", "violation": "Unkind"},
        {"title": "Made here", "description": ""},
    ]
    assert ModLogEntry.objects.count() == 2


def test_templates_keep_the_ids_that_rules_use(tea, moderator, author):
    made_here = moderator.api("POST", "communities/tea/flair", {"text": "review"})["flairId"]
    for _ in range(2):
        loaded = load(moderator, postFlair=[*FLAIR, FLAIR[0] | {"id": TWIN}])
    assert (loaded["postFlair"], loaded["skipped"]) == (
        2,
        [f"Review ({TWIN}): The list already has that flair."],
    )
    assert flair(moderator) == [
        ("Review", REVIEW, "red", True, False),
        ("Template 2", BLANK, "grey", False, True),
    ]
    moderator.api(
        "PUT", "communities/tea/automod", {"config": f"title: sencha\nset_flair: {{template_id: {REVIEW}}}"}
    )
    assert author.submit(title="Sencha")["flair"]["flairId"] == made_here
    assert load(moderator, userFlair=FLAIR[:1])["skipped"] == [
        f"Review ({REVIEW}): Another flair here has that id."
    ]


def test_an_archives_posts_keep_their_words_when_their_templates_are_loaded(tea, moderator, visitor):
    same, renamed = (
        PostFactory(
            community=tea,
            flair=FlairTemplate.objects.create(community=tea, text=text, reddit_id=pk, listed=False),
        )
        for text, pk in (("Review", REVIEW), ("Old words", BLANK))
    )
    assert load(moderator, postFlair=FLAIR)["postFlair"] == 2
    assert visitor.listed("communities/tea/posts", flair="review") == [str(same.thing_id)]
    assert visitor.read(f"posts/{renamed.thing_id}")["flair"]["text"] == "Old words"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_page_takes_files_however_they_were_saved(tea, moderator, encoding):
    def saved(document):
        return SimpleUploadedFile(
            "page.JSON", json.dumps(document, indent=1).replace("\n", "\r\n").encode(encoding)
        )

    files = {"rules": saved({"rules": RULES}), "user_flair": saved(FLAIR)}
    assert "Rules: 2. Post flair: 0. User flair: 2." in moderator.post(PAGE, files, follow=True).text


@pytest.mark.parametrize(
    ("field", "content", "words"),
    [
        ("rules", b"<html>Blocked</html>", "not one JSON document"),
        ("rules", b"[" * 100_000, "not one JSON document"),
        ("rules", b" " * 3_000_000, "larger than 2.5 MB"),
        ("rules", json.dumps(FLAIR).encode(), "no list of this community"),
        ("rules", json.dumps([{"short_name": str(n)} for n in range(16)]).encode(), "up to 15 rules"),
        ("post_flair", b'{"message": "Forbidden", "error": 403}', "not a list of flair templates"),
        ("post_flair", b'[{"id": 7, "text": "x"}]', "template 1 is not a UUID"),
        ("post_flair", json.dumps([FLAIR[0] | {"text": 7}]).encode(), "text there is not text"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_wrong_file_is_named_and_nothing_is_loaded(tea, moderator, field, content, words):
    files = {
        field: SimpleUploadedFile("x", content),
        "user_flair": SimpleUploadedFile("y", json.dumps(FLAIR).encode()),
    }
    assert words in field_errors(moderator.post(PAGE, files))[field]
    assert flair(moderator) == []


def test_each_part_needs_its_permission(tea, moderator, author):
    author.api("POST", "communities/tea/from-reddit", {"rules": RULES}, expect=403)
    moderator.api("PUT", "communities/tea/invitations/author", {"permissions": ["flair"]})
    author.api("POST", "communities/tea/accept-invitation")
    author.api("POST", "communities/tea/from-reddit", {"rules": RULES}, expect=403)
    author.api("POST", "communities/tea/from-reddit", {}, expect=400)
    assert load(author, postFlair=FLAIR)["postFlair"] == 2
