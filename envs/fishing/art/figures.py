"""The special cards of «Цвета года». A figure is centred on the origin, and reaches about 36 from it."""

from collections.abc import Callable
from functools import partial

from sunwise.envs.art.shapes import (
    BROWN,
    GOLD,
    INK,
    RED,
    WHITE,
    Drawing,
    around,
    box,
    dot,
    dots,
    label,
    leaf,
    line,
    oval,
    placed,
    shape,
    snowflake,
    star,
    together,
)


def _eye(x: float, y: float) -> Drawing:
    return dot(x, y, 2.3, WHITE) + dot(x - 0.3, y, 1.5, INK)


def bird(breast: str, wing: str, cap: str, cheek: str | None = None) -> Drawing:
    perch = line("M-30 28 Q0 22 30 27", BROWN, 3) + line("M-6 16 L-7 25 M3 16 L2 24", INK, 1.4)
    tail = shape("M12 4 L38 12 35 19 8 14 Z", cap) + shape("M-25 -21 L-35 -16 -25 -13 Z", INK)
    body = oval(-3, 1, 22, 17, breast, INK, 25) + dot(-15, -17, 12, cap)
    face = (oval(-13, -12, 7.5, 4.8, cheek) if cheek else []) + _eye(-19, -20)
    feathers = shape("M-6 -10 Q16 -16 27 10 Q0 14 -6 -10 Z", wing, INK, 0.8)
    return perch + tail + body + face + feathers + line("M5 -4 L9 4 M11 -3 L15 5", WHITE, 1.3)


def _nightingale() -> Drawing:
    note = oval(0, 0, 3, 2.3, INK) + line("M2.5 0 L2.5 -10 7 -7", INK, 1.2)
    return bird("#e6d3ae", "#8a5a32", "#9c6b3d") + placed(note, 6, -24) + placed(note, 19, -19)


def _maslenitsa() -> Drawing:
    straw = together(
        leaf(x, -6, turn + a, 14, 4, GOLD, BROWN) for x, turn in ((-22, -90), (22, 90)) for a in (-25, 0, 25)
    )
    dress = shape("M-7 -13 L7 -13 24 34 Q0 40 -24 34 Z", RED, INK, 0.8) + line("M0 -10 L0 35", GOLD, 3)
    hem = line("M-20 28 Q0 34 20 28", GOLD, 2.5) + dots([(-9, 18), (9, 18), (-6, 6), (6, 6)], 2, WHITE)
    head = around(leaf(0, -8, 0, 11, 6, GOLD, "#c9821a"), 12, 0, -22) + dot(0, -22, 10.5, "#ffe6bd", BROWN)
    face = dots([(-4, -24), (4, -24)], 1.2, INK) + dots([(-6.5, -20), (6.5, -20)], 2, "#ef8a80")
    sleeves = box(-24, -11, 48, 10, WHITE, INK, 3)
    return straw + sleeves + dress + hem + head + face + line("M-3 -18 Q0 -15 3 -18", RED, 1.1)


def _drop(x: float, y: float, scale: float) -> Drawing:
    return placed(shape("M0 -8 C10 4 4 7 0 7 C-4 7 -10 4 0 -8 Z", "#2f86c9", WHITE, 0.8), x, y, scale)


def _thaw() -> Drawing:
    icicles = together(
        shape(f"M{x - 6} -28 L{x} {tip} {x + 6} -28 Z", "#e3f4ff", "#2f6f9f", 1)
        for x, tip in ((-24, -4), (-12, 10), (0, -8), (12, 16), (24, 0))
    )
    eave = box(-33, -34, 66, 8, BROWN, r=2) + shape(
        "M-33 -32 Q-30 -42 0 -39 Q30 -42 33 -32 Z", WHITE, "#7ea3bd"
    )
    return icicles + eave + _drop(-12, 22, 0.9) + _drop(12, 29, 1) + _drop(25, 12, 0.7) + _drop(-24, 7, 0.6)


def _birch_sap() -> Drawing:
    trunk = box(-30, -36, 19, 72, WHITE, INK, 2)
    marks = line("M-29 -26 L-21 -26 M-12 -8 L-19 -8 M-29 6 L-22 6 M-12 24 L-20 24", INK, 2.5)
    jar = shape("M-3 2 L23 2 22 7 Q33 18 24 35 L-4 35 Q-13 18 -2 7 Z", "#c2622d", INK, 1)
    pattern = line("M-5 21 L0 16 5 21 10 16 15 21 20 16 25 21", "#ffe6bd", 1.8)
    spout = line("M-13 -24 L8 -19", BROWN, 3.5) + _drop(10, -9, 0.75)
    return trunk + marks + jar + oval(10, 2, 13, 3, "#bfe3f5", INK) + pattern + spout


def _solstice() -> Drawing:
    rays = star(0, 0, 38, 20, 12, "#e2571e") + placed(star(0, 0, 33, 20, 12, GOLD), 0, 0, angle=15)
    face = line("M-12 -4 Q-8 -9 -4 -4 M4 -4 Q8 -9 12 -4 M-7 7 Q0 14 7 7", "#8a3510", 1.8)
    return rays + dot(0, 0, 21, "#ffd95e", "#e2571e") + dots([(-13, 4), (13, 4)], 3.4, "#f59a5c") + face


def _grasshopper() -> Drawing:
    green, dark = "#74b72e", "#27561b"
    legs = line(
        "M-16 8 L-22 16 -26 24 M-6 10 L-8 18 -3 24 M-26 -10 Q-26 -30 -6 -34 M-28 -10 Q-36 -24 -26 -36",
        dark,
        1.6,
    )
    body = leaf(-18, 1, 98, 54, 20, green, dark) + oval(-14, 1, 9, 8, green, dark)
    head = oval(-26, -2, 7.5, 10, green, dark, 15) + _eye(-27, -5)
    thigh = leaf(0, 9, 33, 38, 11, "#a5d24a", dark) + line("M20 -22 L28 23 35 24", dark, 2)
    return legs + body + line("M-6 1 L30 8", dark, 0.8) + head + thigh


def _bee() -> Drawing:
    wings = oval(2, -20, 9, 17, "#e9f6ff", INK, -8) + oval(15, -15, 7, 14, "#e9f6ff", INK, 35)
    body = shape("M26 3 L36 8 26 11 Z", INK) + oval(4, 6, 24, 15, GOLD, INK)
    stripes = line("M-5 -6 Q-1 6 -5 18 M6 -6.5 Q10 6 6 18.5 M17 -4 Q20 6 17 16", INK, 4.5)
    feelers = line("M-24 -4 Q-25 -15 -32 -17 M-20 -5 Q-18 -16 -22 -22 M-8 19 L-11 27 M4 21 L3 28", INK, 1.4)
    return wings + body + stripes + feelers + dot(-22, 4, 10, INK) + _eye(-25, 2)


def _hive() -> Drawing:
    coils = [(22, 29), (11, 28), (0, 25), (-11, 20), (-21, 12)]
    skep = together(box(-half, y - 6, 2 * half, 12, "#eab041", BROWN, 6) for y, half in coils)
    door = shape("M-7 28 Q-7 12 0 12 Q7 12 7 28 Z", INK) + box(-33, 28, 66, 6, BROWN, r=2)
    return skep + door + placed(_bee(), 24, -27, 0.3) + placed(_bee(), -25, -22, 0.26, flip=True)


def boar() -> Drawing:
    hide = "#5a4033"
    legs = line("M-12 12 L-14 27 M-3 14 L-2 27 M16 12 L14 27 M25 8 L28 27", "#3a2920", 5)
    outline = (
        "M-36 3 L-20 -12 -14 -19 -9 -18 -5 -23 0 -19 5 -23 9 -18 Q34 -18 32 4 Q30 20 4 19 Q-18 20 -35 12 Z"
    )
    body = shape(outline, hide, INK) + line("M31 -4 Q39 -8 36 3", INK, 1.5)
    head = oval(-35, 7.5, 3, 5.5, "#d99a8c", INK) + leaf(-14, -9, 15, 15, 9, "#3a2920") + _eye(-21, -2)
    tusk = shape("M-23 13 Q-32 11 -29 0 Q-28 8 -22 9 Z", WHITE)
    return legs + body + head + tusk + line("M2 -8 L6 -2 M11 -8 L15 -2 M19 -6 L23 0", "#8a6a55", 1.3)


def _fox() -> Drawing:
    fur = "#e2691e"
    tail = shape("M4 34 Q44 36 32 -10 Q14 2 18 20 Z", fur, INK, 0.8)
    tail += shape("M32 -10 Q36 4 35 10 L29 5 26 10 19 7 Q22 -3 32 -10 Z", WHITE, INK, 0.8)
    body = shape("M-18 -6 Q-28 20 -22 34 L12 34 Q20 12 0 -8 Z", fur, INK, 0.8) + leaf(
        -9, -4, 180, 28, 17, WHITE
    )
    head = shape("M-29 -12 L-26 -38 -15 -27 -3 -27 8 -38 11 -12 -9 3 Z", fur, INK, 0.8)
    cheeks = shape("M-29 -12 Q-15 -15 -9 1 Q-3 -15 11 -12 L-9 3 Z", WHITE)
    ears = shape("M-25 -33 L-19 -26 -25 -23 Z M7 -33 L1 -26 7 -23 Z", INK)
    face = dots([(-16, -16), (-2, -16)], 1.8, INK) + dot(-9, 1, 2.6, INK)
    return tail + body + line("M-15 26 L-15 33 M-4 26 L-4 33", INK, 4) + head + cheeks + ears + face


def _first_snow() -> Drawing:
    small = together(snowflake(x, y, 6, WHITE) for x, y in ((-28, 30), (29, -29), (30, 29)))
    return dot(0, 0, 33, "#3f6a94") + snowflake(0, 0, 27, WHITE) + small


def _hare() -> Drawing:
    fur = "#f1eee8"
    ears = together(
        leaf(x, -12, turn, 29, 13, fur, INK) + leaf(x, -16, turn, 19, 5, "#eaa9a9")
        for x, turn in ((-13, 28), (-18, 2))
    )
    body = dot(30, 20, 6, WHITE, INK) + oval(6, 14, 24, 18, fur, INK, 15) + line("M20 10 Q4 8 7 27", INK, 0.8)
    paws = oval(8, 31, 14, 4, fur, INK) + oval(-14, 30, 7, 4, fur, INK)
    head = oval(-19, -4, 14, 11, fur, INK, -20) + dot(-22, -7, 2, INK) + dot(-32, 0, 1.8, "#c9656b")
    return ears + body + paws + head


def bark(month: int) -> Drawing:
    """A scroll: written on in the first three months, and with an initial in the last ones."""
    scroll = box(-17, -29, 34, 58, "#f3e2bb", BROWN) + box(-20, -35, 40, 8, "#d9b982", BROWN, 4)
    scroll += box(-20, 27, 40, 8, "#d9b982", BROWN, 4)
    if month <= 3:
        script = "M-11 0 L-8 -4 -6 0 -3 -4 -1 0 M3 -4 L3 0 6 -4 8 0 11 -3"
        return scroll + together(placed(line(script, RED, 1.5), 0, y) for y in (-16, -4, 8, 20))
    if month in (9, 10, 12):
        initial = label({9: "А", 10: "Б", 12: "В"}[month], 0, 9, 25, WHITE)
        return scroll + box(-14, -17, 28, 34, "#27509b", GOLD, 2) + initial
    return scroll + line("M-16 -17 L-8 -17 M16 -6 L7 -6 M-16 6 L-10 6 M16 17 L9 17", BROWN, 1.5)


FIGURES: dict[int, Callable[[], Drawing]] = {  # by card id
    0: partial(bird, "#f4d23c", "#5f8296", INK, WHITE),
    4: _maslenitsa,
    8: _thaw,
    12: _birch_sap,
    16: _nightingale,
    20: _solstice,
    24: _grasshopper,
    28: _hive,
    29: _bee,
    32: boar,
    36: _fox,
    40: _first_snow,
    41: _hare,
    44: partial(bird, "#e0402f", "#6c7683", INK),
}
