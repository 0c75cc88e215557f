"""Turns the names in a filter into the labels that documents carry."""

import re
from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

from django.db.models import Q

from accounts.selectors import find_user
from communities.models import Community, FlairKind, FlairTemplate
from communities.selectors import bare_community_name
from core.refusals import NotFound
from core.text import tidy_line
from posts.models import PostKind
from search.backends.interface import Label
from search.documents import site_label


def labels_for(field: str, typed: str) -> list[Label]:
    """None for a name that nobody has, so that it matches nothing."""
    if not (value := tidy_line(typed)):
        return []
    if field == "site":
        host = re.split("[/?#:]", value.split("://")[-1])[0].strip(".")
        return [site_label(host)] if host else []
    return [Label(field, key) for key in KEYS[field](value)]


def _author(name: str) -> Iterable[object]:
    with suppress(NotFound):
        return [find_user(name).pk]
    return []


def _community(name: str) -> Iterable[object]:
    named = Q()
    for one in bare_community_name(name).split("+"):
        named |= Q(name__iexact=one)
    return Community.objects.filter(named).values_list("pk", flat=True)


def _flair(text_or_id: str) -> Iterable[object]:
    named = Q(text__iexact=text_or_id)
    with suppress(ValueError):
        named |= Q(pk=UUID(text_or_id))
    return FlairTemplate.objects.filter(named, kind=FlairKind.POST).values_list("pk", flat=True)


def _kind(word: str) -> Iterable[object]:
    return {word.lower()} & set(PostKind.values)


KEYS = {"author": _author, "community": _community, "flair": _flair, "kind": _kind}
