"""AutoModerator's pages in /mod/."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import moderator_site
from communities.models import Community, Permission
from core.api.parsing import PageQuery
from core.text import with_plain_line_ends
from core.web.forms import ServiceForm
from core.web.pages import absolute
from moderation.automod import selectors, services
from moderation.automod.compiled import revision_in_force
from moderation.automod.forms import ConfigForm


@moderator_site.tool("automod", _("AutoModerator"), Permission.CONFIG, place=60)
def editor(request: HttpRequest, community: Community) -> HttpResponse:
    actor, dry_run = actor_of(request), None
    current = selectors.in_force(actor, community.name)
    form = ConfigForm.for_request(request, initial={"config": current.config})
    if form.is_valid():
        text, origin = with_plain_line_ends(form.cleaned_data["config"]), absolute(request, "")
        with form.catching_errors():
            if "dry-run" in request.POST:
                dry_run = services.try_config(actor=actor, name=community.name, config=text, origin=origin)
            else:
                services.save_config(actor=actor, name=community.name, config=text, origin=origin)
                messages.success(request, _("Saved. These rules are now in force."))
                return redirect(request.path)
    effects = dry_run.effects if dry_run else []
    return moderator_site.render(
        request,
        "mod/automod/editor.html",
        title=_("AutoModerator"),
        community=community,
        form=form,
        current=current,
        warnings=dry_run.warnings if dry_run else () if form.errors else current.warnings,
        dry_run=dry_run,
        busy=[effect for effect in effects if effect.count or effect.timeouts],
        idle=[effect for effect in effects if not (effect.count or effect.timeouts)],
    )


@moderator_site.community_page("automod/revisions/", "automod-revisions", Permission.CONFIG)
def revisions(request: HttpRequest, community: Community) -> HttpResponse:
    page = selectors.history(request.user, community.name, **PageQuery.parse(request.GET))
    context = {"title": _("AutoModerator"), "community": community, "page": page}
    return moderator_site.render(request, "mod/automod/revisions.html", **context)


@moderator_site.community_page("automod/revisions/<int:revision_id>/", "automod-revision", Permission.CONFIG)
def revision(request: HttpRequest, community: Community, revision_id: int) -> HttpResponse:
    actor, name, form = actor_of(request), community.name, ServiceForm.for_request(request)
    shown = selectors.find_revision(actor, name, revision_id)
    if form.is_valid():
        with form.catching_errors():
            services.restore_revision(
                actor=actor, name=name, revision_id=shown.pk, origin=absolute(request, "")
            )
            messages.success(request, _("That revision is in force again."))
            return redirect("mod:automod", name)
    return moderator_site.render(
        request,
        "mod/automod/revision.html",
        title=_("AutoModerator"),
        community=community,
        form=form,
        revision=shown,
        is_in_force=shown.pk == revision_in_force(community.pk),
        changes=selectors.changes_in(shown),
    )
