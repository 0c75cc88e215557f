"""Nothing that a person reads on the site may be left unmarked."""

import ast
import re
from pathlib import Path

import jinja2
import pytest
from django.contrib import admin
from django.contrib.admin.utils import label_for_field
from django.utils.functional import Promise

from communities.admin_site import moderator_site

ROOT = Path(__file__).resolve().parents[1]
APPS = ("accounts", "awards", "comments", "communities", "core", "inbox", "listings", "moderation", "posts")
APPS += ("search", "articles", "interop/oauth", "interop/authors")
SPEAKERS = {
    "NotAllowed",
    "NotFound",
    "LoginRequired",
    "ValidationError",
    "success",
    "error_response",
    "add_error",
}
UNTRANSLATED = {"RSS", "API", "Enter", "Ctrl"}


def unmarked_in_template(source):
    pieces = (
        "§" if kind == "variable_begin" else text
        for _, kind, text in jinja2.Environment().lex(source)
        if kind in {"data", "variable_begin"}
    )
    markup = "".join(pieces)
    spoken = re.findall(r'\b(?:title|aria-label|alt|placeholder)="([^"]*)"', markup)
    shown = re.sub(r'<(?:[^>"]|"[^"]*")*>', " ", markup)
    return set(re.findall("[A-Za-z]{2,}", " ".join([shown, *spoken]))) - UNTRANSLATED


def unmarked_in_python(source):
    for call in ast.walk(ast.parse(source)):
        if (
            isinstance(call, ast.Call)
            and getattr(call.func, "id", getattr(call.func, "attr", "")) in SPEAKERS
        ):
            for argument in call.args:
                for text in argument.values if isinstance(argument, ast.Dict) else [argument]:
                    if isinstance(text, ast.Constant | ast.JoinedStr) and re.search(
                        r"\w\w \w\w", ast.unparse(text)
                    ):
                        yield ast.unparse(text)


def test_the_templates():
    files = [file for file in ROOT.glob("templates/**/*.html") if "django" not in file.parts]
    assert {file.name: words for file in files if (words := unmarked_in_template(file.read_text()))} == {}


@pytest.mark.parametrize("app", APPS)
def test_the_messages_of_each_app(app):
    assert [
        text for file in ROOT.glob(f"{app}/**/*.py") for text in unmarked_in_python(file.read_text())
    ] == []


def labels_in(model, pages):
    fields = pages.fields or [field.name for field in model._meta.fields if not field.primary_key]
    columns = {*pages.list_display, *fields} - {"__str__"}
    yield from (
        model._meta.app_config.verbose_name,
        model._meta.verbose_name,
        model._meta.verbose_name_plural,
    )
    yield from (label_for_field(name, model, pages) for name in columns)
    yield from (words for f in model._meta.fields if f.name in columns for _, words in f.choices or ())
    yield from (field.label for field in pages.action_form.base_fields.values() if field.label != "")


@pytest.mark.parametrize("site", [admin.site, moderator_site], ids=["admin", "mod"])
def test_the_headings_columns_and_choices_of_the_admin(site):
    labels = [label for model, pages in site._registry.items() for label in labels_in(model, pages)]
    assert len(labels) > 50
    assert [label for label in labels if not isinstance(label, Promise)] == []


def test_these_checks_notice_what_is_unmarked():
    assert unmarked_in_template('<a title="Top" href="/x/{{ y }}">{{ _("Fine") }} Hello</a>') == {
        "Top",
        "Hello",
    }
    assert (
        len(
            list(
                unmarked_in_python(
                    'NotFound("No such"); ValidationError({"a": f"Too {n} long one", "b": _("Is ok")})'
                )
            )
        )
        == 2
    )
