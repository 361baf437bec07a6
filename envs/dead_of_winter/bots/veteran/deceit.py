"""What a veteran betrayer does in secret: bad cards among other givers', and lies about them."""

from turncoat.compiler.language import count_bits, rule
from turncoat.dead_of_winter.bots.betrayal import bad_card
from turncoat.dead_of_winter.bots.veteran.accusing import exile_is_over
from turncoat.dead_of_winter.bots.veteran.appraisal import Outlook
from turncoat.dead_of_winter.bots.veteran.evidence import own_notoriety
from turncoat.dead_of_winter.bots.veteran.framing import frame_would_hold
from turncoat.dead_of_winter.bots.veteran.strike import bad_points
from turncoat.dead_of_winter.bots.veteran.traits import Style, Traits
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.rules.crisis import current, pile_worth
from turncoat.dead_of_winter.state import NONE, State

LIKELY_TO_GIVE = 0.6


@rule
def blame_is_shared(view: State, content: Content, traits: Traits, later: int, card: int) -> bool:
    """Whether enough other givers could have held the card, for all that anyone knows."""
    givers, deck = 0.0, content.cards[card].deck
    for seat in range(view.players):
        if seat != view.seat and view.seats[seat].conduct.drawn[deck] > 0:
            gave = 1.0 if current(view).given[seat] > 0 else 0.0
            givers += LIKELY_TO_GIVE if has(later, seat) else gave
    return traits.witnesses <= givers <= traits.audience


@rule
def sabotage_card(
    view: State, content: Content, style: Style, traits: Traits, outlook: Outlook
) -> int:
    """The next bad card, if it is safe and may tip the crisis, or frames a giver; or `NONE`."""
    given, card = view.seats[view.seat].given, bad_card(view, content, outlook)
    if card == NONE or pile_worth(view, content, given) > 0:
        return NONE
    if view.morale <= traits.footing and outlook.wishes.steps > 0:
        return NONE
    immune = exile_is_over(view, content)
    if style.frames and outlook.later == 0 and not immune:
        return card if given.count == 0 and frame_would_hold(view, content, traits, card) else NONE
    allowed = bad_points(view, content, outlook)
    allowed = allowed if immune else min(allowed, int(traits.nerve) - given.count)
    if allowed <= 0 or outlook.short + allowed <= 0:
        return NONE
    if outlook.short > 2 * count_bits(outlook.later) or (outlook.later != 0 and given.count > 0):
        return NONE
    if immune or given.count > 0:
        return card
    hidden = blame_is_shared(view, content, traits, outlook.later, card)
    return card if hidden and own_notoriety(view, content, traits) < traits.caution else NONE
