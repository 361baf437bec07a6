"""Rule-based play that prices everything by its effect on the chance to win."""

from turncoat.compiler.language import entry, local, rule
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.bots.appraisal import appraise
from turncoat.dead_of_winter.bots.betrayal import is_striking
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.replies import reply
from turncoat.dead_of_winter.bots.turns import plead, take_turn
from turncoat.dead_of_winter.bots.weights import Weights, set_weights, turn_coat
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Content
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import DRAFT_OFFER, Do, State
from turncoat.dead_of_winter.vocabulary import Ability


@rule
def promise(content: Content, weights: Weights, who: int) -> float:
    """A survivor's worth, in dice for each round."""
    character, power = content.characters[who], content.powers[SURVIVOR_POWERS + who]
    worth = weights.attack * (7 - character.attack) + weights.search * (7 - character.search)
    if power.does == Ability.KILL:
        snags = (1 if power.spends else 0) + (1 if power.needs_helpless else 0) + power.exposure / 2
        return worth + weights.slaying * power.amount / (1 + snags)
    return worth + weights.talent[power.does]


@rule
def draft(view: State, content: Content, weights: Weights, mask: Mask) -> int:
    choice, offered = local(Choice), view.seats[view.seat].secrets.offered
    begin(choice, HOPELESS)
    for slot in range(DRAFT_OFFER):
        if mask[Act.SURVIVOR + slot]:
            consider(choice, Act.SURVIVOR + slot, promise(content, weights, offered[slot]))
    return choice.option


@entry
def decide(view: State, content: Content, weights: Weights, mask: Mask) -> int:
    step = top(view)
    if step.kind == Do.DRAFT:
        return draft(view, content, weights, mask)
    if step.kind == Do.SPEAK:
        return plead(view, content, weights, mask)
    prices = local(Prices)
    appraise(view, content, weights, prices)
    prices.striking = is_striking(view, content, weights, prices)
    if step.kind == Do.TURN:
        return take_turn(view, content, weights, prices, mask)
    return reply(view, content, weights, prices, mask)


@entry
def expert(view: State, content: Content, mask: Mask) -> int:
    weights = local(Weights)
    set_weights(weights)
    if view.seats[view.seat].secrets.betrayer:
        turn_coat(weights)
    return decide(view, content, weights, mask)
