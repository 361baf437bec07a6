"""Whom the expert suspects. It reads only what everyone saw, so a betrayer can read it too."""

import math

from turncoat.compiler.language import entry, local, rule
from turncoat.dead_of_winter.bots.prices import Choice, begin, consider
from turncoat.dead_of_winter.bots.weights import Weights, set_weights
from turncoat.dead_of_winter.content import Betrayer, Content
from turncoat.dead_of_winter.rules.board import has, members, total
from turncoat.dead_of_winter.rules.evidence import BLAME
from turncoat.dead_of_winter.rules.exile import count_exiles
from turncoat.dead_of_winter.rules.setup import undealt_objectives
from turncoat.dead_of_winter.state import State


@rule
def evidence(view: State, weights: Weights, seat: int) -> float:
    """The odds that a player's conduct is a betrayer's."""
    player, everyone = view.seats[seat], (1 << view.players) - 1
    conduct = player.conduct
    against = weights.blame * conduct.blame / BLAME + weights.contradicted * conduct.contradicted
    against += weights.violence * (total(conduct.assaults, everyone) + conduct.thefts)
    against += weights.luring * conduct.attracted + weights.gluttony * conduct.food_spent
    against += weights.accusing * total(conduct.accusations, everyone)
    against += weights.hoarding * player.hand.count
    against -= weights.service * (conduct.given - conduct.tainted + conduct.food_added)
    against -= weights.slaughter * (conduct.kills + conduct.donations)
    return math.exp(max(min(against, 30.0), -30.0))


@rule
def clean_record(view: State, weights: Weights) -> float:
    """What the crises leave of the odds that there is no betrayer."""
    odds = 1.0
    for index in range(view.round):
        if view.history[index].harm > 0:
            odds *= math.exp(-weights.proof)
    return odds


@entry
def plausibility(state: State, content: Content) -> float:
    """The `evidence` against a deal's betrayer, as a share of the most against any suspect."""
    weights = local(Weights)
    set_weights(weights)
    suspects = members(state) & ~(1 << state.seat)
    least, most, dealt = math.inf, 0.0, 0.0
    for seat in range(state.players):
        if has(suspects, seat):
            odds = evidence(state, weights, seat)
            least, most = min(least, odds), max(most, odds)
            dealt += odds if state.seats[seat].secrets.betrayer else 0.0
        elif state.seats[seat].secrets.betrayer:
            return 1.0
    if most == 0:
        return 1.0
    return (dealt if dealt else least * clean_record(state, weights)) / most


@rule
def guilt(view: State, content: Content, weights: Weights, seat: int) -> float:
    """The chance that a seat is the betrayer, for a deciding seat that is loyal or pretends so."""
    suspects = members(view) & ~(1 << view.seat)
    if content.betrayer == Betrayer.NEVER or count_exiles(view, True) or not has(suspects, seat):
        return 0.0
    odds, least = 0.0, evidence(view, weights, seat)
    for other in range(view.players):
        if has(suspects, other):
            odds += evidence(view, weights, other)
            least = min(least, evidence(view, weights, other))
    nobody = 2.0 * undealt_objectives(view, content) * least
    return evidence(view, weights, seat) / (odds + nobody * clean_record(view, weights))


@rule
def prime_suspect(view: State, content: Content, weights: Weights) -> tuple[int, float]:
    """The likeliest betrayer, or `NONE`, and its `guilt`."""
    choice = local(Choice)
    begin(choice, 0.0)
    for seat in range(view.players):
        if has(members(view), seat) and seat != view.seat:
            consider(choice, seat, evidence(view, weights, seat))
    return choice.option, guilt(view, content, weights, max(choice.option, 0))


@rule
def deserves_exile(
    view: State, content: Content, weights: Weights, seat: int, bar: float, vendetta: bool
) -> bool:
    """After one wrong exile another would end the game, or might, so it is never risked."""
    bar *= weights.vendetta if vendetta else 1.0
    return count_exiles(view, False) == 0 and guilt(view, content, weights, seat) > bar
