"""Drawings as pixels, by matplotlib's Agg renderer, which needs no display."""

from functools import cache
from pathlib import Path as FilePath

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image, ImageDraw, ImageFont

from sunwise.envs.art.shapes import HEIGHT, WIDTH, Drawing, Label, Shape

_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3, "C": Path.CURVE4, "Z": Path.CLOSEPOLY}
_OVERSAMPLING = 3  # lets labels fall between pixels


@cache
def font(size: float, bold: bool = True) -> ImageFont.FreeTypeFont:
    """matplotlib's own DejaVu, which has Cyrillic, so that no system font is needed."""
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(FilePath(matplotlib.get_data_path(), "fonts", "ttf", name), size)


def _paint(renderer: RendererAgg, part: Shape, transform: Affine2D, scale: float) -> None:
    marked = [(point, _CODES[command]) for command, points in part.steps for point in points or [(0, 0)]]
    pen = renderer.new_gc()
    pen.set_snap(False)
    pen.set_capstyle("round")
    pen.set_linewidth(part.width * scale if part.stroke else 0)
    pen.set_foreground(part.stroke or "none")
    path = Path([point for point, _ in marked], [code for _, code in marked])
    renderer.draw_path(pen, path, transform, to_rgba(part.fill) if part.fill else None)


def rasterise(drawing: Drawing, width: int) -> Image.Image:
    """A card as an RGBA image of this width, with its labels on top."""
    size = width, width * HEIGHT // WIDTH
    scale = _OVERSAMPLING * width / WIDTH
    renderer = RendererAgg(_OVERSAMPLING * size[0], _OVERSAMPLING * size[1], 72)
    transform = Affine2D().scale(scale, -scale).translate(0, _OVERSAMPLING * size[1])
    for part in drawing:
        if isinstance(part, Shape):
            _paint(renderer, part, transform, scale)
    image = Image.fromarray(np.array(renderer.buffer_rgba()))
    pen = ImageDraw.Draw(image)
    for part in drawing:
        if isinstance(part, Label):
            text = " ".join(part.text.split())
            pen.text((part.x * scale, part.y * scale), text, part.fill, font(part.size * scale), "ms")
    return image.resize(size, Image.Resampling.LANCZOS)
