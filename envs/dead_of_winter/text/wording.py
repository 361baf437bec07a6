"""Card text, made from what the engine will really do: powers, needs and effects in words."""

from collections.abc import Iterable

from turncoat.dead_of_winter.content import (
    ATTACK_VALUE,
    HERE,
    SURVIVOR_POWERS,
    UNBOUNDED,
    Content,
    Effect,
    Goal,
    Need,
    numbers,
)
from turncoat.dead_of_winter.pack import WinterPack
from turncoat.dead_of_winter.vocabulary import (
    ANY_SYMBOL,
    COLONY,
    COLONY_ENTRANCES,
    EVERYWHERE,
    OUTSIDE,
    Ability,
    Change,
    Measure,
    Symbol,
    Trigger,
    Whom,
    word,
)

ABILITIES = {
    Ability.NOTHING: "nothing",
    Ability.KILL: "kill {n} zombie{s}",
    Ability.BARRICADE: "build {n} barricade{s}",
    Ability.CLEAN: "remove {n} card{s} from the waste",
    Ability.ATTRACT: "attract up to {n} zombie{s}",
    Ability.MOVE: "move a survivor with no exposure",
    Ability.FOOD: "add {n} food",
    Ability.HEAL: "heal a survivor in the same place",
    Ability.TREAT: "remove {n} wound or frostbite token{s} from a survivor in the same place",
    Ability.RECRUIT: "a new survivor joins, with {less} helpless",
    Ability.RAISE_DIE: "raise an unused die by {n}",
    Ability.REROLL: "reroll up to {n} of the unused dice",
    Ability.SET_DIE: "set an unused die to any face",
    Ability.BORROW_PIP: "lower another player's unused die by {n}, and raise an own one",
    Ability.STEAL: "take a random card from a player",
    Ability.SEE_HAND: "see a random card of a player",
    Ability.SEE_DECK: "see the top card of any location's deck",
    Ability.SEE_CRISES: "see and reorder the next two crises",
    Ability.RESCUE: "show the deck's top {n}, take an outsider if wished, and shuffle",
    Ability.RETIRE: "as the turn's first action, leave the game for {n} morale",
    Ability.PLANS: "a search sees and keeps {n} more",
    Ability.RUMMAGE: "a search sees {n} more",
    Ability.FLOODLIGHT: "one noise shows {n} card{s}",
    Ability.KEEN_EYES: "every search sees {n} more",
    Ability.SAFE_ATTACKS: "attacks roll no exposure",
    Ability.SAFE_MOVES: "moves roll no exposure",
    Ability.TOUGH: "survives {n} more wound{s}",
    Ability.WARM: "frostbite becomes a wound",
    Ability.BITE_PROOF: "a bite is only a wound, and a spreading bite passes by",
    Ability.UNAPPETISING: "a spreading bite passes by",
    Ability.EXTRA_DIE: "{n} more of the action dice each round",
    Ability.MIMIC: "has the abilities of those in the same place",
}
MEASURES = {
    Measure.CARDS: "{symbols}cards in hand",
    Measure.CARDS_LEAD: "lead over every other player in cards",
    Measure.EQUIPPED: "{symbols}cards equipped",
    Measure.EQUIPPED_TO_ONE: "{symbols}cards equipped to one survivor",
    Measure.EQUIPPED_LEAD: "lead over every other player in {symbols}cards equipped",
    Measure.UNEQUIPPED_SURVIVORS: "own survivors with no {symbols}equipment",
    Measure.SURVIVORS: "own survivors",
    Measure.SURVIVORS_LEAD: "lead over every other player in survivors",
    Measure.WOUNDS: "wounds on own survivors",
    Measure.WORST_WOUNDS: "wounds on one own survivor",
    Measure.WOUNDED_OTHERS: "wounded survivors of other players",
    Measure.BETRAYER_AT_LARGE: "betrayers not in exile",
    Measure.MORALE: "morale",
    Measure.FOOD: "food in the supply",
    Measure.WASTE: "cards in the waste",
    Measure.STARVATION: "starvation tokens",
    Measure.HELPLESS: "helpless survivors",
    Measure.POPULATION: "survivors on the board, helpless included",
    Measure.DEAD: "survivors who have left the game",
    Measure.ROUNDS_LEFT: "rounds left, this one included",
    Measure.SAMPLES: "samples",
    Measure.DONATED: "{symbols}cards given to the objective",
    Measure.UNARMED_PLAYERS: "players with no weapon equipped, exiles aside",
    Measure.EMPTY_DECKS: "empty location decks",
    Measure.ZOMBIES: "zombies {where}",
    Measure.NOISE: "noise tokens {where}",
    Measure.PEOPLE: "people {where}",
    Measure.BARRICADES: "barricades {where}",
    Measure.BARRICADES_AT_ONE: "barricades at any one place {where}",
    Measure.BARRICADED_PLACES: "places {where} with {each} or more barricades",
    Measure.BARRICADED_ENTRANCES: "entrances {where} with {each} or more barricades",
}
CHANGES = {
    Change.MORALE: "morale {n:+}",
    Change.FOOD: "food {n:+}",
    Change.STARVATION: "starvation tokens {n:+}",
    Change.HELPLESS: "helpless survivors {n:+}",
    Change.CLEAN: "up to {n} card{s} leave the waste",
    Change.SPOIL: "food cards that left the game go on the waste",
    Change.ZOMBIES: "zombies {n:+} {where}",
    Change.BARRICADES: "barricades {n:+} {where}",
    Change.NOISE: "noise {n:+} {where}",
    Change.NO_MOVES: "no moves for {n} round{s}, counting this one",
    Change.NO_FEEDING: "food cannot raise dice for {n} round{s}, counting this one",
    Change.WOUND: "{tokens} wound{plural} on {whom}",
    Change.FROSTBITE: "{tokens} frostbite on {whom}",
    Change.HEAL: "{tokens} token{plural} healed on {whom}",
    Change.KILL: "death for {whom}",
    Change.EXPOSE: "{n} exposure roll{s} for the survivor",
    Change.RECRUIT: "a new survivor joins, with {less} helpless",
    Change.DRAW: "draw {n} card{s} from the deck {where}",
    Change.DISCARD: "discard {n} {symbols}card{s}",
    Change.DICE: "unused dice {n:+} for {players}",
    Change.LOSE_CARD: "{players} loses {n} random card{s}",
    Change.SHOW_CARD: "{players} shows {n} random card{s}",
    Change.PASS_SURVIVOR: "each player passes a survivor to the left",
    Change.CHILL: "each player rolls, and on {n} or less frostbites an own survivor",
}
WHOM = {
    Whom.SUBJECT: "the survivor",
    Whom.OWN: "each own survivor",
    Whom.HERE: "each survivor here",
    Whom.EVERYONE: "every survivor",
    Whom.MOST_INFLUENTIAL: "the {n} most influential",
    Whom.LEAST_INFLUENTIAL: "the {n} least influential",
}
TRIGGERS = {
    Trigger.TURN_START: "starts the turn",
    Trigger.TURN_END: "ends the turn",
    Trigger.ANY_ACTION: "takes any action",
    Trigger.MOVE: "moves",
    Trigger.SEARCH: "searches",
    Trigger.KILL: "kills a zombie",
    Trigger.BARRICADE: "builds a barricade",
    Trigger.CLEAN: "cleans the waste",
    Trigger.ATTRACT: "attracts zombies",
    Trigger.CONTRIBUTE: "gives to the crisis",
    Trigger.EQUIP: "equips a card",
    Trigger.HEAL: "heals",
    Trigger.RECRUIT: "takes in an outsider",
}
MOST_PIECES = 24
COUNTS = {"1": "one", "2": "two", "3": "three"}


def listed(parts: Iterable[object], empty: str = "none") -> str:
    return ", ".join(map(str, parts)) or empty


def _spaced(named: dict[str, int]) -> dict[int, str]:
    return {number: name.replace("-", " ") for name, number in named.items()}


def _item_name(name: str) -> str:
    """`outsider-2` reads as `two outsiders`: in words, since a typed number names a move."""
    stem, _, last = name.rpartition("-")
    if not stem or last not in COUNTS:
        return name.replace("-", " ")
    return f"{COUNTS[last]} {stem.replace('-', ' ')}{'s' * (stem == 'outsider' and last != '1')}"


def _s(count: int) -> str:
    return "" if abs(count) == 1 else "s"


class Wording:
    """Names by the engine's numbers, and the text of every card."""

    def __init__(self, pack: WinterPack, content: Content) -> None:
        self.content = content
        number = numbers(pack)
        self.places, self.survivors = _spaced(number.places), _spaced(number.survivors)
        self.crises, self.objectives = _spaced(number.crises), _spaced(number.objectives)
        self.crossroads = _spaced(number.crossroads)
        self.items = {slot: _item_name(name) for name, slot in number.items.items()}
        self.stories = {n: pack.crossroads[name] for name, n in number.crossroads.items()}

    def card(self, card: int) -> str:
        """A card's item, and the deck that it names."""
        face = self.content.cards[card]
        home = "" if face.deck == COLONY else f" ({self.places[face.deck]})"
        return self.items[face.item] + home

    def entrance(self, entrance: int) -> str:
        if entrance < COLONY_ENTRANCES:
            return f"colony entrance {entrance + 1}"
        return f"the {self.places[entrance - COLONY_ENTRANCES + 1]}"

    def symbols(self, symbols: int) -> str:
        return " or ".join(word(symbol) for symbol in Symbol if symbols >> symbol & 1)

    def where(self, places: int) -> str:
        regions = {HERE: "here", OUTSIDE: "outside the colony", EVERYWHERE: "on the board"}
        return regions.get(places) or f"at the {self.places[places.bit_length() - 1]}"

    def _kind_of_card(self, symbols: int) -> str:
        return "" if symbols == ANY_SYMBOL else f"{self.symbols(symbols)} "

    def power_name(self, index: int) -> str:
        if index < SURVIVOR_POWERS:
            return f"the {self.items[index]}"
        return f"the {self.survivors[index - SURVIVOR_POWERS]}'s ability"

    def power(self, index: int) -> str:
        """What one of `Content.powers` does and costs."""
        power = self.content.powers[index]
        n, kills = power.amount, power.does == Ability.KILL
        die = "an attack die" if power.die == ATTACK_VALUE else f"a die of {power.die}+"
        terms = {
            self.where(power.places): power.places != EVERYWHERE,
            "anywhere": power.anywhere and kills,
            "from one place": power.one_source,
            f"costs {die}": power.die,
            "and any second die": power.second_die,
            f"spends a {self.symbols(power.spends)} card": power.spends,
            "needs someone helpless": power.needs_helpless,
            f"{power.exposure or 'no'} exposure": kills,
            f"{power.noise} noise": power.noise,
        }
        does = ABILITIES[Ability(power.does)].format(n=n, s=_s(n), less=n - 1)
        return "; ".join([does, *(term for term, applies in terms.items() if applies)])

    def need(self, need: Need, rounds: int = 0) -> str:
        """`rounds` is the length of the game, for a need of a main objective."""
        if rounds and need.measure == Measure.ROUNDS_LEFT and not need.at_least:
            return f"survive {rounds - need.at_most + 1} rounds"
        what = MEASURES[Measure(need.measure)].format(
            symbols=self._kind_of_card(need.symbols), where=self.where(need.places), each=need.each
        )
        least = [str(need.at_least)] * bool(need.at_least)
        least += [f"{need.per_member} for each player not in exile"] * bool(need.per_member)
        bounds = [f"at least {' plus '.join(least)}"] if least else []
        if need.at_most != UNBOUNDED:
            exact = need.at_most == need.at_least and not need.per_member
            bounds = [f"exactly {need.at_most}"] if exact else [*bounds, f"at most {need.at_most}"]
        return f"{what}: {' and '.join(bounds)}"

    def goal(self, goal: Goal, rounds: int = 0) -> str:
        parts = ["the main objective"] * goal.main + ["morale at 0"] * goal.collapse
        parts += [self.need(goal.needs[index], rounds) for index in range(goal.count)]
        if goal.no_starting_cards:
            parts.append("starting cards do not count")
        return "; ".join(parts) or "nothing"

    def objective_notes(self, number: int) -> list[str]:
        """The rules that a main objective adds."""
        objective = self.content.objectives[number]
        notes = {
            "each kill is a sample on a roll of 4+": objective.takes_samples,
            f"each colony phase takes a {self.symbols(objective.tribute)} card": objective.tribute,
            "an exile leaves the game": objective.exiles_leave,
        }
        return [note for note, applies in notes.items() if applies]

    def main_objective(self, number: int) -> str:
        objective = self.content.objectives[number]
        parts = [self.goal(objective.goal, objective.rounds), *self.objective_notes(number)]
        return f"{self.objectives[number]} ({'; '.join(parts)})"

    def effect(self, effect: Effect) -> str:
        n = effect.amount
        tokens = 1 if effect.whom >= Whom.MOST_INFLUENTIAL else n
        regions = {OUTSIDE: "at each location", EVERYWHERE: "at each place"}
        words = CHANGES[Change(effect.does)]
        if effect.does == Change.BARRICADES and n == -MOST_PIECES:
            words = "all barricades are removed {where}"
        words = words.format(
            n=n,
            s=_s(n),
            less=n - 1,
            tokens=tokens,
            plural=_s(tokens),
            where=regions.get(effect.places) or self.where(effect.places),
            whom=WHOM[Whom(effect.whom)].format(n=n),
            players="each player" if effect.whom == Whom.EVERYONE else "the player",
            symbols=self._kind_of_card(effect.symbols),
        )
        faces = [str(face) for face in range(1, 7) if effect.faces >> face & 1]
        return words if len(faces) == 6 else f"on a roll of {'/'.join(faces)}, {words}"

    def outcome(self, index: int) -> str:
        """What one of `Content.outcomes` does."""
        outcome = self.content.outcomes[index]
        effects = (self.effect(outcome.effects[at]) for at in range(outcome.count))
        return "; ".join(effects) or "nothing happens"

    def crisis(self, number: int) -> str:
        symbols = self.symbols(self.content.crisis_symbols[number])
        return f"{self.crises[number]} (needs {symbols}; if it fails: {self.outcome(number)})"

    def trigger(self, number: int) -> str:
        """When a crossroads card fires."""
        card = self.content.crossroads[number]
        who = f"the {self.survivors[card.survivor]}" if card.survivor >= 0 else "a survivor"
        where = "" if card.places == EVERYWHERE else f" {self.where(card.places)}"
        player = "an exile" if card.exiled else "the player"
        condition = f", if {self.goal(card.condition)}" if card.condition.count else ""
        return f"{player} {TRIGGERS[Trigger(card.trigger)]} with {who}{where}{condition}"
