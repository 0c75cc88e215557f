"""Converts a video to H.264 and AAC in MP4, upright and without metadata, and takes a poster from it.

It runs as a program, so that a file which crashes a decoder takes nothing else with it:
`python -m core.media.transcoding SOURCE VIDEO POSTER MAX_SECONDS MAX_MEMORY` prints the length in seconds,
or a `Problem`.
"""

import os
import resource
import sys
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer, OutputContainer
from av.filter import Graph

from core.media.process_limits import limit
from core.media.video_problems import Problem

LONG_SIDE, SHORT_SIDE, MAX_RATE = 1920, 1080, 60
MAX_PIXELS = 8192 * 4352
THREADS = 4  # in each stage, however large the machine: each holds frames of its own
POSTER_AT = 1  # seconds; the very first frame is often black
HDR_TRANSFERS = {16, 18}  # PQ and HLG, in which phones record
# Other formats, such as playlists, can name further files to read.
READING = {"format_whitelist": "mov,matroska", "protocol_whitelist": "file"}
# By the angle that the file says to turn it, anticlockwise.
UPRIGHT = {90: ["transpose=cclock"], 180: ["hflip", "vflip"], 270: ["transpose=clock"]}


class Unfit(Exception):
    pass


class Track:
    """The way of one stream's frames: through filters, into an encoder."""

    def __init__(self, graph: Graph, source: Any, filters: list[str], encoder: Any) -> None:
        graph.link_nodes(source, *(graph.add(*text.split("=", 1)) for text in filters)).configure()
        self.graph, self.encoder = graph, encoder

    def filtered(self, frame: Any) -> Iterator[Any]:
        self.graph.push(frame)
        try:
            while True:
                yield self.graph.pull()
        except (av.BlockingIOError, av.EOFError):
            return


def convert(source: str, target: str, poster: str, max_seconds: float) -> float:
    with _opened(source) as container:
        if _stated_seconds(container) > max_seconds + 1:
            raise Unfit(Problem.TOO_LONG)
        first = next(container.decode(_picture(container)), None)
    if first is None:
        raise Unfit(Problem.DAMAGED)
    with _opened(source) as container, av.open(target, "w", "mp4", {"movflags": "+faststart"}) as output:
        picture = _picture(container)
        tracks = {picture: _picture_track(picture, first, output)}
        if sound := next((stream for stream in container.streams.audio if stream.codec_context), None):
            tracks[sound] = _sound_track(sound, output)
        seconds = _pump(container, tracks, output, poster, max_seconds)
        # A file that was cut short still states its whole length.
        if seconds < _stated_seconds(container) * 0.9 - 0.5:
            raise Unfit(Problem.DAMAGED)
    return seconds


def _pump(
    container: InputContainer, tracks: dict[Any, Track], output: OutputContainer, poster: str, most: float
) -> float:
    start, seconds, still = Fraction(container.start_time or 0, av.time_base), 0.0, None

    def encode(track: Track, frame: Any) -> None:
        nonlocal still
        for ready in track.filtered(frame):
            if isinstance(ready, av.VideoFrame):
                ready.pict_type = av.video.frame.PictureType.NONE  # or the source's key frames are forced
                still = ready if still is None or ready.time <= POSTER_AT else still
            output.mux(track.encoder.encode(ready))

    for stream, frame in _frames(container, list(tracks)):
        frame.pts = (frame.pts or 0) - round(start / frame.time_base)
        seconds = max(seconds, float((frame.pts + (frame.duration or 0)) * frame.time_base))
        # A recording from a browser states no length.
        if seconds > most + 1:
            raise Unfit(Problem.TOO_LONG)
        encode(tracks[stream], frame)
    for track in tracks.values():
        encode(track, None)
        output.mux(track.encoder.encode(None))
    if still is None:
        raise Unfit(Problem.DAMAGED)
    still.to_image().save(poster, "PNG")
    return seconds


def _frames(container: InputContainer, streams: list[Any]) -> Iterator[tuple[Any, Any]]:
    """A few bad packets are passed over, as a player would."""
    bad = 0
    for count, packet in enumerate(container.demux(streams)):
        try:
            yield from ((packet.stream, frame) for frame in packet.decode())
        except av.FFmpegError as error:
            if isinstance(error, MemoryError) or (bad := bad + 1) > 3 + count / 50:
                raise


def _stated_seconds(container: InputContainer) -> float:
    # Matroska states where it ends, and need not start at zero.
    start = container.start_time or 0 if "matroska" in container.format.name else 0
    return ((container.duration or 0) - start) / av.time_base


def _opened(source: str) -> InputContainer:
    return av.open(source, container_options=READING, metadata_errors="ignore")


def _picture(container: InputContainer) -> Any:
    streams = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    if not streams or not streams[0].codec_context:
        raise Unfit(Problem.NO_PICTURE)
    if streams[0].width * streams[0].height > MAX_PIXELS:
        raise Unfit(Problem.TOO_WIDE)
    streams[0].thread_type, streams[0].thread_count = "AUTO", THREADS
    streams[0].codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    return streams[0]


def _picture_track(stream: Any, first: av.VideoFrame, output: OutputContainer) -> Track:
    sides = first.width * (stream.sample_aspect_ratio or 1), first.height
    shrink = min(1, LONG_SIDE / max(sides), SHORT_SIDE / min(sides))
    width, height = (max(2, round(side * shrink / 2) * 2) for side in sides)  # H.264 needs even sides
    turn = round(first.rotation / 90) * 90 % 360
    # A screen recording has a low average and quick stretches. A huge rate is only a time base.
    rates = [rate for rate in (stream.average_rate, stream.guessed_rate) if rate and rate <= 240]
    rate = Fraction(min(max(*rates, 10), MAX_RATE) if rates else 30).limit_denominator(1001)
    colours = "out_color_matrix=bt709:out_range=tv"
    if first.color_trc in HDR_TRANSFERS:
        colours += ":out_transfer=bt709:out_primaries=bt709:intent=perceptual"
    filters = [
        f"fps={rate}:start_time=0:eof_action=pass",
        f"scale={width}:{height}:{colours}",
        "format=yuv420p",
    ]

    # A key frame every two seconds makes seeking quick.
    options = {
        "preset": "veryfast",
        "crf": "23",
        "maxrate": "6M",
        "bufsize": "12M",
        "g": str(round(rate * 2)),
    }
    encoder = output.add_stream("libx264", rate, options)
    encoder.width, encoder.height = (height, width) if turn % 180 else (width, height)
    context = encoder.codec_context
    context.thread_count = THREADS
    context.colorspace = context.color_primaries = context.color_trc = context.color_range = 1  # BT.709, TV
    source = (graph := _graph()).add(
        "buffer",
        f"video_size={first.width}x{first.height}:pix_fmt={first.format.name}:time_base={stream.time_base}"
        f":colorspace={first.colorspace}:range={first.color_range}",
    )
    return Track(graph, source, [*filters, *UPRIGHT.get(turn, []), "setsar=1", "buffersink"], encoder)


def _sound_track(stream: Any, output: OutputContainer) -> Track:
    encoder = output.add_stream("aac", 48_000, layout="stereo", bit_rate=128_000)
    filters = ["aresample=48000:async=1:first_pts=0", "aformat=fltp:48000:stereo", "abuffersink"]
    return Track(graph := _graph(), graph.add_abuffer(template=stream), filters, encoder)


def _graph() -> Graph:
    graph = Graph()
    graph.threads = THREADS
    return graph


if __name__ == "__main__":
    os.nice(10)  # readers come first
    limit(resource.RLIMIT_DATA, int(sys.argv[5]))
    try:
        print(convert(sys.argv[1], sys.argv[2], sys.argv[3], float(sys.argv[4])))
    except Unfit as unfit:
        print(unfit.args[0])
    except MemoryError:
        print(Problem.TOO_COSTLY)
    except av.FFmpegError as error:
        if isinstance(error, OSError):  # such as a full disk, which says nothing about the video
            raise
        print(Problem.DAMAGED)
