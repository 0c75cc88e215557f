from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from accounts.selectors import actor_of
from inbox.forms import MailForm
from inbox.mail import choices


def choose(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = MailForm.for_request(request, initial={"types": choices.mailed_types(actor)})
    if form.is_valid():
        with form.catching_errors():
            choices.choose_mail(actor=actor, **form.cleaned_data)
            messages.success(request, _("The settings have been saved."))
            return redirect("mail-choices")
    return form.respond(request, "inbox/mail.html")


@csrf_exempt  # a mail program posts here with no cookie, and the secret is the proof
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening it changes nothing, because mail scanners open every link."""
    choices.subscriber(secret)
    if is_done := request.method == "POST":
        choices.unsubscribe(secret=secret)
    return render(request, "inbox/unsubscribe.html", {"is_done": is_done})
