"""A fishing card: month and suit on top, marks of its kinds at the left, a picture, and its name below."""

from sunwise.envs.art import plants
from sunwise.envs.art.calendar import month_name
from sunwise.envs.art.shapes import (
    GOLD,
    INK,
    PAPER,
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
    tint,
)
from sunwise.envs.fishing.art import figures, hanafuda
from sunwise.envs.fishing.game import FishingGame

MONTH_COLOURS = (
    "#9c1f45", "#1f5c4a", "#2f7fb0", "#4f8a22", "#7a45a3", "#14827d",
    "#a87400", "#b84a78", "#6e4420", "#c4471b", "#55606e", "#2b3f8f",
)  # fmt: skip
_JASMINE_PAIR, _LIGHTNING = 21, 43
_LIKE = {"light": "high", "animal": "creature", "ribbon": "bark"}  # hanafuda's kinds, drawn as these


def _kinds(game: FishingGame, card: int) -> list[str]:
    return [_LIKE.get(kind, kind) for kind in game.deck.cards[card].kinds]


def _mark(kind: str) -> Drawing:
    if kind == "high":
        return dot(0, 0, 10, INK, GOLD) + star(0, 0, 9, 4, 8, GOLD)
    if kind == "creature":
        toes = dots([(-5.2, -1.5), (-2, -5), (2, -5), (5.2, -1.5)], 1.8, INK)
        return dot(0, 0, 10, WHITE, INK) + oval(0, 3, 4.3, 3.4, INK) + toes
    if kind == "bark":
        strip = box(-3.5, -6.5, 7, 13, INK, r=1) + line(
            "M-1.5 -3 L1.5 -3 M-1.5 0 L1.5 0 M-1.5 3 L1.5 3", WHITE, 1
        )
        return dot(0, 0, 10, WHITE, INK) + strip
    if kind == "rain":
        return dot(0, 0, 10, INK, GOLD) + shape("M0 -8 C10 4 4 7 0 7 C-4 7 -10 4 0 -8 Z", GOLD)
    if kind == "snow":
        return dot(0, 0, 10, "#3f6a94", WHITE) + snowflake(0, 0, 7.5, WHITE)
    return dot(0, 0, 7, PAPER, "#8b8172") + leaf(-3, 3.5, 40, 10, 6, "#6f675b")


def _picture(game: FishingGame, card: int) -> Drawing:
    """Pictures go by a card's place and kinds, never by its name, so any deck file can be drawn."""
    japanese, month, kinds = game.name == "koikoi", card // 4, _kinds(game, card)
    sprig = (hanafuda.SUITS if japanese else plants.SUITS)[month]()
    if "bark" in kinds:
        strip = (hanafuda.ribbon if japanese else figures.bark)(month + 1)
        return placed(sprig, 38, 128, 0.8) + placed(strip, 72, 76, 1.05)
    if special := [kind for kind in kinds if kind != "plain"]:
        figure = (hanafuda.FIGURES if japanese else figures.FIGURES).get(card)
        glow = star(54, 70, 42, 33, 20, "#ffe9a3") if "high" in kinds else []
        drawn = figure() if figure else placed(_mark(special[0]), 0, 0, 2.8)
        corners = placed(sprig, 20, 130, 0.42) + placed(sprig, 81, 130, 0.36, flip=True)
        return glow + corners + placed(drawn, 54, 71, 1.02)
    if card == _JASMINE_PAIR and not japanese:
        sprig = plants.jasmine(flowers=2)
    if card == _LIGHTNING and japanese:
        sprig += shape("M-4 -84 L-16 -44 -2 -46 -12 -4 20 -56 4 -54 16 -84 Z", GOLD, INK)
    return placed(sprig, 53, 127, 1.02, flip=card % 2 == 1)


def name(game: FishingGame, card: int, language: str) -> str:
    data = game.deck.cards[card]
    return data.ru if language == "ru" else data.name


def face(game: FishingGame, card: int, language: str) -> Drawing:
    month, colour = game.deck.months[card // 4], MONTH_COLOURS[card // 4]
    kinds = _kinds(game, card)
    drawing = box(0.6, 0.6, 98.8, 148.8, tint(colour, 0.16), r=8) + _picture(game, card)
    drawing += shape("M0.6 28 L0.6 8.6 Q0.6 0.6 8.6 0.6 L91.4 0.6 Q99.4 0.6 99.4 8.6 L99.4 28 Z", colour)
    foot = "M0.6 130 L99.4 130 99.4 141.4 Q99.4 149.4 91.4 149.4 L8.6 149.4 Q0.6 149.4 0.6 141.4 Z"
    drawing += shape(foot, GOLD if {"high", "rain"} & set(kinds) else PAPER) + box(
        0.6, 0.6, 98.8, 148.8, None, INK, 8
    )
    for place, kind in enumerate(kinds[:4]):
        drawing += placed(_mark(kind), 13, 41 + 20 * place)
    if value := int(game.rules["values"][0, card]):
        drawing += dot(85, 117, 11.5, WHITE, INK) + label(str(value), 85, 121.5, 13, room=20)
    return [
        *drawing,
        *label(str(card // 4 + 1), 17, 22.5, 23, WHITE, 28),
        *label(month_name(card // 4 + 1, language), 66, 13, 10.5, WHITE, 60),
        *label(month.ru if language == "ru" else month.suit, 66, 24, 9.5, tint(colour, 0.12), 60),
        *label(name(game, card, language), 50, 144, 12.5, room=94),
    ]


def back() -> Drawing:
    wheel = around(shape("M0 -13 Q14 -20 8 -34 Q22 -20 7 -11 Z", GOLD), 8, 50, 75) + dot(50, 75, 10, GOLD)
    corners = dots([(x, y) for x in (18, 82) for y in (18, 132)], 3, GOLD)
    return box(0.6, 0.6, 98.8, 148.8, "#8c2226", INK, 8) + box(7, 7, 86, 136, None, GOLD, 4) + wheel + corners
