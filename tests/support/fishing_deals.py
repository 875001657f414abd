"""Fixed deals: typed in the referee's card names, or shuffled so that rare things happen."""

from itertools import chain

import referee
from referee import HAND_AND_TABLE, NAME, cards, is_dealt_again, month, of_month, whole_months
from sunwise.envs import make

CALLS = {"stop": referee.STOP, "continue": referee.CONTINUE}


def names(held):
    return {NAME[card] for card in held}


def typed_deal(game, hands, table, stock=""):
    """A deal with these hands and table, and `stock` on top of the other cards in order."""
    size, face_up = HAND_AND_TABLE[game][len(hands)]
    assert [len(hand.split()) for hand in [*hands, table]] == [size] * len(hands) + [face_up]
    deal = cards(" ".join([*hands, table, stock]))
    assert len(set(deal)) == len(deal), (
        f"a card is typed twice: {[NAME[c] for c in deal if deal.count(c) > 1]}"
    )
    return deal + [card for card in range(48) if card not in deal]


def start(game, hands, table, stock="", dealer=0, **options):
    """A match in which every round has this deal."""
    env = make(game, players=len(hands), **options)
    deals = [typed_deal(game, hands, table, stock)] * options.get("rounds", 12)
    env.reset(seed=0, options={"dealer": dealer, "deals": deals})
    return env


def play(env, moves):
    """Steps through card names and the words `stop` and `continue`, and gives the mover's view."""
    for move in moves.split():
        env.step(CALLS[move] if move in CALLS else NAME.index(move))
    return env.view()


def stacked_deal(rng, game, players):
    """A legal deal. Most are rigged toward Reaping, a triple take or one seat's big combination."""
    size, face_up = HAND_AND_TABLE[game][players]
    while True:
        hands, table = [[] for _ in range(players)], []
        months = [sorted(of_month(number)) for number in rng.sample(range(1, 13), 12)]
        hand, roll = rng.choice(hands), rng.random()
        if roll < 0.12:
            for _ in range(rng.randint(1, 3)):
                rng.choice(hands).extend(months.pop())
        elif roll < 0.3:
            table += rng.sample(months.pop(), 3)
        elif roll < 0.75:
            wanted = rng.choice(
                ["Hive Sap Snow", "Maslenitsa Sap Snow", "Maslenitsa Thaw Solstice Hive Snow Sap"]
            )
            for card in cards(wanted)[:size]:
                hand.append(card)
                table.append(rng.choice(sorted(of_month(month(card)) - {card})))
        parts = [held[:size] for held in hands] + [table]
        rest = [card for card in rng.sample(range(48), 48) if not any(card in part for part in parts)]
        for part, length in zip(parts, [size] * players + [face_up], strict=True):
            part += [rest.pop() for _ in range(length - len(part))]
        if not whole_months(table):
            return list(chain(*parts, rest))


def house_deal(rng, game, players, rules):
    """A legal deal under these `house_rules`. Some are partly sorted, for pairs and whole months."""
    size, in_play = rules["hand_size"], [card for card in range(48) if month(card) in rules["months"]]
    while True:
        deal = rng.sample(in_play, len(in_play))
        if rng.random() < 0.15:
            start = size * rng.randrange(players)
            deal[start:] = sorted(deal[start : start + 2 * size + 8]) + deal[start + 2 * size + 8 :]
        hands = [deal[seat * size :][:size] for seat in range(players)]
        if not is_dealt_again(
            game, hands, deal[players * size :][: rules["table_size"]], rules["lucky_hand"]
        ):
            return deal


SMALL = {"months": [2, 4, 8], "hand_size": 2, "table_size": 4}
