"""The fishing games and their house rules in plain Python, sharing no code or data with the engine."""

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
    "koikoi": {2: (8, 8)},
}


def hanafuda(typed):
    """Cards typed as month/rank."""
    return {4 * int(card.split("/")[0]) + int(card.split("/")[1]) - 5 for card in typed.split()}


LIGHTS, RAIN_MAN = hanafuda("1/1 3/1 8/1 12/1"), hanafuda("11/1")
ANIMALS = hanafuda("2/1 4/1 5/1 6/1 7/1 8/2 9/1 10/1 11/2")
RIBBONS = hanafuda("1/2 2/2 3/2 4/2 5/2 6/2 7/2 9/2 10/2 11/3")
PLAINS = set(range(48)) - LIGHTS - RAIN_MAN - ANIMALS - RIBBONS | hanafuda("9/1")
RED, BLUE, BOAR_DEER = hanafuda("1/2 2/2 3/2"), hanafuda("6/2 9/2 10/2"), hanafuda("6/1 7/1 10/1")
VIEWINGS = {"Flower Viewing": hanafuda("3/1 9/1"), "Moon Viewing": hanafuda("8/1 9/1")}
BY_LIGHTS_AND_RAIN = {
    (3, False): {"Three Lights": 5},
    (3, True): {"Rainy Four Lights": 7},
    (4, False): {"Four Lights": 8},
    (4, True): {"Five Lights": 10},
}
HOUSE_RULES = {
    **{"rounds": 12, "next_dealer": "rotate", "first_month": 1, "first_snow": "hand", "doubling": False},
    **{"hand_size": None, "table_size": None, "months": range(1, 13), "style": None},
    **{"continue_bonus": 0, "doubling_from": None, "penalty": 1, "max_continues": None},
    **{"starting_points": 0, "loser_pays": False, "draw_passes_deal": False, "lucky_hand": 0},
    **{"rain_spoils": False, "cards_of_the_month": False},  # keys of a Koi-Koi deck file
}
STYLES = {
    "recorded": {"rounds": 8, "continue_bonus": None, "starting_points": 30, "loser_pays": True},
    "nintendo": {
        "draw_passes_deal": True,
        "lucky_hand": 6,
        "doubling_from": 7,
        "penalty": 2,
        "max_continues": 1,
    },
}


def house_rules(game, players=2, **options):
    """Every rule of a table, by name."""
    rules = HOUSE_RULES
    if game == "koikoi":
        rules = rules | {"next_dealer": "winner"} | STYLES[options.get("style", "recorded")]
    assert options.keys() <= rules.keys()
    usual = dict(zip(("hand_size", "table_size"), HAND_AND_TABLE[game][players], strict=True))
    return rules | usual | options


WORTH = {
    "dovolno": [
        20 if card in HIGH else 10 if card in CREATURES | {SNOW} else 5 if card in BARKS else 1
        for card in range(48)
    ],
    "prigorok": VALUE,
    "koikoi": [
        20 if card in LIGHTS else 10 if card in ANIMALS | RAIN_MAN else 5 if card in RIBBONS else 1
        for card in range(48)
    ],
}


def whole_months(held):
    return sum(count == 4 for count in Counter(map(month, held)).values())


def luck(hand):
    if whole_months(hand):
        return "Four of a Month"
    return "Four Pairs" if sum(count > 1 for count in Counter(map(month, hand)).values()) >= 4 else None


def is_dealt_again(game, hands, table, lucky_hand):
    if game == "koikoi" and (all(map(luck, hands)) if lucky_hand else any(map(whole_months, hands))):
        return True
    return whole_months(table) > 0


def koikoi_combinations(captures, nintendo, continued):
    made = dict(BY_LIGHTS_AND_RAIN.get((len(captures & LIGHTS), bool(captures & RAIN_MAN)), {}))
    made |= {
        name: 5 if nintendo else 3 if continued else 1 for name, two in VIEWINGS.items() if two <= captures
    }
    if len(captures & PLAINS) >= 10:
        made["Plains"] = len(captures & PLAINS) - 9
    ribbon_sets = {
        "Red Ribbons": (RED, 5),
        "Blue Ribbons": (BLUE, 5),
        "Red and Blue Ribbons": (RED | BLUE, 10),
    }
    for name, kind, sets in (
        ("Animals", ANIMALS, {"Boar-Deer-Butterflies": (BOAR_DEER, 5)}),
        ("Ribbons", RIBBONS, ribbon_sets),
    ):
        held = len(captures & kind)
        found = {
            title: points + (held - len(needed) if nintendo else 0)
            for title, (needed, points) in sets.items()
            if needed <= captures
        }
        if held >= 5:
            found[name] = held - 4
        made |= dict([max(found.items(), key=lambda line: line[1])]) if nintendo and found else found
    return made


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

    def __init__(self, game, dealer, deals, players=2, **options):
        self.game, self.dealer, self.deals, self.players = game, dealer, deals, players
        vars(self).update(house_rules(game, players, **options))
        self.scores = [self.starting_points] * players
        self.round = 0
        self.seen = Counter()
        self._deal()

    def _deal(self):
        size, face_up = self.hand_size, self.table_size
        deal, dealt = self.deals[self.round], size * self.players
        self.round += 1
        calendar = [*range(self.first_month, 13), *list(range(1, 13)) * 12]
        self.trump = [number for number in calendar if number in self.months][self.round - 1]
        self.continued = [0] * self.players
        self.hands = [set(deal[start : start + size]) for start in range(0, dealt, size)]
        self.table = set(deal[dealt : dealt + face_up])
        self.stock = list(deal[dealt + face_up :])
        self.captures = [set() for _ in self.hands]
        self.pending = None
        self.proved = {}  # by seat: whether its calls have shown it to hold First Snow, or not to
        reapers = [seat for seat in self._from_dealer() if whole_months(self.hands[seat])]
        self.to_ask = reapers if self.game == "dovolno" else []
        if self.lucky_hand:
            self.to_ask = [seat for seat in self._from_dealer() if luck(self.hands[seat])]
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
        if self.game == "koikoi":
            made = koikoi_combinations(captures, self.style == "nintendo", self.continued[seat])
            if self.cards_of_the_month and of_month(self.trump) <= captures:
                made["Cards of the Month"] = 4
            spoiled = made.keys() & VIEWINGS if self.rain_spoils and captures & RAIN_MAN else ()
            self.seen["rained off"] += bool(spoiled)
            return {name: points for name, points in made.items() if name not in spoiled}
        where = {"hand": () if public else self.hands[seat], "captures": captures, "never": ()}
        return dovolno_combinations(captures, self.trump, SNOW in where[self.first_snow])

    def points(self, seat, public=False):
        face = sum(VALUE[card] for card in self.captures[seat]) if self.game == "prigorok" else 0
        return face + sum(self.combinations(seat, public).values())

    def stake(self, seat, points):
        """What a seat's winning combinations are written down as."""
        calls = self.continued[seat]
        if self.continue_bonus is not None:
            points += calls * self.continue_bonus
        else:
            points = points + calls if calls <= 3 else points * (calls - 2)
        if points >= (self.doubling_from or (8 if self.doubling else points + 1)):
            points *= 2
        return points * self.penalty if sum(self.continued) > calls else points

    def matches(self, card):
        return self.table & of_month(month(card))

    def legal(self):
        if self.phase == "play":
            return sorted(self.hands[self.player])
        if self.phase == "take":
            return sorted(self.matches(self.pending))
        if self.phase == "reaping" and self.lucky_hand:
            return [STOP]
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
        elif self.phase == "reaping" and self.lucky_hand:
            self._win({luck(self.hands[self.player]): self.lucky_hand})
        elif self.phase == "reaping" and action == STOP:
            long = whole_months(self.hands[self.player]) >= 2
            self._win({"Long Reaping": 13} if long else {"Reaping": 6})
        elif self.phase == "reaping":
            self.seen["Reaping declined"] += 1
            self._ask_or_begin()
        elif action == STOP:
            self.seen["stop on the last turn"] += not any(self.hands)
            self._win(self.combinations(self.player))
        else:
            self.seen["continue on the last turn"] += not any(self.hands)
            self.continued[self.player] += 1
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
        out_of_calls = self.continued[self.player] == self.max_continues
        last_turn = self.game == "koikoi" and not self.hands[self.player]
        if grown and (out_of_calls or last_turn):
            self.seen["stop at the limit" if out_of_calls else "stop with no cards left"] += 1
            self._win(now)
        elif self.game == "koikoi" and grown:
            self.phase = "call"
        elif self.game == "dovolno" and grown:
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
        elif self.game != "prigorok":
            self.seen["drawn round"] += 1
            if self.game == "koikoi" and self.style != "nintendo":
                self._pay(self.dealer, 1)
            self._end_round(drawn=True)
        else:
            assert self.stock or not self.table
            self.paid = [self.points(seat) for seat in range(self.players)]
            self.seen.update(name for seat in range(self.players) for name in self.combinations(seat))
            self.seen["tied round"] += self.paid.count(max(self.paid)) > 1
            self._end_round()

    def _win(self, made):
        points = sum(made.values())
        paid, calls = self.stake(self.player, points), self.continued[self.player]
        self.seen.update(list(made))
        self.seen["doubled"] += paid == 2 * points
        self.seen["bonus"] += calls > 0 and self.continue_bonus != 0
        self.seen["penalty"] += sum(self.continued) > calls and self.penalty > 1
        self._pay(self.player, paid)
        self._end_round()

    def _pay(self, seat, points):
        self.paid[seat] = points
        if self.loser_pays:
            self.paid[1 - seat] = -points

    def _end_round(self, drawn=False):
        self.scores = [score + points for score, points in zip(self.scores, self.paid, strict=True)]
        if self.round == self.rounds or (self.loser_pays and min(self.scores) <= 0):
            self.phase = "over"
            self.seen["shared win"] += self.scores.count(max(self.scores)) > 1
            return
        if self.next_dealer == "rotate" or (drawn and self.draw_passes_deal):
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
