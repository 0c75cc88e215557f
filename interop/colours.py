"""Reddit's flair has any colour, and ours one of a few names."""

import colorsys
import re

from communities.models import Colour

VALUES: dict[str, str] = {
    Colour.GREY: "#dadada",
    Colour.RED: "#ff585b",
    Colour.AMBER: "#ffb000",
    Colour.GREEN: "#46d160",
    Colour.TEAL: "#0dd3bb",
    Colour.BLUE: "#24a0ed",
    Colour.VIOLET: "#9e8dff",
}


def nearest_colour(value: str) -> str:
    """By hue. Anything but a hex value, such as `transparent`, is grey."""
    hue, saturation = _hue_and_saturation(value)
    if saturation < 0.15:
        return Colour.GREY
    gaps = {
        name: abs(_hue_and_saturation(one)[0] - hue) for name, one in VALUES.items() if name != Colour.GREY
    }
    return min(gaps, key=lambda name: min(gaps[name], 1 - gaps[name]))


def _hue_and_saturation(value: str) -> tuple[float, float]:
    match = re.fullmatch("#?([0-9a-f]{6}|[0-9a-f]{3})", value.strip().lower())
    digits = match[1] if match else "000"
    hue, saturation, _ = colorsys.rgb_to_hsv(
        *bytes.fromhex(digits if len(digits) == 6 else re.sub("(.)", r"\1\1", digits))
    )
    return hue, saturation
