from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import IMPORTED_PREFIX, User
from accounts.selectors import bare_username, digest_of
from core.refusals import NotFound
from core.text import tidy_line
from interop.models import ClaimLink, ImportedAuthor


def imported_authors() -> QuerySet[ImportedAuthor]:
    """Those who have been neither handed over nor erased."""
    return QuerySet(ImportedAuthor).filter(is_imported=True, username__startswith=IMPORTED_PREFIX)


def find_imported_author(name: str) -> User:
    """Never the local account of that name."""
    name = bare_username(name)
    username = name if name.lower().startswith(IMPORTED_PREFIX) else IMPORTED_PREFIX + name
    if author := imported_authors().filter(username__iexact=username).first():
        return author
    raise NotFound(_("There is no imported author with that name."))


def claimable_author(secret: str) -> User:
    links = ClaimLink.objects.filter(digest=digest_of(tidy_line(secret)), expires_at__gt=timezone.now())
    if link := links.select_related("author").first():
        return link.author
    raise NotFound(
        _("This link has been used, replaced or withdrawn, or is more than two weeks old."), code="link"
    )
