"""The OpenAPI schema and its browsable page."""

from typing import Any

from django.http import HttpRequest, QueryDict
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema")
_schema = SpectacularJSONAPIView.as_view()


def schema(request: HttpRequest) -> Any:
    # The library would copy `version` and `lang` from the query into the document and its headers.
    request.GET = QueryDict()
    return _schema(request)
