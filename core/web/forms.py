"""Forms only parse. Services judge what was typed, and their verdict appears beside the field."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.refusals import NotFound, Refusal
from core.web.pages import wants_fragment


class TypedField(forms.CharField):
    """Text exactly as it was typed, for a service to tidy and check."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, **options)
        self.validators = []
        self.widget.attrs["dir"] = "auto"


class ServiceForm(forms.Form):
    refusal: Refusal | None = None
    preview: str | None = None  # of its Markdown

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""

    @classmethod
    def for_request(cls, request: HttpRequest, **options: Any) -> Self:
        return cls(request.POST, request.FILES, **options) if request.method == "POST" else cls(**options)

    @contextmanager
    def catching_errors(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            for field, messages in error.update_error_dict({}).items():
                self.add_error(field if field in self.fields else None, ValidationError(messages))
        except NotFound:
            raise
        except Refusal as refusal:
            self.refusal = refusal
            self.add_error(None, refusal.message)

    def respond(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        if self.errors and wants_fragment(request):
            reasons = " ".join(str(message) for messages in self.errors.values() for message in messages)
            return self.with_status(HttpResponse(reasons, "text/plain; charset=utf-8"))
        return self.with_status(render(request, template, {"form": self, **context}))

    def with_status(self, response: HttpResponse) -> HttpResponse:
        response.status_code = self.refusal.status if self.refusal else 400 if self.errors else 200
        for name, value in self.refusal.headers.items() if self.refusal else ():
            response[name] = value
        return response
