"""The expert's judgement in numbers, found by evolution strategies on its own win rate.

Unless a comment says otherwise, a weight is a worth in damage to the dragon.
"""

from turncoat.core.records import Record, f64
from turncoat.core.rules import rule


class Weights(Record):
    # The battle
    idle_dice: f64  # Combat dice that add nothing to the dragon's damage
    blow_per_die: f64  # Damage to the dragon from each further die, each turn
    last_gasp: f64  # Turns of battle that any living hero can count on
    drain: f64  # Life lost in a round of battle, alone
    drain_per_ally: f64  # More of it for each living ally
    mortality: f64  # How fast further turns lose their worth to sudden death
    presence: f64  # A living hero's worth as a helper and as a target
    resource: f64  # A resource, in life
    retainer: f64  # A retainer in hand, in life
    retainer_cap: f64  # A retainer each turn, in dice
    reroll: f64  # The reroll treasure, in dice
    set_six: f64  # The set-six treasure
    cancel: f64  # The cancel-rampage treasure, for each of the next two rampages
    rampage: f64  # A rampage still to come
    head_start: f64  # Taken from the dragon's life, since the last blow needs no follow-up
    certainty: f64  # How sharply a lead turns into a win

    # The adventure
    xp_rate: f64  # XP expected from each turn left
    cap_level: f64  # A level of resource cap, in dice
    skill_level: f64  # A level of explore or lore, in dice
    level: f64  # Scales the worth of all levels
    stealth: f64  # The share of missing resources that stealth should bring back
    prayer: f64  # Likewise for prayer
    resupply: f64  # Likewise for resupply
    recovery: f64  # The share of wounds that recovery or a healing treasure should undo
    thrift: f64  # Scales the worth of resources before the battle
    death: f64  # Losing the game by a death before the battle
    peril_1: f64  # The chance of such a death with 1 life and nothing to spend
    peril_2: f64  # With 2
    peril_3: f64  # With 3
    peril_fades: f64  # The turns left at which peril is halved
    lair: f64  # A Dragon's Lair
    book: f64  # The Dragon Book, for each hero
    weapon: f64  # The Dragon-slayer Weapon, for each hero
    treasure: f64  # The Dragon's Treasure, for each hero
    sweep: f64  # Each quest's share in escaping the two opening rampages
    pace: f64  # Turns for each quest left at which that escape is an even chance
    training: f64  # Each turn that the party gives up by solving the last quest early
    reserve: f64  # Turns that are kept in hand for the last quest
    turn: f64  # A turn spent on a quest
    travel: f64  # A turn spent on the way
    remoteness: f64  # Draws heroes to a site, for each step from the Town
    haste: f64  # How soon tries at a quest turn into its reward
    doubt: f64  # Uncertainty in the number of turns left
    foresight: f64  # The discount on any plan
    rivalry: f64  # How far another hero's claim on a site puts one off
    fallback: f64  # The weight of the second-best site
    company: f64  # The share of an adjacent hero's dice that a challenge can count on
    learning: f64  # The weight of later tries, which have progress markers
    patience: f64  # The share of a plan's worth that outlives a failed challenge
    progress: f64  # A failed challenge's markers, for each point of its target
    trap: f64  # Being trapped
    teleport: f64  # Being teleported, for each step of the way back
    look: f64  # Turning a quest face up


@rule
def set_weights(weights: Weights) -> None:
    weights.idle_dice = 0.3
    weights.blow_per_die = 0.17
    weights.last_gasp = 0.4
    weights.drain = 1.2
    weights.drain_per_ally = 0.3
    weights.mortality = 0.08
    weights.presence = 0.1
    weights.resource = 1.2
    weights.retainer = 0.5
    weights.retainer_cap = 0.9
    weights.reroll = 1.3
    weights.set_six = 0.7
    weights.cancel = 0.3
    weights.rampage = 0.2
    weights.head_start = 0.3
    weights.certainty = 2.5
    weights.xp_rate = 0.5
    weights.cap_level = 0.3
    weights.skill_level = 0.15
    weights.level = 1.0
    weights.stealth = 0.5
    weights.prayer = 0.5
    weights.resupply = 0.15
    weights.recovery = 0.4
    weights.thrift = 1.0
    weights.death = 7.0
    weights.peril_1 = 0.3
    weights.peril_2 = 0.15
    weights.peril_3 = 0.04
    weights.peril_fades = 1.0
    weights.lair = 0.9
    weights.book = 0.2
    weights.weapon = 0.4
    weights.treasure = 0.5
    weights.sweep = 0.7
    weights.pace = 2.5
    weights.training = 0.15
    weights.reserve = 4.0
    weights.turn = 0.15
    weights.travel = 0.15
    weights.remoteness = 0.02
    weights.haste = 2.0
    weights.doubt = 1.0
    weights.foresight = 0.8
    weights.rivalry = 0.7
    weights.fallback = 0.2
    weights.company = 0.7
    weights.learning = 0.5
    weights.patience = 0.6
    weights.progress = 0.05
    weights.trap = 0.1
    weights.teleport = 0.08
    weights.look = 0.1
