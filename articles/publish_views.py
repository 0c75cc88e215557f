from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import actor_of
from articles import publishing
from articles.drafts.selectors import find_draft, published_from
from articles.forms import PublishForm
from articles.paywall.meter import terms
from communities.flair import on_offer
from communities.models import FlairKind, PostKinds
from communities.selectors import find_community, places_to_post
from core.pages import absolute
from core.refusals import NotFound, Refusal


def publish(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft = find_draft(actor := actor_of(request), draft_id)
    initial = {"version": draft.version, "community": request.GET.get("community", "")}
    if earlier := getattr(draft, "article", None):
        home = "" if earlier.post.community.profile_of_id == actor.pk else earlier.post.community.name
        initial |= {"community": home, "metered": earlier.metered, "nsfw": earlier.post.nsfw}
        initial["spoiler"] = earlier.post.spoiler
    form, article = PublishForm.for_request(request, initial=initial), published_from(draft)
    if article:
        del form.fields["community"], form.fields["flair_id"]
    else:
        _offer_flair(form, actor)
    if form.is_valid():
        with form.catching_errors():
            try:
                chosen = {"draft_id": draft_id, "origin": absolute(request, ""), **form.cleaned_data}
                return redirect(publishing.publish_draft(actor=actor, **chosen).article)
            except NotFound as refusal:
                form.add_error("community" if refusal.code == "no_community" else None, refusal.message)
    places = [
        one for one in places_to_post(actor) if one.post_kinds != PostKinds.LINK and not one.profile_of_id
    ]
    context = {"draft": draft, "article": article, "places": places, "terms": terms()}
    return form.respond(request, "articles/publish.html", **context)


def unpublish(request: HttpRequest, draft_id: int) -> HttpResponse:
    actor = actor_of(request)
    if request.method != "POST":
        return render(request, "articles/unpublish.html", {"draft": find_draft(actor, draft_id)})
    publishing.unpublish(actor=actor, draft_id=draft_id)
    messages.success(request, _("It is no longer published. Your draft is as it was."))
    return redirect("drafts")


def _offer_flair(form: PublishForm, actor: User) -> None:
    """Of the community that the form names. If that needs one, the form comes back to ask for it."""
    with suppress(Refusal):
        community = find_community(actor, publishing.bare_name(form["community"].value() or ""))
        return form.offer(on_offer(community, FlairKind.POST), required=community.flair_required)
    return form.offer([])
