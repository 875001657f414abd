"""The twelve suits of «Цвета года». A sprig grows from the origin, up to 92 high and 38 to each side."""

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
    dot,
    dots,
    leaf,
    line,
    oval,
    placed,
    shape,
    together,
)

DARK, LIGHT = "#24573a", "#7db343"


def _berries(points: list[tuple[float, float]], radius: float, colour: str) -> Drawing:
    shine = radius / 3
    return together(
        dot(x, y, radius, colour, "#6e1420") + dot(x - shine, y - shine, radius / 4, "#ffd9d0")
        for x, y in points
    )


def _cranberry() -> Drawing:
    stems = line("M0 0 Q-4 -45 8 -84 M-1 -22 Q-22 -36 -25 -60 M-1 -34 Q22 -40 27 -56", BROWN, 1.8)
    spots = [(-1, -12, 60), (-1, -14, -65), (0, -50, -50), (2, -60, 50), (4, -70, -45), (8, -82, 25)]
    spots += [(-25, -58, -20), (-23, -52, 35), (26, -54, 15), (-20, -44, -75)]
    leaves = together(leaf(x, y, angle, 14, 8, DARK) for x, y, angle in spots)
    return stems + leaves + _berries([(-17, -26), (17, -30), (28, -39), (-9, -66), (19, -70)], 7, "#b5173a")


def _spruce() -> Drawing:
    bough = shape(
        "M0 -34 Q12 -12 34 -2 Q22 3 14 -1 Q7 5 0 1 Q-7 5 -14 -1 Q-22 3 -34 -2 Q-12 -12 0 -34 Z", DARK
    )
    bough += line("M-25 -5 Q-19 -3 -14 -6 Q-7 -1 0 -4 Q7 -1 14 -6 Q19 -3 25 -5", "#e9f3f2", 2)
    tiers = [(-12, 1.05), (-33, 0.85), (-52, 0.68), (-70, 0.6)]
    return line("M0 -2 L0 -16", BROWN, 6) + together(placed(bough, 0, y, scale) for y, scale in tiers)


def _snowdrop() -> Drawing:
    bell = together(leaf(0, 2, angle, 25, 11, WHITE, "#6b8796") for angle in (148, 212, 180))
    bell += oval(0, 1, 3.5, 4.5, GREEN)
    blades = together(leaf(0, 0, angle, size, 7, LIGHT) for angle, size in ((-32, 42), (28, 40), (-8, 52)))
    stems = line("M0 0 Q2 -60 -4 -82 Q-14 -96 -20 -78 M2 0 Q6 -40 10 -62 Q18 -76 23 -58", GREEN, 2.2)
    return blades + stems + placed(bell, -20, -77) + placed(bell, 23, -57, 0.9)


def _birch() -> Drawing:
    trunk = shape("M-8 0 Q-5 -45 -7 -90 L3 -90 Q6 -45 7 0 Z", WHITE, INK, 1)
    marks = "M-7 -12 L-1 -13 M6 -25 L0 -26 M-6 -39 L-1 -39 M4 -53 L0 -54 M-6 -66 L-2 -67 M3 -80 L-1 -80"
    twigs = line("M4 -60 Q26 -88 29 -38 M-6 -52 Q-28 -80 -29 -30", BROWN, 1.3)
    spots = [(15, -70, 175), (24, -65, 140), (28, -52, 205), (29, -39, 175), (-17, -62, 185)]
    spots += [(-25, -56, 220), (-28, -43, 150), (-29, -31, 185), (14, -71, 30), (-17, -63, -25)]
    return (
        twigs + trunk + line(marks, INK, 2.2) + together(leaf(*spot, 16, 12, LIGHT, GREEN) for spot in spots)
    )


def _lilac() -> Drawing:
    rows = [(-38, (-14, 0, 14)), (-49, (-20, -7, 7, 20)), (-61, (-13, 0, 13)), (-72, (-7, 7)), (-83, (0,))]
    shades = "#8d55b5", "#b183d4"
    flowers = together(
        blossom(x, y, 8.5, 4, shades[(i + j) % 2], "#fff2b8")
        for j, (y, xs) in enumerate(rows)
        for i, x in enumerate(xs)
    )
    leaves = leaf(0, -12, -68, 34, 22, GREEN) + leaf(0, -8, 70, 34, 22, DARK)
    return line("M0 0 L0 -40", BROWN, 2.5) + leaves + leaf(0, -28, 0, 60, 42, "#65398a") + flowers


def jasmine(flowers: int = 1) -> Drawing:
    """The rulebook tells June's valuable plain card by its two flowers."""
    spots = [(0, -8, -60), (0, -14, 62), (0, -30, -70), (0, -62, -25), (0, -60, 35), (0, -28, 75)]
    sprig = line("M0 0 Q-3 -35 0 -64", BROWN, 2) + together(leaf(*spot, 30, 13, GREEN) for spot in spots)
    heads = [(0, -54, 24)] if flowers == 1 else [(-16, -66, 19), (16, -40, 19)]
    return sprig + together(blossom(x, y, radius, 4, WHITE, GOLD, "#7f8f6a") for x, y, radius in heads)


def _sunflower() -> Drawing:
    stem = line("M0 0 L0 -50", GREEN, 3.5) + leaf(0, -6, -62, 34, 20, GREEN) + leaf(0, -10, 64, 32, 19, DARK)
    petals = around(leaf(0, -10, 0, 21, 10, GOLD, "#c9821a"), 14, 0, -60)
    seeds = around(dot(0, -9, 1.2, GOLD), 10, 0, -60) + around(dot(0, -4, 1.2, GOLD), 5, 0, -60)
    return stem + petals + dot(0, -60, 14, "#4d2c18") + seeds


def _buckwheat() -> Drawing:
    stems = line("M0 0 L0 -76 M0 -22 Q-20 -34 -23 -56 M0 -30 Q20 -38 23 -54", "#b23a48", 2)
    blade = shape("M0 0 Q-12 5 -10 -4 L0 -24 10 -4 Q12 5 0 0 Z", GREEN)
    spots = [(-7, 2, "#ef9db4"), (7, 2, "#ef9db4"), (0, -8, "#e7799b"), (0, 3, WHITE)]
    head = together(blossom(x, y, 7, 5, colour, "#b23a48", "#b8627d") for x, y, colour in spots)
    leaves = placed(blade, -6, -10, angle=-70) + placed(blade, 6, -16, angle=72)
    return stems + leaves + together(placed(head, x, y) for x, y in ((0, -76), (-23, -55), (23, -52)))


def _chestnut() -> Drawing:
    finger = shape("M0 0 C5 -14 15 -32 0 -42 C-15 -32 -5 -14 0 0 Z", "#8f9a2c", "#566018", 0.8)
    finger += line("M0 -2 L0 -36", "#566018", 0.7)
    fan = ((-88, 0.75), (88, 0.75), (-44, 0.95), (44, 0.95), (0, 1))
    hand = together(placed(finger, 0, -50, scale, angle) for angle, scale in fan)
    husk = around(leaf(0, -9, 0, 7, 4, GREEN), 14, -16, -18) + dot(-16, -18, 11.5, LIGHT)
    nuts = oval(-16, -18, 6, 9, "#6e3414") + dot(18, -13, 10, "#7c3a16") + oval(20, -17, 5, 3.5, "#e0bd8c")
    return line("M0 -50 Q3 -25 0 0", BROWN, 2) + hand + husk + nuts


def maple_leaf(colour: str) -> Drawing:
    half = "M0.3 0 L14 3 12 -2 27 -13 22 -15 25 -26 15 -23 13 -28 6 -20 10 -38 5 -35 0 -46 -0.3 0 Z"
    side = shape(half, colour) + line("M0 -2 L18 -18 M0 10 L0 -36", "#7a2412", 0.9)
    return side + placed(side, 0, 0, flip=True)


def _maple() -> Drawing:
    twig = line("M0 0 Q-2 -20 4 -38", BROWN, 2)
    low = placed(maple_leaf(GOLD), -8, -16, 0.62, -62) + placed(maple_leaf("#e8821e"), 8, -14, 0.6, 66)
    return twig + low + placed(maple_leaf("#d1401f"), 4, -44, 1.05, 4)


def _oak() -> Drawing:
    half = "M0.3 0 Q12 -4 6 -12 Q20 -16 9 -25 Q22 -33 8 -38 Q11 -50 0 -52 L-0.3 0 Z"
    side = shape(half, "#a06a26") + line("M0 0 L0 -45 M0 -14 L8 -19 M0 -27 L9 -32", "#5a3814", 0.9)
    blade = side + placed(side, 0, 0, flip=True)
    acorn = oval(0, 9, 6.5, 10, "#c9a23a", BROWN) + shape("M-8 5 Q-8 -4 0 -4 Q8 -4 8 5 Z", "#4d2c18")
    leaves = placed(blade, 0, -32, 0.82, -48) + placed(blade, 0, -32, 0.82, 50) + placed(blade, 0, -38)
    twig = line("M0 0 L0 -38 M0 -32 L-14 -24 M0 -30 L14 -22", BROWN, 2)
    return twig + leaves + placed(acorn, -15, -22, angle=15) + placed(acorn, 15, -20, angle=-15)


def _rowan() -> Drawing:
    pairs = together(leaf(0, y, angle, 15, 6, "#5d7a35") for y in (-10, -19, -28) for angle in (-62, 62))
    frond = line("M0 0 L0 -32", BROWN, 1) + pairs + leaf(0, -30, 0, 14, 6, "#5d7a35")
    rows = [(-42, (-15, -5, 5, 15)), (-33, (-20, -10, 0, 10, 20)), (-24, (-14, -4, 6, 15)), (-15, (-5, 5))]
    bunch = _berries([(x, y) for y, xs in rows for x in xs], 5.4, "#e8501e")
    cap = shape(
        "M-21 -45 Q-12 -56 0 -54 Q12 -56 21 -45 Q10 -42 4 -46 Q-8 -41 -21 -45 Z", WHITE, "#9db4c4", 0.7
    )
    fronds = placed(frond, -2, -52, angle=-42) + placed(frond, 2, -52, angle=40)
    return fronds + bunch + cap + dots([(-28, -12), (29, -18)], 2, WHITE) + dot(18, -5, 4, RED)


SUITS = (
    _cranberry, _spruce, _snowdrop, _birch, _lilac, jasmine,
    _sunflower, _buckwheat, _chestnut, _maple, _oak, _rowan,
)  # fmt: skip
