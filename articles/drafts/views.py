from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.selectors import actor_of
from articles import rendering
from articles.drafts import serializers, services
from articles.drafts.comparing import compare
from articles.drafts.forms import EditorForm
from articles.drafts.selectors import (
    BY_SAVE,
    drafts_of,
    find_draft,
    find_draft_of_article,
    history,
    published_from,
    text_of,
)
from articles.models import Draft
from core.api.parsing import PageQuery
from core.media import images
from core.refusals import Conflict
from core.web.jinja import macros, query, url
from posts.media.uploads import upload


def drafts(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if request.method == "POST":
        return redirect(services.blank_draft(actor=actor).get_absolute_url() + query(request).rstrip("?"))
    page = BY_SAVE.page(drafts_of(actor), **PageQuery.parse(request.GET))
    return render(request, "articles/drafts.html", {"page": page, "published_from": published_from})


@cache_control(private=True, no_store=True)  # or Back would show an older text as the latest
def editor(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, form = find_draft(actor := actor_of(request), draft_id), EditorForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            version, onward = _save_form(actor, draft, form), request.POST.get("then")
            if onward == "drafts":
                return redirect(onward)
            if onward not in ("draft-preview", "draft-history", "publish"):
                messages.success(request, _("Saved."))
                onward = "draft"
            seen = str(version) if onward == "publish" else None
            return redirect(url(onward, draft.pk) + query(request, version=seen).rstrip("?"))
    draft = find_draft(actor, draft_id) if form.is_bound else draft
    saved = text_of(draft)
    return form.respond(
        request,
        "articles/editor.html",
        draft=draft,
        article=published_from(draft),
        saved=saved,
        is_outdated=isinstance(form.refusal, Conflict),
        words=rendering.count_words(saved.body),
        largest_image=images.MAX_BYTES,
    )


def preview(request: HttpRequest, draft_id: int) -> HttpResponse:
    """The editor's script sends the text on its screen, which may not have been saved."""
    draft = find_draft(actor := actor_of(request), draft_id)
    if request.method == "POST":
        rendition = rendering.preview(actor=actor, body=request.POST.get("body", ""))
        return HttpResponse(macros("articles/_macros.html").preview(rendition))
    rendition = rendering.preview(actor=actor, body=text_of(draft).body)
    return render(request, "articles/preview.html", {"draft": draft, "rendition": rendition})


@require_safe
def versions(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, asked = find_draft(actor_of(request), draft_id), serializers.HistoryQuery.parse(request.GET)
    context = {"draft": draft, "article": published_from(draft), "page": history(draft, **asked)}
    return render(request, "articles/history.html", context | {"every": asked["every"]})


@require_safe
def comparison(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, asked = find_draft(actor_of(request), draft_id), serializers.ComparisonQuery.parse(request.GET)
    text = text_of(draft, asked["version"])
    other = text_of(draft, max(text.version - 1, 1) if asked["against"] is None else asked["against"])
    old, new = sorted([text, other])
    context = {"draft": draft, "text": text, "old": old, "new": new, "comparison": compare(old, new)}
    return render(request, "articles/version.html", context)


@require_POST
def restore(request: HttpRequest, draft_id: int) -> HttpResponse:
    chosen = serializers.Restoration.parse(request.POST)
    services.restore(actor=actor_of(request), draft_id=draft_id, **chosen)
    messages.success(
        request, _("Version {version} is back. What it replaced is in the history.").format(**chosen)
    )
    return redirect("draft", draft_id)


def delete(request: HttpRequest, draft_id: int) -> HttpResponse:
    actor = actor_of(request)
    if request.method != "POST":
        return render(request, "articles/delete.html", {"draft": find_draft(actor, draft_id)})
    services.delete_draft(actor=actor, draft_id=draft_id)
    messages.success(request, _("It has been deleted."))
    return redirect("drafts")


@require_safe
def of_article(request: HttpRequest, post_id: int) -> HttpResponse:
    return redirect(find_draft_of_article(actor_of(request), post_id))


def _save_form(actor: User, draft: Draft, form: EditorForm) -> int:
    typed = dict(form.cleaned_data)
    if file := typed.pop("file"):
        typed["body"] += f"\n\n![]({url('media', upload(actor=actor, file=file).pk)})\n"
    return services.replace_text(actor=actor, draft_id=draft.pk, **typed)
