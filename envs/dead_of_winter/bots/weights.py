"""The expert's judgement in numbers, found by evolution strategies on its own win rates.

Unless a comment says otherwise, a weight is a worth in the logarithm of the chance to win.
"""

from typing import Annotated

from turncoat.core.records import Array, Record, f64
from turncoat.core.rules import rule
from turncoat.dead_of_winter.vocabulary import Ability, Measure, Symbol


class Weights(Record):
    # The colony's prospects
    drain: f64  # Morale lost in a round
    spread: f64  # Doubt about that
    calm: f64  # The least that a point of morale is worth
    pace: f64  # Effort that a player puts into the main objective in a round
    slip: f64  # Doubt about that
    haste: f64  # The least that a unit of effort is worth
    stall: f64  # Scales effort that would end the game before the own objective is met
    foresight: f64  # How fast further rounds lose their weight
    work: f64  # A die, as a share of the worth of morale and effort
    ambition: f64  # The weight of effort in that
    idle: f64  # The least for which a die is spent

    # The own objective
    want: f64  # A step towards it, at the end of the game
    cling: f64  # A card that it needs, at the end of the game
    patience: f64  # How fast both fall with the rounds to come
    despair: f64  # How fast both fall with the steps to go

    # Danger
    survivor: f64  # A survivor, in dice for each round to come
    pressure: f64  # An entrance that is just full enough to hold for two rounds, in deaths
    fading: f64  # The share of that which is left with one more space
    shared: f64  # The share of a danger that is left to each later player who is there
    foreboding: f64  # How far a failing crisis's zombies are expected
    contagion: f64  # Further deaths from a bite in company
    dying: f64  # A survivor whom one wound would kill, in deaths
    frailty: f64  # The share of that which is left with one more wound to spare
    frost: f64  # Frostbite that would kill before the end, in deaths
    altruism: f64  # The weight of another player's survivor
    last_survivor: f64  # Each card lost with the last survivor, in dice

    # Supplies
    holdings: f64  # The share of their matching cards that later players give
    finds: f64  # The matching cards that they find, for each die and share of the deck
    doubt: f64  # Doubt about both
    penalty: f64  # Scales a failed crisis
    bonus: f64  # Scales the morale for a surplus
    padding: f64  # A spare card against sabotage, as a share of the penalty
    luck: f64  # Matching cards that an own die is likely to find
    quest: f64  # Scales the worth of finding one
    famine: f64  # What a starvation token costs later, in morale
    hunger: f64  # Scales the worth of food that is lacking now
    sharing: f64  # The share of that which is left for each later player
    forage: f64  # The same, for food that is still to be found
    pantry: f64  # Food for later rounds, in morale
    rubbish: f64  # Waste that would cost morale in later rounds
    litter: f64  # Scales the cost of one more card of waste
    generosity: f64  # Scales the worth of a card to the player who asks for it
    begging: f64  # The least for which a card is asked

    # Cards
    glut: f64  # How fast a card's reserve worth falls with its like in the hand
    bulk: f64  # Each further unit of a card's quantity
    clearing: f64  # A kill with no other purpose, in dice
    volley: f64  # Each further kill of one attack, as a share of the first
    second: f64  # Each further kill, barricade or pull of one action now, likewise
    making_room: f64  # A space for a barricade that is wanted, as a share of that barricade
    safety: f64  # An exposure roll that a weapon spares, in a game of kills
    arsenal: f64  # How fast a weapon's worth falls with those equipped
    at_once: f64  # The rounds of use that a new card has in this one
    elsewhere: f64  # Equipment for a place where the player has nobody
    recruit: f64  # A new survivor, in dice for each round to come
    mouth: f64  # A new mouth, in morale for each round to come
    remedy: f64  # Medicine, as a share of the cure that it could give now
    rummaging: f64  # What noise adds to a search, as a share of the cards' spread
    din: f64  # Scales the danger of noise
    curiosity: f64  # Scales the worth of a search
    tinkering: f64  # Scales the worth of a better die
    lure: f64  # A zombie drawn to a weapon that is ready, as a share of its sample
    herding: f64  # Scales the harm of a zombie that is drawn in

    # Places
    searching_now: f64  # Searches this turn, for each die
    searching_later: f64  # Searches in each round to come
    second_searcher: f64  # The share of those that count beside another searcher's
    hunting: f64  # Each zombie within reach of a safe attack
    brawling: f64  # Unsafe attacks that count as a safe one
    home: f64  # Keeping one survivor in the colony, in dice for each round
    guard: f64  # Keeping anyone there, in morale
    eating: f64  # Scales the food that a survivor eats there this round
    board: f64  # The same for each round to come, in morale
    crowding: f64  # Each other survivor at a location, in dice for each round
    venue: f64  # A power that works only there
    errand: f64  # Scales the barricades and kills that the objectives want there
    fixable: f64  # The share of a place's danger that counts while dice are left
    inertia: f64  # The least for which a survivor moves
    travel: f64  # Scales the risk of a move
    moving_first: f64  # The rank of a move among actions that take a die

    # The draft
    attack: f64  # A face with which a survivor can attack, in dice for each round
    search: f64  # Likewise to search
    slaying: f64  # A kill by its ability

    # Suspicion, as log-odds
    blame: f64  # A whole bad card
    contradicted: f64  # A claim among claims that were not all true
    violence: f64  # An assault or a theft
    luring: f64  # A zombie attracted
    gluttony: f64  # Food spent on a die
    hoarding: f64  # A card in the hand
    service: f64  # A card given to a crisis, or food to the colony
    slaughter: f64  # A kill or a donation
    accusing: f64  # A vote called
    proof: f64  # Against there being no betrayer, once a bad card has come out
    naming: f64  # The chance of guilt at which a suspect is named
    exile: f64  # The chance at which a vote is called
    assent: f64  # The chance at which another's call is backed
    vendetta: f64  # Scales both, if the own objective needs the betrayer exiled
    wariness: f64  # The chance above which a request is refused

    # The betrayer
    greed: f64  # Its `want`
    hoard: f64  # Its `cling`
    care: f64  # Scales the worth of morale while it still needs time
    indifference: f64  # The same, once it is ready
    cover: f64  # Scales the worth of effort while the main objective is far off
    obstruction: f64  # Scales its cost when the main objective is near
    brink: f64  # The rounds of effort within which it is near
    facade: f64  # Being seen to give up a card
    pillage: f64  # A stolen card, as a share of a step
    exposure: f64  # The suspicion that a theft or an assault costs
    daring: f64  # Morale that a strike may fall short by
    ambush: f64  # The share of end-of-round harm that outlasts each later player
    encore: f64  # The share of a second turn's harm that it counts on
    undermining: f64  # The steps to go within which it sabotages in secret
    footing: f64  # The morale above which it does
    witnesses: f64  # The other givers among whom it hides

    # Tables
    effort: Annotated[Array[f64], len(Measure)]  # Effort for each unit of a main need
    zeal: Annotated[Array[f64], len(Measure)]  # Its worth, in effort
    desire: Annotated[Array[f64], len(Measure)]  # Scales a unit of an own need
    reserve: Annotated[Array[f64], len(Symbol)]  # A card kept for later, in dice
    talent: Annotated[Array[f64], len(Ability)]  # A power, in dice for each round


@rule
def set_weights(weights: Weights) -> None:
    weights.drain = 1.37
    weights.spread = 1.61
    weights.calm = 0.134
    weights.pace = 1.05
    weights.slip = 0.567
    weights.haste = 0.0845
    weights.stall = 0.716
    weights.foresight = 0.199
    weights.work = 0.22
    weights.ambition = 0.387
    weights.idle = 0.0158
    weights.want = 0.4
    weights.cling = 0.352
    weights.patience = 0.454
    weights.despair = 0.124
    weights.survivor = 0.615
    weights.pressure = 0.258
    weights.fading = 0.33
    weights.shared = 0.315
    weights.foreboding = 0.508
    weights.contagion = 0.633
    weights.dying = 0.29
    weights.frailty = 0.335
    weights.frost = 0.512
    weights.altruism = 0.964
    weights.last_survivor = 0.326
    weights.holdings = 0.433
    weights.finds = 0.421
    weights.doubt = 0.608
    weights.penalty = 1.44
    weights.bonus = 0.794
    weights.padding = 0.0942
    weights.luck = 0.277
    weights.quest = 0.689
    weights.famine = 0.291
    weights.hunger = 1.38
    weights.sharing = 0.902
    weights.forage = 0.595
    weights.pantry = 0.0944
    weights.rubbish = 0.254
    weights.litter = 0.85
    weights.generosity = 0.991
    weights.begging = 0.214
    weights.glut = 0.369
    weights.bulk = 0.252
    weights.clearing = 0.461
    weights.volley = 0.149
    weights.second = 0.5
    weights.making_room = 0.8
    weights.safety = 0.657
    weights.arsenal = 0.265
    weights.at_once = 0.365
    weights.elsewhere = 0.272
    weights.recruit = 1.14
    weights.mouth = 0.161
    weights.remedy = 0.421
    weights.rummaging = 0.722
    weights.din = 0.729
    weights.curiosity = 0.755
    weights.tinkering = 0.481
    weights.lure = 0.563
    weights.herding = 2.7
    weights.searching_now = 0.613
    weights.searching_later = 0.719
    weights.second_searcher = 0.227
    weights.hunting = 0.264
    weights.brawling = 0.213
    weights.home = 0.861
    weights.guard = 0.278
    weights.eating = 0.362
    weights.board = 0.0573
    weights.crowding = 0.222
    weights.venue = 1.09
    weights.errand = 0.691
    weights.fixable = 0.444
    weights.inertia = 0.0312
    weights.travel = 1.38
    weights.moving_first = 1.94
    weights.attack = 0.256
    weights.search = 0.396
    weights.slaying = 0.774
    weights.blame = 4.43
    weights.contradicted = 0.724
    weights.violence = 1.57
    weights.luring = 0.137
    weights.gluttony = 0.25
    weights.hoarding = 0.235
    weights.service = 0.334
    weights.slaughter = 0.297
    weights.accusing = 0.718
    weights.proof = 3.34
    weights.naming = 0.471
    weights.exile = 0.599
    weights.assent = 0.324
    weights.vendetta = 0.652
    weights.wariness = 0.297
    weights.greed = 0.599
    weights.hoard = 1.64
    weights.care = 0.126
    weights.indifference = 0.0441
    weights.cover = 0.14
    weights.obstruction = 0.479
    weights.brink = 0.203
    weights.facade = 0.05
    weights.pillage = 0.255
    weights.exposure = 0.606
    weights.daring = 0.295
    weights.ambush = 0.401
    weights.encore = 1.1
    weights.undermining = 1.3
    weights.footing = 3.29
    weights.witnesses = 1.42
    weights.effort[Measure.SAMPLES] = 1.12
    weights.effort[Measure.DONATED] = 1.33
    weights.effort[Measure.ZOMBIES] = 1.09
    weights.effort[Measure.BARRICADES] = 0.67
    weights.effort[Measure.BARRICADED_PLACES] = 1.39
    weights.effort[Measure.BARRICADED_ENTRANCES] = 1.43
    weights.effort[Measure.EMPTY_DECKS] = 0.567
    weights.effort[Measure.UNARMED_PLAYERS] = 1.36
    weights.effort[Measure.FOOD] = 0.872
    weights.zeal[Measure.SAMPLES] = 0.896
    weights.zeal[Measure.DONATED] = 1.17
    weights.zeal[Measure.ZOMBIES] = 0.853
    weights.zeal[Measure.BARRICADES] = 0.559
    weights.zeal[Measure.BARRICADED_PLACES] = 1.55
    weights.zeal[Measure.BARRICADED_ENTRANCES] = 0.723
    weights.zeal[Measure.EMPTY_DECKS] = 0.27
    weights.zeal[Measure.UNARMED_PLAYERS] = 2.47
    weights.zeal[Measure.FOOD] = 0.291
    weights.desire[Measure.CARDS] = 1.41
    weights.desire[Measure.CARDS_LEAD] = 0.417
    weights.desire[Measure.EQUIPPED] = 1.23
    weights.desire[Measure.EQUIPPED_TO_ONE] = 0.82
    weights.desire[Measure.EQUIPPED_LEAD] = 1.45
    weights.desire[Measure.UNEQUIPPED_SURVIVORS] = 1.13
    weights.desire[Measure.SURVIVORS] = 2.75
    weights.desire[Measure.SURVIVORS_LEAD] = 2.04
    weights.desire[Measure.WOUNDS] = 1.12
    weights.desire[Measure.WORST_WOUNDS] = 0.644
    weights.desire[Measure.HELPLESS] = 0.897
    weights.desire[Measure.POPULATION] = 0.665
    weights.desire[Measure.DEAD] = 0.541
    weights.desire[Measure.BARRICADES] = 0.552
    weights.desire[Measure.BARRICADES_AT_ONE] = 0.544
    weights.desire[Measure.BARRICADED_PLACES] = 0.483
    weights.desire[Measure.EMPTY_DECKS] = 0.107
    weights.reserve[Symbol.WEAPON] = 0.143
    weights.reserve[Symbol.FUEL] = 1.11
    weights.reserve[Symbol.EDUCATION] = 0.0796
    weights.reserve[Symbol.FOOD] = 1.53
    weights.reserve[Symbol.MEDICINE] = 0.935
    weights.reserve[Symbol.TOOL] = 1.34
    weights.reserve[Symbol.OUTSIDER] = 0.156
    weights.talent[Ability.BARRICADE] = 0.829
    weights.talent[Ability.CLEAN] = 0.176
    weights.talent[Ability.FOOD] = 1.3
    weights.talent[Ability.TREAT] = 0.659
    weights.talent[Ability.RAISE_DIE] = 0.172
    weights.talent[Ability.REROLL] = 0.178
    weights.talent[Ability.BORROW_PIP] = 0.0836
    weights.talent[Ability.STEAL] = 0.289
    weights.talent[Ability.SEE_CRISES] = 0.604
    weights.talent[Ability.RESCUE] = 0.493
    weights.talent[Ability.RETIRE] = 0.682
    weights.talent[Ability.PLANS] = 0.871
    weights.talent[Ability.RUMMAGE] = 0.844
    weights.talent[Ability.FLOODLIGHT] = 0.241
    weights.talent[Ability.KEEN_EYES] = 0.826
    weights.talent[Ability.SAFE_ATTACKS] = 2.93
    weights.talent[Ability.SAFE_MOVES] = 1.37
    weights.talent[Ability.TOUGH] = 0.494
    weights.talent[Ability.WARM] = 0.383
    weights.talent[Ability.BITE_PROOF] = 1.99
    weights.talent[Ability.UNAPPETISING] = 0.0795
    weights.talent[Ability.EXTRA_DIE] = 1.18
    weights.talent[Ability.MIMIC] = 0.296


@rule
def turn_coat(weights: Weights) -> None:
    """Where the betrayer's judgement differs."""
    weights.travel = 1.0
