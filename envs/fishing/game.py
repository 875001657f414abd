"""«Довольно!», «Пригорок» and Koi-Koi: how options and a deck file become the engine's rules."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs.compile.bits import members, to_bits
from sunwise.envs.core.game import Deal
from sunwise.envs.core.verbs import Verbs
from sunwise.envs.fishing import encode, features, knowledge, narrate, outlook, render, rules, scoring
from sunwise.envs.fishing.base import Fishing
from sunwise.envs.fishing.deck import (
    CALL_BONUS,
    CONTINUE_BONUS,
    DEALERS_POINT,
    DOUBLING,
    LUCKY_HANDS,
    PENALTY,
    REAPINGS,
    ColoursDeck,
    Combination,
    Deck,
    HanafudaDeck,
    load_deck,
)
from sunwise.envs.fishing.fixed_deals import dealt_cards, next_dealers, parse_setup, setup_for
from sunwise.envs.fishing.limits import check_deal, check_points
from sunwise.envs.fishing.options import (
    DEAL_VALUES,
    DEALER_VALUES,
    DOVOLNO_VALUES,
    KOIKOI_VALUES,
    DovolnoOptions,
    FishingOptions,
    KoiKoiOptions,
)
from sunwise.envs.fishing.state import (
    ALL_CARDS,
    CARDS,
    MAX_HAND,
    MAX_ROUNDS,
    MAX_STOCK,
    MONTHS,
    RULES,
    SETUP,
    SNOW_NEVER,
    SNOW_RULES,
    STATE,
    STOP,
    USUAL_LEGAL,
)
from sunwise.envs.fishing.view import FishingView, FishingViews


class FishingGame(Fishing):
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
        narrate_start=narrate.narrate_start,
        narrate=narrate.narrate,
    )
    view_class, views_class = FishingView, FishingViews
    event_kinds, num_cards, history_length = narrate.EVENT_KINDS, CARDS, 128
    baselines = "sunwise.agents.fishing.baselines:BASELINES"
    art = "sunwise.envs.fishing.art.artist:ARTIST"
    prompter = "sunwise.app.table.fishing.prompt:FishingPrompter"
    table_moves = "sunwise.app.table.fishing.moves:MOVES"
    insight = "sunwise.agents.fishing.insight:INSIGHT"
    exporter = "sunwise.app.export.fishing:EXPORTER"
    reasons = "sunwise.evaluation.moves.fishing:REASONS"
    typed_view = "sunwise.envs.fishing.positions:typed_view"
    state_dtype = STATE
    setup_dtype = SETUP
    max_legal = USUAL_LEGAL  # or a larger hand's size
    deals: ClassVar[dict[int, tuple[int, int]]]  # by players: cards in each hand, and on the table
    deck_schema: ClassVar[type[Deck]] = ColoursDeck
    bonus_line: ClassVar[str] = CONTINUE_BONUS  # the scoring line of a winner's calls
    deck_fields: ClassVar[tuple[str, ...]] = ()  # of the rules: what only this game takes from its deck

    def __init__(self, deck_data: Mapping[str, Any] | None = None, /, **options: Any) -> None:
        super().__init__(deck_data, **options)
        self.deck: Any = load_deck(self.options.deck or deck_data, self.deck_schema)
        self.trump_months: list[int] = []  # by round, in a game that has them
        self.dealt_lines: dict[str, int] = {}  # the points of the lines that a dealt hand can win
        self.rules = np.zeros(1, RULES)
        record = self.rules[0]
        self._set_combinations(record, self.deck_section.combinations)
        self._set_deck(record)
        self.deck_id = self._digest(record)
        try:
            self._set_options(record)
            check_points(record)
        except InputError as error:
            raise type(error)(f"{self.name} options: {error}") from None
        self.cards_layout = encode.cards_layout(self.players)
        self.state_layout = encode.state_layout(self.players)
        tracks = int(record["track_count"])
        self.position_layout = features.position_layout(tracks, len(self.combinations))
        self.move_layout = features.move_layout(tracks)
        self.hidden_layout = features.hidden_layout(tracks)

    @property
    def deck_section(self) -> Any:
        """The part of the deck file that scores this game."""
        return getattr(self.deck, self.name)

    def _set_combinations(self, record: np.void, combinations: list[Combination]) -> None:
        self.combinations = combinations
        self.lines = [combination.name for combination in combinations]
        record["combinations"] = to_bits(range(len(combinations)))
        record["scale"] = np.median([combination.points for combination in combinations])
        tracks = []
        for k, combination in enumerate(combinations):
            required = to_bits(map(self.deck.card_id, combination.cards))
            kind = to_bits(self.deck.of_kind(combination.kind))
            needed = kind if combination.need else 0
            fellows = [j for j, other in enumerate(combinations) if other.group == combination.group]
            record["required"][k], record["pool"][k] = required, needed or kind & ~required
            for card in map(self.deck.card_id, combination.spoiled_by):
                record["spoilers"] |= 1 << card
                record["spoils"][card] |= 1 << k
            record["takes_trump"][k] = ALL_CARDS if combination.trump else 0
            for field in "need", "points", "further":
                record[field][k] = getattr(combination, field)
            record["raised"][k] = max(combination.once_continued - combination.points, 0)
            record["group"][k] = to_bits(fellows if combination.group else [k])
            record["spoilable"] |= combination.spoiled_by_snow << k
            record["serves"][k, members(required | needed)] = 1
            record["card_weights"][k] = outlook.card_weights(record, k)
            tracks += [cards for cards in (required, needed) if cards] + [0] * combination.trump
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
        if record["spoilers"]:
            numbers.append(record["spoils"].tolist())
        return hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:12]

    @abstractmethod
    def _set_deck(self, record: np.void) -> None:
        """Fills in what this game takes from the deck file besides combinations."""

    def _set_options(self, record: np.void) -> None:
        record["players"], record["rounds"] = self.players, self.options.rounds
        record["winner_deals"] = self.winner_deals
        record["penalty"], record["max_continues"], record["adding_calls"] = 1, MAX_HAND, MAX_HAND
        self._set_deal(record)

    def _set_deal(self, record: np.void) -> None:
        options, (hand, table) = self.options, self.deals[self.players]
        hand, table = options.hand_size or hand, table if options.table_size is None else options.table_size
        self.months: list[int] = options.months or list(range(1, MONTHS + 1))
        check_deal(self.players, hand, table, len(self.months))
        cards = [card for card in range(CARDS) if card // 4 + 1 in self.months]
        record["hand_size"], record["table_size"] = hand, table
        record["in_play"], record["deck"][: len(cards)] = to_bits(cards), cards
        record["buried"] = max(len(cards) - self.players * hand - table - MAX_STOCK, 0)
        self.max_legal = max(self.max_legal, hand)

    def _set_trumps(self, record: np.void) -> None:
        passed = sum(month < self.options.first_month for month in self.months)
        self.trump_months = [self.months[(passed + index) % len(self.months)] for index in range(MAX_ROUNDS)]
        record["trumps"] = [to_bits(range(4 * month - 4, 4 * month)) for month in self.trump_months]

    def _set_stakes(self, record: np.void) -> None:
        options = self.options
        record["continue_bonus"] = options.continue_bonus or 0
        record["has_call_bonus"] = options.continue_bonus or record["raised"].any()
        record["doubling_from"], record["penalty"] = options.doubling_from or 0, options.penalty
        if options.max_continues is not None:
            record["max_continues"] = min(options.max_continues, MAX_HAND)

    def changed_rules(self) -> dict[str, Any]:
        usual, stored = self.options.defaults(), self.options.model_dump(mode="json", exclude={"players"})
        return {name: value for name, value in stored.items() if value != usual[name]}

    @property
    def winner_deals(self) -> bool:
        return self.options.next_dealer == "winner"

    def next_starters(self, states: np.ndarray) -> np.ndarray:
        dealers = np.empty(len(states), np.int64)
        next_dealers(states, self.rules, dealers)
        return dealers

    def card_in_play(self, name: str) -> int:
        """A card's id, by its English or Russian name."""
        card: int = self.deck.card_id(name)
        if card // 4 + 1 not in self.months:
            raise InputError(
                f"{self.deck.cards[card].name} is of month {card // 4 + 1}, "
                f"but the months in play are {self.months}"
            )
        return card

    def standing(self, record: np.void, seat: int) -> tuple[int, dict[str, int]]:
        own_rules, cards, trump = self.rules[0], int(record["captures"][seat]), int(record["trump"])
        points, made = scoring.score_seat(own_rules, int(record["hands"][seat]), cards, trump)
        lines = {}
        for k in members(made):
            raised = int(own_rules["raised"][k]) if record["continued"][seat] else 0
            lines[self.lines[k]] = scoring.combination_points(own_rules, k, cards, trump) + raised
            points += raised
        return points, lines

    def payment(self, record: np.void, seat: int, dealt: bool = False) -> dict[str, int]:
        """The lines that add up to what stopping would pay a seat or, with `dealt`, declaring its hand."""
        if not dealt:
            return self.with_stakes(record, seat, self.standing(record, seat)[1])
        hand = int(record["hands"][seat])
        if not rules.reaping_points(self.rules[0], hand):
            return {}
        line = self.lines[rules.reaping_line(self.rules[0], hand)]
        return self.with_stakes(record, seat, {line: self.dealt_lines[line]})

    def with_stakes(self, record: np.void, seat: int, won: Mapping[str, int]) -> dict[str, int]:
        """A winner's lines, followed by what its bonus, doubling and the penalty each add."""
        own_rules, lines, points = self.rules[0], dict(won), sum(won.values())
        points += scoring.call_bonus(own_rules, points, 0, int(record["continued"][seat]))
        steps = {
            self.bonus_line: points,
            DOUBLING: scoring.doubled(own_rules, points),
            PENALTY: scoring.payout(record, own_rules, seat, points),
        }
        for line, total in steps.items():
            if extra := total - sum(lines.values()):
                lines[line] = lines.get(line, 0) + extra
        return lines

    def parse_setup(self, options: Mapping[str, Any]) -> np.ndarray:
        return parse_setup(self.rules[0], options)

    def dealt_cards(self, state: np.void) -> list[int]:
        return dealt_cards(self.rules[0], state)

    def setup_for(self, state: np.void, deal: Deal) -> np.ndarray:
        return setup_for(self.rules[0], state, deal)

    def action_name(self, action: int) -> str:
        if action < CARDS:
            return render.card_label(self, action)
        name = f"stop: {self.calls[0]}" if action == STOP else f"continue: {self.calls[1]}"
        if self.rules["reaping"].any():
            name += ", or declare Reaping" if action == STOP else ", or decline"
        elif self.rules["lucky_hand"][0] and action == STOP:
            name += ", or show a lucky hand"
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
    options_schema, house_rules = DovolnoOptions, DOVOLNO_VALUES
    num_actions = CARDS + 2

    def _set_deck(self, record: np.void) -> None:
        self.lines += REAPINGS
        self.dealt_lines = dict(
            zip(REAPINGS, (self.deck.dovolno.reaping, self.deck.dovolno.long_reaping), strict=True)
        )
        record["has_calls"] = True
        record["snow"] = to_bits(self.deck.of_kind("snow"))
        record["reaping"] = 0, *self.dealt_lines.values()
        record["worths"] = self.deck.card_worths()

    def _set_options(self, record: np.void) -> None:
        super()._set_options(record)
        self._set_trumps(record)
        self._set_stakes(record)
        record["snow_rule"] = SNOW_RULES.index(self.options.first_snow)
        if self.options.doubling and not record["doubling_from"]:
            record["doubling_from"] = self.deck.dovolno.doubling_from
        # One call is 1 under any rules. Further ones show only where their number matters.
        counted = record["continue_bonus"] or record["max_continues"] < MAX_HAND
        record["call_levels"][1:] = 1 + np.arange(MAX_HAND) / 2 if counted else 1


class Prigorok(FishingGame):
    name = "prigorok"
    title = "«Пригорок»"
    table_sizes = range(2, 8)
    deals: ClassVar = {2: (10, 8), 3: (7, 6), 4: (5, 8), 5: (4, 8), 6: (3, 12), 7: (3, 6)}
    options_schema, house_rules = FishingOptions, DEAL_VALUES | DEALER_VALUES
    num_actions = CARDS

    def _set_deck(self, record: np.void) -> None:
        record["snow_rule"] = SNOW_NEVER
        record["values"] = record["worths"] = [card.value for card in self.deck.cards]


class KoiKoi(FishingGame):
    name = "koikoi"
    title = "Koi-Koi"
    table_sizes = range(2, 3)
    deals: ClassVar = {2: (8, 8)}
    options_schema, house_rules = KoiKoiOptions, KOIKOI_VALUES
    num_actions = CARDS + 2
    deck_schema = HanafudaDeck
    bonus_line = CALL_BONUS
    deck_fields = ("raised", "dealer_points", "adding_calls")
    calls = ("shōbu", "koi-koi")
    winner_deals = True

    @property
    def deck_section(self) -> Any:
        if self.options.style != "nintendo":
            return self.deck.koikoi
        if self.deck.nintendo is None:
            raise InputError(
                f"{self.options.deck or 'the deck'} has no section `nintendo`, which scores style=nintendo; "
                f"copy it from {HanafudaDeck.shipped}"
            )
        return self.deck.nintendo

    def _set_deck(self, record: np.void) -> None:
        self.lines.append(DEALERS_POINT)
        record["has_calls"] = record["last_turn_stops"] = True
        record["snow_rule"] = SNOW_NEVER
        record["dealer_points"] = self.deck_section.dealer_points
        record["adding_calls"] = self.deck_section.adding_calls
        record["worths"] = self.deck.card_worths()

    def _set_options(self, record: np.void) -> None:
        super()._set_options(record)
        options = self.options
        self._set_stakes(record)
        if options.continue_bonus is None:
            record["has_call_bonus"], record["continue_bonus"] = True, 1
            record["adding_calls"] = self.deck_section.adding_calls
        record["call_levels"] = np.arange(MAX_HAND + 1) / 2
        record["starting_points"] = self.starting_points = options.starting_points
        record["loser_pays"], record["draw_passes_deal"] = options.loser_pays, options.draw_passes_deal
        self.knockout_lead = 2 * options.starting_points * options.loser_pays
        record["lucky_hand"], record["redeals_hands"] = options.lucky_hand, not options.lucky_hand
        if options.lucky_hand:
            self.lines += LUCKY_HANDS
            self.dealt_lines = dict.fromkeys(LUCKY_HANDS, options.lucky_hand)
        if record["takes_trump"].any():
            self._set_trumps(record)
        elif options.first_month != 1:
            raise InputError("first_month: no combination of this deck scores the cards of the month")
