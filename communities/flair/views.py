from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.selectors import actor_of
from communities.flair import services
from communities.flair.forms import FlairForm, UserFlairForm
from communities.models import FlairKind, Permission
from communities.selectors import find_community, find_moderated_community
from communities.standing import standing_of
from core.refusals import NotFound


def manage(request: HttpRequest, name: str, flair_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    community = find_moderated_community(actor, name, Permission.FLAIR)
    current = community.about.flair_with(flair_id)
    if flair_id and not current:
        raise NotFound(_("There is no such flair."))
    form = FlairForm.for_request(request, initial=current._asdict() if current else {})
    if current:
        del form.fields["kind"]
    if form.is_valid():
        with form.catching_errors():
            services.save_template(actor=actor, name=name, flair_id=flair_id, **form.cleaned_data)
            return redirect("manage-flair", community.name)
    return form.respond(request, "communities/flair.html", community=community, current=current)


@require_POST
def delete(request: HttpRequest, name: str, flair_id: UUID) -> HttpResponse:
    services.delete_template(actor=actor_of(request), name=name, flair_id=flair_id)
    return redirect("manage-flair", name)


def choose(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    community = find_community(actor, name)
    initial = {"flair_id": standing_of(actor).flair.get(community.pk, ""), "username": actor.username}
    form = UserFlairForm.for_request(request, initial=initial)
    form.offer(services.on_offer(community, FlairKind.USER))
    if Permission.FLAIR not in community.permissions:
        del form.fields["username"]
    if form.is_valid():
        with form.catching_errors():
            typed: dict[str, Any] = {"username": actor.username, **form.cleaned_data}
            try:
                services.set_user_flair(actor=actor, name=name, **typed)
            except NotFound as error:
                raise ValidationError({"username": error.message}) from error
            messages.success(request, _("The flair has been saved."))
            return redirect(community)
    return form.respond(request, "communities/user_flair.html", community=community)
