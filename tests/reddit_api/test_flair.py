import pytest
from prawcore import Forbidden, InsufficientScope

from tests.factories import UserFactory
from tests.reddit_api.steps import fresh, refused

ON_REDDIT = "0778d5ec-db43-11e8-9258-0e3a02270976"


def flair_of(thing, whose="link"):
    return tuple(getattr(thing, f"{whose}_flair_{part}") for part in ("text", "css_class", "template_id"))


def test_templates_are_added_changed_and_deleted(mod, reader, moderator):
    templates = mod.subreddit("tea").flair.link_templates
    templates.add("Review", css_class="review", background_color="#0079D3", text_editable=True)
    templates.add("Official", mod_only=True, background_color="transparent")
    mod.subreddit("tea").flair.templates.add("Grower", background_color="#f00")
    review, official = templates
    assert (review["css_class"], review["text_editable"], official["mod_only"]) == ("review", True, True)
    templates.update(review["id"], text="Tasting")
    listed = [
        (one["text"], one["colour"], one["editable"])
        for one in moderator.read("communities/tea/flair")["flair"]
    ]
    assert listed == [("Tasting", "blue", True), ("Official", "grey", False), ("Grower", "red", False)]
    offered = reader.subreddit("tea").flair.link_templates.user_selectable()
    assert [(one["flair_text"], one["flair_template_id"]) for one in offered] == [("Tasting", review["id"])]
    with pytest.raises(Forbidden):
        reader.subreddit("tea").flair.link_templates.delete(review["id"])
    templates.delete(review["id"])
    assert [one["text"] for one in [*templates, *mod.subreddit("tea").flair.templates]] == [
        "Official",
        "Grower",
    ]


def test_a_posts_flair_goes_by_the_id_that_it_had_on_reddit(mod, writer, reader, moderator, visitor):
    moderator.api("POST", "communities/tea/flair", {"text": "Review", "cssClass": "r", "redditId": ON_REDDIT})
    moderator.api("PATCH", "communities/tea", {"flairRequired": True})
    with refused("SUBMIT_VALIDATION_FLAIR_REQUIRED"):
        writer.subreddit("tea").submit("Sencha", selftext="")
    post = writer.subreddit("tea").submit("Sencha", selftext="", flair_id=ON_REDDIT.upper())
    assert flair_of(post) == ("Review", "r", ON_REDDIT)
    assert [one["flair_template_id"] for one in post.flair.choices()] == [ON_REDDIT]
    with refused("INVALID_OPTION", "text"):
        post.flair.select(ON_REDDIT, text="Official")
    for refusal in (
        lambda: post.mod.flair(text="Official"),
        lambda: reader.submission(post.id).flair.select(ON_REDDIT),
    ):
        with pytest.raises(Forbidden):
            refusal()

    moderated = mod.submission(post.id)
    moderated.mod.flair(flair_template_id=ON_REDDIT, text="Review: 5 <stars>")
    assert flair_of(fresh(reader, post)) == ("Review: 5 <stars>", "r", ON_REDDIT)
    assert "Review: 5 &lt;stars&gt;" in visitor.page(post.permalink)
    moderated.mod.flair(css_class="solved")
    assert flair_of(fresh(reader, post)) == (None, "solved", None)
    with refused("TOO_LONG", "text"):
        moderated.mod.flair(text="x" * 65)
    moderator.api("PATCH", "communities/tea", {"flairRequired": False})
    moderated.mod.flair()
    assert flair_of(fresh(reader, post)) == (None, None, None)


def test_an_editable_template_takes_its_wearers_words(mod, writer):
    mod.subreddit("tea").flair.templates.add("Your town", text_editable=True)
    [template] = writer.subreddit("tea").flair.templates
    writer.subreddit("tea").flair.set("author", flair_template_id=template["id"], text="Uji")
    current = writer.post("r/tea/api/flairselector")["current"]
    assert (current["flair_text"], current["flair_template_id"]) == ("Uji", template["id"])
    with pytest.raises(Forbidden):
        writer.subreddit("tea").flair.set("moderator", flair_template_id=template["id"])


def test_peoples_flair_one_at_a_time_and_in_bulk(mod, reader, post_id):
    flair = mod.subreddit("tea").flair

    def listed(*whom):
        return [
            (str(one["user"]), one["flair_text"], one["flair_css_class"])
            for one in flair(*whom, request_limit=1)
        ]

    flair.set("author", text="3 trades", css_class="green")
    assert flair_of(fresh(reader, post_id), "author") == ("3 trades", "green", None)
    assert listed("stranger") == [("stranger", None, None)]
    lines = [
        {"user": "Stranger", "flair_text": 'Says "hi", often'},
        {"user": "nobody"},
        {"user": "author", "flair_text": "x" * 65},
    ]
    assert [(one["ok"], [*one["errors"]]) for one in flair.update(lines, css_class="c")] == [
        (True, []),
        (False, ["user"]),
        (False, ["text"]),
    ]
    assert sorted(listed()) == [("author", "3 trades", "green"), ("stranger", 'Says "hi", often', "c")]
    saved_by_a_spreadsheet = "\ufeffmoderator, Host ,\r\n,,\r\n\r\n"
    assert [
        one["ok"] for one in mod.post("r/tea/api/flaircsv", data={"flair_csv": saved_by_a_spreadsheet})
    ] == [True]
    assert listed("moderator") == [("moderator", "Host", None)]
    with pytest.raises(Forbidden):
        list(reader.subreddit("tea").flair())
    flair.delete("author")
    assert len(flair.delete_all()) == 2
    assert listed() == []


def test_a_batch_spends_the_allowance_once_and_is_refused_whole(mod, moderator, settings):
    people = [user.username for user in UserFactory.create_batch(5)]
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS = True, settings.RATE_LIMITS | {"moderate": "2 per hour"}
    templates = [{"id": f"{ON_REDDIT[:-1]}{n}", "text": str(n)} for n in range(5)]
    assert moderator.api("POST", "communities/tea/from-reddit", {"userFlair": templates})["userFlair"] == 5
    done = mod.subreddit("tea").flair.update(people[::-1], text="Member")
    assert [one["status"] for one in done] == [f"added flair for user {name}" for name in people[::-1]]
    with refused("RATELIMIT"):
        mod.subreddit("tea").flair.update(people, text="Elder")


def test_the_scope_for_ones_own_flair_gives_nobody_else_any(bot_of, moderator, post_id):
    template = moderator.api("POST", "communities/tea/flair", {"text": "Host", "kind": "user"})["flairId"]
    reddit = bot_of(moderator, scopes=["flair"])
    reddit.subreddit("tea").flair.set("moderator", flair_template_id=template)
    for target in ({"name": "author"}, {"link": post_id}):
        with pytest.raises(InsufficientScope):
            reddit.post("r/tea/api/selectflair", data={"text": "Any words", **target})
