"""The veteran's turn and answers. Whatever it does as the expert would is the expert's code."""

from typing import Annotated

from turncoat.compiler.language import copy, entry, local, rule
from turncoat.compiler.records import Array, Record, i8
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import ACTIONS, Act
from turncoat.dead_of_winter.bots.betrayal import bad_card, can_force_exile, wants_collapse
from turncoat.dead_of_winter.bots.expert import draft
from turncoat.dead_of_winter.bots.giving import cheapest, contribution
from turncoat.dead_of_winter.bots.greedy import first_legal
from turncoat.dead_of_winter.bots.prices import Choice, consider
from turncoat.dead_of_winter.bots.replies import reply
from turncoat.dead_of_winter.bots.turns import best_food, claimed_worth, weigh_work
from turncoat.dead_of_winter.bots.veteran.accusing import accuse, name_suspect, votes_to_exile
from turncoat.dead_of_winter.bots.veteran.appraisal import Outlook, appraise
from turncoat.dead_of_winter.bots.veteran.deceit import sabotage_card
from turncoat.dead_of_winter.bots.veteran.disguise import is_disguised, put_on_disguise
from turncoat.dead_of_winter.bots.veteran.evidence import prime_suspect
from turncoat.dead_of_winter.bots.veteran.herding import best_herder, best_landing, next_pull
from turncoat.dead_of_winter.bots.veteran.massacre import Massacre
from turncoat.dead_of_winter.bots.veteran.plans import plan_for
from turncoat.dead_of_winter.bots.veteran.strike import answer_in_strike, plan_strike, strike
from turncoat.dead_of_winter.bots.veteran.trading import (
    ask_for_colony,
    ask_for_self,
    could_give,
    gift,
    whom_to_ask,
)
from turncoat.dead_of_winter.bots.veteran.traits import Style, Traits
from turncoat.dead_of_winter.content import BASIC_ATTRACT, Content
from turncoat.dead_of_winter.rules.crisis import pile_worth
from turncoat.dead_of_winter.rules.flow import naming
from turncoat.dead_of_winter.rules.goals import wanted_symbols
from turncoat.dead_of_winter.rules.powers import players_of
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.trade import askable
from turncoat.dead_of_winter.state import NONE, Do, State, Step
from turncoat.dead_of_winter.vocabulary import Ability

UNANSWERED = -2


class Menu(Record):
    actions: Annotated[Array[i8], ACTIONS]


@rule
def work(view: State, content: Content, traits: Traits, outlook: Outlook, mask: Mask) -> int:
    """The expert's choice of work, but for attracting."""
    menu, choice = local(Menu).actions, local(Choice)
    copy(menu, mask)
    menu[Act.ATTRACT] = 0
    weigh_work(view, content, traits, outlook, menu, choice)
    if mask[Act.ATTRACT]:
        users = players_of(view, content, view.seat, BASIC_ATTRACT)
        consider(choice, Act.ATTRACT, best_herder(view, content, traits, outlook, users)[1])
    return choice.option


@rule
def crisis_card(
    view: State, content: Content, style: Style, traits: Traits, outlook: Outlook
) -> int:
    """The next card for the crisis, good or bad, or `NONE`."""
    if outlook.striking:
        return bad_card(view, content, outlook)
    if style.sabotages and wants_collapse(view, content):
        card = sabotage_card(view, content, style, traits, outlook)
        if card != NONE or pile_worth(view, content, view.seats[view.seat].given) < 0:
            return card
    return contribution(view, content, traits, outlook)


@rule
def hand_over(
    view: State, content: Content, style: Style, traits: Traits, outlook: Outlook, mask: Mask
) -> int:
    """Cards for the crisis, the meal and the main objective, or `NONE`."""
    if mask[Act.CONTRIBUTE] and crisis_card(view, content, style, traits, outlook) != NONE:
        return Act.CONTRIBUTE
    action = best_food(view, content, traits, outlook, mask)
    if action == NONE and mask[Act.DONATE] and outlook.effort > 0:
        loss = cheapest(view, content, traits, outlook, Do.DONATE, wanted_symbols(view, content))[1]
        return Act.DONATE if loss < outlook.work else NONE
    return action


@rule
def claim(view: State, content: Content, outlook: Outlook, mask: Mask) -> int:
    """Say what the own cards are worth, or that none would help."""
    worth = claimed_worth(view, content)
    lacking = outlook.short + content.profile.surplus > 0 and outlook.later != 0
    if mask[Act.CLAIM + worth] and (worth > 0 or (lacking and outlook.held == 0)):
        return Act.CLAIM + worth
    return Act.PASS


@rule
def plead(view: State, content: Content, style: Style, traits: Traits, mask: Mask) -> int:
    """Before a vote: say what it has given, and whom it suspects."""
    worth = claimed_worth(view, content)
    if worth > 0 and mask[Act.CLAIM + worth]:
        return Act.CLAIM + worth
    suspect, chance = prime_suspect(view, content, traits)
    action = name_suspect(view, traits, suspect, chance, mask) if style.accuses else NONE
    return Act.PASS if action == NONE else action


@rule
def play_quietly(
    view: State, content: Content, style: Style, traits: Traits, outlook: Outlook, mask: Mask
) -> int:
    """Ask for what the colony lacks, work, give, and then ask for oneself; or `NONE`."""
    trading, action = style.trades and askable(view, content, view.seat) != 0, NONE
    if trading and not view.seats[view.seat].exiled:
        action = ask_for_colony(view, content, traits, outlook)
    if action == NONE:
        action = work(view, content, traits, outlook, mask)
    if action == NONE:
        action = hand_over(view, content, style, traits, outlook, mask)
    if action == NONE and trading and outlook.wishes.steps > 0:
        action = ask_for_self(view, content, traits, outlook)
    return action


@rule
def take_turn(
    view: State,
    content: Content,
    style: Style,
    traits: Traits,
    outlook: Outlook,
    plan: Massacre,
    mask: Mask,
) -> int:
    action = NONE
    if can_force_exile(view, content, mask):
        return Act.CALL_VOTE
    if outlook.striking:
        action = strike(view, content, outlook, plan, mask)
        if action == NONE:  # Dice that the strike leaves over may as well search.
            action = first_legal(mask, Act.SEARCH, Act.ABILITY)
    else:
        if style.accuses and not (view.turn.acted or content.cooperative):
            action = accuse(view, content, traits, outlook, mask)
        if action == NONE:
            action = play_quietly(view, content, style, traits, outlook, mask)
    return action if action != NONE else claim(view, content, outlook, mask)


@rule
def is_attracting(content: Content, step: Step) -> bool:
    if step.kind == Do.USER:
        return content.powers[step.power].does == Ability.ATTRACT
    return step.kind == Do.PULL or step.kind == Do.DROP


@rule
def herd(view: State, content: Content, traits: Traits, outlook: Outlook, step: Step) -> int:
    if step.kind == Do.USER:
        return best_herder(view, content, traits, outlook, step.options)[0]
    if step.kind == Do.DROP:
        return best_landing(view, content, traits, outlook, step.options, NONE)[0]
    source, gain = next_pull(view, content, traits, outlook, step.place, step.options)
    return NONE if step.optional and gain <= 0 else source


@rule
def own_answer(
    view: State, content: Content, style: Style, traits: Traits, outlook: Outlook, plan: Massacre
) -> int:
    """The option that the veteran chooses, or `UNANSWERED` if the expert's answer will do."""
    step, card = top(view), NONE
    if outlook.striking and (is_attracting(content, step) or step.kind == Do.DESTINATION):
        return answer_in_strike(view, content, plan)
    if is_attracting(content, step):
        return herd(view, content, traits, outlook, step)
    if view.accused != NONE:
        return 1 if votes_to_exile(view, content, traits, outlook) else 0
    if step.kind == Do.ACCUSED:
        suspect = prime_suspect(view, content, traits)[0]
        return UNANSWERED if suspect == NONE else suspect
    if step.kind == Do.GIVE:
        card = gift(view, content, traits, outlook, step.extra)
        return NONE if card == NONE else content.cards[card].item
    if step.kind == Do.CONTRIBUTE:
        card = crisis_card(view, content, style, traits, outlook)
    elif step.kind == Do.TRIBUTE:
        card = cheapest(view, content, traits, outlook, step.kind, step.options)[0]
    return UNANSWERED if card == NONE else content.cards[card].item


@rule
def decide(view: State, content: Content, style: Style, traits: Traits, mask: Mask) -> int:
    step = top(view)
    if step.kind == Do.DRAFT:
        return draft(view, content, traits, mask)
    if step.kind == Do.SPEAK:
        return plead(view, content, style, traits, mask)
    if step.kind == Do.ASKED:
        return naming(view, step, whom_to_ask(view, content, step.options, step.extra))
    if step.kind == Do.GIVE and not (style.trades and could_give(view, content, step.extra)):
        return Act.PASS
    outlook, plan = local(Outlook), local(Massacre)
    appraise(view, content, traits, outlook)
    if wants_collapse(view, content):
        outlook.striking = plan_strike(view, content, traits, outlook, plan)
    if step.kind == Do.TURN:
        return take_turn(view, content, style, traits, outlook, plan, mask)
    option = own_answer(view, content, style, traits, outlook, plan)
    if option == UNANSWERED:
        return reply(view, content, traits, outlook, mask)
    return naming(view, step, option)


@entry
def veteran(view: State, content: Content, mask: Mask, style: Style) -> int:
    plan = plan_for(view, content)
    loyal = style.cooperative[plan] if content.cooperative else style.loyal[plan]
    traits = style.betrayer[plan] if view.seats[view.seat].secrets.betrayer else loyal
    if is_disguised(view, traits):
        pretence = local(State)
        put_on_disguise(view, content, traits, pretence)
        view, traits = pretence, loyal
    action = decide(view, content, style, traits, mask)
    # Weights far from any that make sense can leave no option worth choosing.
    return action if action >= 0 and mask[action] else first_legal(mask, 0, ACTIONS)
