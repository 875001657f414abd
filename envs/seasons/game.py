"""Seasons: the Python face of its engine."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from sunwise.envs.core.concealed import take_records
from sunwise.envs.core.game import ELIMINATED, Deal, Game
from sunwise.envs.core.verbs import PLAYING, Verbs
from sunwise.envs.seasons import (
    actions,
    encode,
    features,
    knowledge,
    legal,
    narrate,
    play,
    position_features,
    render,
    rounds,
)
from sunwise.envs.seasons.cards import CARDS, MONTHS
from sunwise.envs.seasons.deck import Deck, Points, load_deck
from sunwise.envs.seasons.fixed_decks import dealt_decks, parse_setup, setup_for
from sunwise.envs.seasons.options import VALUES, SeasonsOptions, rules_record
from sunwise.envs.seasons.state import BUILDING, SETUP, STATE
from sunwise.envs.seasons.view import SeasonsView, SeasonsViews


class Seasons(Game):
    name = "seasons"
    title = "Seasons"
    engine = "seasons"
    table_sizes = range(2, 5)
    options_schema, house_rules = SeasonsOptions, VALUES
    verbs = Verbs(
        begin=rounds.begin,
        deal=rounds.deal,
        legal=legal.legal,
        play=play.play,
        conceal=knowledge.conceal,
        resample=knowledge.resample,
        encode=encode.encode,
        describe=features.describe,
        describe_hidden=position_features.describe_hidden,
        encode_state=encode.encode_state,
        narrate_start=narrate.narrate_start,
        narrate=narrate.narrate,
    )
    view_class, views_class = SeasonsView, SeasonsViews
    event_kinds, num_cards, history_length = narrate.EVENT_KINDS, CARDS, 256
    baselines = "sunwise.agents.seasons.baselines:BASELINES"
    art = "sunwise.envs.seasons.art.artist:ARTIST"
    prompter = "sunwise.app.table.seasons.prompt:SeasonsPrompter"
    table_moves = "sunwise.app.table.seasons.moves:MOVES"
    insight = "sunwise.agents.seasons.insight:INSIGHT"
    exporter = "sunwise.app.export.seasons:EXPORTER"
    reasons = "sunwise.evaluation.moves.seasons:REASONS"
    typed_view = "sunwise.envs.seasons.typed_view:typed_view"
    search_caution = 2.0  # on so long a round, the luckiest of many moves is mostly worse than the policy's
    state_dtype = STATE
    setup_dtype = SETUP
    num_actions = actions.NUM_ACTIONS
    max_legal = actions.MAX_LEGAL
    position_layout = position_features.POSITION
    move_layout = features.MOVE
    hidden_layout = position_features.HIDDEN

    def __init__(self, deck_data: Mapping[str, Any] | None = None, /, **options: Any) -> None:
        super().__init__(deck_data, **options)
        self.deck: Deck = load_deck(self.options.deck or deck_data)
        self.backs: list[int] = self.options.backs  # by seat
        self.rules = rules_record(self.options, self.deck)
        data = b"".join(self.rules[field].tobytes() for field in ("gap", "season_faces", "points"))
        self.deck_id = hashlib.sha256(data).hexdigest()[:12]
        self.lines = list(Points.model_fields)
        self.target_total = self.options.target
        self.cards_layout = encode.cards_layout(self.players)
        self.state_layout = encode.state_layout(self.players)

    @property
    def max_rounds(self) -> int:
        return min(self.options.rounds or self.options.max_rounds, self.options.max_rounds)

    def totals(self, states: np.ndarray) -> np.ndarray:
        return np.where(
            states["active"][:, None] >> np.arange(self.players) & 1, super().totals(states), ELIMINATED
        )

    def is_midway(self, states: np.ndarray) -> np.ndarray:
        return (states["status"] == PLAYING) & (states["phase"] >= BUILDING)

    def as_compared(self, states: np.ndarray) -> np.ndarray:
        """It does not matter which of a back's two Wilds was tabled first."""
        copies = take_records(states, np.arange(len(states)))
        places = MONTHS * copies["wild_meld"].astype(np.int64) + copies["wild_month"]
        places = np.sort(places.reshape(len(states), -1, 2)).reshape(places.shape)
        copies["wild_meld"], copies["wild_month"] = np.divmod(places, MONTHS)
        return copies

    def parse_setup(self, options: Mapping[str, Any]) -> np.ndarray:
        return parse_setup(self.backs, options)

    def dealt_cards(self, state: np.void) -> list[str]:
        return dealt_decks(self.backs, self.rules[0], state)

    def setup_for(self, state: np.void, deal: Deal) -> np.ndarray:
        return setup_for(self.backs, self.rules[0], state, deal)

    def action_name(self, action: int) -> str:
        return actions.action_name(action)

    def render(self, record: np.void) -> str:
        return render.render(record, self.rules[0])

    def render_round(self, state: np.void, points: list[int]) -> str:
        return render.render_round(state, self.rules[0], self.lines, points)
