"""«Довольно!», «Пригорок» and Koi-Koi: their options, and how a deck file becomes the engine's rules."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from sunwise.configs.schema import AnyCase, Schema, Whole
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.verbs import Verbs
from sunwise.envs.fishing import encode, features, knowledge, render, rules, scoring
from sunwise.envs.fishing.deck import (
    DEALERS_POINT,
    REAPINGS,
    ColoursDeck,
    Combination,
    Deck,
    HanafudaDeck,
    load_deck,
)
from sunwise.envs.fishing.fixed_deals import dealt_cards, parse_setup, setup_for
from sunwise.envs.fishing.state import (
    ALL_CARDS,
    CARDS,
    MAX_HAND,
    MAX_ROUNDS,
    MONTHS,
    RULES,
    SETUP,
    SNOW_NEVER,
    SNOW_RULES,
    STATE,
    STOP,
)
from sunwise.envs.fishing.view import FishingView


class FishingOptions(Schema):
    players: Whole = 2
    rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)] = 12
    next_dealer: Annotated[Literal["rotate", "winner"], AnyCase] = "rotate"
    deck: Path | None = None


class DovolnoOptions(FishingOptions):
    first_month: Annotated[Whole, Field(ge=1, le=MONTHS)] = 1
    first_snow: Annotated[Literal["hand", "captures", "never"], AnyCase] = "hand"
    doubling: bool = False


class KoiKoiOptions(Schema):
    players: Whole = 2
    rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)] = 8
    starting_points: Annotated[Whole, Field(ge=1, le=10**6)] = 30
    deck: Path | None = None


class FishingGame(Game):
    engine = "fishing"
    verbs = Verbs(
        begin=rules.begin,
        deal=rules.deal,
        legal=rules.legal,
        play=rules.play,
        conceal=knowledge.conceal,
        resample=knowledge.resample,
        encode=encode.encode,
        describe=features.describe,
        describe_hidden=features.describe_hidden,
        encode_state=encode.encode_state,
    )
    view_class = FishingView
    state_dtype = STATE
    setup_dtype = SETUP
    max_legal = MAX_HAND
    deals: ClassVar[dict[int, tuple[int, int]]]  # by players: cards in each hand, and on the table
    deck_schema: ClassVar[type[Deck]] = ColoursDeck
    deck_fields: ClassVar[tuple[str, ...]] = ()  # of the rules: what only this game takes from its deck
    calls: ClassVar[tuple[str, str]] = ("«Довольно!»", "«Продолжаем»")  # the words for STOP and CONTINUE

    def __init__(self, deck_data: Mapping[str, Any] | None = None, /, **options: Any) -> None:
        super().__init__(deck_data, **options)
        self.deck: Any = load_deck(self.options.deck or deck_data, self.deck_schema)
        self.rules = np.zeros(1, RULES)
        record = self.rules[0]
        self._set_combinations(record, getattr(self.deck, self.name).combinations)
        self._set_deck(record)
        self.deck_id = self._digest(record)
        self._set_options(record)
        self.cards_layout = encode.cards_layout(self.players)
        self.state_layout = encode.state_layout(self.players)
        tracks = int(record["track_count"])
        self.position_layout = features.position_layout(tracks, len(self.combinations))
        self.move_layout = features.move_layout(tracks)
        self.hidden_layout = features.hidden_layout(tracks)

    def _set_combinations(self, record: np.void, combinations: list[Combination]) -> None:
        self.combinations = combinations
        self.lines = [combination.name for combination in combinations]
        record["combinations"] = to_bits(range(len(combinations)))
        record["scale"] = np.median([combination.points for combination in combinations])
        tracks = []
        for k, combination in enumerate(combinations):
            required = to_bits(map(self.deck.card_id, combination.cards))
            pool = to_bits(self.deck.of_kind(combination.kind))
            fellows = [j for j, other in enumerate(combinations) if other.group == combination.group]
            record["required"][k], record["pool"][k] = required, pool
            record["takes_trump"][k] = ALL_CARDS if combination.trump else 0
            for field in "need", "points", "further":
                record[field][k] = getattr(combination, field)
            record["raised"][k] = max(combination.once_continued - combination.points, 0)
            record["group"][k] = to_bits(fellows if combination.group else [k])
            record["spoilable"] |= combination.spoiled_by_snow << k
            record["serves"][k, members(required | pool)] = 1
            tracks += [cards for cards in (required, pool) if cards] + [0] * combination.trump
        tracks = list(dict.fromkeys(tracks))
        record["track_count"] = len(tracks)
        record["tracks"][: len(tracks)] = tracks

    def _digest(self, record: np.void) -> str:
        """Of the deck's numbers alone, so that renaming a card does not outdate an agent."""
        count = len(self.combinations)
        by_combination = ("required", "takes_trump", "pool", "need", "points", "further", "group")
        numbers = [record[field][:count].tolist() for field in by_combination]
        numbers += [record[field].tolist() for field in ("spoilable", "snow", "reaping", "values", "worths")]
        numbers += [record[field].tolist() for field in self.deck_fields]
        return hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:12]

    @abstractmethod
    def _set_deck(self, record: np.void) -> None:
        """Fills in what this game takes from the deck file besides combinations."""

    def _set_options(self, record: np.void) -> None:
        record["players"], record["rounds"] = self.players, self.options.rounds
        record["hand_size"], record["table_size"] = self.deals[self.players]
        record["winner_deals"] = self.winner_deals

    @property
    def winner_deals(self) -> bool:
        return self.options.next_dealer == "winner"

    def standing(self, record: np.void, seat: int) -> tuple[int, dict[str, int]]:
        """A seat's points and combinations in a state or view, before any doubling or bonus for its calls."""
        own_rules, cards, trump = self.rules[0], int(record["captures"][seat]), int(record["trump"])
        points, made = scoring.score_seat(own_rules, int(record["hands"][seat]), cards, trump)
        lines = {}
        for k in members(made):
            raised = int(own_rules["raised"][k]) if record["continued"][seat] else 0
            lines[self.lines[k]] = scoring.combination_points(own_rules, k, cards, trump) + raised
            points += raised
        return points, lines

    def parse_setup(self, options: Mapping[str, Any]) -> np.ndarray:
        return parse_setup(self.rules[0], options)

    def dealt_cards(self, state: np.void) -> list[int]:
        return dealt_cards(state)

    def setup_for(self, state: np.void, deal: Deal) -> np.ndarray:
        return setup_for(self.rules[0], state, deal)

    def action_name(self, action: int) -> str:
        if action < CARDS:
            return render.card_label(self, action)
        name = f"stop: {self.calls[0]}" if action == STOP else f"continue: {self.calls[1]}"
        if self.rules["reaping"].any():
            name += ", or declare Reaping" if action == STOP else ", or decline"
        return name

    def render(self, record: np.void) -> str:
        return render.render(self, record)

    def render_round(self, state: np.void, points: list[int]) -> str:
        return render.render_round(self, state, points)


class Dovolno(FishingGame):
    name = "dovolno"
    title = "«Довольно!»"
    table_sizes = range(2, 4)
    deals: ClassVar = {2: (8, 8), 3: (7, 6)}
    options_schema = DovolnoOptions
    num_actions = CARDS + 2

    def _set_deck(self, record: np.void) -> None:
        self.lines += REAPINGS
        record["has_calls"] = True
        record["snow"] = to_bits(self.deck.of_kind("snow"))
        record["reaping"] = 0, self.deck.dovolno.reaping, self.deck.dovolno.long_reaping
        record["worths"] = self.deck.card_worths()

    def _set_options(self, record: np.void) -> None:
        super()._set_options(record)
        record["first_month"] = self.options.first_month
        record["snow_rule"] = SNOW_RULES.index(self.options.first_snow)
        record["doubling_from"] = self.deck.dovolno.doubling_from if self.options.doubling else 0


class Prigorok(FishingGame):
    name = "prigorok"
    title = "«Пригорок»"
    table_sizes = range(2, 8)
    deals: ClassVar = {2: (10, 8), 3: (7, 6), 4: (5, 8), 5: (4, 8), 6: (3, 12), 7: (3, 6)}
    options_schema = FishingOptions
    num_actions = CARDS

    def _set_deck(self, record: np.void) -> None:
        record["snow_rule"] = SNOW_NEVER
        record["values"] = record["worths"] = [card.value for card in self.deck.cards]


class KoiKoi(FishingGame):
    name = "koikoi"
    title = "Koi-Koi"
    table_sizes = range(2, 3)
    deals: ClassVar = {2: (8, 8)}
    options_schema = KoiKoiOptions
    num_actions = CARDS + 2
    deck_schema = HanafudaDeck
    deck_fields = ("raised", "dealer_points", "adding_calls")
    calls = ("shōbu", "koi-koi")
    winner_deals = True

    def _set_deck(self, record: np.void) -> None:
        self.lines.append(DEALERS_POINT)
        for rule in "has_calls", "has_call_bonus", "redeals_hands", "last_turn_stops", "loser_pays":
            record[rule] = True
        record["snow_rule"] = SNOW_NEVER
        record["dealer_points"] = self.deck.koikoi.dealer_points
        record["adding_calls"] = self.deck.koikoi.adding_calls
        record["worths"] = self.deck.card_worths()

    def _set_options(self, record: np.void) -> None:
        super()._set_options(record)
        record["starting_points"] = self.starting_points = self.options.starting_points
