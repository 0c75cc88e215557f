import io
import re
from datetime import timedelta
from fractions import Fraction

import av
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from core.media import videos
from posts.media import conversion
from posts.models import Media
from tests.clips import clip
from tests.doors import work
from tests.factories import image_file

pytestmark = pytest.mark.django_db


def processed(author, file):
    media = author.upload(file).json()
    assert (media["kind"], media["state"]) == ("video", "processing")
    work()
    return author.read(f"media/{media['mediaId']}")


def stored_files(media_id):
    folder, name = f"videos/{media_id[:2]}", media_id.replace("-", "")
    return sorted(file.removeprefix(name) for file in default_storage.listdir(folder)[1] if name in file)


@pytest.mark.parametrize("format", ["mov", "mp4", "webm"])
def test_each_format_becomes_an_mp4_that_starts_at_once_and_says_nothing_of_where(author, format):
    source = clip(format)
    assert b"+51.5000" in source.read()
    source.seek(0)
    media = processed(author, source)
    assert (media["state"], media["width"], media["height"]) == ("ready", 160, 96)
    assert media["duration"] == pytest.approx(2, abs=0.15)
    response = author.get(media["url"])
    data = response.getvalue()
    assert response["Content-Type"] == "video/mp4"
    assert data.index(b"moov") < data.index(b"mdat")
    assert b"+51.5000" not in data
    with av.open(io.BytesIO(data)) as result:
        assert [stream.codec_context.name for stream in result.streams] == ["h264", "aac"]
        assert [float(s.duration * s.time_base) for s in result.streams] == pytest.approx([2, 2], abs=0.15)
        assert {frame.format.name for frame in result.decode(video=0)} == {"yuv420p"}
    poster = Image.open(io.BytesIO(author.get(media["thumbnailUrl"]).getvalue()))
    assert poster.getpixel((20, 40)) == pytest.approx((255, 0, 0), abs=12)
    assert poster.getpixel((140, 40)) == pytest.approx((0, 0, 127), abs=20), "from a second in"
    assert stored_files(media["mediaId"]) == ["-preview.webp", "-thumbnail.webp", ".mp4"]


@pytest.mark.parametrize(
    ("turn", "size", "red"),
    [(-90, (96, 160), (48, 20)), (90, (96, 160), (48, 140)), (180, (160, 96), (140, 48))],
)
def test_a_phone_held_any_way_comes_out_upright(author, turn, size, red):
    media = processed(author, clip(turn=turn, seconds=1))
    with av.open(io.BytesIO(author.get(media["url"]).getvalue())) as result:
        frame = next(result.decode(video=0))
    assert ((frame.width, frame.height), frame.rotation) == (size, 0)
    assert frame.to_image().getpixel(red)[0] > 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"format": "webm", "size": (161, 97), "muxing": {"live": "1"}}, (160, 96)),  # as a browser records
        ({"pix_fmt": "yuv420p10le", "color_trc": 18, "color_primaries": 9, "colorspace": 9}, (160, 96)),
        ({"format": "webm", "muxing": {"output_ts_offset": "10"}}, (160, 96)),  # cut from a longer one
        ({"codec": "prores", "pix_fmt": "yuv422p10le"}, (160, 96)),
        ({"format": "mp4", "sample_aspect_ratio": Fraction(2)}, (320, 96)),
        ({"format": "mp4", "size": (2560, 1440)}, (1920, 1080)),
    ],
)
def test_unusual_recordings_are_converted_too(author, options, size):
    media = processed(author, clip(seconds=1, sound=False, **options))
    assert (media["error"], media["width"], media["height"]) == (None, *size)
    red, green, blue = Image.open(io.BytesIO(author.get(media["previewUrl"]).getvalue())).getpixel((20, 40))
    assert red > 180 > 90 > max(green, blue)


def test_one_bad_packet_does_not_spoil_a_video(author):
    data = bytearray(clip("mp4").read())
    with av.open(io.BytesIO(data)) as video:
        packet = [packet for packet in video.demux(audio=0) if packet.size][-2]
        data[packet.pos : packet.pos + packet.size] = b"\x7f" * packet.size
    assert processed(author, SimpleUploadedFile("a.mp4", bytes(data)))["state"] == "ready"


def cut_short(format):
    whole = clip(format, seconds=6).read()
    return SimpleUploadedFile("clip", whole[: len(whole) // 2])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (lambda: cut_short("mp4"), "damaged or incomplete"),
        (lambda: cut_short("webm"), "damaged or incomplete"),
        (lambda: SimpleUploadedFile("a.mp4", b"\0\0\0\x18ftypisom" + bytes(range(256)) * 9), "damaged"),
        (lambda: clip("mp4", picture=False), "sound alone"),
        (lambda: clip("mp4", seconds=9), "15 minutes"),
        (lambda: clip("webm", seconds=9, muxing={"live": "1"}), "15 minutes"),
    ],
)
def test_a_bad_video_says_why_on_its_post_and_cannot_be_posted_afterwards(
    tea, author, monkeypatch, file, reason
):
    monkeypatch.setattr(videos, "MAX_SECONDS", 7)
    ids = [author.upload(file()).json()["mediaId"] for _ in range(2)]
    post = author.submit(mediaId=ids[0])
    work()
    [media] = author.read(f"posts/{post['postId']}")["media"]
    assert media["state"] == "failed"
    assert reason in media["error"]
    assert reason in author.page(post["permalink"])
    refused = author.api("POST", "communities/tea/posts", {"title": "Again", "mediaId": ids[1]}, expect=400)
    assert reason in refused["errors"]["mediaId"][0]
    assert stored_files(ids[0]) == []


def test_its_state_shows_until_it_plays_and_the_source_is_never_served(tea, author, visitor):
    media = author.upload(clip()).json()
    post = author.submit(mediaId=media["mediaId"])
    assert post["kind"] == "video"
    assert all("being processed" in visitor.page(path) for path in (post["permalink"], "/r/tea/new/"))
    assert author.get(media["url"]).status_code == 404
    work()
    assert f'src="{media["url"]}"' in visitor.page(post["permalink"])
    assert "being processed" not in visitor.page("/r/tea/new/")


def test_without_nginx_a_player_can_still_ask_for_any_part(author):
    url = processed(author, clip())["url"]
    whole = author.get(url).getvalue()
    for asked, part in (("10-19", whole[10:20]), ("100-", whole[100:]), ("0-99999999", whole)):
        response = author.get(url, headers={"Range": f"bytes={asked}", "Accept-Encoding": "gzip"})
        assert (response.status_code, response.content) == (206, part)
        assert response["Content-Range"].endswith(f"/{len(whole)}")
    assert author.get(url, headers={"Range": f"bytes={len(whole)}-"}).status_code == 416


def test_a_video_that_is_too_large_or_not_alone_is_refused(tea, author, monkeypatch):
    ids = [author.upload(file).json()["mediaId"] for file in (clip(), image_file())]
    refused = author.api("POST", "communities/tea/posts", {"title": "Both", "mediaIds": ids}, expect=400)
    assert "only file" in refused["errors"]["mediaIds"][0]
    monkeypatch.setattr(videos, "MAX_BYTES", 1000)
    assert "500 MB" in author.upload(clip()).json()["errors"]["file"][0]


@pytest.mark.slow
def test_the_converter_is_held_to_its_memory(author, monkeypatch):
    large = clip("mp4", seconds=1, size=(5120, 2880))
    assert processed(author, large)["state"] == "ready"
    monkeypatch.setattr(videos, "MAX_MEMORY", 400 * 2**20)
    assert processed(author, clip("mp4", seconds=1))["state"] == "ready"
    large.seek(0)
    # Some codecs report a lack of memory as damage.
    assert re.search("too much memory|could not be read", processed(author, large)["error"])


def test_a_converter_that_dies_is_tried_again_three_times(author, monkeypatch):
    media_id = author.upload(clip()).json()["mediaId"]
    monkeypatch.setattr(videos.sys, "executable", "false")
    for _ in range(3):
        assert conversion.convert_next()
        assert not conversion.convert_next(), "it is leased"
        assert author.read(f"media/{media_id}")["state"] == "processing"
        Media.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    work()
    assert "could not be converted" in author.read(f"media/{media_id}")["error"]


def test_a_video_that_is_deleted_during_its_conversion_leaves_no_file(tea, author, monkeypatch):
    media_id = author.upload(clip()).json()["mediaId"]
    post_id, convert = author.submit(mediaId=media_id)["postId"], videos.convert

    def convert_then_delete(*args, **options):
        converted = convert(*args, **options)
        author.api("DELETE", f"posts/{post_id}")
        return converted

    monkeypatch.setattr(videos, "convert", convert_then_delete)
    work()
    assert stored_files(media_id) == []
    assert not Media.objects.exists()
