"""Colours as users write them."""

import re

HEX_COLOR = re.compile(r"#(?:[0-9a-fA-F]{2}){3,4}")


def parse_hex(text: str) -> tuple[float, float, float, float]:
    """The channels of a `HEX_COLOR`, from 0 to 1 and still encoded as sRGB."""
    red, green, blue, alpha = (level / 255 for level in bytes.fromhex(text[1:].ljust(8, "f")))
    return red, green, blue, alpha
