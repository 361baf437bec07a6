"""The veteran's suspicions, calls and votes. A betrayer makes them as if it were innocent."""

from turncoat.compiler.language import rule
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.bots.betrayal import wins_by_exile
from turncoat.dead_of_winter.bots.prices import Prices
from turncoat.dead_of_winter.bots.veteran.evidence import guilt_of, prime_suspect, spoiled_crises
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import relative
from turncoat.dead_of_winter.rules.exile import count_exiles
from turncoat.dead_of_winter.state import NONE, State

BEYOND_DOUBT = 0.95


@rule
def exile_is_over(view: State, content: Content) -> bool:
    """W30: whether another exile would end the game, whoever it fell on."""
    exiles = count_exiles(view, False) + count_exiles(view, True)
    return exiles > 0 and content.profile.any_two_exiles_end


@rule
def convinced(view: State, content: Content, traits: Traits, chance: float, bar: float) -> bool:
    """After one wrong exile, a second would lose the game."""
    if count_exiles(view, False) > 0 and not view.seats[view.seat].secrets.betrayer:
        bar = max(bar, BEYOND_DOUBT)
    return chance > bar and not exile_is_over(view, content)


@rule
def votes_to_exile(view: State, content: Content, traits: Traits, prices: Prices) -> bool:
    """Whoever called the vote stands by it."""
    if wins_by_exile(view, content):
        return view.accused != view.seat
    chance = guilt_of(view, content, traits, view.seat, view.accused)
    bar = min(traits.assent, traits.exile) if view.seat == view.turn.seat else traits.assent
    bar *= traits.vendetta if prices.wishes.vendetta else 1.0
    return convinced(view, content, traits, chance, bar)


@rule
def name_suspect(view: State, traits: Traits, suspect: int, chance: float, mask: Mask) -> int:
    """Name the suspect, or withdraw one who no longer is; or `NONE`."""
    named = Act.SUSPECT + relative(
        view, view.seat, suspect if chance > traits.naming else view.seat
    )
    return named if mask[named] else NONE


@rule
def accuse(view: State, content: Content, traits: Traits, prices: Prices, mask: Mask) -> int:
    """Name or withdraw a suspect, or call a vote; or `NONE`. A second call takes new evidence."""
    suspect, chance = prime_suspect(view, content, traits)
    conduct, action = (
        view.seats[view.seat].conduct,
        name_suspect(view, traits, suspect, chance, mask),
    )
    if action != NONE:
        return action
    bar = traits.exile * (traits.vendetta if prices.wishes.vendetta else 1.0)
    if not (mask[Act.CALL_VOTE] and convinced(view, content, traits, chance, bar)):
        return NONE
    return Act.CALL_VOTE if conduct.accusations[suspect] < max(spoiled_crises(view), 1) else NONE
