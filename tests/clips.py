"""Small videos. The left half of each frame is red, and the right half turns from black to blue."""

import io
import math
from array import array
from fractions import Fraction

import av
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

CODECS = {"mov": ("libx265", "pcm_s16le"), "mp4": ("libx264", "aac"), "webm": ("libvpx-vp9", "libopus")}
QUICKLY = {"libx265": {"x265-params": "log-level=none"}, "libvpx-vp9": {"deadline": "realtime"}}


def clip(format="mov", *, seconds=2, size=(160, 96), picture=True, sound=True, turn=0, muxing=None, **stream):
    """By default HEVC and PCM in a MOV, which no browser can be relied on to play."""
    codec = stream.pop("codec", CODECS[format][0])
    with av.open(buffer := io.BytesIO(), "w", format, muxing or {}) as output:
        output.metadata["location"] = output.metadata["title"] = "+51.5000-000.1000/"
        if picture:
            video = output.add_stream(codec, 10, QUICKLY.get(codec), width=size[0], height=size[1], **stream)
            if turn:
                video.set_display_rotation(turn)
        audio = output.add_stream(CODECS[format][1], 48_000, layout="mono") if sound else None
        for number in range(seconds * 10):
            if picture:
                image = Image.new("RGB", size, (0, 0, 255 * number // (seconds * 10)))
                image.paste("red", (0, 0, size[0] // 2, size[1]))
                output.mux(video.encode(av.VideoFrame.from_image(image)))
            if sound:
                output.mux(audio.encode(_tone(number)))
        for track in output.streams:
            output.mux(track.encode(None))
    return SimpleUploadedFile("IMG 0042.MOV", buffer.getvalue())


def _tone(number):
    frame = av.AudioFrame("s16", "mono", 4800)
    frame.planes[0].update(array("h", (int(8000 * math.sin(n * math.tau / 120)) for n in range(4800))))
    frame.sample_rate, frame.pts, frame.time_base = 48_000, number * 4800, Fraction(1, 48_000)
    return frame
