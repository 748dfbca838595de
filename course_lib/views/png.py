"""Encode pictures with a palette, which leaves a quarter as much to compress, send and store."""

import io
import zlib
from itertools import product

import numpy as np
from PIL import Image, ImageColor

from ..maths.symbols import Array
from .style import CLASS_COLOURS, CURVE_COLOURS, GREY, INK

QUICK_COLOURS = {colour.lower() for colour in (*CURVE_COLOURS, INK, GREY, "#000000", "#ffffff")}


def _shades(colour: str, count: int) -> Array:
    """From nearly white to the colour itself: what smoothed edges and tints are made of."""
    return np.linspace(255, ImageColor.getrgb(colour), count + 1)[1:]


_PALETTE = np.vstack(
    [
        list(product((255, 128, 0), repeat=3)),  # white first, then something near any colour at all
        _shades("black", 30),
        *(_shades(colour, 24 if colour in CLASS_COLOURS else 15) for colour in CURVE_COLOURS),
    ]
).round()
_NEAREST = np.full(64**3, -1, np.int16)  # for colours of six bits a channel; filled in as they are met


def _indices(colours: Array) -> Array:
    """The palette entries for pixels packed as little-endian RGBA."""
    keys = (colours >> 2 & 63) | (colours >> 4 & 63 << 6) | (colours >> 6 & 63 << 12)
    if (new := np.unique(keys[_NEAREST[keys] < 0])).size:
        levels = (new[:, None] >> np.array([0, 6, 12]) & 63) * (255 / 63)
        _NEAREST[new] = (np.square(_PALETTE).sum(axis=1) - 2 * levels @ _PALETTE.T).argmin(axis=1)
    return _NEAREST[keys]


class QuickEncoder:
    """Uses the course's own colours, and converts only the pixels that changed since the last picture."""

    def __init__(self) -> None:
        self._previous: Array = np.empty(0, "<u4")

    def encode(self, rgba: Array, compact: bool) -> bytes:
        pixels = rgba.reshape(-1).view("<u4")
        if pixels.size != self._previous.size:
            self._previous, self._indexed = np.full_like(pixels, 0xFFFFFFFF), np.zeros(pixels.size, np.uint8)
        changed = np.flatnonzero(pixels != self._previous)
        self._previous[changed] = colours = pixels[changed]
        self._indexed[changed] = _indices(colours)
        image = Image.fromarray(self._indexed.reshape(rgba.shape[:2]))
        image.putpalette(_PALETTE.astype(np.uint8).tobytes())
        return _saved(image) if compact else _saved(image, compress_level=1, compress_type=zlib.Z_RLE)


def encode_any_colours(rgba: Array) -> bytes:
    """Chooses a palette for this picture, which takes longer than all the rest of a slider move."""
    image = Image.fromarray(rgba).quantize(method=Image.Quantize.FASTOCTREE)
    # Quantising averages neighbouring colours, which would leave the paper faintly grey and translucent.
    image.putpalette([255 if level > 251 else level for level in image.getpalette("RGB") or []])
    return _saved(image)


def _saved(image: Image.Image, **settings: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "png", **settings)
    return file.getvalue()
