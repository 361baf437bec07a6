"""The move (D7 to D9), with the Ninja's forests (D31) and the Paladin's die (D34)."""

from turncoat.compiler.language import clear, count_bits, rule
from turncoat.core.dice import roll
from turncoat.core.events import Log, emit
from turncoat.dorasure.board import FACE_CODES, ROLL_NUMBER
from turncoat.dorasure.content import Ability, Content, Reach
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.dragon import raise_gauge
from turncoat.dorasure.rules.heroes import ability, regain, room, values
from turncoat.dorasure.rules.quests import begin_challenge
from turncoat.dorasure.state import NO_SITE, Question, State, Step, Stream, ask, push

NO_DIE = -1


@rule
def roll_move(state: State, content: Content, log: Log) -> None:
    """D7: each 6 raises the gauge, and the dragon acts before the hero moves."""
    sixes, digits = 0, 0
    for die in range(values(content, state.heroes[state.turn]).move):
        face = roll(state.dice, Stream.MOVE)
        state.move_dice[die] = face
        sixes += face == 6
        digits = 10 * digits + face
    emit(log, Happened.MOVE_ROLLED, state.turn, digits // 1000, digits % 1000)
    push(state, Step.MOVE)
    raise_gauge(state, content, log, sixes)


@rule
def roll_code(state: State, without: int) -> int:
    """D8: what the move dice are good for, leaving one out. See `board.code_of`."""
    code = 0
    for die in range(len(state.move_dice)):
        code += FACE_CODES >> 8 * (0 if die == without else state.move_dice[die]) & 0xFF
    return code


@rule
def reach(state: State, content: Content, without: int) -> Reach:
    return content.map.reach[ROLL_NUMBER[roll_code(state, without)]]


@rule
def destinations(state: State, content: Content, without: int = NO_DIE) -> int:
    """D9: the set of hexes where the move can end. Only the Town holds more than one hero."""
    taken = 0
    for seat, hero in enumerate(state.heroes):
        taken |= (seat < state.players) << hero.place
    start = state.heroes[state.turn].place
    taken &= ~(1 << content.map.town | 1 << start)
    return reach(state, content, without).anyhow[start] & ~taken


@rule
def stealthy_destinations(state: State, content: Content) -> int:
    """D31: the set of hexes that the hero on turn can reach by a path that regains a resource."""
    hero = state.heroes[state.turn]
    if ability(content, hero) != Ability.STEALTH or room(content, hero) == 0:
        return 0
    return reach(state, content, NO_DIE).through_forest[hero.place]


@rule
def may_pray(state: State, content: Content) -> bool:
    hero = state.heroes[state.turn]
    return ability(content, hero) == Ability.PRAYER and not state.prayed and room(content, hero) > 0


@rule
def highest_die(state: State) -> int:
    highest = 0
    for die in range(1, len(state.move_dice)):
        if state.move_dice[die] > state.move_dice[highest]:
            highest = die
    return highest


@rule
def pray(state: State, content: Content, log: Log) -> None:
    """D34: once a turn, give up the highest move die to regain 1."""
    die = highest_die(state)
    emit(log, Happened.PRAYED, state.turn, state.move_dice[die])
    state.move_dice[die] = 0
    state.prayed = True
    regain(state, content, log, state.turn, 1)
    push(state, Step.MOVE)


@rule
def put_away_move_dice(state: State) -> None:
    clear(state.move_dice)
    state.prayed = False


@rule
def move_to(state: State, content: Content, log: Log, place: int) -> None:
    hero = state.heroes[state.turn]
    emit(log, Happened.MOVED, state.turn, hero.place, place)
    if stealthy_destinations(state, content) >> place & 1:
        regain(state, content, log, state.turn, 1)
    hero.place = place
    put_away_move_dice(state)
    push(state, Step.ACT)


@rule
def offer_move(state: State, content: Content, log: Log) -> None:
    """D23: there is no move once the gauge is full. A game always opens with a decision."""
    if state.gauge == content.last_space:
        put_away_move_dice(state)
    elif state.heroes[state.turn].trapped_at != NO_SITE:
        put_away_move_dice(state)
        begin_challenge(state, content, log, state.heroes[state.turn].trapped_at)
    elif (
        count_bits(destinations(state, content)) > 1 or may_pray(state, content) or state.turns == 1
    ):
        ask(state, state.turn, Question.MOVE)
    else:
        move_to(state, content, log, state.heroes[state.turn].place)
