import io
import struct
import zlib
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from posts.models import Media
from posts.tasks import forget_unposted_uploads
from tests.doors import work
from tests.factories import image_file

pytestmark = pytest.mark.django_db


def download(caller, url):
    response = caller.get(url, headers={"Accept": "image/*"})
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def opened(caller, url):
    return Image.open(io.BytesIO(download(caller, url)))


@pytest.mark.parametrize(("orientation", "size"), [(6, (800, 400)), (1, (400, 800))])
@pytest.mark.parametrize("format", ["JPEG", "HEIF", "AVIF", "WEBP", "PNG"])
def test_a_phone_photo_comes_out_upright_and_without_its_location(author, format, orientation, size):
    photo = Image.new("RGB", size, "blue")
    photo.paste("red", (0, 0, 400, 400))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.Base.Make] = "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    photo.save(buffer := io.BytesIO(), format, exif=exif.tobytes(), comment="SECRET", xmp=b"<x>SECRET</x>")
    media = author.upload(SimpleUploadedFile("IMG 0001.JPG", buffer.getvalue())).json()
    for url, stored_size in (
        (media["url"], (400, 800)),
        (media["previewUrl"], (400, 800)),
        (media["thumbnailUrl"], (160, 320)),
    ):
        image = opened(author, url)
        assert image.size == stored_size
        assert image.getpixel((20, 20))[0] > 200, "the red half belongs on top"
        assert not image.getexif()
        assert b"SECRET" not in download(author, url)


@pytest.mark.parametrize(
    ("format", "mode", "colour", "pixel"),
    [
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0, 255)),
        ("JPEG", "L", 128, (128, 128, 128, 255)),
        ("PNG", "RGBA", (0, 0, 255, 100), (0, 0, 255, 100)),
        ("PNG", "I;16", 32768, (128, 128, 128, 255)),
        ("PNG", "1", 1, (255, 255, 255, 255)),
        ("GIF", "RGB", "red", (255, 0, 0, 255)),
        ("WEBP", "RGB", "red", (255, 0, 0, 255)),
        ("AVIF", "RGB", "red", (255, 0, 0, 255)),
        ("AVIF", "RGBA", (0, 0, 255, 100), (0, 0, 255, 100)),
        ("HEIF", "RGB", "red", (255, 0, 0, 255)),
        ("HEIF", "RGBA", (0, 0, 255, 100), (0, 0, 255, 100)),
        ("HEIF", "I;16", 32768, (128, 128, 128, 255)),
        ("PNG", "LA", (128, 100), (128, 128, 128, 100)),
    ],
)
def test_colours_survive_whatever_the_format_and_file_name(author, format, mode, colour, pixel):
    media = author.upload(image_file(format, mode=mode, colour=colour, name="../é <x>.html")).json()
    assert opened(author, media["url"]).convert("RGBA").getpixel((5, 5)) == pytest.approx(pixel, abs=4)


@pytest.mark.parametrize("format", ["GIF", "WEBP", "PNG"])
def test_an_animation_keeps_its_frames_and_timing(author, format):
    frames = [Image.new("RGB", (64, 48), colour) for colour in ("red", "blue")]
    upload = image_file(format, save_all=True, append_images=frames, duration=[50, 200, 50])
    image = opened(author, author.upload(upload).json()["url"])
    image.seek(1)
    image.load()
    assert (image.n_frames, image.info["duration"]) == (3, 200)


def flicker(frames):
    rest = [Image.new("L", (1, 1), n % 2 * 255) for n in range(frames - 1)]
    return image_file("GIF", size=(1, 1), save_all=True, append_images=rest).read()


def png_claiming(width, height):
    png = bytearray(image_file().read())
    png[16:24] = struct.pack(">II", width, height)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"<svg onload='alert(1)'/>", "not a JPEG"),
        (lambda: image_file("TIFF").read(), "not a JPEG"),
        (lambda: image_file("JPEG", size=(600, 600)).read()[:1500], "damaged"),
        (lambda: image_file("HEIF", size=(600, 600)).read()[:-40], "damaged"),
        (lambda: png_claiming(11_000, 11_000), "120 megapixels"),
        (lambda: png_claiming(60_000, 60_000), "120 megapixels"),
        (lambda: image_file().read() + bytes(30 * 2**20), "30 MB"),
        (lambda: flicker(1001), "1,000 frames"),
        (lambda: b"", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(author, content, reason):
    refused = author.upload(SimpleUploadedFile("picture.png", content()))
    assert refused.status_code == 400
    assert reason in refused.json()["errors"]["file"][0]


def test_an_upload_belongs_to_its_owner_until_it_is_posted_once(tea, author, stranger, visitor):
    media = author.upload(image_file()).json()
    assert stranger.get(media["url"]).status_code == visitor.get(media["thumbnailUrl"]).status_code == 404
    body = {"title": "Look", "mediaId": media["mediaId"]}
    assert list(stranger.api("POST", "communities/tea/posts", body, expect=400)["errors"]) == ["mediaId"]
    post = author.submit(**body)
    assert (post["kind"], post["media"]) == ("image", [media])
    assert opened(visitor, media["url"]).size == (64, 48)
    author.api("POST", "communities/tea/posts", body, expect=400)


def test_deleting_the_post_deletes_its_files(tea, author):
    media = author.upload(image_file()).json()
    names = Media.objects.values_list("file", "preview", "thumbnail").get()
    assert all(map(default_storage.exists, names))
    author.api("DELETE", f"posts/{author.submit(mediaId=media['mediaId'])['postId']}")
    assert author.get(media["url"]).status_code == 404
    work()
    assert not any(map(default_storage.exists, names))


def test_a_refused_form_keeps_the_image(tea, author):
    refused = author.post("/r/tea/submit/", {"title": "x" * 301, "file": image_file()})
    kept = str(Media.objects.get().pk)
    assert f'name="media_id" value="{kept}" checked' in refused.text
    posted = author.post("/r/tea/submit/", {"title": "Shorter", "media_id": kept}, follow=True)
    assert f'src="/media/{kept}/preview"' in posted.text


@pytest.mark.slow
def test_a_gallery_keeps_its_order_and_its_alt_text(tea, author, stranger, visitor):
    ids = [
        author.post("/v1/media", {"file": image_file(), "alt": f' "Cup" {n}'}).json()["mediaId"]
        for n in range(21)
    ]
    for wrong, reason in ((ids, "up to 20"), ([ids[0], ids[0]], "already in a post")):
        refused = author.api(
            "POST", "communities/tea/posts", {"title": "Cups", "mediaIds": wrong}, expect=400
        )
        assert reason in refused["errors"]["mediaIds"][0]
    post = author.submit(mediaIds=ids[:0:-1])
    assert [media["alt"] for media in post["media"]] == [f'"Cup" {n}' for n in range(20, 0, -1)]
    assert 'alt="&#34;Cup&#34; 20"' in visitor.page("/r/tea/")
    stranger.api("PATCH", f"media/{ids[20]}", {"alt": "Mine"}, expect=404)
    author.post(f"/things/{post['postId']}/marks/", {f"alt_{ids[20]}": "A saucer"})
    assert 'alt="A saucer"' in visitor.page("/r/tea/")


def test_one_bad_file_in_a_form_is_named_and_the_rest_are_kept(tea, author):
    files = [image_file(), SimpleUploadedFile("notes.txt", b"words"), image_file("HEIF")]
    refused = author.post("/r/tea/submit/", {"title": "Cups", "kind": "media", "file": files})
    assert "notes.txt: That is not a JPEG" in refused.text
    ids = [str(pk) for pk in Media.objects.order_by("-created_at").values_list("pk", flat=True)]
    author.post(
        "/r/tea/submit/", {"title": "Cups", "kind": "media", "media_id": ids, f"alt_{ids[1]}": "First"}
    )
    [post] = author.read("communities/tea/posts")["posts"]
    assert [(media["mediaId"], media["alt"]) for media in post["media"]] == [(ids[0], ""), (ids[1], "First")]


def test_an_image_without_a_preview_stands_in_for_it(author):
    media = author.upload(image_file()).json()
    Media.objects.update(preview="")
    assert download(author, media["previewUrl"]) == download(author, media["url"])


def test_an_upload_that_is_never_posted_goes_after_a_week(tea, author):
    posted, forgotten = (author.upload(image_file()).json() for _ in range(2))
    author.submit(mediaId=posted["mediaId"])
    Media.objects.update(created_at=timezone.now() - timedelta(days=8))
    recent = author.upload(image_file()).json()
    forget_unposted_uploads()
    assert [author.get(media["url"]).status_code for media in (posted, forgotten, recent)] == [200, 404, 200]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_as_a_viewer_would_show_it(author, orientation):
    image = Image.frombytes("L", (3, 2), bytes(range(0, 240, 40)))
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    image.save(buffer := io.BytesIO(), "PNG", exif=exif)
    stored = opened(author, author.upload(SimpleUploadedFile("a", buffer.getvalue())).json()["url"])
    assert stored.tobytes() == ImageOps.exif_transpose(Image.open(buffer)).convert("RGB").tobytes()


def test_broken_or_huge_metadata_does_not_spoil_an_image(author):
    (notes := PngImagePlugin.PngInfo()).add_itxt("XML:com.adobe.xmp", "x" * 3_000_000, zip=True)
    # Orientation 6, and a resolution that is text where it should be a fraction.
    tags = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHHHI4sI", 8, 2, 0x112, 3, 1, 6, 0, 0x11A, 2, 3, b"72", 0)
    files = image_file(pnginfo=notes), image_file("WEBP", exif=b"nonsense"), image_file("JPEG", exif=tags)
    assert [author.upload(file).json().get("width") for file in files] == [64, 64, 48]


def test_a_gif_keeps_its_size_and_plays_as_often_as_it_did_but_loses_its_notes(author):
    frames = [Image.effect_mandelbrot((200, 150), (-2, -1, 1, 1), 99) for _ in range(30)]
    for number, frame in enumerate(frames):
        frame.putpixel((number, 0), 255)
    frames[0].save(buffer := io.BytesIO(), "GIF", save_all=True, append_images=frames[1:], comment="SECRET")
    url = author.upload(SimpleUploadedFile("a.gif", buffer.getvalue() + b"SECRET")).json()["url"]
    assert b"SECRET" not in download(author, url)
    assert len(download(author, url)) < len(buffer.getvalue())
    stored, sent = opened(author, url), Image.open(buffer)
    assert (stored.n_frames, "loop" in stored.info) == (30, False)
    for image in (stored, sent):
        image.seek(29)
    assert stored.tobytes() == sent.tobytes()


def test_the_way_to_edit_alt_text_is_named_for_whoever_can(tea, author, moderator):
    post = author.submit(mediaId=author.upload(image_file()).json()["mediaId"])
    for address in (post["permalink"], f"/things/{post['postId']}/marks/"):
        assert ">Flair, marks and alt text<" in author.page(address)
        assert ">Flair and marks<" in moderator.page(address)
