from interop.authors import admin as authors_admin  # noqa: F401
from interop.setup import admin as setup_admin  # noqa: F401 - it registers its own page
