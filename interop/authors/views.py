from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.selectors import actor_of
from interop.authors.selectors import claimable_author
from interop.authors.services import claim_history


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def claim(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method != "POST":
        return render(request, "authors/claim.html", {"author": claimable_author(secret)})
    author = claim_history(actor=(actor := actor_of(request)), secret=secret)
    message = _("What u/{name} wrote is now yours. A long history takes a minute to arrive.")
    messages.success(request, message.format(name=author.display_name))
    return redirect(actor)
