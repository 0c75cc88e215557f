"""An upload can never run as script."""

import re

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, PngImagePlugin

from posts.models import Media
from tests.doors import work
from tests.factories import image_file

pytestmark = pytest.mark.django_db

SCRIPT = b"<script>alert(1)</script>"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg">' + SCRIPT + b"</svg>"
URLS = ("url", "previewUrl", "thumbnailUrl")


def carrying_a_script(format, animated):
    (notes := PngImagePlugin.PngInfo()).add_text("Comment", SCRIPT.decode())
    frames = {"save_all": True, "append_images": [Image.new("RGB", (64, 48), "red")]} if animated else {}
    return image_file(format, comment=SCRIPT, xmp=SCRIPT, pnginfo=notes, **frames).read() + SCRIPT


@pytest.mark.parametrize(
    "content",
    [
        SVG,
        b"<!doctype html>" + SCRIPT,
        b"%PDF-1.4\n" + SCRIPT,
        b"GIF89a/*\0\0*/=alert(1);",
        b"\xff\xd8\xff" + SCRIPT,
    ],
    ids=["SVG", "HTML", "PDF", "script with a GIF's start", "HTML with a JPEG's start"],
)
def test_a_document_is_refused_whatever_it_claims_to_be(author, content):
    assert author.upload(SimpleUploadedFile("cup.png", content, "image/png")).status_code == 400
    assert not Media.objects.exists()


@pytest.mark.parametrize(
    ("format", "animated"),
    [("JPEG", False), ("AVIF", False), ("GIF", False), ("GIF", True), ("PNG", True), ("WEBP", True)],
)
def test_a_picture_loses_the_script_in_it_and_its_name_and_type(author, format, animated):
    file = SimpleUploadedFile('../"><img src=x>.html', carrying_a_script(format, animated), "text/html")
    media = author.upload(file).json()
    for name in Media.objects.get().stored_names:
        assert re.fullmatch(r"[\w/-]+\.(jpg|png|gif|webp)", name)
    for key in URLS:
        served = author.get(media[key], {"format": "html"}, headers={"Accept": "text/html"})
        assert re.fullmatch("image/(jpeg|png|gif|webp)", served["Content-Type"])
        assert served["X-Content-Type-Options"] == "nosniff"
        assert re.match("default-src '(self|none)';", served["Content-Security-Policy"])
        assert "unsafe" not in served["Content-Security-Policy"]
        assert "html" not in served.get("Content-Disposition", "")
        assert SCRIPT not in served.getvalue()


def test_what_only_starts_like_a_video_is_never_served_and_not_kept(author):
    media = author.upload(SimpleUploadedFile("clip.html", b"<!--ftypisom-->" + SCRIPT, "text/html")).json()
    stored, address = Media.objects.get().file.name, f"/media/{media['mediaId']}"
    for _ in ("before the worker", "after it"):
        assert {author.get(address + end).status_code for end in ("", "/preview", "/thumbnail")} == {404}
        work()
    assert not default_storage.exists(stored)


def test_a_files_name_is_escaped_where_a_form_repeats_it(tea, author):
    file = SimpleUploadedFile("<img src=x onerror=alert(1)>", b"words")
    refused = author.post("/r/tea/submit/", {"title": "Cups", "kind": "media", "file": file})
    assert "&lt;img src=x" in refused.text
    assert "<img src=x" not in refused.text
