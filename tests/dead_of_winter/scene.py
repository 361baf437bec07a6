"""Set up a position of Dead of Winter, script its dice, and play it."""

import functools

import pytest

import turncoat
from turncoat.compiler.language import clear
from turncoat.core.dice import script
from turncoat.core.events import Log
from turncoat.dead_of_winter.content import numbers
from turncoat.dead_of_winter.rules import cards, survivors
from turncoat.dead_of_winter.rules.board import clockwise, rank_of
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import Do
from turncoat.dead_of_winter.vocabulary import COLONY_ENTRANCES, word
from turncoat.errors import InputError

BLANK, WOUND, FROSTBITE, BITE = 1, 7, 10, 12
PARTIES = [
    ["farmer", "principal"],
    ["dispatcher", "librarian"],
    ["janitor", "nurse"],
    ["cook", "builder"],
    ["waitress", "pilot"],
]
PACK = turncoat.Game("dead-of-winter").pack
NUMBER = numbers(PACK)
LOCATIONS = list(PACK.locations)
both_profiles = ("wiki", "rulebook")


@functools.cache
def game_of(**options):
    return turncoat.Game("dead-of-winter", **options)


def card(item):
    return next(number for (_, name), number in NUMBER.cards.items() if name == item)


def entrance(place):
    return COLONY_ENTRANCES + NUMBER.places[place] - 1


class Scene:
    """Seat 0's first turn, with `PARTIES` in the colony, dice showing 6, 6 and 6, and no cards.

    There are no zombies or crossroads cards, everyone is loyal, and the colony has 20 food and 5
    morale. The crisis needs fuel, and its penalty is 3 zombies at the school and police station.
    """

    def __init__(self, content=None, **options):
        options = {"objective": "find-a-cure", "betrayer": "never"} | options
        self.game = game_of(**options)
        if content:
            self.game = turncoat.Game("dead-of-winter", content, **options)
        self.state = self.game.new(seed=0)
        self.record = record = self.state.record
        record.crossroads.count = 0
        while record.round == 0:
            self.state.step(self.state.legal_actions()[0])
        clear(record.present)
        clear(record.zombies)
        record.unmet, record.food, record.morale = self.game.content.cast, 20, 5
        record.first_player = record.seat = record.turn.seat = top(record).seat = 0
        for seat, party in enumerate(PARTIES[: record.players]):
            record.seats[seat].party = 0
            clear(record.seats[seat].hand)
            for name in party:
                self.add(name, seat)
        self.dice(6, 6, 6).crisis("north-side-swarm")

    def add(self, name, seat=0, place="colony"):
        if not self.record.unmet >> NUMBER.survivors[name] & 1:
            self.remove(name)
        survivors.join(self.record, Log(), seat, NUMBER.survivors[name], NUMBER.places[place])
        return self

    def remove(self, *names):
        for name in names:
            bit, survivor = 1 << NUMBER.survivors[name], self[name]
            self.record.seats[survivor.owner].party &= ~bit
            self.record.present[survivor.place] &= ~bit
            self.record.unmet |= bit
        return self

    def put(self, place, *names):
        for name in names:
            self.add(name, self[name].owner, place)
        return self

    def set(self, **fields):
        for name, value in fields.items():
            setattr(self.record, name, value)
        return self

    def dice(self, *faces, seat=0):
        dice = self.record.seats[seat].dice
        dice[:] = [faces.count(face) for face in range(7)]
        return self

    def give(self, *items, seat=0):
        for item in items:
            cards.put(self.record.seats[seat].hand, card(item))
        return self

    def equip(self, name, *items):
        for item in items:
            gear = self.record.gear[self.record.gear_count]
            gear.card, gear.bearer = card(item), NUMBER.survivors[name]
            self.record.gear_count += 1
        return self

    def stack(self, place, *items):
        self.record.decks[NUMBER.places[place]].cards[: len(items)] = [card(i) for i in items]
        return self

    def waste(self, count):
        self.record.waste[:count] = [card("junk")] * count
        return self.set(waste_count=count)

    def crisis(self, name):
        self.record.history[self.record.round - 1].crisis = NUMBER.crises[name]
        return self

    def crossroads(self, name):
        deck = self.record.crossroads
        deck.cards[0], deck.count, deck.waiting = NUMBER.crossroads[name], 1, True
        return self

    def zombies(self, **counts):
        """`colony` takes a list by entrance."""
        return self._place(self.record.zombies, counts)

    def barricades(self, **counts):
        return self._place(self.record.barricades, counts)

    def _place(self, pieces, counts):
        for place, count in counts.items():
            if place == "colony":
                pieces[: len(count)] = count
            else:
                pieces[entrance(place.replace("_", "-"))] = count
        return self

    def __getitem__(self, name):
        return self.record.survivors[NUMBER.survivors[name]]

    def _actions(self, text):
        """An action's name, in which a survivor's name may stand for its slot."""
        family, _, name = text.partition(" ")
        if name in NUMBER.survivors:
            owner = self[name].owner
            steps = (owner - self.state.seat) % self.record.players
            narrowing = f"player +{steps}" if steps else "player self"
            if family == "survivor" and narrowing in self.legal:
                yield narrowing
            text = f"{family} {rank_of(self.record.seats[owner].party, NUMBER.survivors[name])}"
        yield text

    def do(self, *texts, rolls=()):
        """Take actions. All of the scripted rolls must be used."""
        script(self.record.dice, *rolls)
        for text in texts:
            for name in self._actions(text):
                self.state.step(self.game.action_names.index(name))
        assert self.record.dice.scripted == 0, "a scripted die was not rolled"
        return self

    def can(self, text):
        return list(self._actions(text))[-1] in self.legal

    def turn_of(self, seat):
        while self.asked != (seat, "turn"):
            self.do("pass")
        return self

    def end_round(self, *rolls):
        """Everyone passes, up to the next round or the first other question."""
        self.turn_of(clockwise(self.record, self.record.first_player, self.record.players - 1))
        return self.do("pass", rolls=rolls)

    def contribute(self, *items):
        for item in items:
            self.give(item, seat=self.state.seat).do("contribute")
            if self.asked[1] == "contribute":
                self.do(f"item {item}")
        return self

    def accuse(self, seat):
        """The seat on turn calls a vote, and nobody speaks."""
        self.do("call-vote", f"player +{(seat - self.state.seat) % self.record.players}")
        while self.asked[1] == "speak":
            self.do("pass")
        return self

    def exile(self, seat):
        """The seat on turn calls a vote that all carry. The exile's survivors go out unharmed."""
        self.accuse(seat)
        while not self.state.done and self.asked[1] == "vote":
            self.do("yes")
        while not self.state.done and self.asked[1] == "refuge":
            self.do("place hospital", rolls=[BLANK])
        return self

    @property
    def legal(self):
        return [self.game.action_names[action] for action in self.state.legal_actions()]

    @property
    def asked(self):
        return self.state.seat, word(Do(top(self.record).kind))

    def hand(self, seat=0):
        return self.items(self.record.seats[seat].hand)

    def items(self, pile):
        names = {number: item for (_, item), number in NUMBER.cards.items()}
        return [names[number] for number in pile.cards[: pile.count]]

    def faces(self, seat=0):
        dice = self.record.seats[seat].dice
        return [face for face in range(1, 7) for _ in range(dice[face])]

    def party(self, seat=0):
        party = self.record.seats[seat].party
        return [name for name, number in NUMBER.survivors.items() if party >> number & 1]

    def alive(self, name):
        return survivors.is_alive(self.record, NUMBER.survivors[name])

    def where(self, name):
        return next(place for place, number in NUMBER.places.items() if number == self[name].place)

    def counts(self):
        """What a player would tally on the table. `hand`, `dice` and `party` are seat 0's."""
        record = self.record
        found = {name: getattr(record, name) for name in ("morale", "food", "helpless", "deaths")}
        return found | {
            "starvation": record.starvation,
            "waste": record.waste_count,
            "zombies": sum(record.zombies),
            "barricades": sum(record.barricades),
            "noise": sum(record.noise),
            "wounds": sum(survivor.wounds for survivor in record.survivors),
            "frostbite": sum(survivor.frostbite for survivor in record.survivors),
            "hand": len(self.hand()),
            "dice": len(self.faces()),
            "party": len(self.party()),
            "still": record.no_moves,
        }

    def since(self, before):
        """The changes in `counts`, as in `food+2 dice-1`."""
        now = self.counts()
        return {f"{name}{now[name] - was:+}" for name, was in before.items() if now[name] != was}


def corrected(rules, since=1):
    """Hand a test a maker of scenes under one profile. In the revision before, it must fail."""

    def decorate(test):
        @pytest.mark.parametrize("revision", range(since - 1, len(PACK.REVISIONS) + 1))
        def on_each(revision):
            make = functools.partial(Scene, rules=rules, revision=revision)
            if revision >= since:
                test(make)
            else:
                with pytest.raises((AssertionError, InputError)):
                    test(make)

        return on_each

    return decorate
