"""The veteran betrayer's strike: all the harm that it can do, once that would end the game."""

from turncoat.compiler.language import count_bits, entry, local, lowest_bit, rule
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.bots.betrayal import bad_card, can_starve, weakest_victim
from turncoat.dead_of_winter.bots.items import counts_for_own
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, begin, consider, shrunk
from turncoat.dead_of_winter.bots.veteran.accusing import exile_is_over
from turncoat.dead_of_winter.bots.veteran.appraisal import Outlook
from turncoat.dead_of_winter.bots.veteran.massacre import (
    Massacre,
    casualties,
    plan_massacre,
    slack,
)
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.bots.walls import fortress
from turncoat.dead_of_winter.content import Content, Need
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import (
    entrances_of,
    has,
    most_influential,
    people,
    place_of,
    rank_of,
)
from turncoat.dead_of_winter.rules.colony import food_needed, waste_penalty
from turncoat.dead_of_winter.rules.crisis import current, pile_worth, worth
from turncoat.dead_of_winter.rules.goals import gap, own_goals, shortfall
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import destinations
from turncoat.dead_of_winter.rules.trade import assailants
from turncoat.dead_of_winter.state import NONE, Do, State, Step
from turncoat.dead_of_winter.vocabulary import PLACES, Ability, Change, Measure

BY_DEATHS = 1 << Measure.SURVIVORS | 1 << Measure.SURVIVORS_LEAD | 1 << Measure.DEAD
"""The needs that the strike itself may meet."""
LITTER = 1 << Ability.REROLL | 1 << Ability.SET_DIE | 1 << Ability.FOOD | 1 << Ability.HEAL


@rule
def is_needed(content: Content, outlook: Outlook, card: int) -> bool:
    wanted = outlook.wishes.keep[content.cards[card].symbol] > 0
    return wanted and counts_for_own(content, outlook, card)


@rule
def bad_points(view: State, content: Content, outlook: Outlook) -> int:
    """The most that the betrayer can take off the crisis with the cards that it can spare."""
    hand, points = view.seats[view.seat].hand, 0
    for index in range(0 if view.seats[view.seat].exiled else hand.count):
        if not is_needed(content, outlook, hand.cards[index]):
            points += max(-worth(view, content, hand.cards[index]), 0)
    return points


@rule
def deaths_wanted(view: State, content: Content) -> int:
    """How many more survivors must die for the own objective."""
    wanted = 0
    for number in own_goals(view, view.seat):
        goal = content.goals[number]
        for index in range(goal.count):
            if goal.needs[index].measure == Measure.DEAD:
                wanted = max(wanted, shortfall(view, content, view.seat, goal, index))
    return wanted


@rule
def strongholds(view: State, content: Content) -> int:
    """The place whose barricades meet the own objective, as a set."""
    places = 0
    for number in own_goals(view, view.seat):
        goal = content.goals[number]
        for index in range(goal.count):
            if goal.needs[index].measure == Measure.BARRICADES_AT_ONE:
                places |= 1 << fortress(view, goal.needs[index].places)
    return places


@rule
def count_after(view: State, need: Need, dead: int) -> int:
    """One of the counts `BY_DEATHS`, once these survivors are dead and morale is spent."""
    if need.measure == Measure.DEAD:
        return count_bits(view.dead) + view.morale
    rival = 0
    for seat in range(view.players if need.measure == Measure.SURVIVORS_LEAD else 0):
        rival = max(rival, count_bits(view.seats[seat].party & ~dead) if seat != view.seat else 0)
    return count_bits(view.seats[view.seat].party & ~dead) - rival


@rule
def needs_hold(view: State, content: Content, by_deaths: bool, dead: int) -> bool:
    """Whether the own needs of one kind would be met with these survivors dead."""
    for number in own_goals(view, view.seat):
        goal = content.goals[number]
        for index in range(goal.count):
            need = goal.needs[index]
            if has(BY_DEATHS, need.measure) != by_deaths:
                continue
            if by_deaths and gap(view, need, count_after(view, need, dead)) > 0:
                return False
            if not by_deaths and shortfall(view, content, view.seat, goal, index) > 0:
                return False
    return True


@rule
def colony_phase_harm(view: State, content: Content, outlook: Outlook, fails: bool) -> int:
    """The morale that the crisis, the waste and hunger would cost after the betrayer's worst."""
    harm, starvation = waste_penalty(content, view.waste_count), view.starvation + 1
    penalty = content.outcomes[current(view).crisis]
    for index in range(penalty.count if fails else 0):
        effect = penalty.effects[index]
        harm -= effect.amount if effect.does == Change.MORALE else 0
        harm += effect.amount if effect.does == Change.KILL else 0
        starvation += effect.amount if effect.does == Change.STARVATION else 0
    harm -= 1 if not fails and outlook.short + content.profile.surplus <= 0 else 0
    return harm + (starvation if can_starve(view) else 0)


@rule
def has_shown_its_hand(view: State, content: Content) -> bool:
    """Whether hiding is over: it has spoilt this crisis, or the last in the turn just before."""
    player = view.seats[view.seat]
    if player.exiled or exile_is_over(view, content) or pile_worth(view, content, player.given) < 0:
        return True
    last = view.history[max(view.round - 2, 0)]
    return view.turns_taken == 1 and last.harm > 0 and last.given[view.seat] > 0


@entry
def plan_strike(
    view: State, content: Content, traits: Traits, outlook: Outlook, plan: Massacre
) -> bool:
    """Fill in the plan, and say whether to follow it. W4: a round's last player opens the next."""
    player, wishes, kind = view.seats[view.seat], outlook.wishes, top(view).kind
    if view.turn.seat != view.seat or player.party == 0 or current(view).resolved:
        return False
    if not needs_hold(view, content, False, 0):
        return False
    kept = player.party & ~wishes.spare
    plan.needed = wishes.precious & kept
    plan.needed = plan.needed if plan.needed else 1 << most_influential(kept)
    plan.spare, plan.lasting = wishes.spare, shrunk(traits.ambush, count_bits(outlook.later))
    plan.spared = strongholds(view, content)
    fails = outlook.short + bad_points(view, content, outlook) > 0
    bloodless = colony_phase_harm(view, content, outlook, fails)
    allowed = view.morale - deaths_wanted(view, content)
    plan.bloody = allowed < min(bloodless, view.morale)
    plan.fails = outlook.short > 0 if plan.bloody else fails
    drawing = 1 if kind == Do.PULL or kind == Do.DROP else 0
    plan_massacre(view, content, plan, min(dice_from(player, 1) + drawing, 8))
    harm = plan.harm + (0.0 if plan.bloody else plan.lasting * bloodless)
    harm += traits.daring + traits.desperation * outlook.closing
    harm += traits.commitment if has_shown_its_hand(view, content) else 0.0
    if outlook.later == 0:
        harm += traits.encore * (1 - outlook.closing) * (1 + count_bits(player.party & ~plan.dead))
    return harm >= view.morale and needs_hold(view, content, True, plan.dead)


@rule
def fugitive(view: State, content: Content, plan: Massacre) -> int:
    """A survivor who can leave, and is needed but doomed, or draws zombies to a stronghold."""
    movable, plan.moved = plan.needed & ~view.turn.moved, plan.moved | plan.needed
    for place in range(PLACES):
        doomed = casualties(view, content, plan, place, view.present[place], 0)[1] & movable
        if has(plan.spared, place):
            doomed = view.present[place] & view.seats[view.seat].party & ~view.turn.moved
        if doomed and destinations(view, content, lowest_bit(doomed)):
            return lowest_bit(doomed)
    return NONE


@rule
def litter(view: State, content: Content, outlook: Outlook, mask: Mask) -> int:
    """A card to play only to bring mouths to the colony, or to fill the waste pile; or `NONE`."""
    hand, found, count = view.seats[view.seat].hand, NONE, 0
    for index in range(hand.count):
        item = content.cards[hand.cards[index]].item
        power = content.powers[item]
        if mask[Act.ITEM + item] and not is_needed(content, outlook, hand.cards[index]):
            if power.does == Ability.RECRUIT and outlook.wishes.recruit >= 0:
                return Act.ITEM + item
            feeds = power.does == Ability.FOOD and view.food + power.amount >= food_needed(view)
            if has(LITTER, power.does) and not (feeds and can_starve(view)):
                found, count = Act.ITEM + item, count + 1
    before = waste_penalty(content, view.waste_count)
    return found if waste_penalty(content, view.waste_count + count) > before else NONE


@rule
def spoils_crisis(view: State, content: Content, outlook: Outlook) -> bool:
    """Bad cards go in until the crisis is past saving, with one to spare."""
    enough = outlook.short > 1 + 2 * count_bits(outlook.later)
    futile = outlook.short + bad_points(view, content, outlook) <= 0
    return bad_card(view, content, outlook) != NONE and not enough and not futile


@rule
def spoil_supplies(view: State, content: Content, outlook: Outlook, mask: Mask) -> int:
    """An action against the crisis, the waste pile or the food, or `NONE`."""
    if mask[Act.CONTRIBUTE] and spoils_crisis(view, content, outlook):
        return Act.CONTRIBUTE
    action = litter(view, content, outlook, mask)
    feasts = mask[Act.FEED_DIE] and view.food >= food_needed(view) and can_starve(view)
    return Act.FEED_DIE if action == NONE and feasts else action


@entry
def strike(view: State, content: Content, outlook: Outlook, plan: Massacre, mask: Mask) -> int:
    """The strike's next action, or `NONE` when only the end of the turn is left."""
    player = view.seats[view.seat]
    action = NONE if plan.bloody else spoil_supplies(view, content, outlook, mask)
    if action != NONE:
        return action
    if plan.mover != NONE:
        return Act.MOVE + rank_of(player.party, plan.mover)
    if plan.place != NONE and mask[Act.ATTRACT]:
        return Act.ATTRACT
    attackers = assailants(view, content, view.seat)
    while attackers:
        who = lowest_bit(attackers)
        attackers &= attackers - 1
        blows = dice_from(player, content.characters[who].attack)
        if weakest_victim(view, content, who)[1] >= -blows:
            return Act.ASSAULT
    who = fugitive(view, content, plan)
    return NONE if who == NONE else Act.MOVE + rank_of(player.party, who)


@rule
def entrance_slack(view: State, content: Content, plan: Massacre, entrance: int) -> int:
    place = place_of(entrance)
    return slack(view, content, plan.fails, entrance, place, people(view, place))


@rule
def strike_merit(view: State, content: Content, plan: Massacre, step: Step, option: int) -> float:
    """How well an answer serves the plan: who attracts, from where, to where, or where to go."""
    if step.kind == Do.USER:
        return 1.0 if view.survivors[option].place == plan.place else 0.0
    if step.kind == Do.DESTINATION:
        if has(plan.spared, option):
            return -100.0
        planned = has(plan.present[option], step.who)
        entrance = lowest_bit(entrances_of(1 << option))
        return 100.0 if planned else float(entrance_slack(view, content, plan, entrance))
    spare = entrance_slack(view, content, plan, option)
    if step.kind == Do.DROP:
        return -float(spare)
    place = place_of(option)
    return 100.0 if people(view, place) == 0 else spare - (4.0 if plan.pulls[place] else 0.0)


@entry
def answer_in_strike(view: State, content: Content, plan: Massacre) -> int:
    """The option to choose. Attracting stops before it would doom a needed survivor."""
    step, choice = top(view), local(Choice)
    if step.kind == Do.PULL and step.optional:
        dead = casualties(view, content, plan, step.place, view.present[step.place], 1)[1]
        if dead & plan.needed:
            return NONE
    options = step.options
    begin(choice, HOPELESS)
    while options:
        option = lowest_bit(options)
        options &= options - 1
        consider(choice, option, strike_merit(view, content, plan, step, option))
    return choice.option
