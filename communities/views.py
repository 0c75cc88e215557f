from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors import actor_of, blocks_of
from communities import selectors, services, subscriptions
from communities.forms import NewCommunityForm, RuleFormSet, SettingsForm
from communities.models import ACCESS_TAG, Permission, community_tag
from communities.serializers import DirectoryQuery
from core.caches.http_caching import tagged
from core.web.pages import redirect_back


@require_safe
def directory(request: HttpRequest) -> HttpResponse:
    query = DirectoryQuery.parse(request.GET)
    page = selectors.directory(request.user, **query)
    if ticked := [one.name for one in page.items if one.name in request.GET.getlist("together")]:
        return redirect("community", "+".join(ticked))
    context = {"page": page, "subscribed": query["subscribed"]}
    tags = [ACCESS_TAG, *(community_tag(community.name) for community in page.items)]
    return tagged(render(request, "communities/directory.html", context), tags)


def create(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = NewCommunityForm.for_request(request)
    if not form.is_bound:
        services.require_may_create(actor)
    if form.is_valid():
        with form.catching_errors():
            return redirect(services.create_community(actor=actor, **form.cleaned_data))
    return form.respond(request, "communities/create.html")


def edit(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    community = selectors.find_moderated_community(actor, name, Permission.CONFIG)
    form = SettingsForm.for_request(request, initial=vars(community))
    current_rules = [vars(rule) for rule in community.rules.all()]
    rules = RuleFormSet(request.POST or None, initial=current_rules, prefix="rules")
    if form.is_valid():
        with form.catching_errors():
            typed = rules.cleaned_data if rules.is_valid() else None
            services.update_community(actor=actor, name=name, rules=typed, **form.cleaned_data)
            messages.success(request, _("The settings have been saved."))
            return redirect(community)
    return form.respond(request, "communities/edit.html", community=community, rules=rules)


@require_POST
def subscribe(request: HttpRequest, name: str) -> HttpResponse:
    subscriptions.subscribe(actor=actor_of(request), name=name)
    return redirect_back(request)


@require_POST
def unsubscribe(request: HttpRequest, name: str) -> HttpResponse:
    subscriptions.unsubscribe(actor=actor_of(request), name=name)
    return redirect_back(request)


@require_POST
def mute(request: HttpRequest, name: str, muted: bool) -> HttpResponse:
    subscriptions.set_muted(actor=actor_of(request), name=name, muted=muted)
    return redirect_back(request)


@require_safe
def filters(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    context = {"blocks": blocks_of(actor), "mutes": selectors.mutes_of(actor)}
    return render(request, "communities/filters.html", context)
