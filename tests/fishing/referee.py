"""«Довольно!» and «Пригорок» in plain Python, sharing no code or data with the engine."""

from collections import Counter

STOP, CONTINUE = 48, 49

# A row for each month; a card's id is its place in reading order. Names are this file's own.
MONTHS = [
    ("Titmouse creature 5", "letter1 bark 10", "1a plain 0", "1b plain 0"),
    ("Maslenitsa high 20", "letter2 bark 10", "2a plain 0", "2b plain 0"),
    ("Thaw high 20", "letter3 bark 10", "3a plain 0", "3b plain 0"),
    ("Sap creature+plain 5", "blank4 bark 10", "4a plain 0", "4b plain 0"),
    ("Nightingale creature 5", "blank5 bark 10", "5a plain 0", "5b plain 0"),
    ("Solstice high 20", "flowers plain 10", "6a plain 0", "6b plain 0"),
    ("Grasshopper creature 5", "blank7 bark 10", "7a plain 0", "7b plain 0"),
    ("Hive high 20", "Bee creature 5", "8a plain 0", "8b plain 0"),
    ("Boar creature 5", "initial9 bark 10", "9a plain 0", "9b plain 0"),
    ("Fox creature 5", "initial10 bark 10", "10a plain 0", "10b plain 0"),
    ("Snow snow 5", "Hare creature 5", "blank11 bark 10", "11a plain 0"),
    ("Bullfinch creature 5", "initial12 bark 10", "12a plain 0", "12b plain 0"),
]
_ROWS = [entry.split() for row in MONTHS for entry in row]
NAME = [name for name, _, _ in _ROWS]
VALUE = [int(value) for _, _, value in _ROWS]


def cards(names):
    return [NAME.index(name) for name in names.split()]


def month(card):
    return card // 4 + 1


def of_kind(kind):
    return {card for card, (_, kinds, _) in enumerate(_ROWS) if kind in kinds.split("+")}


def of_month(number):
    return set(range(4 * number - 4, 4 * number))


PLAIN, CREATURES, BARKS, HIGH = map(of_kind, ("plain", "creature", "bark", "high"))
SNOW = NAME.index("Snow")
COUNTED = {"Land": (PLAIN, 10), "Creatures": (CREATURES, 5), "Bark": (BARKS, 5)}
NAMED = {
    "Autumn Trio": (set(cards("Boar Fox Hare")), 5),
    "Letters": (set(cards("letter1 letter2 letter3")), 6),
    "Cyrillic": (set(cards("initial9 initial10 initial12")), 6),
    "Harvest": (set(cards("Hive Sap")), 5),
    "Revels": (set(cards("Maslenitsa Sap")), 5),
}
BY_HIGH_CARDS_AND_SNOW = {
    (3, False): {"High Time": 6},
    (3, True): {"Summer": 8},
    (4, False): {"Year": 10},
    (4, True): {"Sunwise": 15},
}
TRIOS = {
    "Expanse": set(cards("Solstice Grasshopper Hive")),
    "Spring": set(cards("Thaw Sap Nightingale")),
    "Autumn": set(cards("Boar Fox Snow")),
    "Cyrillic": set(cards("initial9 initial10 initial12")),
    "Letters": set(cards("letter1 letter2 letter3")),
    "Bark": set(cards("blank4 blank5 blank7")),
    "Gathering": set(cards("Maslenitsa Hive Sap")),
    "Chirping": set(cards("Titmouse Nightingale Bullfinch")),
    "Beasts": set(cards("Boar Fox Hare")),
}
HAND_AND_TABLE = {
    "dovolno": {2: (8, 8), 3: (7, 6)},
    "prigorok": {2: (10, 8), 3: (7, 6), 4: (5, 8), 5: (4, 8), 6: (3, 12), 7: (3, 6)},
}
WORTH = {
    "dovolno": [
        20 if card in HIGH else 10 if card in CREATURES | {SNOW} else 5 if card in BARKS else 1
        for card in range(48)
    ],
    "prigorok": VALUE,
}


def whole_months(held):
    return sum(count == 4 for count in Counter(map(month, held)).values())


def dovolno_combinations(captures, trump, snowed):
    made = {name: points for name, (needed, points) in NAMED.items() if needed <= captures}
    for name, (kind, least) in COUNTED.items():
        if len(captures & kind) >= least:
            made[name] = len(captures & kind) - least + 1
    made |= BY_HIGH_CARDS_AND_SNOW.get((len(captures & HIGH), SNOW in captures), {})
    if of_month(trump) <= captures:
        made["Month"] = 4
    if snowed:
        made.pop("Harvest", None)
        made.pop("Revels", None)
    return made


def prigorok_combinations(captures):
    return {name: 50 for name, needed in TRIOS.items() if needed <= captures}


def margins(gains):
    return [gain - (sum(gains) - gain) / (len(gains) - 1) for gain in gains]


class Referee:
    """One match over fixed deals. `seen` counts the rare things that happened in it."""

    def __init__(
        self,
        game,
        dealer,
        deals,
        players=2,
        rounds=12,
        next_dealer="rotate",
        first_month=1,
        first_snow="hand",
        doubling=False,
    ):
        self.game, self.dealer, self.deals = game, dealer, deals
        self.players, self.rounds, self.next_dealer = players, rounds, next_dealer
        self.first_month, self.first_snow, self.doubling = first_month, first_snow, doubling
        self.scores = [0] * players
        self.round = 0
        self.seen = Counter()
        self._deal()

    def _deal(self):
        size, face_up = HAND_AND_TABLE[self.game][self.players]
        deal, dealt = self.deals[self.round], size * self.players
        self.round += 1
        self.trump = (self.first_month + self.round - 2) % 12 + 1
        self.hands = [set(deal[start : start + size]) for start in range(0, dealt, size)]
        self.table = set(deal[dealt : dealt + face_up])
        self.stock = list(deal[dealt + face_up :])
        self.captures = [set() for _ in self.hands]
        self.pending = None
        self.proved = {}  # by seat: whether its calls have shown it to hold First Snow, or not to
        reapers = [seat for seat in self._from_dealer() if whole_months(self.hands[seat])]
        self.to_ask = reapers if self.game == "dovolno" else []
        self.seen["two seats may reap"] += len(self.to_ask) > 1
        self._ask_or_begin()

    def _from_dealer(self):
        return [(self.dealer + step) % self.players for step in range(self.players)]

    def _ask_or_begin(self):
        if self.to_ask:
            self.phase, self.player = "reaping", self.to_ask.pop(0)
        else:
            self._begin_turn(self.dealer)

    def _begin_turn(self, seat):
        self.phase, self.player = "play", seat
        self.turned_up = False
        self.at_start = self.combinations(seat)
        self.captured_at_start = set(self.captures[seat])

    def combinations(self, seat, public=False):
        """What a seat has made; with `public`, what its captures alone would give."""
        captures = self.captures[seat]
        if self.game == "prigorok":
            return prigorok_combinations(captures)
        where = {"hand": () if public else self.hands[seat], "captures": captures, "never": ()}
        return dovolno_combinations(captures, self.trump, SNOW in where[self.first_snow])

    def points(self, seat, public=False):
        face = sum(VALUE[card] for card in self.captures[seat]) if self.game == "prigorok" else 0
        return face + sum(self.combinations(seat, public).values())

    def matches(self, card):
        return self.table & of_month(month(card))

    def legal(self):
        if self.phase == "play":
            return sorted(self.hands[self.player])
        if self.phase == "take":
            return sorted(self.matches(self.pending))
        return [] if self.phase == "over" else [STOP, CONTINUE]

    def step(self, action):
        """Makes a move, and returns the points that it paid to each seat."""
        assert action in self.legal()
        self.paid = [0] * self.players
        if self.phase == "play":
            self.hands[self.player].remove(action)
            self._put(action)
        elif self.phase == "take":
            self.seen["choice for a stock card" if self.turned_up else "choice for a hand card"] += 1
            self._capture(self.pending, {action})
        elif self.phase == "reaping" and action == STOP:
            long = whole_months(self.hands[self.player]) == 2
            self._win({"Long Reaping": 13} if long else {"Reaping": 6})
        elif self.phase == "reaping":
            self.seen["Reaping declined"] += 1
            self._ask_or_begin()
        elif action == STOP:
            self.seen["stop on the last turn"] += not any(self.hands)
            self._win(self.combinations(self.player))
        else:
            self.seen["continue on the last turn"] += not any(self.hands)
            self._pass_turn()
        return self.paid

    def _put(self, card):
        matches = self.matches(card)
        if len(matches) == 2:
            self.phase, self.pending = "take", card
        elif matches:
            self.seen[f"triple take from the {'stock' if self.turned_up else 'hand'}"] += len(matches) == 3
            self._capture(card, matches)
        else:
            self.table.add(card)
            self._go_on()

    def _capture(self, card, taken):
        self.table -= taken
        self.captures[self.player] |= taken | {card}
        self.pending = None
        self._go_on()

    def _go_on(self):
        if not self.turned_up:
            self.turned_up = True
            self._put(self.stock.pop(0))
            return
        now = self.combinations(self.player)
        grown = {name for name in now if now[name] > self.at_start.get(name, 0)}
        if self.game == "dovolno" and self.first_snow == "hand":
            self._note_proof()
        if self.game == "dovolno" and grown:
            before = dovolno_combinations(self.captured_at_start, self.trump, snowed=False)
            self.seen["call freed by First Snow"] += all(now[name] == before.get(name) for name in grown)
            self.seen["call with no more points"] += sum(now.values()) <= sum(self.at_start.values())
            self.phase = "call"
        else:
            self._pass_turn()

    def _note_proof(self):
        def calls(snowed):
            piles = self.captured_at_start, self.captures[self.player]
            before, now = (dovolno_combinations(pile, self.trump, snowed) for pile in piles)
            return any(now[name] > before.get(name, 0) for name in now)

        hand = self.hands[self.player]
        if hand and SNOW not in self.table.union(*self.captures) and calls(True) != calls(False):
            self.proved[self.player] = SNOW in hand
            self.seen["First Snow found" if SNOW in hand else "First Snow ruled out"] += 1

    def _pass_turn(self):
        if any(self.hands):
            self._begin_turn((self.player + 1) % self.players)
        elif self.game == "dovolno":
            self.seen["drawn round"] += 1
            self._end_round()
        else:
            assert not self.stock and not self.table
            self.paid = [self.points(seat) for seat in range(self.players)]
            self.seen.update(name for seat in range(self.players) for name in self.combinations(seat))
            self.seen["tied round"] += self.paid.count(max(self.paid)) > 1
            self._end_round()

    def _win(self, made):
        points = sum(made.values())
        doubled = self.doubling and points >= 8
        self.seen.update(list(made))
        self.seen["doubled"] += doubled
        self.paid[self.player] = 2 * points if doubled else points
        self._end_round()

    def _end_round(self):
        self.scores = [score + points for score, points in zip(self.scores, self.paid, strict=True)]
        if self.round == self.rounds:
            self.phase = "over"
            self.seen["shared win"] += self.scores.count(max(self.scores)) > 1
            return
        if self.next_dealer == "rotate":
            self.dealer = (self.dealer + 1) % self.players
        else:
            self.dealer = max(self._from_dealer(), key=lambda seat: self.paid[seat])  # the first of equals
        self._deal()

    def win_shares(self):
        best = [self.phase == "over" and score == max(self.scores) for score in self.scores]
        return [won / max(sum(best), 1) for won in best]

    def greedy(self):
        worth = WORTH[self.game]

        def merit(card):
            taken = [worth[match] for match in self.matches(card)]
            if not taken:
                return (0, -worth[card])
            return (1, worth[card] + (max(taken) if len(taken) == 2 else sum(taken)))

        if self.phase == "play":
            return max(self.legal(), key=merit)
        if self.phase == "take":
            return max(self.legal(), key=lambda card: worth[card])
        return STOP
