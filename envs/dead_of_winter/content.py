"""Everything that never changes in play: the pack and the options, as one record."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from turncoat.compiler.records import Array, Record, flag, i8, i16, i64
from turncoat.dead_of_winter import pack as schema
from turncoat.dead_of_winter import vocabulary as v
from turncoat.dead_of_winter.options import WinterOptions
from turncoat.dead_of_winter.slots import ITEM_SLOTS, LOCATION_SLOTS, assign, slots_of
from turncoat.dead_of_winter.state import DRAFT_OFFER, NONE
from turncoat.errors import InputError, suggestion

ATTACK_VALUE = 7
"""As a power's `die`: a die at or above the user's attack value."""
HERE = 0
"""As a set of places: where the crossroads card's subject is."""
UNBOUNDED = 999

# `Content.powers` holds each item's, then each survivor's, then those that everyone has.
SURVIVOR_POWERS = v.MAX_ITEMS
BASIC_ATTACK = SURVIVOR_POWERS + v.MAX_SURVIVORS
BASIC_CLEAN = BASIC_ATTACK + 1
BASIC_ATTRACT = BASIC_ATTACK + 2
BASIC_MOVE = BASIC_ATTACK + 3
BASIC_EAT = BASIC_ATTACK + 4

# `Content.goals` holds nothing at 0, then each kind of secret objective.
LOYAL_GOALS = 1
BETRAYAL_GOALS = LOYAL_GOALS + v.MAX_LOYAL
EXILE_GOALS = BETRAYAL_GOALS + v.MAX_BETRAYALS
EXILED_BETRAYER_GOALS = EXILE_GOALS + v.MAX_EXILES

# `Content.outcomes` holds each crisis's penalty, then each crossroads card's no and yes.
CROSSROADS_OUTCOMES = v.MAX_CRISES + 1


class Betrayer(IntEnum):
    DEALT = 0
    ALWAYS = 1
    NEVER = 2
    LIKELY = 3


class Profile(Record):
    deadly_wounds: i8
    medicine_heals_all: flag
    assault_needs_roll: flag
    attract_overruns: flag
    gifts_played_at_once: flag
    betrayer_revealed: flag
    exiles_recruit: flag
    exiles_trade: flag
    any_two_exiles_end: flag
    crisis_counts_quantity: flag
    surplus_before_sabotage: flag
    surplus: i8
    waste_per_ten: flag
    order: Annotated[Array[i8], 3]
    attract_fills_first: flag
    attract_from_one_place: flag
    barricades_first: flag
    noise_per_search: i8
    next_player_holds_crossroads: flag
    crossroads_always_voted: flag
    one_helpless_per_outsider: flag
    leaders: flag
    betrayer_draws_exile_objective: flag
    exiles_call_votes: flag
    exiles_break_ties: flag
    exiles_eat_cards: flag
    exiles_swap_places: flag
    equipment_to_crisis: flag
    hand_off_needs_consent: flag
    morale_checked_per_batch: flag
    any_die_combines: flag
    assault_rolls_exposure: flag
    equipment_on_request: flag
    speeches_before_votes: flag
    exiles_help_colony: flag
    bad_cards_count_one: flag
    two_wrong_exiles_end_morale: flag


class Power(Record):
    """`does` is an `Ability`. `die` is the lowest face that pays, or 0. Plurals are bit sets.

    Equipment that `lends_any_die` lets any die pay for another of its bearer's attacks.
    """

    does: i8
    amount: i8
    die: i8
    second_die: flag
    places: i8
    exposure: i8
    noise: i8
    spends: i8
    anywhere: flag
    one_source: flag
    needs_helpless: flag
    lends_any_die: flag


class Card(Record):
    """An item as printed for one deck. `worth` is what it counts in a crisis."""

    item: i8
    deck: i8
    copies: i8
    symbol: i8
    worth: i8
    equips: flag
    leaves: flag


class Character(Record):
    influence: i8
    attack: i8
    search: i8


class Need(Record):
    """`measure` must be at least `at_least` + `per_member` for each player not in exile."""

    measure: i8
    symbols: i8
    places: i8
    each: i8
    at_least: i8
    per_member: i8
    at_most: i16


class Goal(Record):
    """Conditions that must all hold, with the main objective or with morale at 0 if so marked."""

    main: flag
    collapse: flag
    no_starting_cards: flag
    count: i8
    needs: Annotated[Array[Need], v.MAX_NEEDS]


class Effect(Record):
    """`does` is a `Change`. `faces` has bit 1 to 6 for the rolls on which it happens."""

    does: i8
    amount: i8
    places: i8
    whom: i8
    symbols: i8
    faces: i8


class Outcome(Record):
    count: i8
    rolls: flag
    effects: Annotated[Array[Effect], v.MAX_EFFECTS]


class Crossroads(Record):
    """`price` is what the answer yes requires; `secret_price` if others cannot check it."""

    trigger: i8
    survivor: i8
    places: i8
    exiled: flag
    vote: flag
    secret_price: flag
    condition: Goal
    price: Goal


class MainObjective(Record):
    """The side in play. `tribute` has the symbol owed each round, if any, as a bit."""

    morale: i8
    rounds: i8
    colony_zombies: i8
    location_zombies: i8
    helpless: i8
    tribute: i8
    exiles_leave: flag
    takes_samples: flag
    goal: Goal


class Slots(Record):
    """By the engine's number for an entry, where the observation shows it, from 0."""

    survivors: Annotated[Array[i8], v.MAX_SURVIVORS]
    crises: Annotated[Array[i8], v.MAX_CRISES + 1]
    crossroads: Annotated[Array[i8], v.MAX_CROSSROADS + 1]
    objectives: Annotated[Array[i8], v.MAX_OBJECTIVES]
    goals: Annotated[Array[i8], EXILED_BETRAYER_GOALS]


class Content(Record):
    """`objective` is `NONE` if it is drawn at random. `cast` is the set of survivors in use."""

    cast: i64
    cooperative: flag
    talk: flag
    hardcore: flag
    revision: i8
    betrayer: i8
    objective: i8
    hand_size: i8
    party_size: i8
    card_count: i8
    crisis_count: i8
    crossroads_count: i8
    objective_count: i8
    loyal_count: i8
    betrayal_count: i8
    exile_count: i8
    exposure_faces: i8
    profile: Profile
    slots: Slots
    exposure: Annotated[Array[i8], 48]
    survivor_spaces: Annotated[Array[i8], v.PLACES]
    noise_spaces: Annotated[Array[i8], v.PLACES]
    entrance_spaces: Annotated[Array[i8], v.ENTRANCES]
    cards: Annotated[Array[Card], v.MAX_KINDS]
    characters: Annotated[Array[Character], v.MAX_SURVIVORS]
    powers: Annotated[Array[Power], BASIC_EAT + 1]
    crisis_symbols: Annotated[Array[i8], v.MAX_CRISES + 1]
    objectives: Annotated[Array[MainObjective], v.MAX_OBJECTIVES]
    goals: Annotated[Array[Goal], EXILED_BETRAYER_GOALS + v.MAX_EXILES]
    crossroads: Annotated[Array[Crossroads], v.MAX_CROSSROADS + 1]
    outcomes: Annotated[Array[Outcome], CROSSROADS_OUTCOMES + 2 * v.MAX_CROSSROADS]


BASIC_POWERS = {
    BASIC_ATTACK: {"does": "kill", "die": "attack", "exposure": 1},
    BASIC_CLEAN: {"does": "clean", "amount": 3, "die": 1, "place": "colony"},
    BASIC_ATTRACT: {"does": "attract", "amount": 2, "die": 1},
    BASIC_MOVE: {"does": "move"},
    BASIC_EAT: {"does": "raise-die", "spends": "food"},
}
ATTACK_WITH_ANY_DIE = {"does": "kill", "die": 1, "exposure": 1}


@dataclass(frozen=True)
class Numbers:
    """The number by which the engine knows each name in a pack. Cards go by deck and item."""

    places: dict[str, int]
    items: dict[str, int]
    cards: dict[tuple[str, str], int]
    survivors: dict[str, int]
    crises: dict[str, int]
    crossroads: dict[str, int]
    objectives: dict[str, int]
    loyal: dict[str, int]
    betrayal: dict[str, int]
    exile: dict[str, int]


def numbers(pack: schema.WinterPack) -> Numbers:
    locations = assign(pack.locations, LOCATION_SLOTS)
    by_influence = sorted(pack.survivors, key=lambda name: pack.survivors[name].influence)
    return Numbers(
        places={"colony": v.COLONY} | {name: slot + 1 for name, slot in locations.items()},
        items=assign(pack.items, ITEM_SLOTS),
        cards={card: number for number, card in enumerate(pack.cards(), 1)},
        survivors={name: number for number, name in enumerate(by_influence)},
        crises={name: number for number, name in enumerate(pack.crises, 1)},
        crossroads={name: number for number, name in enumerate(pack.crossroads, 1)},
        objectives={name: number for number, name in enumerate(pack.objectives)},
        loyal={name: number for number, name in enumerate(pack.loyal, LOYAL_GOALS)},
        betrayal={name: number for number, name in enumerate(pack.betrayal, BETRAYAL_GOALS)},
        exile={name: number for number, name in enumerate(pack.exile, EXILE_GOALS)},
    )


def _symbols(names: list[str] | None) -> int:
    return sum(1 << v.code(v.Symbol, name) for name in set(names)) if names else v.ANY_SYMBOL


class _Builder:
    def __init__(self, pack: schema.WinterPack, options: WinterOptions) -> None:
        self.pack, self.options, self.number = pack, options, numbers(pack)
        self.content = Content()
        self.regions = {"here": HERE, "outside": v.OUTSIDE, "everywhere": v.EVERYWHERE}
        self.regions |= {name: 1 << place for name, place in self.number.places.items()}

    def power(self, index: int, given: schema.Power) -> None:
        power = self.content.powers[index]
        power.does, power.amount = v.code(v.Ability, given.does), given.amount
        power.die = given.die if isinstance(given.die, int) else ATTACK_VALUE
        power.second_die, power.places = given.second_die, self.regions[given.place]
        power.exposure, power.noise = given.exposure, given.noise
        power.spends = _symbols([given.spends]) if given.spends else 0
        power.anywhere, power.one_source = given.anywhere, given.one_source
        power.needs_helpless = given.needs_helpless

    def goal(self, goal: Goal, needs: list[schema.Need]) -> None:
        players = self.options.players
        for given in needs:
            if players >= given.from_players:
                need = goal.needs[goal.count]
                goal.count += 1
                need.measure, need.symbols = v.code(v.Measure, given.count), _symbols(given.symbols)
                need.places, need.each = self.regions[given.place], given.each
                need.at_least = given.at_least + given.per_player * players
                need.per_member = given.per_member
                need.at_most = UNBOUNDED if given.at_most is None else given.at_most

    def outcome(self, index: int, effects: list[schema.Effect]) -> None:
        outcome = self.content.outcomes[index]
        outcome.count, outcome.rolls = len(effects), any(given.on for given in effects)
        for effect, given in zip(outcome.effects, effects, strict=False):
            effect.does, effect.amount = v.code(v.Change, given.does), given.amount
            effect.places, effect.whom = self.regions[given.place], v.code(v.Whom, given.whom)
            effect.symbols = _symbols(given.symbols)
            effect.faces = sum(1 << face for face in set(given.on or range(1, 7)))

    def rules(self) -> None:
        content, options = self.content, self.options
        content.cooperative, content.talk = options.cooperative, options.talk
        content.hardcore, content.revision = (
            options.cooperative or options.hardcore,
            options.revision,
        )
        content.betrayer = v.code(Betrayer, "never" if options.cooperative else options.betrayer)
        content.hand_size, content.party_size = (7, 3) if options.players == 2 else (5, 2)
        profile = getattr(self.pack.profiles, options.rules)
        for name, value in profile.model_dump(exclude={"source", "sources", "order"}).items():
            setattr(content.profile, name, value)
        for index, chore in enumerate(profile.order):
            content.profile.order[index] = v.code(v.Chore, chore)
        for face in v.Exposure:
            for _ in range(getattr(self.pack.exposure, v.word(face))):
                content.exposure[content.exposure_faces] = face
                content.exposure_faces += 1
        for index, power in BASIC_POWERS.items():
            self.power(index, schema.Power.model_validate(power))
        content.powers[BASIC_ATTRACT].one_source = profile.attract_from_one_place

    def board(self) -> None:
        content = self.content
        content.survivor_spaces[v.COLONY] = self.pack.colony.survivor_spaces
        for entrance in range(v.COLONY_ENTRANCES):
            content.entrance_spaces[entrance] = self.pack.colony.entrance_spaces
        for name, location in self.pack.locations.items():
            place = self.number.places[name]
            content.survivor_spaces[place] = location.survivor_spaces
            content.noise_spaces[place] = location.noise_spaces
            content.entrance_spaces[v.COLONY_ENTRANCES + place - 1] = location.entrance_spaces

    def item(self, index: int, given: schema.Item) -> None:
        power, profile = self.content.powers[index], self.content.profile
        self.power(index, given.power)
        if profile.one_helpless_per_outsider and power.does == v.Ability.RECRUIT:
            power.amount = 2
        if profile.any_die_combines:
            power.lends_any_die = given.power == schema.Power.model_validate(ATTACK_WITH_ANY_DIE)

    def cards(self) -> None:
        content, copies = self.content, self.pack.cards()
        for name, item in self.pack.items.items():
            self.item(self.number.items[name], item)
        content.card_count = len(self.number.cards)
        for (deck, name), number in self.number.cards.items():
            card, item = content.cards[number], self.pack.items[name]
            card.item, card.deck = self.number.items[name], self.number.places[deck]
            card.copies, card.symbol = copies[deck, name], v.code(v.Symbol, item.symbol)
            card.worth = item.quantity if content.profile.crisis_counts_quantity else 1
            card.equips, card.leaves = item.kind == "equip", item.kind == "leaves"

    def survivors(self) -> None:
        for name, number in self.number.survivors.items():
            character, given = self.content.characters[number], self.pack.survivors[name]
            character.influence = given.influence
            character.attack, character.search = given.attack, given.search
            self.power(SURVIVOR_POWERS + number, given.power)
            if given.cooperative or not self.options.cooperative:
                self.content.cast |= 1 << number

    def crises(self) -> None:
        self.content.crisis_count = len(self.pack.crises)
        for name, number in self.number.crises.items():
            self.content.crisis_symbols[number] = _symbols(self.pack.crises[name].needs)
            self.outcome(number, self.pack.crises[name].penalty)

    def crossroads(self) -> None:
        self.content.crossroads_count = len(self.pack.crossroads)
        always_voted = self.content.profile.crossroads_always_voted
        for name, number in self.number.crossroads.items():
            card, given = self.content.crossroads[number], self.pack.crossroads[name]
            card.trigger, card.places = v.code(v.Trigger, given.trigger), self.regions[given.place]
            card.survivor = self.number.survivors[given.survivor] if given.survivor else NONE
            card.exiled, card.vote = given.exiled, given.vote or (always_voted and not given.exiled)
            card.secret_price = any(need.count in schema.PRIVATE for need in given.yes.needs)
            self.goal(card.condition, given.needs)
            self.goal(card.price, given.yes.needs)
            for answer, choice in enumerate((given.no, given.yes)):
                self.outcome(CROSSROADS_OUTCOMES + 2 * (number - 1) + answer, choice.effects)

    def main_objectives(self) -> None:
        self.content.objective_count = len(self.pack.objectives)
        self.content.objective = self.number.objectives.get(self.options.objective, NONE)
        for objective, given in zip(
            self.content.objectives, self.pack.objectives.values(), strict=False
        ):
            side = given.hard if self.content.hardcore else given.normal
            objective.morale, objective.rounds = side.morale, side.rounds
            objective.colony_zombies = side.colony_zombies
            objective.location_zombies = side.location_zombies
            objective.helpless = side.helpless + side.helpless_per_player * self.options.players
            objective.tribute = _symbols([given.tribute]) if given.tribute else 0
            objective.exiles_leave = given.exiles_leave
            objective.takes_samples = any(need.count == "samples" for need in side.needs)
            self.goal(objective.goal, side.needs)

    def secret_objectives(self) -> None:
        content, pack = self.content, self.pack
        content.loyal_count, content.betrayal_count = len(pack.loyal), len(pack.betrayal)
        content.exile_count = len(pack.exile)
        content.goals[0].main = content.cooperative
        for name, number in self.number.loyal.items():
            content.goals[number].main = True
            self.goal(content.goals[number], pack.loyal[name].needs)
        for name, number in self.number.betrayal.items():
            content.goals[number].collapse = content.goals[number].no_starting_cards = True
            self.goal(content.goals[number], pack.betrayal[name].needs)
        for name, number in self.number.exile.items():
            card = pack.exile[name]
            for index, given in ((number, card.loyal), (number + v.MAX_EXILES, card.betrayer)):
                content.goals[index].main = given.main
                self.goal(content.goals[index], given.needs)

    def slots(self) -> None:
        """Betrayals follow the loyal objectives in one row."""
        slots = self.content.slots
        for table, row, first in (
            ("survivors", slots.survivors, 0),
            ("crises", slots.crises, 0),
            ("crossroads", slots.crossroads, 0),
            ("objectives", slots.objectives, 0),
            ("loyal", slots.goals, 0),
            ("betrayal", slots.goals, v.MAX_LOYAL),
            ("exile", slots.goals, 0),
        ):
            for name, slot in slots_of(self.pack, table).items():
                row[getattr(self.number, table)[name]] = first + slot

    def check_fit(self) -> None:
        content, players = self.content, self.options.players
        known = [*self.pack.objectives, "random"]
        if self.options.objective not in known:
            name = self.options.objective
            raise InputError(f"objective: nothing is called {name!r}; {suggestion(name, known)}")
        for what, have, each in (
            (
                "starting cards (colony.cards)",
                sum(self.pack.colony.cards.values()),
                content.hand_size,
            ),
            ("survivors", content.cast.bit_count(), DRAFT_OFFER),
        ):
            if have < each * players:
                raise InputError(
                    f"{players} players need {each * players} {what}, and the pack has {have}"
                )


def build_content(pack: schema.WinterPack, options: WinterOptions) -> Content:
    """The content record for a validated pack and options."""
    builder = _Builder(pack, options)
    builder.rules()
    builder.board()
    builder.cards()
    builder.survivors()
    builder.crises()
    builder.crossroads()
    builder.main_objectives()
    builder.secret_objectives()
    builder.slots()
    builder.check_fit()
    return builder.content
