"""Plain words for the keys of rule options and scoring lines. Files and JSON keep the keys."""

from typing import Any

from sunwise.envs import Game

_LABELS = {
    # Rule options whose keys do not speak for themselves.
    "continue_bonus": "bonus for each time that the winner continued",
    "deck": "deck file",
    "doubling": "large scores are doubled",
    "doubling_from": "a score is doubled from",
    "draw_passes_deal": "the next player deals if nobody stops",
    "first_month": "first trump month",
    "first_snow": "First Snow acts",
    "hand_size": "cards dealt to each hand",
    "leap_year": "play to 366 points",
    "loser_pays": "the loser pays the winner",
    "lucky_hand": "points for four of a month or four pairs in a dealt hand",
    "max_continues": "times that a player may continue in a round",
    "max_rounds": "rounds after which a match is truncated",
    "max_steps": "moves after which a match is truncated",
    "months": "months in play",
    "penalty": "the winner's multiplier if a rival continued",
    "rounds": "rounds in a match",
    "seasons": "the season of each seat",
    "seasons_in_year": "seasons that a full year also scores",
    "stalemate_laps": "idle laps that end a round",
    "steal_own_wild": "players may steal their own Wilds",
    "table_size": "cards dealt to the table",
    "wild_on_own_melds": "players may add Wilds to their own melds",
    # The lines of the Seasons scorepad.
    "area_birthdays": "Happy Birthdays tabled",
    "area_captured": "rivals' cards tabled",
    "area_holidays": "Holidays tabled",
    "area_months": "month cards tabled",
    "area_wilds": "Wilds tabled",
    "birthday_bonus": "cards of the birthday month",
    "full_seasons": "full seasons",
    "full_years": "full years",
    "hand_birthdays": "Happy Birthdays left in hand",
    "hand_captured": "rivals' cards left in hand",
    "hand_holidays": "Holidays left in hand",
    "hand_months": "month cards left in hand",
    "hand_wilds": "Wilds left in hand",
    "own_season": "cards of the player's own season",
}
_CHOICES = {
    "first_snow": {"hand": "while in hand", "captures": "once captured"},
    "next_dealer": {"rotate": "the next seat", "winner": "the winner"},
    "style": {"nintendo": "Nintendo's rules", "recorded": "the rules of the recorded matches"},
}


def label(key: str) -> str:
    """A key that is not listed, as in a user's game, only loses its underscores."""
    return _LABELS.get(key, key.replace("_", " "))


def rule_in_words(key: str, value: Any) -> str:
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, list):
        value = ", ".join(map(str, value))
    shown = "none" if value is None else str(value)
    return f"{label(key)}: {_CHOICES.get(key, {}).get(shown, shown)}"


def rules_in_words(game: Game) -> str:
    """A sentence that says under which rules a game was played."""
    changed = "; ".join(rule_in_words(key, value) for key, value in game.changed_rules().items())
    but = f", but for these. {changed[0].upper()}{changed[1:]}" if changed else ""
    return f"The rules are the defaults of {game.title} (version {game.version}){but}."
