from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import actor_of
from articles.drafts.selectors import find_draft, published_from, text_of
from articles.drafts.serializers import ComparisonQuery
from articles.models import Draft
from articles.paywall.meter import terms
from articles.publishing import services as publishing
from articles.publishing.forms import PublishForm
from articles.rendering import count_words, first_words
from communities.flair.services import on_offer
from communities.models import FlairKind
from communities.selectors import bare_community_name, find_community, places_to_post
from core.refusals import NotFound, Refusal
from core.web.pages import absolute


def publish(request: HttpRequest, draft_id: int) -> HttpResponse:
    """The editor and the form each say which version the writer has seen. No other goes out unawares."""
    draft = find_draft(actor := actor_of(request), draft_id)
    seen = ComparisonQuery.parse(request.POST if request.method == "POST" else request.GET)["version"]
    form = PublishForm.for_request(request, initial=_last_choices(draft, request.GET.get("community", "")))
    if article := published_from(draft):
        del form.fields["community"], form.fields["flair_id"]
    else:
        _offer_flair(form, actor)
    is_outdated = seen not in (None, draft.version)
    if form.is_valid() and not is_outdated:
        choices = publishing.Choices(absolute(request, ""), version=draft.version, **form.cleaned_data)
        with form.catching_errors():
            try:
                return redirect(
                    publishing.publish_draft(actor=actor, draft_id=draft_id, choices=choices).article
                )
            except NotFound as refusal:
                form.add_error("community" if refusal.code == "no_community" else None, refusal.message)
    places = [one for one in places_to_post(actor) if not one.profile_of_id]
    context = {
        "draft": draft,
        "article": article,
        "text": first_words(body := text_of(draft).body, writer_id=actor.pk),
        "words": count_words(body),
        "outdated": seen if is_outdated else None,
        "places": [one for one in places if one.takes_text_posts],
        "terms": terms(),
    }
    return form.respond(request, "articles/publish.html", **context)


def unpublish(request: HttpRequest, draft_id: int) -> HttpResponse:
    actor = actor_of(request)
    if request.method != "POST":
        return render(request, "articles/unpublish.html", {"draft": find_draft(actor, draft_id)})
    publishing.unpublish(actor=actor, draft_id=draft_id)
    messages.success(request, _("It is no longer published. Your draft is as it was."))
    return redirect("drafts")


def _last_choices(draft: Draft, community: str) -> dict[str, object]:
    if not (earlier := getattr(draft, "article", None)):
        return {"community": community}
    post = earlier.post
    home = "" if post.community.profile_of_id == draft.owner_id else post.community.name
    return {"community": home, "metered": earlier.metered, "nsfw": post.nsfw, "spoiler": post.spoiler}


def _offer_flair(form: PublishForm, actor: User) -> None:
    """Of the community that the form names. If that needs one, the form comes back to ask for it."""
    with suppress(Refusal):
        community = find_community(actor, bare_community_name(form["community"].value() or ""))
        return form.offer(on_offer(community, FlairKind.POST), required=community.flair_required)
    return form.offer([])
