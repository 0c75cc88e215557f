import sys

# Finding rich installed, httpx would load its command line too: 3 MB in each process of the site.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
