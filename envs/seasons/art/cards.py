"""A Seasons card. Its month, suit and back are all at the left edge, which shows when cards overlap."""

from sunwise.envs.art import calendar
from sunwise.envs.art.plants import maple_leaf
from sunwise.envs.art.shapes import (
    BROWN,
    GOLD,
    INK,
    PAPER,
    RED,
    WHITE,
    Drawing,
    blossom,
    box,
    dot,
    label,
    leaf,
    line,
    oval,
    placed,
    shape,
    snowflake,
    star,
    tint,
    together,
)
from sunwise.envs.seasons.cards import BIRTHDAY, FACES, FIRST_HOLIDAY, MONTHS, WILD
from sunwise.envs.seasons.game import Seasons

BACK_COLOURS = ("#37823c", "#b07a00", "#b5431c", "#2c5fa8")
SUIT_COLOURS = ("#0f7f86", "#3b3f9e", "#8d2f86", "#cf5a0a")


def _emblem(season: int, colour: str) -> Drawing:
    """A blossom, a wave, a leaf or a snowflake, of radius 10."""
    waves = together(placed(line("M-9 0 Q-4.5 -5 0 0 Q4.5 5 9 0", colour, 2.4), 0, y) for y in (-6, 0, 6))
    return (
        blossom(0, 0, 10, 5, colour, GOLD),
        waves,
        placed(maple_leaf(colour), 0, 7, 0.38),
        snowflake(0, 0, 10, colour),
    )[season]


def _suit(suit: int) -> Drawing:
    """A comet, a moon, a planet or a sun, of radius 10."""
    colour = SUIT_COLOURS[suit]
    comet = shape("M-8 1 L4 -10 2 -4 10 -9 5 -1 10 -3 -1 8 Z", colour) + dot(-4.5, 4.5, 5.2, colour)
    ring = line("M-6 -1.5 C-16 5 -6 7 1.5 3.5 C9 0 16 -7 5 -5", colour, 1.5)
    return (
        comet + star(-4.5, 4.5, 3.6, 1.5, 5, WHITE),
        shape("M3 -10 C-12 -10 -13 10 2 10 Q7 10 10 5 C-2 8 -6 -5 3 -10 Z", colour),
        dot(0, 0, 6.8, colour) + line("M-6 4.2 Q1 3.5 6.6 -1.3", WHITE, 1) + ring,
        star(0, 0, 11, 6.5, 10, colour) + dot(0, 0, 5, GOLD),
    )[suit]


def _special(face: int) -> Drawing:
    """The picture of a Holiday, Happy Birthday or a Wild, of radius 10."""
    fir = shape("M0 -8 L5 -1 2.5 -1 8 7 -8 7 -2.5 -1 -5 -1 Z", "#24573a") + star(0, -8, 3.4, 1.4, 5, RED)
    kite = shape("M2 -10 L9 -4 0 5 -5 -5 Z", RED) + shape(
        "M2 -10 L1.5 -4.5 -5 -5 Z M9 -4 L1.5 -4.5 0 5 Z", GOLD
    )
    boat = shape("M0 -10 L8 3 0 3 Z", RED) + shape("M-1.5 -6 L-1.5 3 -8 3 Z", GOLD)
    ear = together(leaf(0, y, angle, 5, 3, BROWN) for y in (-2, 1.5, 5) for angle in (-40, 40))
    cake = box(-9, 0, 18, 9, "#e7799b", r=1.5) + line(
        "M-8 2 Q-6 5 -4 2 Q-2 5 0 2 Q2 5 4 2 Q6 5 8 2", WHITE, 1.2
    )
    candles = together(
        line(f"M{x} -1 L{x} -4", "#2c5fa8", 1.4) + leaf(x, -5, 0, 5, 3, "#e8821e") for x in (-5, 0, 5)
    )
    return (
        line("M0 6 L0 9.5", BROWN, 2.2) + fir,
        kite + line("M0 5 Q-1 10 -4 8 Q-8 6 -9 10", INK, 0.7),
        boat + shape("M-10 4.5 L10 4.5 6 9 -6 9 Z", "#2c5fa8"),
        dot(0, 0, 10, GOLD) + line("M0 9 L0 -3", BROWN, 0.8) + ear + leaf(0, -2, 0, 6, 3, BROWN),
        candles + cake,
        star(0, 0.5, 11.5, 4.8, 5, INK) + star(0, 0.5, 7.5, 3.1, 5, GOLD),
    )[face - FIRST_HOLIDAY]


def _title(game: Seasons, face: int, language: str) -> str:
    if face < FIRST_HOLIDAY:
        return calendar.month_name(face % MONTHS + 1, language)
    if face < BIRTHDAY:
        own = game.deck.holidays.in_order[face - FIRST_HOLIDAY].name
        if own != calendar.SPECIALS["en"][face - FIRST_HOLIDAY]:  # renamed in a deck file
            return own
    return calendar.SPECIALS[language][face - FIRST_HOLIDAY]


def name(game: Seasons, card: int, language: str) -> str:
    season, face = divmod(card, FACES)
    suit, month = divmod(face, MONTHS)
    own = f"{calendar.SUITS[language][suit]} {month + 1}" if suit < 4 else _title(game, face, language)
    return f"{own} ({calendar.SEASONS[language][season]})"


def face(game: Seasons, card: int, language: str) -> Drawing:
    season, own = divmod(card, FACES)
    suit, month = divmod(own, MONTHS)
    if own < FIRST_HOLIDAY:
        symbol, colour, index = _suit(suit), SUIT_COLOURS[suit], str(month + 1)
    elif own < BIRTHDAY:
        before, after = game.deck.holidays.in_order[own - FIRST_HOLIDAY].between
        symbol, colour, index = _special(own), RED, f"{before}·{after}"
    else:
        symbol, colour, index = _special(own), INK, "W" if own == WILD else "HB"
    rim = BACK_COLOURS[season]
    drawing = box(0.6, 0.6, 98.8, 148.8, rim, INK, 8) + box(4, 4, 92, 118, PAPER, r=5)
    drawing += oval(64, 72, 29, 29, tint(colour, 0.13)) + placed(symbol, 64, 72, 2.2)
    drawing += label(index, 24, 33, 21 if own == BIRTHDAY else 31, colour, 39) + placed(symbol, 21, 52, 1.25)
    scores_in = [each for each in range(4) if int(game.rules["season_faces"][0, each]) >> own & 1]
    for place, each in enumerate(scores_in):
        drawing += placed(_emblem(each, BACK_COLOURS[each]), 83 - 19 * place, 17, 0.8)
    drawing += label(_title(game, own, language), 50, 116, 12.5, room=85) + placed(
        _emblem(season, WHITE), 19, 135
    )
    return drawing + label(calendar.SEASONS[language][season], 63, 140, 13, WHITE, 60)


def back(season: int, language: str) -> Drawing:
    colour = BACK_COLOURS[season]
    drawing = box(0.6, 0.6, 98.8, 148.8, colour, INK, 8) + box(6, 6, 88, 138, None, WHITE, 4)
    drawing += dot(50, 70, 31, PAPER) + placed(_emblem(season, colour), 50, 70, 2.3)
    drawing += placed(_emblem(season, WHITE), 19, 20, 0.9)
    return drawing + label(calendar.SEASONS[language][season], 50, 128, 15, WHITE, 80)
