"""The kinds of file, whole and damaged."""

import bz2
import gzip
import json
import lzma
import re
from random import Random

import pytest
import zstandard
from django.core.management import CommandError

from interop.archives import reader
from posts.models import Post
from tests.archives.steps import comment, figures, lines, listing, outline, post, run

pytestmark = pytest.mark.django_db


def test_a_bom_crlf_and_empty_lines_make_no_difference(load):
    rows = [
        b"\xef\xbb\xbf" + json.dumps(post()).encode() + b"\r",
        b"\r",
        b"  ",
        json.dumps(comment("c1")).encode(),
    ]
    assert "Rows read: 2\nPosts imported: 1\nComments imported: 1" in load([*rows, b"", b""])


def zstd(data):
    """As Reddit's dumps are: with a window of 2 GiB, and no size."""
    frame = bytearray((packer := zstandard.ZstdCompressor().compressobj()).compress(data) + packer.flush())
    frame[5] = (31 - 10) << 3
    assert zstandard.get_frame_parameters(frame).window_size == 2**31
    return bytes(frame)


PACKERS = {".zst": zstd, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".jsonl": bytes}


def saved_thread():
    def thing(row, *replies):
        return {"kind": "t1", "data": {"replies": listing(*replies) if replies else ""} | row}

    def more(parent, count, *ids):
        return {"kind": "more", "data": {"count": count, "id": "_", "parent_id": parent, "children": ids}}

    answer = thing(comment("c2", "t1_c1", body="茶 &amp; {cake}"), more("t1_c2", 0))
    top = thing(comment("c1", score=5), answer, more("t1_c1", 7, "d1", "d2"))
    return [
        listing({"kind": "t3", "data": post()}),
        listing(top, thing(comment("c3")), more("t3_p1", 2, "d3")),
    ]


@pytest.fixture
def load_file(tmp_path):
    def load_file(name, data, *flags):
        (path := tmp_path / name).write_bytes(data)
        return run(path, *flags)

    return load_file


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_file_of_several_frames_which_end_inside_characters(load_file, monkeypatch, suffix):
    monkeypatch.setattr(reader, "PIECE", 1)
    data = lines(
        [post(), json.dumps(comment("c1", body="茶\u2028é"), ensure_ascii=False).encode(), b"nonsense\n"]
    )
    cut = data.index("茶".encode()) + 1
    output = load_file(f"RC_2020{suffix.upper()}", PACKERS[suffix](data[:cut]) + PACKERS[suffix](data[cut:]))
    assert outline() == [("t1_c1", 0, "茶\u2028é")]
    assert (":3: skipped" in output, "before that" in output) == (True, False)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_truncated_file_keeps_what_was_read_and_says_so(load_file, suffix):
    first, second = (
        lines([post(), comment("c1"), b""]),
        lines([comment("c2", body=Random(1).randbytes(300).hex())]),
    )
    output = load_file(f"cut{suffix}", PACKERS[suffix](first) + PACKERS[suffix](second)[:-40])
    assert outline() == [("t1_c1", 0, "Comment c1")]
    assert re.search(f"cut{suffix} (is cut short|ends in the middle of a row)", output)


def test_damage_inside_a_compressed_file_is_told_from_its_end(load_file):
    output = load_file("a.zst", zstd(lines([post(), b""])) + b"something else")
    assert ("Posts imported: 1" in output, "a.zst is damaged" in output) == (True, True)


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"indent": "\t", "sort_keys": True}, {"indent": 0}])
def test_a_saved_thread_however_it_was_saved(load_file, style):
    text = json.dumps(saved_thread(), ensure_ascii=False, **style).replace("\n", "\r\n")
    output = load_file("thread.JSON", text.encode("utf-8-sig"), "--community=kites")
    assert outline() == [("t1_c1", 0, "Comment c1"), ("t1_c2", 1, "茶 & {cake}"), ("t1_c3", 0, "Comment c3")]
    assert "Rows read: 4" in output
    assert "saved threads leave out: 9\nDeep branches that they leave out, of unknown size: 1" in output


@pytest.mark.parametrize("indent", [None, 2])
def test_a_saved_thread_that_is_cut_keeps_its_whole_comments(load_file, indent):
    text = json.dumps(saved_thread(), indent=indent)
    output = load_file("thread.json", text[: text.index("Comment c3")].encode())
    assert [id for id, _, _ in outline()] == ["t1_c1", "t1_c2"]
    assert ("thread.json breaks off at line" in output, figures(output)["Skipped"]) == (True, 1)


ROWS = [post(), comment("c1", None), comment("bad id"), comment("c2", int("c1", 36))]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"data": ROWS, "metadata": {"size": 4}}, indent=4),
        "\n".join(json.dumps({"data": page}) for page in (ROWS[:2], [], ROWS[2:])),
        "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]\n",
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
    ],
    ids=["a page", "a page on each line", "an array", "indented rows"],
)
def test_pages_of_the_api_and_the_line_of_a_bad_row_in_them(load_file, text):
    output = load_file("page.json", text.encode())
    assert [(id, depth) for id, depth, _ in outline()] == [("t1_c1", 0), ("t1_c2", 1)]
    line = int(re.search(r"page.json:(\d+): skipped, because its id", output)[1])
    assert "bad id" in "".join(text.splitlines()[line - 1 : line + 1])
    assert figures(output)["Rows read"] == 4


@pytest.mark.parametrize("first", [b"{", b'{"id": "c9",', b"["])
def test_a_bad_first_line_is_not_taken_for_an_indented_document(load, first):
    assert list(figures(load([first, post(), comment("c1")])).values()) == [3, 1, 1, 0, 0, 1]


def test_a_line_past_the_limit_is_passed_over_in_pieces(load, monkeypatch):
    monkeypatch.setattr("interop.archives.compression.BLOCK", 100)
    monkeypatch.setattr(reader, "PIECE", 100)
    monkeypatch.setattr(reader, "MAX_LINE", 500)
    output = load([post(), b"x" * 5000, b"y", comment("c1")])
    assert re.findall(r":(\d): skipped, because (\w+ \w+)", output) == [("2", "the line"), ("3", "it is")]
    assert len(outline()) == 1


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("absent.ndjson", None, "No such file"),
        ("dump.zip", b"PK", "unpack it first"),
        ("dump.tar.gz", b"", "unpack it first"),
        *((f"plain{suffix}", lines([post()]), f"not a {suffix} file") for suffix in [*PACKERS][:-1]),
        ("wide.json", json.dumps(post()).encode("utf-16"), "Save it as UTF-8"),
        ("long.json", json.dumps([post()] * 9000, indent=1).encode(), "can be up to"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_file_that_cannot_be_read_is_named_and_nothing_is_imported(
    tmp_path, monkeypatch, name, data, reason
):
    monkeypatch.setattr(reader, "MAX_DOCUMENT", 1000)
    (good := tmp_path / "good").write_bytes(lines([post()]))
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(CommandError, match=f"{name}.*{reason}"):
        run(good, tmp_path / name)
    assert not Post.objects.exists()


def test_an_empty_file_among_others_is_named(load):
    assert re.findall(r"(\w+).ndjson holds no rows", load([post()], [])) == ["dump1"]


def test_the_stubs_of_another_communitys_thread_are_not_counted(load):
    assert "leave out" not in load(
        [post(id="p2", subreddit="tea"), saved_thread()], flags=["--community=tea"]
    )


def test_a_dump_that_starts_with_broken_lines_is_not_taken_for_one_document(load):
    rows = [b'{"id":"a",', b'{"id":"b","bo', post(), comment("c1"), comment("c2")]
    said = figures(load(rows))
    assert (said["Rows read"], said["Comments imported"], said["Skipped"]) == (5, 2, 2)
