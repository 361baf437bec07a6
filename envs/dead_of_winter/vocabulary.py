"""The words that cards are built from, and the limits of a pack.

A pack spells each member in lower case with hyphens: `Ability.SAFE_MOVES` is `safe-moves`.
"""

from enum import IntEnum

PLACES = 7
COLONY = 0
OUTSIDE = 0b1111110
EVERYWHERE = 0b1111111
COLONY_ENTRANCES = 6
ENTRANCES = 12
SYMBOLS = 7
ANY_SYMBOL = 0b1111111

MAX_ITEMS = 60
MAX_KINDS = 100
"""Different cards. The same item in two decks makes two, since a card names its deck."""
MAX_CARDS = 200
MAX_EQUIPMENT = 48
MAX_PILE = 40
MAX_SURVIVORS = 40
MAX_PARTY = 8
MAX_CRISES = 32
MAX_CROSSROADS = 96
MAX_OBJECTIVES = 16
MAX_LOYAL = 40
MAX_BETRAYALS = 20
MAX_EXILES = 20
MAX_NEEDS = 6
MAX_EFFECTS = 4
MAX_ROUNDS = 10
MAX_MORALE = 10
MAX_COUNT = 99
"""Where food, samples and the tallies of history stop."""


class Symbol(IntEnum):
    WEAPON = 0
    FUEL = 1
    EDUCATION = 2
    FOOD = 3
    MEDICINE = 4
    TOOL = 5
    OUTSIDER = 6


class Exposure(IntEnum):
    BLANK = 0
    WOUND = 1
    FROSTBITE = 2
    BITE = 3


class Chore(IntEnum):
    """The parts of the colony phase whose order depends on the rule profile."""

    CRISIS = 0
    WASTE = 1
    FOOD = 2


class Ability(IntEnum):
    """What an item or a survivor does. Those up to `RETIRE` are actions; the rest just apply."""

    NOTHING = 0
    KILL = 1
    BARRICADE = 2
    CLEAN = 3
    ATTRACT = 4
    MOVE = 5
    FOOD = 6
    HEAL = 7
    TREAT = 8
    RECRUIT = 9
    RAISE_DIE = 10
    REROLL = 11
    SET_DIE = 12
    BORROW_PIP = 13
    STEAL = 14
    SEE_HAND = 15
    SEE_DECK = 16
    SEE_CRISES = 17
    RESCUE = 18
    RETIRE = 19
    PLANS = 20
    RUMMAGE = 21
    FLOODLIGHT = 22
    KEEN_EYES = 23
    SAFE_ATTACKS = 24
    SAFE_MOVES = 25
    TOUGH = 26
    WARM = 27
    BITE_PROOF = 28
    UNAPPETISING = 29
    EXTRA_DIE = 30
    MIMIC = 31


class Measure(IntEnum):
    """A number that an objective or a crossroads card asks about."""

    CARDS = 0
    CARDS_LEAD = 1
    EQUIPPED = 2
    EQUIPPED_TO_ONE = 3
    EQUIPPED_LEAD = 4
    UNEQUIPPED_SURVIVORS = 5
    SURVIVORS = 6
    SURVIVORS_LEAD = 7
    WOUNDS = 8
    WORST_WOUNDS = 9
    WOUNDED_OTHERS = 10
    BETRAYER_AT_LARGE = 11
    MORALE = 12
    FOOD = 13
    WASTE = 14
    STARVATION = 15
    HELPLESS = 16
    POPULATION = 17
    DEAD = 18
    ROUNDS_LEFT = 19
    SAMPLES = 20
    DONATED = 21
    UNARMED_PLAYERS = 22
    EMPTY_DECKS = 23
    ZOMBIES = 24
    NOISE = 25
    PEOPLE = 26
    BARRICADES = 27
    BARRICADES_AT_ONE = 28
    BARRICADED_PLACES = 29
    BARRICADED_ENTRANCES = 30


class Change(IntEnum):
    """What a failed crisis or a crossroads option does."""

    MORALE = 0
    FOOD = 1
    STARVATION = 2
    HELPLESS = 3
    CLEAN = 4
    SPOIL = 5
    ZOMBIES = 6
    BARRICADES = 7
    NOISE = 8
    NO_MOVES = 9
    NO_FEEDING = 10
    WOUND = 11
    FROSTBITE = 12
    HEAL = 13
    KILL = 14
    EXPOSE = 15
    RECRUIT = 16
    DRAW = 17
    DISCARD = 18
    DICE = 19
    LOSE_CARD = 20
    SHOW_CARD = 21
    PASS_SURVIVOR = 22
    CHILL = 23


class Whom(IntEnum):
    """Whom a change touches. The subject is the survivor who set off the crossroads card."""

    SUBJECT = 0
    OWN = 1
    HERE = 2
    EVERYONE = 3
    MOST_INFLUENTIAL = 4
    LEAST_INFLUENTIAL = 5


class Trigger(IntEnum):
    """When a crossroads card fires."""

    TURN_START = 0
    TURN_END = 1
    ANY_ACTION = 2
    MOVE = 3
    SEARCH = 4
    KILL = 5
    BARRICADE = 6
    CLEAN = 7
    ATTRACT = 8
    CONTRIBUTE = 9
    EQUIP = 10
    HEAL = 11
    RECRUIT = 12


def word(member: IntEnum) -> str:
    """A member's spelling in a pack."""
    return member.name.lower().replace("_", "-")


def code(words: type[IntEnum], spelling: str) -> int:
    """The member that a pack spells so."""
    return words[spelling.upper().replace("-", "_")]
