"""The expert's judgement in numbers, found by evolution strategies on its own win rate.

Unless a comment says otherwise, a weight is a worth in damage to the dragon.
"""

from turncoat.compiler.language import rule
from turncoat.compiler.records import Record, f64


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
    peril_fades: f64  # The flames left at which peril is halved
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
    rest: f64  # Scales the worth of resting now
    convalescence: f64  # Scales the worth of a planned rest
    homing: f64  # How soon spare turns turn into that rest
    detour: f64  # A turn spent on the way to it
    delay: f64  # Scales the length of journeys
    arrival: f64  # The part of a journey that leaves the turn its action
    frailty: f64  # Life that a weak hero is likely to lose to the opening rampages
    mishaps: f64  # The danger of an own turn, in flames
    recklessness: f64  # Scales the cost of a death that is risked knowingly
    retainer_level: f64  # A level of retainers, in dice
    muster: f64  # The share of missing retainers that should come back
    retinue: f64  # Scales the worth of retainers before the battle
    gold: f64  # Gold before the battle, in life
    look: f64  # Turning a quest face up


@rule
def set_weights(weights: Weights) -> None:
    weights.idle_dice = 0.171
    weights.blow_per_die = 0.312
    weights.last_gasp = 0.231
    weights.drain = 2.23
    weights.drain_per_ally = 0.305
    weights.mortality = 0.0782
    weights.presence = 0.17
    weights.resource = 1.59
    weights.retainer = 0.234
    weights.retainer_cap = 2.85
    weights.reroll = 1.23
    weights.set_six = 1.12
    weights.cancel = 0.43
    weights.rampage = 0.246
    weights.head_start = 0.372
    weights.certainty = 0.631
    weights.xp_rate = 0.595
    weights.cap_level = 0.327
    weights.skill_level = 0.117
    weights.level = 1.53
    weights.stealth = 0.301
    weights.prayer = 0.62
    weights.resupply = 0.18
    weights.recovery = 0.799
    weights.thrift = 0.638
    weights.death = 22.7
    weights.peril_1 = 0.784
    weights.peril_2 = 0.228
    weights.peril_3 = 0.0355
    weights.peril_fades = 2.16
    weights.lair = 0.647
    weights.book = 0.196
    weights.weapon = 0.254
    weights.treasure = 1.36
    weights.sweep = 0.915
    weights.pace = 1.17
    weights.training = 0.15
    weights.reserve = 4.47
    weights.turn = 0.103
    weights.travel = 0.0699
    weights.remoteness = 0.0328
    weights.haste = 0.413
    weights.doubt = 2.3
    weights.foresight = 1.53
    weights.rivalry = 1.93
    weights.fallback = 0.387
    weights.company = 0.884
    weights.learning = 0.592
    weights.patience = 0.485
    weights.progress = 0.0614
    weights.trap = 0.0402
    weights.teleport = 0.104
    weights.rest = 0.994
    weights.convalescence = 0.764
    weights.homing = 0.699
    weights.detour = 0.117
    weights.delay = 1.1
    weights.arrival = 0.573
    weights.frailty = 0.342
    weights.mishaps = 0.238
    weights.recklessness = 0.581
    weights.retainer_level = 4.04
    weights.muster = 1.86
    weights.retinue = 1.01
    weights.gold = 2.4
    weights.look = 0.524
