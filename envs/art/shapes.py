"""The vector description that every card is drawn in. Y points down, and angles turn clockwise in degrees."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

WIDTH, HEIGHT = 100, 150  # of a card
INK, PAPER, WHITE = "#2b2320", "#fbf5e6", "#ffffff"
RED, GOLD, GREEN, BROWN = "#c62f2f", "#f2b632", "#3f7d3a", "#6b4528"

_KAPPA = 0.5523  # the handle length with which four cubic curves make a circle
_LETTER_WIDTH = 0.7  # of bold DejaVu Sans, in ems; other sans-serif fonts are narrower

Point = tuple[float, float]


class Shape(NamedTuple):
    steps: tuple[tuple[str, tuple[Point, ...]], ...]  # SVG's M, L, Q, C and Z, with their points
    fill: str | None
    stroke: str | None
    width: float


class Label(NamedTuple):
    text: str
    x: float  # of its middle
    y: float  # of its baseline
    size: float
    fill: str


Drawing = list[Shape | Label]


def shape(path: str, fill: str | None, stroke: str | None = None, width: float = 1) -> Drawing:
    """An SVG path of absolute M, L, Q, C and Z commands, each of which may repeat its points."""
    steps: list[tuple[str, tuple[Point, ...]]] = []
    for command, text in re.findall(r"([MLQCZ])([^MLQCZ]*)", path):
        numbers = [float(word) for word in text.split()]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
        each = {"Q": 2, "C": 3}.get(command, 1)
        steps += [(command, tuple(points[at : at + each])) for at in range(0, len(points) or 1, each)]
    return [Shape(tuple(steps), fill, stroke, width)]


def line(path: str, colour: str, width: float = 1.5) -> Drawing:
    return shape(path, None, colour, width)


def label(text: str, x: float, y: float, size: float, fill: str = INK, room: float = WIDTH) -> Drawing:
    """Centred text, made smaller if it would be wider than `room`."""
    return [Label(text, x, y, round(min(size, room / (_LETTER_WIDTH * max(len(text), 1))), 1), fill)]


def placed(
    drawing: Drawing, x: float, y: float, scale: float = 1, angle: float = 0, flip: bool = False
) -> Drawing:
    """A drawing mirrored, scaled and turned about its origin, which then moves to (x, y)."""
    cos, sin = scale * math.cos(math.radians(angle)), scale * math.sin(math.radians(angle))

    def moved(across: float, down: float) -> Point:
        across = -across if flip else across
        return x + across * cos - down * sin, y + across * sin + down * cos

    return [
        Label(part.text, *moved(part.x, part.y), part.size * scale, part.fill)
        if isinstance(part, Label)
        else part._replace(
            steps=tuple((command, tuple(moved(*p) for p in points)) for command, points in part.steps),
            width=part.width * scale,
        )
        for part in drawing
    ]


def together(drawings: Iterable[Drawing]) -> Drawing:
    return [part for drawing in drawings for part in drawing]


def around(drawing: Drawing, count: int, x: float = 0, y: float = 0, start: float = 0) -> Drawing:
    """Copies turned evenly about (x, y)."""
    return together(placed(drawing, x, y, angle=start + 360 * i / count) for i in range(count))


def oval(
    x: float, y: float, a: float, b: float, fill: str | None, stroke: str | None = None, angle: float = 0
) -> Drawing:
    c, d = a * _KAPPA, b * _KAPPA
    path = f"M{a} 0 C{a} {d} {c} {b} 0 {b} {-c} {b} {-a} {d} {-a} 0 {-a} {-d} {-c} {-b} 0 {-b}"
    return placed(shape(f"{path} {c} {-b} {a} {-d} {a} 0 Z", fill, stroke, 0.8), x, y, angle=angle)


def dot(x: float, y: float, radius: float, fill: str | None, stroke: str | None = None) -> Drawing:
    """A circle about (x, y)."""
    return oval(x, y, radius, radius, fill, stroke)


def dots(points: Iterable[Point], radius: float, fill: str, stroke: str | None = None) -> Drawing:
    return together(dot(x, y, radius, fill, stroke) for x, y in points)


def box(
    x: float, y: float, w: float, h: float, fill: str | None, stroke: str | None = None, r: float = 0
) -> Drawing:
    """A rectangle with its top left corner at (x, y). `r` is the radius of its corners."""
    path = f"M{r} 0 L{w - r} 0 Q{w} 0 {w} {r} L{w} {h - r} Q{w} {h} {w - r} {h} L{r} {h} Q0 {h} 0 {h - r}"
    return placed(shape(f"{path} L0 {r} Q0 0 {r} 0 Z", fill, stroke, 1.2), x, y)


def leaf(
    x: float, y: float, angle: float, length: float, breadth: float, fill: str, stroke: str | None = None
) -> Drawing:
    """A pointed leaf or petal that grows from (x, y); upward at angle 0."""
    path = f"M0 0 Q{breadth} {-length * 0.4} 0 {-length} Q{-breadth} {-length * 0.4} 0 0 Z"
    return placed(shape(path, fill, stroke, 0.7), x, y, angle=angle)


def blossom(
    x: float, y: float, radius: float, petals: int, fill: str, heart: str = GOLD, stroke: str | None = None
) -> Drawing:
    petal = oval(0, -radius * 0.55, radius * min(0.42, 2 / petals), radius * 0.47, fill, stroke)
    return around(petal, petals, x, y) + dot(x, y, radius * 0.24, heart)


def star(x: float, y: float, outer: float, inner: float, points: int, fill: str) -> Drawing:
    turns = [(inner if i % 2 else outer, math.pi * i / points) for i in range(2 * points)]
    first, *rest = (f"{x + r * math.sin(turn):.2f} {y - r * math.cos(turn):.2f}" for r, turn in turns)
    return shape(f"M{first} L{' '.join(rest)} Z", fill)


def snowflake(x: float, y: float, radius: float, colour: str) -> Drawing:
    arm = line("M0 0 L0 -10 M-3 -8.5 L0 -5.5 3 -8.5", colour, 1.4)
    return placed(around(arm, 6), x, y, radius / 10)


def tint(colour: str, share: float) -> str:
    """This share of a colour, mixed into the paper's."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(PAPER[1:]), strict=True)
    return "#" + bytes(round(share * own + (1 - share) * paper) for own, paper in pairs).hex()
