from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts.selectors import actor_of
from comments.things.selectors import find_thing, shown_thing
from communities.admin_site import moderator_site
from communities.models import Community, Permission
from communities.standing import standing_of
from core.ids import ThingId
from core.web.pages import redirect_back, wants_fragment
from moderation.cases import case_of
from moderation.queue import services
from moderation.queue.selectors import open_cases, queue
from moderation.queue.serializers import Decisions, QueueQuery

FILTERS = {None: _("All"), "reported": _("Reported"), "held": _("Held"), "flagged": _("Flagged")}


@moderator_site.section("queue", _("Queue"), count=lambda viewer: open_cases(viewer).count())
@moderator_site.tool("queue", _("Queue"), Permission.POSTS, place=10)
def queue_page(request: HttpRequest, community: Community | None = None) -> HttpResponse:
    if request.method == "POST":
        return _decide(request)
    actor, query = actor_of(request), QueueQuery.parse(request.GET)
    found = queue(actor, community, **query)
    if query["after"] and not found.items:
        # Cases grow more urgent with their threads, and so can have moved ahead of the cursor.
        return redirect(f"{request.path}?only={query['only']}" if query["only"] else request.path)
    page = {"page": found, "filters": FILTERS.items(), "chosen": query["only"]}
    page["has_queue"] = standing_of(actor).may_anywhere(Permission.POSTS)
    return moderator_site.render(request, "mod/queue.html", title=_("Queue"), community=community, **page)


def _decide(request: HttpRequest) -> HttpResponse:
    if not (ids := request.POST.getlist("thing")):
        raise ValidationError(_("Select some items first."))
    # A rule's button says only which rule.
    typed = Decisions.parse({"action": services.Action.REMOVE, **request.POST.dict(), "thingIds": ids})
    if wants_fragment(request):
        thing_id = typed.pop("thing_ids")[0]
        with suppress(services.AlreadyDecided):  # the answer says by whom
            services.decide(
                actor=actor_of(request), thing_id=thing_id, overrule="undo" in request.POST, **typed
            )
        return _decided(request, thing_id)
    changed, refused = services.decide_many(actor=actor_of(request), **typed)
    done = {
        services.Action.APPROVE: ngettext("Approved {count} item.", "Approved {count} items.", changed),
        services.Action.REMOVE: ngettext("Removed {count} item.", "Removed {count} items.", changed),
        services.Action.SPAM: ngettext(
            "Removed {count} item as spam.", "Removed {count} items as spam.", changed
        ),
    }
    if changed or not refused:
        messages.success(request, done[typed["action"]].format(count=changed))
    for detail in dict.fromkeys(one.detail for one in refused):
        messages.error(request, detail)
    return redirect_back(request, default=request.get_full_path())


def _decided(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    item, left = shown_thing(actor := actor_of(request), thing_id), open_cases(actor).count()
    case = case_of(find_thing(actor, thing_id))
    return render(request, "mod/_decided.html", {"case": case, "item": item, "left": left})
