"""The expert's judgement in numbers, found by evolution strategies on its own win rates.

Unless a comment says otherwise, a weight is a worth in the logarithm of the chance to win.
"""

from typing import Annotated

from turncoat.compiler.language import rule
from turncoat.compiler.records import Array, Record, f64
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
    building_site: f64  # Each further entrance there with such work, for each round to come
    trampling: f64  # Drawing a zombie to a wanted barricade, as a share of that barricade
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
    weights.drain = 1.42
    weights.spread = 1.95
    weights.calm = 0.125
    weights.pace = 1.11
    weights.slip = 0.484
    weights.haste = 0.0937
    weights.stall = 1.12
    weights.foresight = 0.195
    weights.work = 0.226
    weights.ambition = 0.365
    weights.idle = 0.0116
    weights.want = 0.305
    weights.cling = 0.353
    weights.patience = 0.414
    weights.despair = 0.115
    weights.survivor = 0.663
    weights.pressure = 0.306
    weights.fading = 0.321
    weights.shared = 0.373
    weights.foreboding = 0.434
    weights.contagion = 1.02
    weights.dying = 0.306
    weights.frailty = 0.327
    weights.frost = 0.745
    weights.altruism = 1.18
    weights.last_survivor = 0.42
    weights.holdings = 0.509
    weights.finds = 0.376
    weights.doubt = 0.604
    weights.penalty = 1.06
    weights.bonus = 1.25
    weights.padding = 0.0644
    weights.luck = 0.275
    weights.quest = 0.783
    weights.famine = 0.241
    weights.hunger = 1.34
    weights.sharing = 0.832
    weights.forage = 0.571
    weights.pantry = 0.0792
    weights.rubbish = 0.308
    weights.litter = 1.45
    weights.generosity = 0.71
    weights.begging = 0.283
    weights.glut = 0.334
    weights.bulk = 0.264
    weights.clearing = 0.296
    weights.volley = 0.168
    weights.second = 0.21
    weights.making_room = 0.692
    weights.safety = 0.614
    weights.arsenal = 0.205
    weights.at_once = 0.318
    weights.elsewhere = 0.319
    weights.recruit = 0.954
    weights.mouth = 0.175
    weights.remedy = 0.38
    weights.rummaging = 0.722
    weights.din = 0.787
    weights.curiosity = 0.762
    weights.tinkering = 0.366
    weights.lure = 0.354
    weights.herding = 4.0
    weights.searching_now = 0.538
    weights.searching_later = 0.689
    weights.second_searcher = 0.112
    weights.hunting = 0.23
    weights.brawling = 0.218
    weights.home = 0.681
    weights.guard = 0.299
    weights.eating = 0.3
    weights.board = 0.0656
    weights.crowding = 0.338
    weights.venue = 1.34
    weights.errand = 0.647
    weights.building_site = 0.208
    weights.trampling = 0.503
    weights.fixable = 0.301
    weights.inertia = 0.0254
    weights.travel = 0.879
    weights.moving_first = 2.03
    weights.attack = 0.263
    weights.search = 0.343
    weights.slaying = 0.669
    weights.blame = 4.14
    weights.contradicted = 1.59
    weights.violence = 1.64
    weights.luring = 0.0817
    weights.gluttony = 0.276
    weights.hoarding = 0.115
    weights.service = 0.187
    weights.slaughter = 0.175
    weights.accusing = 0.648
    weights.proof = 3.45
    weights.naming = 0.491
    weights.exile = 0.643
    weights.assent = 0.197
    weights.vendetta = 0.725
    weights.wariness = 0.412
    weights.greed = 0.373
    weights.hoard = 1.04
    weights.care = 0.116
    weights.indifference = 0.0597
    weights.cover = 0.0895
    weights.obstruction = 0.393
    weights.brink = 0.19
    weights.facade = 0.113
    weights.pillage = 0.142
    weights.exposure = 0.232
    weights.daring = 0.55
    weights.ambush = 0.209
    weights.encore = 0.409
    weights.undermining = 0.866
    weights.footing = 3.79
    weights.witnesses = 1.76
    weights.effort[Measure.SAMPLES] = 1.19
    weights.effort[Measure.DONATED] = 1.91
    weights.effort[Measure.ZOMBIES] = 0.94
    weights.effort[Measure.BARRICADES] = 0.985
    weights.effort[Measure.BARRICADED_PLACES] = 2.22
    weights.effort[Measure.BARRICADED_ENTRANCES] = 0.787
    weights.effort[Measure.EMPTY_DECKS] = 0.689
    weights.effort[Measure.UNARMED_PLAYERS] = 1.41
    weights.effort[Measure.FOOD] = 0.982
    weights.zeal[Measure.SAMPLES] = 1.07
    weights.zeal[Measure.DONATED] = 1.0
    weights.zeal[Measure.ZOMBIES] = 1.12
    weights.zeal[Measure.BARRICADES] = 0.905
    weights.zeal[Measure.BARRICADED_PLACES] = 1.79
    weights.zeal[Measure.BARRICADED_ENTRANCES] = 0.589
    weights.zeal[Measure.EMPTY_DECKS] = 0.261
    weights.zeal[Measure.UNARMED_PLAYERS] = 1.98
    weights.zeal[Measure.FOOD] = 0.38
    weights.desire[Measure.CARDS] = 1.31
    weights.desire[Measure.CARDS_LEAD] = 0.576
    weights.desire[Measure.EQUIPPED] = 1.15
    weights.desire[Measure.EQUIPPED_TO_ONE] = 0.772
    weights.desire[Measure.EQUIPPED_LEAD] = 1.34
    weights.desire[Measure.UNEQUIPPED_SURVIVORS] = 0.738
    weights.desire[Measure.SURVIVORS] = 4.18
    weights.desire[Measure.SURVIVORS_LEAD] = 2.41
    weights.desire[Measure.WOUNDS] = 1.58
    weights.desire[Measure.WORST_WOUNDS] = 0.798
    weights.desire[Measure.HELPLESS] = 1.26
    weights.desire[Measure.POPULATION] = 0.864
    weights.desire[Measure.DEAD] = 0.653
    weights.desire[Measure.BARRICADES] = 0.362
    weights.desire[Measure.BARRICADES_AT_ONE] = 0.333
    weights.desire[Measure.BARRICADED_PLACES] = 0.31
    weights.desire[Measure.EMPTY_DECKS] = 0.0682
    weights.reserve[Symbol.WEAPON] = 0.122
    weights.reserve[Symbol.FUEL] = 1.17
    weights.reserve[Symbol.EDUCATION] = 0.0888
    weights.reserve[Symbol.FOOD] = 1.76
    weights.reserve[Symbol.MEDICINE] = 1.0
    weights.reserve[Symbol.TOOL] = 1.16
    weights.reserve[Symbol.OUTSIDER] = 0.143
    weights.talent[Ability.BARRICADE] = 1.01
    weights.talent[Ability.CLEAN] = 0.189
    weights.talent[Ability.FOOD] = 1.18
    weights.talent[Ability.TREAT] = 0.459
    weights.talent[Ability.RAISE_DIE] = 0.202
    weights.talent[Ability.REROLL] = 0.171
    weights.talent[Ability.BORROW_PIP] = 0.141
    weights.talent[Ability.STEAL] = 0.294
    weights.talent[Ability.SEE_CRISES] = 0.792
    weights.talent[Ability.RESCUE] = 0.518
    weights.talent[Ability.RETIRE] = 0.443
    weights.talent[Ability.PLANS] = 0.829
    weights.talent[Ability.RUMMAGE] = 0.781
    weights.talent[Ability.FLOODLIGHT] = 0.356
    weights.talent[Ability.KEEN_EYES] = 1.1
    weights.talent[Ability.SAFE_ATTACKS] = 3.94
    weights.talent[Ability.SAFE_MOVES] = 1.32
    weights.talent[Ability.TOUGH] = 0.365
    weights.talent[Ability.WARM] = 0.339
    weights.talent[Ability.BITE_PROOF] = 1.74
    weights.talent[Ability.UNAPPETISING] = 0.0695
    weights.talent[Ability.EXTRA_DIE] = 2.08
    weights.talent[Ability.MIMIC] = 0.282


@rule
def turn_coat(weights: Weights) -> None:
    """Where the betrayer's judgement differs."""
    weights.slip = 0.691
    weights.work = 0.0612
    weights.ambition = 1.08
    weights.cling = 0.54
    weights.dying = 0.168
    weights.altruism = 2.96
    weights.holdings = 1.32
    weights.finds = 0.208
    weights.luck = 0.0954
    weights.quest = 0.321
    weights.litter = 0.661
    weights.arsenal = 0.95
    weights.recruit = 4.37
    weights.rummaging = 0.434
    weights.tinkering = 1.13
    weights.hunting = 0.119
    weights.home = 0.299
    weights.errand = 1.43
    weights.fixable = 1.33
    weights.search = 0.948
    weights.exile = 1.69
    weights.assent = 0.548
    weights.wariness = 0.065
    weights.desire[Measure.DEAD] = 0.392
    weights.desire[Measure.BARRICADES_AT_ONE] = 1.77
    weights.reserve[Symbol.FOOD] = 0.292
    weights.reserve[Symbol.TOOL] = 1.65
