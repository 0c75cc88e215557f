from django.contrib.staticfiles.storage import ManifestStaticFilesStorage

_, IMPORTS = ManifestStaticFilesStorage._js_module_import_aggregation_patterns  # type: ignore[attr-defined]


class HashedStaticFiles(ManifestStaticFilesStorage):
    """Names carry a hash of the content, in the imports between scripts too."""

    # Django's own switch also searches the libraries' bundles for imports, which adds seconds to every start.
    patterns = (*ManifestStaticFilesStorage.patterns, ("js/*.js", IMPORTS))
