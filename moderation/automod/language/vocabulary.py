"""Every key of the language: what it applies to, and how its value is read."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from moderation.automod.language import values
from moderation.automod.language.rules import REMOVALS, Target
from moderation.automod.language.searches import SUBDOMAINS
from moderation.automod.language.standards import STANDARDS

POST, COMMENT, AUTHOR, COMMUNITY = ({target} for target in Target)
ITEM = POST | COMMENT

Role = Literal["flag", "bound", "threshold", "action", "option"]


class Key(NamedTuple):
    role: Role
    targets: set[Target]
    read: Callable[[object], Any]


def _keys(role: Role, targets: set[Target], read: Callable[[object], Any], names: str) -> dict[str, Key]:
    return dict.fromkeys(names.split(), Key(role, targets, read))


MEDIA_FIELDS = ("media_author", "media_author_url", "media_title", "media_description")
FIELDS = {
    "id": ITEM | AUTHOR,
    "body": ITEM,
    "name": AUTHOR | COMMUNITY,
    "event_label": COMMUNITY,
    **dict.fromkeys(("flair_text", "flair_css_class", "flair_template_id"), POST | AUTHOR),
    **dict.fromkeys(("title", "domain", "url", "poll_option_text", "crosspost_id", "crosspost_title"), POST),
    **dict.fromkeys(MEDIA_FIELDS, POST),
}
USUAL_METHODS = {
    "domain": SUBDOMAINS,
    **dict.fromkeys(("url", "media_author_url"), "includes"),
    **dict.fromkeys(
        ("id", "flair_text", "flair_css_class", "flair_template_id", "media_author"), "full-exact"
    ),
}

POST_TYPES = tuple(f"{kind} submission" for kind in ("text", "link", "crosspost", "poll", "gallery"))
SORTS = ("best", "confidence", "top", "new", "old", "controversial", "blank")
LACKING_SORTS = ("qa", "random", "hot", "live")
KARMA = " ".join(f"{of}_karma {of}_subreddit_karma" for of in ("post", "comment", "combined"))
CROWD_CONTROL = values.one_of("off", "false", "lenient", "medium", "strict")  # YAML reads `off` as false

# In any group.
KEYS = {
    "reports": Key("bound", ITEM, lambda value: (values.OPERATORS[">"], values.integer(value) - 1)),
    "body_longer_than": Key("bound", ITEM, lambda value: (values.OPERATORS[">"], values.integer(value))),
    "body_shorter_than": Key("bound", ITEM, lambda value: (values.OPERATORS["<"], values.integer(value))),
    "poll_option_count": Key("bound", POST, values.number_bound),
    "is_edited": Key("flag", ITEM, values.boolean),
    "is_top_level": Key("flag", COMMENT, values.boolean),
    **_keys("flag", POST, values.boolean, "is_poll is_gallery past_archive_date"),
    **_keys("flag", POST, values.boolean, "is_original_content is_meta_discussion"),
    "discussion_type": Key("flag", POST, values.text),
    **_keys("flag", AUTHOR, values.boolean, "is_submitter is_moderator is_contributor"),
    **_keys("flag", AUTHOR, values.boolean, "has_verified_email is_gold"),
    "is_nsfw": Key("flag", COMMUNITY, values.boolean),
    **_keys("threshold", AUTHOR, values.number_bound, KARMA),
    "account_age": Key("threshold", AUTHOR, values.age_bound),
    "contributor_quality": Key("threshold", AUTHOR, values.quality_bound),
    "satisfy_any_threshold": Key("option", AUTHOR, values.boolean),
    "ignore_blockquotes": Key("option", ITEM, values.boolean),
    "action": Key("action", ITEM, values.one_of(*REMOVALS, "report", "approve")),
    "action_reason": Key("option", ITEM, values.text),
    "set_flair": Key("action", POST | AUTHOR, values.flair),
    "overwrite_flair": Key("option", POST | AUTHOR, values.boolean),
    "set_sticky": Key("action", POST, values.slot),
    "set_locked": Key("action", ITEM, values.boolean),
    **_keys("action", POST, values.boolean, "set_nsfw set_spoiler set_contest_mode set_original_content"),
    "set_suggested_sort": Key("action", POST, values.one_of(*SORTS, *LACKING_SORTS)),
    "set_post_crowd_control_level": Key("action", POST, CROWD_CONTROL),
}
TOP_LEVEL_KEYS = {
    "type": Key("option", ITEM, values.one_of("any", "comment", "submission", *POST_TYPES)),
    "standard": Key("option", ITEM, values.one_of(*STANDARDS)),
    "priority": Key("option", ITEM, values.integer),
    **_keys("option", ITEM, values.boolean, "moderators_exempt comment_stickied comment_locked"),
    **_keys("action", ITEM, values.text, "comment message modmail"),
    **_keys("option", ITEM, values.text, "message_subject modmail_subject"),
}
ALIASES = {"report_reason": "action_reason", "link_karma": "post_karma"}
# What each is about, and which items have one.
SUBGROUPS = {
    "author": (Target.AUTHOR, ITEM),
    "parent_submission": (Target.POST, COMMENT),
    "crosspost_author": (Target.AUTHOR, POST),
    "crosspost_subreddit": (Target.COMMUNITY, POST),
    "subreddit": (Target.COMMUNITY, ITEM),
}

# About things that Reddit has and this site does not.
LACKING = {
    *("is_gold", "contributor_quality", "discussion_type", "is_meta_discussion", "is_original_content"),
    *("event_label", "set_original_content", "set_post_crowd_control_level"),
    *MEDIA_FIELDS,
}
BEFORE_2015 = {
    *("modifiers", "user_conditions", "user", "link_flair_text", "link_flair_class"),
    *("user_flair_text", "user_flair_class", "set_options", "body_min_length", "body_max_length", "is_reply"),
}
