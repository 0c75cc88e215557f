"""How a lower app reaches a higher one without importing it."""

from typing import Any

from reddit.settings.product import PURGE_URL, SCREENING_ON, TOXICITY_MODEL

VOTABLE_MODELS = ["posts.Post", "comments.Comment"]
PAGE_TAGS = ("t3_", "r/", "user:", "access", "site")  # how the tags of visitors' pages begin
VIEWER_FACTS = {"standing": "communities.standing.load_standing"}
ITEM_FACTS = ["awards.selectors.add_awards", "articles.selectors.add_articles"]
ACCESS_FOLLOWERS = ["posts.crossposts.follow_community", "articles.pages.upkeep.follow_community"]
ARTICLE_FOLLOWERS = ["articles.publishing.services.follow_post"]
CASE_FINDERS = ["moderation.cases.case_of"]
UPLOAD_KEEPERS = ["articles.drafts.images.without_those_in_drafts"]
SITEMAP_PAGES = ["articles.selectors.sitemap_pages"]
STATUS_FOLLOWERS = ["inbox.services.follow_status", "moderation.cases.follow_status"]
SCREENERS = ["moderation.intake.screen"]
CONTENT_CHECKS = ["moderation.screening.spam.check"]

CONTENT_JUDGES = ["moderation.automod.judging.judge"]
UNREAD_COUNTERS = ["inbox.selectors.unread_count"]
ACCOUNT_OPENERS = ["awards.allowance.pay_first_allowance"]
SIGN_UP_WATCHERS = ["moderation.brigades.networks.remember"]
SUSPENSION_CHECKS = ["communities.restrictions.require_unbanned"]
ACCESS_REVOKERS = ["interop.oauth.services.end_access"]
ACCOUNT_EXPORTERS = [
    "accounts.export.own_parts",
    "communities.personal_data.export",
    "votes.personal_data.export",
    "posts.personal_data.export",
    "comments.personal_data.export",
    "inbox.personal_data.export",
    "awards.personal_data.export",
    "articles.personal_data.export",
    "moderation.personal_data.export",
    "moderation.brigades.personal_data.export",
    "moderation.wiki.personal_data.export",
    "interop.oauth.personal_data.export",
]
ACCOUNT_ERASERS = [  # in the order in which every writer takes its locks
    "articles.personal_data.erase_profile",
    "communities.personal_data.erase",
    "posts.personal_data.erase",
    "articles.personal_data.erase",
    "comments.personal_data.erase",
    "votes.personal_data.erase",
    "inbox.personal_data.erase",
    "moderation.personal_data.erase",
    "moderation.brigades.personal_data.erase",
    "interop.oauth.personal_data.erase",
]
RECOUNTERS = [
    "communities.recount.subscribers",
    "votes.recount.vote_totals",
    "votes.recount.karma",
    "posts.recount.poll_votes",
    "articles.recount.claps",
    "awards.recount.balances",
    "awards.recount.award_counts",
    "comments.recount.comment_counts",
    "comments.recount.tree_counters",
]
EVENT_CONSUMERS: dict[str, dict[str, Any]] = {
    "caches": {
        "handler": "core.caches.invalidation.repeat_invalidations",
        "events": ["Invalidated"],
        "queue": "fast",
    },
    "missed caches": {
        "handler": "core.caches.invalidation.repeat_invalidations",
        "events": ["Missed"],
        "queue": "fast",
    },
    "purges": {
        "handler": "core.caches.purging.purge_tags",
        "events": ["PurgeWanted"] if PURGE_URL else [],
        "queue": "purges",
    },
    "listings": {
        "handler": "listings.consumers.update_listings",
        "events": ["PostsChanged", "PostsImported", "TotalsChanged", "CommunityAccessChanged"],
        "queue": "fast",
    },
    "live": {
        "handler": "comments.live.consumers.note_changes",
        "events": ["CommentChanged", "PostRevised", "TotalsChanged"],
        "queue": "fast",
    },
    "brigades": {
        "handler": "moderation.brigades.watching.note_votes",
        "events": ["TotalsChanged"],
        "queue": "slow",
    },
    "files": {"handler": "posts.consumers.delete_files", "events": ["FilesDiscarded"], "queue": "slow"},
    "flair": {"handler": "posts.consumers.redraw_flair", "events": ["FlairChanged"], "queue": "fast"},
    "inbox": {
        "handler": "inbox.consumers.notify",
        "events": ["CommentChanged", "PostsChanged", "Awarded"],
        "queue": "fast",
        "gives_way": True,
    },
    "classifier": {
        "handler": "moderation.screening.spam.classify_written",
        "events": ["CommentChanged", "PostsChanged"] if SCREENING_ON else [],
        "queue": "slow",
    },
    "learning": {
        "handler": "moderation.screening.learning.note_decisions",
        "events": ["Decided"],
        "queue": "slow",
    },
    "toxicity": {
        "handler": "moderation.screening.toxicity.rate_written",
        "events": ["CommentChanged", "PostsChanged"] if SCREENING_ON and TOXICITY_MODEL else [],
        "queue": "toxicity",
        "batch": 1,
    },
    **{
        name: {"handler": "search.indexing.follow_changes", "events": events, "queue": queue, "batch": batch}
        for name, events, queue, batch in [
            (
                "search",
                ["PostsChanged", "CommentChanged", "CrosspostsChanged", "CommunityChanged"],
                "search",
                100,
            ),
            ("search scores", ["TotalsChanged"], "search backlog", 20),
            ("search in bulk", ["ContentImported", "IndexingPostponed"], "search backlog", 1),
        ]
    },
    # One at a time, where a failure must not repeat the work that was done beside it.
    **{
        name: {"handler": handler, "events": events, "queue": "slow", "batch": 1}
        for name, handler, events in [
            ("mail", "accounts.mail.send_links", ["ConfirmationAsked", "ResetAsked"]),
            ("notice mail", "inbox.mail.sending.send_notices", ["MailWanted"]),
            ("previews", "posts.link_previews.fetch_previews", ["LinkPosted"]),
            ("article pages", "articles.pages.upkeep.refresh_pages", ["PageOutdated", "PagesOutdated"]),
            ("article texts", "articles.rerendering.render_disowned", ["ArticleDisowned"]),
            ("article purges", "articles.pages.purging.purge", ["PageReplaced"] if PURGE_URL else []),
            ("followers", "articles.following.fan_out.push_articles", ["ArticlePublished"]),
            ("erasure", "comments.personal_data.erase_writing", ["WritingDisowned"]),
            ("hand-over", "interop.authors.handover.hand_over", ["HistoryHandedOver"]),
            ("message erasure", "inbox.personal_data.erase_sent_messages", ["WritingDisowned"]),
            ("modmail erasure", "moderation.personal_data.erase_modmail", ["WritingDisowned"]),
        ]
    },
}
