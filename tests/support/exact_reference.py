"""A best response by plain backward induction over every deal, with no merging, cutting or keys."""

from itertools import combinations, pairwise, permutations

import numpy as np

from sunwise.envs.compile.bits import members
from sunwise.envs.core.tables import Tables

SMALL = {"months": [2, 4, 8], "hand_size": 2, "table_size": 4, "rounds": 1}
TINY = {"months": [4, 8], "hand_size": 2, "table_size": 0, "rounds": 1}
TINIEST = {"months": [4, 8], "hand_size": 1, "table_size": 4, "rounds": 1}


def every_deal(game, dealer, table=()):
    """With `table`, only the deals that have that one."""
    rules = game.rules[0]
    hand, decks = int(rules["hand_size"]), [((), sorted({*members(rules["in_play"])} - {*table}))]
    for size in hand, hand, int(rules["table_size"]) - len(table):
        decks = [
            ((*dealt, *part), [card for card in rest if card not in part])
            for dealt, rest in decks
            for part in combinations(rest, size)
        ]
    months = [[card // 4 for card in dealt[2 * hand :]] for dealt, _ in decks]
    decks = [
        deck for deck, table in zip(decks, months, strict=True) if all(table.count(m) < 4 for m in table)
    ]
    decks = np.array([(*dealt, *table, *stock) for dealt, rest in decks for stock in permutations(rest)])
    setups = np.zeros(len(decks), game.setup_dtype)
    setups["has_dealer"], setups["dealer"], setups["deal_count"] = True, dealer, 1
    setups["deals"][:, 0, : decks.shape[1]] = decks
    tables = Tables(game, len(decks))
    tables.begin(np.arange(len(decks)), np.arange(len(decks)), setups)
    return tables


def best_margins(tables, weights, seat, chances):
    """Each lane's margin for `seat`, times its weight. `chances(views)` is views × options."""
    scores = tables.scores
    values, live = weights * (scores[:, seat] - scores[:, 1 - seat]), np.flatnonzero(tables.counts)
    if not len(live):
        return values
    views = tables.views(live)
    own, odds = views.seat == seat, np.arange(views.options.shape[1]) < views.counts[:, None]
    odds = odds.astype(float)
    if not own.all():
        odds[~own] = chances(views.take(np.flatnonzero(~own)))
    lanes, slots = np.nonzero(odds)
    after = tables.take(live[lanes])
    after.play(views.options[lanes, slots].astype(np.int64))
    margins = np.zeros(odds.shape)
    margins[lanes, slots] = best_margins(after, weights[live[lanes]] * odds[lanes, slots], seat, chances)
    values[live] = margins.sum(axis=1)
    if len(free := np.flatnonzero(own & (views.counts > 1))):
        (rows, starts), names = views.take(free).told(), {}
        states = [names.setdefault(rows[a:b].tobytes(), len(names)) for a, b in pairwise(starts.tolist())]
        totals = np.zeros((len(names), odds.shape[1]))
        np.add.at(totals, states, np.where(odds[free], margins[free], -np.inf))
        values[live[free]] = margins[free, totals.argmax(axis=1)[states]]
    return values


def true_exploitability(game, chances, dealers=(0,), table=()):
    deals = [every_deal(game, dealer, table) for dealer in dealers]
    return np.mean([best_margins(t, np.ones(len(t)), s, chances).mean() for t in deals for s in (0, 1)])


def choices_of(agent):
    """The `chances` of an agent that draws no lots."""

    def chances(views):
        legal = np.arange(views.options.shape[1]) < views.counts[:, None]
        return legal & (views.options == agent.act_batch(views)[:, None])

    return chances
