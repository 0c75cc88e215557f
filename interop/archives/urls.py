"""Reddit's other addresses for a thread or a person. Its usual ones are this site's own."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import include, path
from django.utils.http import int_to_base36
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from comments.urls import THREAD
from posts.selectors import find_post


@require_safe
def to_thread(
    request: HttpRequest, post_id: int, comment_id: int | None = None, **ignored: str
) -> HttpResponse:
    address = find_post(request.user, post_id).get_absolute_url()
    address += f"{int_to_base36(comment_id)}/" if comment_id else ""
    return redirect(f"{address}?{request.GET.urlencode()}" if request.GET else address)


thread = [
    path("", to_thread),
    path("<str:slug>/", to_thread),
    path("<str:slug>/<base36:comment_id>/", to_thread),
]

urlpatterns = [
    path(f"{THREAD}<str:slug>/comment/<base36:comment_id>/", to_thread),
    path(f"{THREAD}/<base36:comment_id>/", to_thread),
    path("comments/<base36:post_id>/", include(thread)),
    path("user/<name:name>/comments/<base36:post_id>/", include(thread)),
    path("u/<name:name>/comments/<base36:post_id>/", include(thread)),
    path("gallery/<base36:post_id>/", to_thread),
    path("user/<name:username>/", RedirectView.as_view(pattern_name="profile")),
]
