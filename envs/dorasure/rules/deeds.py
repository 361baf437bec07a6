"""The action that follows a move (D10 to D13), with the Hunter's and Gladiator's gifts."""

from turncoat.compiler.language import count_bits, lowest_bit, rule
from turncoat.core.events import Log, emit
from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import SITES, Terrain
from turncoat.dorasure.content import Ability, Content
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.checks import begin_check, end_check, make_check
from turncoat.dorasure.rules.damage import hurt
from turncoat.dorasure.rules.heroes import ability, gain_xp, heal, regain, room
from turncoat.dorasure.rules.quests import begin_challenge
from turncoat.dorasure.state import Purpose, Question, State, Step, Tile, ask, push

REST_HEALS = 2
FIRST_DEED = int(Action.ADVENTURE)


@rule
def deed_bit(action: int) -> int:
    """A set of deeds has one bit for each action from `FIRST_DEED` on."""
    return 1 << (action - FIRST_DEED)


@rule
def deeds_at(state: State, content: Content, place: int) -> int:
    """D10: the set of actions open to a hero who ends a move on a hex."""
    spot = content.map.hexes[place]
    if spot.terrain == Terrain.ROAD or (place == content.map.belk and state.belk_burns):
        return 0
    wild = spot.terrain == Terrain.PLAINS or spot.terrain == Terrain.FOREST
    deeds = deed_bit(Action.ADVENTURE) if wild else deed_bit(Action.REST)
    face_down, face_up = 0, 0
    for site in range(SITES):
        face_down |= (state.sites[site].tile == Tile.FACE_DOWN) << site
        face_up |= (state.sites[site].tile == Tile.FACE_UP) << site
    deeds |= (spot.beside & face_down) * deed_bit(Action.INVESTIGATE)
    return deeds | (spot.beside & face_up) * deed_bit(Action.CHALLENGE)


@rule
def rest(state: State, content: Content, log: Log) -> None:
    """D11. D32: resting also refills the Hunter."""
    hero = state.heroes[state.turn]
    emit(log, Happened.RESTED, state.turn)
    heal(state, content, log, state.turn, REST_HEALS)
    if ability(content, hero) == Ability.RESUPPLY:
        regain(state, content, log, state.turn, room(content, hero))


@rule
def recovers(content: Content, sheet: int, place: int) -> bool:
    """D33: the Gladiator heals 1 after adventuring on plains."""
    on_plains = content.map.hexes[place].terrain == Terrain.PLAINS
    return on_plains and content.sheets[sheet].ability == Ability.RECOVERY


@rule
def recover(state: State, content: Content, log: Log) -> None:
    hero = state.heroes[state.turn]
    if recovers(content, hero.sheet, hero.place):
        heal(state, content, log, state.turn, 1)


@rule
def adventure_result(total: int) -> tuple[int, int]:
    """D12: the XP and the damage that an adventure's total brings."""
    return 1 if total >= 1 else 0, 1 if total < 0 or total == 1 else 0


@rule
def roll_adventure(state: State, content: Content, log: Log) -> None:
    total = make_check(state, content, log, state.turn)
    end_check(state)
    terrain = content.map.hexes[state.heroes[state.turn].place].terrain
    emit(log, Happened.ADVENTURED, state.turn, terrain, total)
    xp, damage = adventure_result(total)
    gain_xp(state, content, log, state.turn, xp)
    push(state, Step.RECOVER)
    hurt(state, 1 << state.turn, damage)


@rule
def investigate(state: State, log: Log, site: int) -> None:
    """D13: turn the quest face up, and no more this turn."""
    state.sites[site].tile = Tile.FACE_UP
    emit(log, Happened.QUEST_REVEALED, state.turn, site, state.sites[site].quest)


@rule
def do_deed(state: State, content: Content, log: Log, action: int) -> None:
    if action == Action.ADVENTURE:
        begin_check(state, Purpose.ADVENTURE, Step.ADVENTURE)
    elif action == Action.REST:
        rest(state, content, log)
    elif action < Action.CHALLENGE:
        investigate(state, log, action - Action.INVESTIGATE)
    else:
        begin_challenge(state, content, log, action - Action.CHALLENGE)


@rule
def offer_deed(state: State, content: Content, log: Log) -> None:
    """D10: the hero must take exactly one action, if there is any."""
    deeds = deeds_at(state, content, state.heroes[state.turn].place)
    if count_bits(deeds) > 1:
        ask(state, state.turn, Question.ACT)
    elif deeds:
        do_deed(state, content, log, FIRST_DEED + lowest_bit(deeds))
