"""Cards and equipment between players: equipping, hand-offs, requests, assault and theft."""

from turncoat.compiler.language import lowest_bit, rule
from turncoat.core.dice import roll
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.action_dice import has_die, spend_die
from turncoat.dead_of_winter.rules.board import has, members, survivors_of, tally
from turncoat.dead_of_winter.rules.cards import lay_down, pass_card, random_card
from turncoat.dead_of_winter.rules.steps import note, push
from turncoat.dead_of_winter.rules.survivors import expose_later, hurt
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.state import NONE, Do, Purpose, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import ANY_SYMBOL, MAX_PILE, Ability, Trigger


@rule
def partners(state: State, content: Content, seat: int) -> int:
    """W21: the other players with whom cards may change hands."""
    if content.profile.exiles_trade:
        return ((1 << state.players) - 1) & ~(1 << seat)
    return 0 if state.seats[seat].exiled else members(state) & ~(1 << seat)


@rule
def with_cards(state: State, seats: int) -> int:
    for seat, player in enumerate(state.seats):
        seats &= ~((player.hand.count == 0) << seat)
    return seats


@rule
def equip(state: State, content: Content, log: Log, holder: int, seat: int, card: int) -> None:
    """W17: a card from `holder`'s hand is equipped to one of `seat`'s survivors."""
    lay_down(state, content, holder, card)
    emit(log, Saw.PLAYED, holder, card)
    gear = state.gear[state.gear_count]
    gear.card, gear.bearer = card, NONE
    push(state, Do.BEARER, seat, state.seats[seat].party, NONE).extra = state.gear_count
    state.gear_count += 1


@rule
def bear(state: State, log: Log, step: Step, who: int) -> None:
    state.gear[step.extra].bearer = who
    note(state, Trigger.EQUIP, who, state.survivors[who].place)
    emit(log, Saw.EQUIPPED, step.seat, state.gear[step.extra].card, who)


@rule
def receivers(state: State, content: Content, seat: int, who: int) -> int:
    """W19: equipment passes within one place. Another player's is asked for, for one's own."""
    mine = state.survivors[who].owner == seat
    allowed = survivors_of(state, partners(state, content, seat) * mine | (1 << seat))
    return state.present[state.survivors[who].place] & allowed & ~(1 << who)


@rule
def givers(state: State, content: Content, seat: int) -> int:
    """The survivors who can hand something off, or be asked to. A piece moves once a turn."""
    asked = partners(state, content, seat) & ~state.turn.refused
    owners, found = 1 << seat | asked * content.profile.equipment_on_request, 0
    for index in range(state.gear_count):
        gear = state.gear[index]
        free = has(owners, state.survivors[gear.bearer].owner) and not gear.handed
        if free and receivers(state, content, seat, gear.bearer):
            found |= 1 << gear.bearer
    return found


@rule
def ask_handed_item(state: State, content: Content, seat: int, who: int) -> None:
    step = push(state, Do.HANDED_ITEM, seat, 0, who)
    for index in range(state.gear_count):
        if state.gear[index].bearer == who and not state.gear[index].handed:
            step.options |= 1 << content.cards[state.gear[index].card].item


@rule
def ask_receiver(state: State, content: Content, last: Step, item: int) -> None:
    """Of two like pieces, an unused one is handed over."""
    chosen = NONE
    for index in range(state.gear_count):
        gear = state.gear[index]
        fits = gear.bearer == last.who and not gear.handed and content.cards[gear.card].item == item
        if fits and (chosen == NONE or not gear.used):
            chosen = index
    takers = receivers(state, content, last.seat, last.who)
    push(state, Do.RECEIVER, last.seat, takers, last.who).extra = chosen


@rule
def hand_off(state: State, content: Content, log: Log, step: Step, receiver: int) -> None:
    """W19: another player may have to consent. A refused piece is not offered again this turn."""
    gear, taker = state.gear[step.extra], state.survivors[receiver].owner
    owner, item = state.survivors[gear.bearer].owner, 1 << content.cards[gear.card].item
    gear.handed = True
    if owner != step.seat:
        emit(log, Saw.ASKED_FOR_ITEM, step.seat, gear.card, gear.bearer, receiver)
        wish = push(state, Do.HAND_OVER, owner, item, receiver)
        wish.extra, wish.optional = step.extra, True
    elif taker != step.seat and content.profile.hand_off_needs_consent:
        emit(log, Saw.OFFERED_ITEM, step.seat, gear.card, receiver)
        consent = push(state, Do.RESCUE, taker, item, receiver)
        consent.purpose, consent.extra, consent.optional = Purpose.CONSENT, step.extra, True
    else:
        receive(state, log, step.extra, receiver)


@rule
def receive(state: State, log: Log, index: int, receiver: int) -> None:
    gear = state.gear[index]
    emit(log, Saw.HANDED, state.survivors[gear.bearer].owner, gear.card, receiver)
    gear.bearer = receiver


@rule
def hand_over(state: State, log: Log, step: Step) -> None:
    """W19: the owner gives the piece that the active player asked for."""
    conduct = state.seats[step.seat].conduct
    conduct.gifts = tally(conduct.gifts, 1)
    receive(state, log, step.extra, step.who)


@rule
def askable(state: State, content: Content, seat: int) -> int:
    """W19: whom a player may ask for a card. A refusal stands for the rest of the turn."""
    if state.seats[seat].hand.count == MAX_PILE:
        return 0
    return with_cards(state, partners(state, content, seat)) & ~state.turn.refused


@rule
def request(state: State, log: Log, step: Step, asked: int) -> None:
    """The symbol named is only a wish: any card may be given."""
    emit(log, Saw.REQUESTED, step.seat, asked, step.extra)
    answer = push(state, Do.GIVE, asked, ANY_SYMBOL, NONE)
    answer.extra, answer.optional = step.extra, True


@rule
def refuse(state: State, log: Log, seat: int) -> None:
    conduct = state.seats[seat].conduct
    conduct.refusals = tally(conduct.refusals, 1)
    state.turn.refused |= 1 << seat
    emit(log, Saw.REFUSED, seat)


@rule
def steal(state: State, content: Content, log: Log, thief: int, mark: int) -> None:
    conduct = state.seats[thief].conduct
    allowed = with_cards(state, partners(state, content, thief))
    if has(allowed, mark) and state.seats[thief].hand.count < MAX_PILE:
        conduct.thefts = tally(conduct.thefts, 1)
        pass_card(state, content, log, mark, thief, random_card(state, mark))


@rule
def victims(state: State, who: int) -> int:
    survivor = state.survivors[who]
    return state.present[survivor.place] & ~state.seats[survivor.owner].party


@rule
def assailants(state: State, content: Content, seat: int) -> int:
    """W13: a player's survivors who can attack another player's."""
    player, found = state.seats[seat], 0
    party = player.party
    while party:
        who = lowest_bit(party)
        party &= party - 1
        if victims(state, who) and has_die(player, content.characters[who].attack):
            found |= 1 << who
    return found


@rule
def assault_exposure(state: State, content: Content, who: int) -> int:
    """W13: how often an attack on a survivor rolls exposure."""
    rolls = content.profile.assault_rolls_exposure
    return 1 if rolls and bonus(state, content, who, Ability.SAFE_ATTACKS) == 0 else 0


@rule
def assault(state: State, content: Content, log: Log, step: Step, victim: int) -> None:
    """W13: the victim is wounded, and the attacker takes a random card from its player."""
    mark, conduct = state.survivors[victim].owner, state.seats[step.seat].conduct
    spend_die(state, log, step.seat, content.characters[step.who].attack)
    conduct.assaults[mark] = tally(conduct.assaults[mark], 1)
    expose_later(state, step.who, assault_exposure(state, content, step.who))
    hit = not content.profile.assault_needs_roll or (
        roll(state.dice, Stream.FORTUNE, 6) <= content.characters[victim].attack
    )
    emit(log, Saw.ASSAULT, step.seat, step.who, victim, 1 if hit else 0)
    if hit:
        steal(state, content, log, step.seat, mark)
        hurt(state, content, log, victim, False)
