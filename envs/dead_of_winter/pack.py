"""The schema of a content pack. Its limits keep every valid pack within the records' sizes."""

from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from turncoat.core.packs import Entry, Pack
from turncoat.dead_of_winter import vocabulary as v
from turncoat.errors import suggestion
from turncoat.files.schema import Name, Schema, Text


def _one_of(words: type[IntEnum]) -> AfterValidator:
    known = [v.word(member) for member in words]

    def check(spelling: str) -> str:
        if spelling not in known:
            raise ValueError(f"unknown word {spelling!r}; {suggestion(spelling, known)}")
        return spelling

    return AfterValidator(check)


def _between(low: int, high: int) -> Any:
    return Field(ge=low, le=high)


def _sized(low: int, high: int) -> Any:
    return Field(min_length=low, max_length=high)


SymbolName = Annotated[Name, _one_of(v.Symbol)]
Symbols = Annotated[list[SymbolName], _sized(1, v.SYMBOLS)]
Face = Annotated[int, _between(1, 6)]
Cards = Annotated[dict[Name, Annotated[int, _between(0, v.MAX_PILE)]], _sized(0, v.MAX_ITEMS)]
REGIONS = ("here", "colony", "outside", "everywhere")
SIGNED = ("morale", "food", "starvation", "helpless", "zombies", "barricades", "noise", "dice")
PRIVATE = ("cards", "betrayer-at-large")


class Power(Schema):
    """What an item or a survivor does, and at what cost."""

    does: Annotated[Name, _one_of(v.Ability)]
    amount: Annotated[int, _between(1, 12)] = 1
    die: Annotated[int, _between(0, 6)] | Literal["attack"] = 0
    second_die: bool = False
    place: Name = "everywhere"
    exposure: Annotated[int, _between(0, 4)] = 0
    noise: Annotated[int, _between(0, 4)] = 0
    spends: SymbolName | None = None
    anywhere: bool = False
    one_source: bool = False
    needs_helpless: bool = False

    @property
    def is_action(self) -> bool:
        return v.Ability.NOTHING < v.code(v.Ability, self.does) <= v.Ability.RETIRE

    @model_validator(mode="after")
    def _costs_fit(self) -> Self:
        costs = self.die or self.second_die or self.spends or self.noise or self.needs_helpless
        if costs and not self.is_action:
            raise ValueError(f"{self.does} is not an action, so it can have no cost")
        if self.second_die and not self.die:
            raise ValueError("second_die needs a first one; set die")
        if self.exposure and self.does != "kill":
            raise ValueError("only kill takes exposure; remove it")
        if self.place == "here":
            raise ValueError("a power is always used here; name a place, or remove the key")
        return self


class Item(Entry):
    symbol: SymbolName
    kind: Literal["waste", "equip", "leaves"]
    quantity: Annotated[int, _between(1, 5)] = 1
    power: Power

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.kind != "equip" and (self.power.spends or not self.power.is_action):
            raise ValueError('such a power works only when equipped; set kind = "equip"')
        return self


class Character(Entry):
    influence: Annotated[int, _between(0, 99)]
    attack: Face
    search: Face
    cooperative: bool = True
    power: Power


class Location(Entry):
    survivor_spaces: Annotated[int, _between(1, 12)]
    entrance_spaces: Annotated[int, _between(1, 8)]
    noise_spaces: Annotated[int, _between(0, 8)]
    cards: Cards


class Colony(Entry):
    survivor_spaces: Annotated[int, _between(10, 40)]
    entrance_spaces: Annotated[int, _between(1, 8)]
    cards: Cards


class ExposureDie(Entry):
    blank: Annotated[int, _between(1, 12)]
    wound: Annotated[int, _between(0, 12)]
    frostbite: Annotated[int, _between(0, 12)]
    bite: Annotated[int, _between(0, 12)]


class Profile(Entry):
    """Where the two sets of rules differ. The defaults are the rules of revision 0."""

    deadly_wounds: Annotated[int, _between(1, 8)] = Field(description="W9: the wounds that kill")
    medicine_heals_all: bool = Field(description="W12: medicine removes every token of one kind")
    assault_needs_roll: bool = Field(description="W13: an attack on a survivor must roll to hit")
    attract_overruns: bool = Field(description="W16: attracted zombies need no empty space")
    gifts_played_at_once: bool = Field(description="W19: a requested card is shown and played")
    betrayer_revealed: bool = Field(
        description="W20: an exiled betrayer shows its objective, and draws an exile's"
    )
    exiles_recruit: bool = Field(description="W21: an exile gains survivors")
    exiles_trade: bool = Field(description="W21: an exile gives and receives cards")
    any_two_exiles_end: bool = Field(description="W30: any two exiles end the game")
    crisis_counts_quantity: bool = Field(description="W23: a card counts its printed quantity")
    surplus_before_sabotage: bool = Field(
        description="W23: the surplus is counted before bad cards"
    )
    surplus: Annotated[int, _between(1, 8)] = Field(
        description="W23: the surplus that gains 1 morale"
    )
    waste_per_ten: bool = Field(description="W24: every ten cards of waste cost 1 morale")
    order: Annotated[list[Annotated[Name, _one_of(v.Chore)]], _sized(3, 3)] = Field(
        description="W29: the order of the colony phase"
    )
    attract_fills_first: bool = Field(
        False, description="W16: they overrun only a place that is full"
    )
    attract_from_one_place: bool = Field(False, description="W16: they come from one place")
    barricades_first: bool = Field(
        False, description="W28: a zombie meets a barricade before an empty space"
    )
    noise_per_search: Annotated[int, _between(0, 8)] = Field(
        8, description="W14: the most noise tokens in one search"
    )
    next_player_holds_crossroads: bool = Field(
        False, description="W7: the next player holds the card, not the previous"
    )
    crossroads_always_voted: bool = Field(False, description="W7: every card is put to a vote")
    one_helpless_per_outsider: bool = Field(
        False, description="W15: every outsider brings one helpless survivor"
    )
    leaders: bool = Field(False, description="W4: leaders decide who starts")
    betrayer_draws_exile_objective: bool = Field(
        False, description="W20: an exiled betrayer draws an exile's objective"
    )
    exiles_call_votes: bool = Field(False, description="W20: an exile may call a vote")
    exiles_break_ties: bool = Field(False, description="W20: an exiled first player breaks ties")
    exiles_eat_cards: bool = Field(
        False, description="W21: an exile may spend a food card on a die"
    )
    exiles_swap_places: bool = Field(
        False, description="W20: with no room outside, survivors swap places"
    )
    equipment_to_crisis: bool = Field(False, description="W18: equipped cards may go on the crisis")
    hand_off_needs_consent: bool = Field(
        False, description="W19: another player may refuse a hand-off"
    )
    morale_checked_per_batch: bool = Field(
        False, description="W30: morale is checked after each batch of zombies"
    )
    any_die_combines: bool = Field(
        False, description="W22: a knife lets any die pay for another weapon"
    )
    assault_rolls_exposure: bool = Field(
        False, description="W13: an attack on a survivor rolls exposure"
    )
    equipment_on_request: bool = Field(
        False, description="W19: a player may ask for another's equipment"
    )
    speeches_before_votes: bool = Field(
        False, description="W20: with `talk`, everyone may speak before a vote to exile"
    )
    exiles_help_colony: bool = Field(
        True, description="W21: an exile may add to the food, to morale and to the main objective"
    )
    bad_cards_count_one: bool = Field(
        False, description="W23: a card that does not match takes off 1, whatever its quantity"
    )
    two_wrong_exiles_end_morale: bool = Field(
        False, description="W30: two loyal exiles set morale to 0, even where any two end the game"
    )

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if len(set(self.order)) < len(self.order):
            raise ValueError("order should name crisis, waste and food once each")
        return self


class Need(Schema):
    """A condition: a count must lie within bounds."""

    count: Annotated[Name, _one_of(v.Measure)]
    symbols: Symbols | None = None
    place: Name = "everywhere"
    each: Annotated[int, _between(1, 8)] = 1
    at_least: Annotated[int, _between(0, 40)] = 0
    per_player: Annotated[int, _between(0, 8)] = 0
    per_member: Annotated[int, _between(0, 8)] = 0
    at_most: Annotated[int, _between(0, v.MAX_COUNT)] | None = None
    from_players: Annotated[int, _between(2, 5)] = 2

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.at_most is None and not (self.at_least or self.per_player or self.per_member):
            raise ValueError("give a bound: at_least, per_player, per_member or at_most")
        if self.at_most is not None and self.at_most < self.at_least:
            raise ValueError("at_most is below at_least, so this can never hold")
        return self


Needs = Annotated[list[Need], _sized(0, v.MAX_NEEDS)]


def _public(needs: list[Need]) -> list[Need]:
    for need in needs:
        if need.count in PRIVATE:
            raise ValueError(f"{need.count} is secret, and everyone must be able to check this")
    return needs


PublicNeeds = Annotated[Needs, AfterValidator(_public)]


class Effect(Schema):
    """One change to the table. With `on`, only if the option's roll shows such a face."""

    does: Annotated[Name, _one_of(v.Change)]
    amount: Annotated[int, _between(-24, 24)] = 1
    place: Name = "here"
    whom: Annotated[Name, _one_of(v.Whom)] = "subject"
    symbols: Symbols | None = None
    on: Annotated[list[Face], _sized(1, 6)] | None = None

    @model_validator(mode="after")
    def _amount_fits(self) -> Self:
        if self.amount == 0 or (self.amount < 0 and self.does not in SIGNED):
            raise ValueError(f"{self.does} cannot have the amount {self.amount}; use 1 or more")
        return self


Effects = Annotated[list[Effect], _sized(0, v.MAX_EFFECTS)]


class Crisis(Entry):
    needs: Symbols
    penalty: Effects


class Choice(Schema):
    text: Text
    needs: Needs = Field(default_factory=list)
    effects: Effects = Field(default_factory=list)


class Crossroads(Entry):
    text: Text
    trigger: Annotated[Name, _one_of(v.Trigger)]
    survivor: Name | None = None
    place: Name = "everywhere"
    needs: PublicNeeds = Field(default_factory=list)
    exiled: bool = False
    vote: bool = False
    yes: Choice
    no: Choice

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        if self.no.needs:
            raise ValueError("no must always be possible; move its needs to yes")
        if self.vote and self.yes.needs:
            raise ValueError("both sides of a vote must be possible; move yes.needs to needs")
        if self.place == "here":
            raise ValueError("the trigger is what fixes here; name a place, or remove the key")
        return self


class Side(Schema):
    morale: Annotated[int, _between(1, v.MAX_MORALE)]
    rounds: Annotated[int, _between(1, v.MAX_ROUNDS)]
    colony_zombies: Annotated[int, _between(0, 48)]
    location_zombies: Annotated[int, _between(0, 8)]
    helpless: Annotated[int, _between(0, 20)] = 0
    helpless_per_player: Annotated[int, _between(0, 4)] = 0
    needs: PublicNeeds


class MainObjective(Entry):
    normal: Side
    hard: Side
    tribute: SymbolName | None = None
    exiles_leave: bool = False


class Objective(Entry):
    needs: Needs


class ExileGoal(Schema):
    main: bool = False
    needs: Needs = Field(default_factory=list)


class ExileObjective(Entry):
    loyal: ExileGoal
    betrayer: ExileGoal


class Profiles(Schema):
    wiki: Profile
    rulebook: Profile


def _parts(node: Any, path: str) -> Iterator[tuple[str, BaseModel]]:
    """Every model within `node`, with where it is."""
    if isinstance(node, BaseModel):
        yield path.lstrip("."), node
        node = dict(node)
    if isinstance(node, dict):
        for key, value in node.items():
            yield from _parts(value, f"{path}.{key}")
    elif isinstance(node, list):
        for index, value in enumerate(node):
            yield from _parts(value, f"{path}[{index}]")


def _require(path: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise ValueError(f"{path}: nothing is called {name!r}; {suggestion(name, known)}")


class WinterPack(Pack):
    FORMAT: ClassVar[int] = 3
    REVISIONS: ClassVar[tuple[Path, ...]] = tuple(
        Path(__file__).with_name(f"revision-{number}.toml") for number in (1, 2)
    )

    revision: int = 0
    profiles: Profiles
    exposure: ExposureDie
    colony: Colony
    locations: Annotated[dict[Name, Location], _sized(v.PLACES - 1, v.PLACES - 1)]
    items: Annotated[dict[Name, Item], _sized(1, v.MAX_ITEMS)]
    survivors: Annotated[dict[Name, Character], _sized(8, v.MAX_SURVIVORS)]
    crises: Annotated[dict[Name, Crisis], _sized(v.MAX_ROUNDS, v.MAX_CRISES)]
    objectives: Annotated[dict[Name, MainObjective], _sized(1, v.MAX_OBJECTIVES)]
    loyal: Annotated[dict[Name, Objective], _sized(5, v.MAX_LOYAL)]
    betrayal: Annotated[dict[Name, Objective], _sized(1, v.MAX_BETRAYALS)]
    exile: Annotated[dict[Name, ExileObjective], _sized(3, v.MAX_EXILES)]
    crossroads: Annotated[dict[Name, Crossroads], _sized(0, v.MAX_CROSSROADS)]

    def cards(self) -> dict[tuple[str, str], int]:
        """The copies of each card that there is, by its deck and its item."""
        decks: dict[str, Colony | Location] = {"colony": self.colony, **self.locations}
        return {(deck, item): n for deck in decks for item, n in decks[deck].cards.items() if n}

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for region in REGIONS:
            if region in self.locations:
                raise ValueError(f"locations.{region}: that word is reserved; rename it")
        if "random" in self.objectives:
            raise ValueError("objectives.random: that word is reserved; rename it")
        for path, part in _parts(self, ""):
            if isinstance(part, Power | Need | Effect | Crossroads):
                _require(f"{path}.place", part.place, [*REGIONS, *self.locations])
            if isinstance(part, Crossroads) and part.survivor:
                _require(f"{path}.survivor", part.survivor, list(self.survivors))
            if isinstance(part, Colony | Location):
                for item in part.cards:
                    _require(f"{path}.cards", item, list(self.items))
        return self

    @model_validator(mode="after")
    def _influence_differs(self) -> Self:
        holders: dict[int, str] = {}
        for name, survivor in self.survivors.items():
            other = holders.setdefault(survivor.influence, name)
            if other != name:
                raise ValueError(f"survivors.{name}.influence is also {other}'s; change one")
        return self

    @model_validator(mode="after")
    def _cards_fit(self) -> Self:
        decks = {"colony": self.colony.cards}
        decks |= {f"locations.{name}": place.cards for name, place in self.locations.items()}
        cards = [(item, copies) for (_, item), copies in self.cards().items()]
        equipment = sum(copies for item, copies in cards if self.items[item].kind == "equip")
        limits = [
            (f"cards in {name}", sum(deck.values()), v.MAX_PILE) for name, deck in decks.items()
        ]
        limits += [
            ("cards in all the decks", sum(copies for _, copies in cards), v.MAX_CARDS),
            ("entries in all the decks", len(cards), v.MAX_KINDS - 1),
            ("equipment cards in all the decks", equipment, v.MAX_EQUIPMENT),
        ]
        for what, count, most in limits:
            if count > most:
                raise ValueError(f"there are {count} {what}; the most is {most}")
        return self
