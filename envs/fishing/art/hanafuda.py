"""The suits and special cards of Koi-Koi, to the measures of `plants` and `figures`."""

from collections.abc import Callable
from functools import partial

from sunwise.envs.art.plants import DARK, LIGHT, maple_leaf
from sunwise.envs.art.shapes import (
    BROWN,
    GOLD,
    GREEN,
    INK,
    RED,
    WHITE,
    Drawing,
    around,
    blossom,
    box,
    dot,
    dots,
    leaf,
    line,
    oval,
    placed,
    shape,
    together,
)
from sunwise.envs.fishing.art.figures import bird, boar

PURPLE, PINK = "#6f4bb0", "#f6b3c6"


def _pine() -> Drawing:
    tuft = shape("M-20 4 Q-22 -9 -10 -9 Q0 -20 10 -9 Q22 -9 20 4 Z", DARK)
    tuft += line("M0 2 L0 -10 M-3 2 L-11 -5 M3 2 L11 -5", LIGHT, 1)
    trunk = line("M0 -2 Q-12 -26 2 -44 Q10 -58 0 -74 M-4 -26 L16 -32 M2 -46 L-16 -52", BROWN, 5)
    return trunk + together(placed(tuft, x, y) for x, y in ((17, -32), (-17, -52), (4, -75)))


def _blossoming(colour: str, heart: str, wood: str, spots: list[tuple[int, int]], radius: int) -> Drawing:
    bough = line("M0 -2 L-5 -26 6 -48 2 -80 M-5 -26 L-24 -44 M6 -48 L25 -62", wood, 3.2)
    return bough + together(blossom(x, y, radius, 5, colour, heart, "#8f2740") for x, y in spots)


def _wisteria() -> Drawing:
    raceme = together(
        oval(side * (5.5 - i * 0.7), 8 * i, 5.5 - i * 0.45, 4.6, (PURPLE, "#a58bdb")[(i + side) % 3 % 2])
        for i in range(7)
        for side in (-1, 1)
    )
    leaves = together(leaf(x, -80, angle, 15, 7, GREEN) for x in (-22, -4, 14) for angle in (55, 125))
    bunches = together(placed(raceme, x, y) for x, y in ((-23, -68), (0, -56), (23, -70)))
    return line("M-34 -78 Q0 -86 34 -80 M0 -82 L0 -56", BROWN, 2) + leaves + bunches


def _iris() -> Drawing:
    blades = together(
        leaf(x, 0, a, size, 8, GREEN) for x, a, size in ((-4, -24, 68), (4, 24, 66), (0, 9, 50))
    )
    falls = together(
        leaf(0, -62, a, 26, 19, "#3f46a8") + leaf(0, -62, a, 14, 4, GOLD) for a in (-112, 112, 180)
    )
    standards = together(leaf(0, -62, angle, 27, 12, "#7f79d6", "#3f46a8") for angle in (-26, 26, 0))
    return blades + line("M0 0 L0 -60", DARK, 2.4) + standards + falls


def _peony() -> Drawing:
    leaves = together(leaf(0, -16, angle, 34, 17, DARK) for angle in (-100, -62, 62, 100))
    rings = ((30, 8, "#b51f3f"), (22, 7, "#de4a68"), (13, 5, "#f58ea2"))
    bloom = together(blossom(0, -56, radius, petals, fill, GOLD, "#7d1028") for radius, petals, fill in rings)
    return line("M0 0 L0 -30", DARK, 2.5) + leaves + bloom


def _bush_clover() -> Drawing:
    spots = [(1, -22), (3, -38), (8, -53), (16, -66), (26, -74)]
    leaves = together(oval(x - 6, y - 2, 5.5, 3.4, GREEN, angle=35) for x, y in spots)
    spray = line("M0 0 Q0 -62 30 -76", BROWN, 1.3) + leaves
    spray += together(oval(x + 5, y + 2, 5, 3.2, "#b8326e", angle=-20) for x, y in spots)
    return placed(spray, 3, 0) + placed(spray, -6, 0, 0.92, flip=True)


def _pampas() -> Drawing:
    plume = line("M0 0 Q0 -36 10 -56", "#8a7440", 1.3) + leaf(7, -48, 32, 28, 10, "#fff8e0", "#8a7440")
    plumes = together(placed(plume, x, -14, 1, angle) for x, angle in ((-20, -16), (-6, -5), (8, 3)))
    hill = shape("M-38 0 L-38 -14 Q0 -50 38 -14 L38 0 Z", "#37383f")
    return plumes + hill + line("M-22 -5 L-19 -16 M-8 -8 L-6 -22 M7 -6 L10 -20 M22 -4 L25 -13", "#a9a58f", 1)


def _chrysanthemum() -> Drawing:
    head = blossom(0, 0, 22, 16, GOLD, GOLD, "#b5701a") + blossom(0, 0, 13, 12, "#ffdc73", RED, "#b5701a")
    leaves = together(leaf(0, y, angle, 28, 17, DARK) for y, angle in ((-6, -66), (-4, 72), (-24, -58)))
    stems = line("M0 0 L-8 -60 M0 -10 L20 -38", DARK, 2.2)
    return stems + leaves + placed(head, -9, -67) + placed(head, 20, -38, 0.72)


def _maple() -> Drawing:
    spots = [(-16, -26, -40, RED), (14, -36, 42, "#e8821e"), (-4, -58, -8, "#a81e28")]
    twig = line("M0 0 Q2 -30 -3 -54 M0 -12 L-12 -22 M0 -22 L11 -32", INK, 1.8)
    return twig + together(placed(maple_leaf(colour), x, y, 0.68, angle) for x, y, angle, colour in spots)


def _willow() -> Drawing:
    strand = line("M0 0 Q3 28 0 56", DARK, 1)
    strand += together(leaf(1, 9 * i, 180 + (-1) ** i * 26, 15, 6, GREEN) for i in range(7))
    strands = together(placed(strand, x, y) for x, y in ((-26, -76), (-9, -84), (9, -82), (26, -72)))
    return line("M-34 -72 Q0 -98 34 -68", BROWN, 3) + strands


def _paulownia() -> Drawing:
    blade = leaf(0, 0, 0, 30, 32, "#2f5148", INK) + line("M0 0 L0 -24 M0 -6 L8 -15 M0 -6 L-8 -15", LIGHT, 0.9)
    spike = line("M0 0 L0 -40", BROWN, 1.4) + dot(0, -43, 4, PURPLE)
    spike += dots([(x, y) for y in (-15, -25, -35) for x in (-5, 5)], 4, "#9a7bd1", PURPLE)
    spikes = together(placed(spike, x, y, 1, x) for x, y in ((-10, -32), (10, -32), (0, -42)))
    return spikes + together(placed(blade, 0, -31, 1, angle) for angle in (-105, 105, 180))


def _crane() -> Drawing:
    body = shape("M14 -2 L35 16 10 14 Z", INK) + oval(2, 5, 20, 12, WHITE, INK, 15)
    neck = line("M-13 0 Q-24 -8 -15 -24", INK, 5) + line("M-20 -27 L-34 -22", "#b58a2a", 2)
    head = dot(-16, -27, 5, WHITE, INK) + oval(-16, -31, 3.5, 2, RED) + dot(-18, -27, 1, INK)
    legs = line("M-1 16 L-2 37 -7 37 M6 17 L12 26 4 30", INK, 1.4)
    return dot(15, -20, 17, RED) + legs + body + neck + head + line("M-6 3 Q6 12 18 8", INK, 0.8)


def _curtain() -> Drawing:
    cloth = shape("M-34 -20 Q0 -10 34 -20 L34 22 Q0 34 -34 22 Z", RED, INK)
    stripes = line("M-32 -7 Q0 3 32 -7 M-32 13 Q0 23 32 13", WHITE, 4)
    poles = line("M-34 -28 L-34 32 M34 -28 L34 32", INK, 2.5)
    return cloth + stripes + poles + dot(0, 7, 13, PURPLE, GOLD) + blossom(0, 7, 10, 5, PINK)


def _flying(colour: str, belly: str) -> Drawing:
    wings = shape("M-8 -2 Q-4 -26 20 -32 Q10 -16 10 0 Z M-6 4 Q0 24 20 28 Q10 16 10 2 Z", colour, INK, 0.8)
    tail = shape("M12 -3 L37 -7 25 2 37 10 12 6 Z", colour) + shape("M-26 -3 L-35 1 -26 3 Z", GOLD, INK, 0.5)
    body = oval(-2, 1, 20, 8, colour, INK) + oval(-7, 4, 13, 4, belly) + dot(-21, 0, 7, colour)
    return wings + tail + body + _glint(-23, -2)


def _glint(x: float, y: float) -> Drawing:
    return dot(x, y, 2, WHITE) + dot(x, y, 1, INK)


def _bridge() -> Drawing:
    planks = shape("M-35 18 L5 8 -15 -6 22 -20 35 -14 6 -4 30 12 -24 30 Z", "#d98a3a", INK)
    posts = line("M-24 30 L-24 37 M28 13 L28 26 M2 22 L2 32 M33 -13 L33 -2", BROWN, 3)
    return oval(0, 18, 37, 19, "#8fc1e3") + posts + planks + line("M-29 24 L17 10 M-4 -5 L28 -17", BROWN, 0.8)


def _butterflies() -> Drawing:
    def one(colour: str) -> Drawing:
        side = (
            oval(11, -7, 12, 8, colour, INK, -35) + oval(8, 8, 8, 6, colour, INK, 40) + dot(14, -9, 3, WHITE)
        )
        side += line("M0 -8 Q2 -16 6 -19", INK, 0.9)
        return side + placed(side, 0, 0, flip=True) + oval(0, 1, 2.2, 11, INK)

    return placed(one(GOLD), 12, -15, 1, 20) + placed(one("#4c8fd6"), -13, 18, 0.9, -22)


def _moon() -> Drawing:
    hill = shape("M-34 35 L-34 26 Q0 6 34 26 L34 35 Z", "#37383f")
    return box(-34, -36, 68, 71, RED, r=4) + dot(0, -9, 22, "#fffbe8") + hill


def _geese() -> Drawing:
    spots = (-16, -20), (17, -6), (-10, 18)
    return together(placed(_flying("#6a5a4c", WHITE), x, y, 0.54) for x, y in spots)


def _sake_cup() -> Drawing:
    bowl = box(-11, 16, 22, 9, "#8f1c1c", INK, 2) + shape("M-34 -6 Q-26 20 0 20 Q26 20 34 -6 Z", RED, INK)
    return (
        bowl
        + oval(0, -6, 34, 13, "#e4553f", INK)
        + oval(0, -4, 25, 8, "#ffe9b0")
        + blossom(0, -4, 6, 8, GOLD)
    )


def _deer() -> Drawing:
    coat = "#c4853f"
    legs = line("M-9 14 L-11 36 M-3 16 L-2 36 M18 14 L16 36 M24 10 L29 24 27 36", "#8a5624", 3)
    antlers = line(
        "M-17 -20 Q-14 -34 -4 -38 M-13 -30 L-5 -29 M-20 -20 Q-24 -30 -20 -39 M-22 -30 L-29 -34", BROWN, 1.8
    )
    body = oval(7, 8, 22, 11, coat) + line("M-9 5 L-17 -14", coat, 10) + leaf(26, 3, 50, 10, 6, WHITE, INK)
    head = oval(-22, -15, 10, 6, coat, angle=-20) + leaf(-15, -18, 65, 12, 7, "#8a5624")
    marks = dots([(-22, -17), (-31, -12)], 1.5, INK) + dots(
        [(0, 4), (8, 2), (16, 5), (5, 10), (13, 11)], 1.5, WHITE
    )
    return legs + antlers + body + head + marks


def _rain_man() -> Drawing:
    rain = line("M-32 -8 L-35 4 M-27 12 L-30 24 M33 -2 L30 10 M30 18 L27 30", "#3f6a94", 1.4)
    robe = shape("M-6 -2 L7 -2 20 20 13 21 16 36 -16 36 -12 21 -19 19 Z", RED, INK) + line(
        "M-11 19 L12 19", GOLD, 3
    )
    shade = shape("M-30 -17 Q0 -52 30 -17 Z", GOLD, INK)
    ribs = line("M0 -34 L-16 -17 M0 -34 L16 -17 M0 -37 L0 -17 M8 -17 L11 12", BROWN, 1.1)
    return rain + robe + dot(0, -8, 7, "#ffe6bd", INK) + dot(-3, -8, 1, INK) + shade + ribs


def _phoenix() -> Drawing:
    plumes = together(
        leaf(4, 6, angle, 36, 11, colour, INK) for angle, colour in ((95, GREEN), (120, GOLD), (145, PURPLE))
    )
    wing = together(leaf(0, 2, angle, 38, 13, "#e2571e", INK) for angle in (62, 40, 18))
    body = oval(-5, 6, 15, 10, RED, INK, 25) + line("M-14 1 Q-22 -6 -19 -18", RED, 7)
    crest = around(leaf(0, -4, 0, 8, 4, GOLD), 7, -20, -20) + shape(
        "M-24 -23 L-35 -18 -24 -16 Z", GOLD, INK, 0.6
    )
    return plumes + wing + body + crest + dot(-20, -20, 6, RED) + _glint(-22, -21)


def ribbon(month: int) -> Drawing:
    """The red set has a poem and the blue set has rings, so that neither goes by colour alone."""
    blue = month in (6, 9, 10)
    strip = shape("M-10 -36 L14 -34 Q6 0 14 34 L-10 36 Q-18 0 -10 -36 Z", "#27509b" if blue else RED, INK)
    if month <= 3:
        poem = (
            "M-5 -26 L6 -25 M1 -30 Q-6 -16 4 -17 M-6 -8 Q6 -10 -3 1 M2 -3 L4 2 M-5 9 L4 10 -4 17 Q6 20 0 27"
        )
        return strip + line(poem, WHITE, 1.8)
    return strip + together(dot(x, y, 5, None, WHITE) for x, y in ((0, -20), (-2, 0), (0, 20)) if blue)


SUITS = (
    _pine,
    partial(_blossoming, RED, GOLD, INK, [(-24, -46), (25, -62), (2, -78), (8, -34)], 11),
    partial(_blossoming, PINK, RED, BROWN, [(-23, -44), (23, -62), (-4, -76), (12, -34), (-14, -20)], 14),
    _wisteria, _iris, _peony, _bush_clover, _pampas, _chrysanthemum, _maple, _willow, _paulownia,
)  # fmt: skip

FIGURES: dict[int, Callable[[], Drawing]] = {  # by card id
    0: _crane,
    4: partial(bird, "#dfe08a", "#6d8a2e", "#7f9c36"),
    8: _curtain,
    12: partial(_flying, "#7b7f8c", WHITE),
    16: _bridge,
    20: _butterflies,
    24: boar,
    28: _moon,
    29: _geese,
    32: _sake_cup,
    36: _deer,
    40: _rain_man,
    41: partial(_flying, "#1f2c52", "#f0a070"),
    44: _phoenix,
}
