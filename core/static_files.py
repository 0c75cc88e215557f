from django.contrib.staticfiles.storage import ManifestStaticFilesStorage


class HashedStaticFiles(ManifestStaticFilesStorage):
    """Names carry a hash of the content, in the imports between scripts too."""

    support_js_module_import_aggregation = True
