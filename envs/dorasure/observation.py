"""What a seat sees, as numbers. Heroes are listed in play order from the observer's own."""

from typing import Annotated, Any

from turncoat.compiler.language import copy, count_bits, entry, lowest_bit, rule, spread_bits
from turncoat.compiler.records import Array, Record, u8
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.observations import Shown, labels_of
from turncoat.dorasure.board import MAX_HEXES, MAX_MOVE, SITES, Board
from turncoat.dorasure.content import Ability, Content, Skill, Treasure
from turncoat.dorasure.pack import MAX_DAMAGE, MAX_LIFE, MAX_SKILL, MAX_SPEND, MAX_TARGET
from turncoat.dorasure.rules.checks import adventure_dice, check_dice, total_of
from turncoat.dorasure.rules.heroes import skill_dice, values
from turncoat.dorasure.rules.movement import NO_DIE, destinations, roll_code
from turncoat.dorasure.rules.quests import quest_at
from turncoat.dorasure.rules.setup import unseen_quests
from turncoat.dorasure.state import (
    NO_SITE,
    Purpose,
    Question,
    Reward,
    State,
    Step,
    Tile,
    seat_after,
)

LOWEST_TOTAL, HIGHEST_TOTAL = -2, 5
ABILITIES, TREASURES = len(Ability) - 1, len(Treasure) - 2

BY_SKILL = labels_of(Skill)
BY_TOTAL = tuple(map(str, range(LOWEST_TOTAL, HIGHEST_TOTAL + 1)))


def by_hex(pack: Any) -> dict[str, int]:
    board = Board.parse(pack.map.rows)
    return {board.name(place): place for place in range(len(board.symbols))}


class HeroObservation(Record):
    alive: Annotated[u8, Shown(1, "The seat is taken and its hero lives")]
    on_turn: Annotated[u8, Shown(1, "It is this hero's turn")]
    ability: Annotated[
        Array[u8],
        ABILITIES,
        Shown(1, "Retainers, stealth, resupply, recovery or prayer", labels_of(Ability)[1:]),
    ]
    treasure: Annotated[
        Array[u8],
        TREASURES,
        Shown(1, "Holds reroll, set-six, heal or cancel-rampage", labels_of(Treasure)[2:]),
    ]
    life: Annotated[u8, Shown(MAX_LIFE, "Life")]
    wounds: Annotated[u8, Shown(MAX_LIFE, "Life below the maximum")]
    resource: Annotated[u8, Shown(MAX_SPEND, "Resources")]
    resource_cap: Annotated[u8, Shown(MAX_SPEND, "The most resources held")]
    gold: Annotated[u8, Shown(MAX_SPEND, "Gold")]
    xp: Annotated[u8, Shown(10, "Experience")]
    to_next_level: Annotated[u8, Shown(4, "XP still needed for a level; 0 at the last")]
    move: Annotated[u8, Shown(MAX_MOVE, "Move, with levels")]
    combat: Annotated[u8, Shown(MAX_SKILL, "Combat, with levels")]
    explore: Annotated[u8, Shown(MAX_SKILL, "Explore, with levels")]
    lore: Annotated[u8, Shown(MAX_SKILL, "Lore, with levels")]
    adventure: Annotated[u8, Shown(MAX_SKILL, "Adventure dice on the hero's hex; 0 for none")]
    harm: Annotated[u8, Shown(MAX_DAMAGE, "Damage about to be taken")]
    trapped: Annotated[u8, Shown(1, "Held by a quest")]
    in_check: Annotated[u8, Shown(1, "Takes part in the check in hand")]
    steps: Annotated[Array[u8], SITES, Shown(8, "Steps to a hex beside each site")]


class SiteObservation(Record):
    face_down: Annotated[u8, Shown(1, "The quest is face down")]
    face_up: Annotated[u8, Shown(1, "The quest is face up and unsolved")]
    in_reach: Annotated[u8, Shown(1, "The move in hand can end beside this unsolved site")]
    challenged: Annotated[u8, Shown(1, "The check in hand is against it")]
    skill: Annotated[Array[u8], len(Skill), Shown(1, "Combat, explore or lore", BY_SKILL)]
    target: Annotated[u8, Shown(MAX_TARGET, "The total that solves it")]
    progress: Annotated[u8, Shown(10, "Progress markers")]
    own_dice: Annotated[u8, Shown(12, "The observer's dice against it, with the markers")]
    challenge_damage: Annotated[u8, Shown(MAX_DAMAGE, "Damage on challenging")]
    failure_damage: Annotated[u8, Shown(MAX_DAMAGE, "Damage on failure")]
    traps: Annotated[u8, Shown(1, "Failure traps")]
    teleports: Annotated[u8, Shown(1, "Failure leads to the Town")]
    alone: Annotated[u8, Shown(1, "No joint challenge")]


class Observation(Record):
    question: Annotated[
        Array[u8],
        len(Question) - 1,
        Shown(
            1,
            "Being decided: move, act, join, boost, defend, reroll, set-six or cancel-rampage",
            labels_of(Question)[1:],
        ),
    ]
    deciding: Annotated[u8, Shown(1, "The observer decides")]
    players: Annotated[u8, Shown(MAX_PLAYERS, "Players")]
    easy: Annotated[u8, Shown(1, "Easy mode")]
    battle: Annotated[u8, Shown(1, "The battle has begun")]
    spaces_left: Annotated[u8, Shown(14, "Gauge spaces before the battle")]
    to_flame: Annotated[u8, Shown(4, "Gauge spaces to the next flame; 0 for none")]
    dragon_life: Annotated[u8, Shown(9, "The dragon's remaining life")]
    to_rampage: Annotated[u8, Shown(3, "Damage to the next marked space; 0 for none")]
    rampages: Annotated[u8, Shown(6, "Rampages so far")]
    rampages_due: Annotated[u8, Shown(2, "Rampages that are about to happen")]
    belk_burns: Annotated[u8, Shown(1, "Belk village burns")]
    taken: Annotated[
        Array[u8],
        len(Reward),
        Shown(2, "Lairs, book, weapon and treasure taken", labels_of(Reward)),
    ]
    quests_left: Annotated[u8, Shown(SITES, "Unsolved quests")]
    unseen: Annotated[
        Array[u8], len(Skill), Shown(4, "Unseen combat, explore and lore quests", BY_SKILL)
    ]
    move_dice: Annotated[Array[u8], 3, Shown(4, "Move dice showing 2, 3 or 4, and 5 or 6")]
    purpose: Annotated[
        Array[u8],
        len(Purpose) - 1,
        Shown(
            1,
            "The check in hand: adventure, challenge, attack or combined attack",
            labels_of(Purpose)[1:],
        ),
    ]
    check_dice: Annotated[u8, Shown(16, "All participants' dice in that check so far")]
    check_target: Annotated[u8, Shown(MAX_TARGET, "Its target, in a challenge")]
    check_waiting: Annotated[u8, Shown(MAX_PLAYERS - 1, "Heroes still to be asked or to roll")]
    total: Annotated[
        Array[u8],
        HIGHEST_TOTAL - LOWEST_TOTAL + 1,
        Shown(1, "The total on the table, one-hot from -2 or less to 5 or more", BY_TOTAL),
    ]
    roll: Annotated[
        Array[u8], 4, Shown(4, "Its dice worth -1, 0 and +1 (not sixes), and extra dice owed")
    ]
    plains: Annotated[u8, Shown(MAX_SKILL, "The observer's adventure dice on plains")]
    forest: Annotated[u8, Shown(MAX_SKILL, "The observer's adventure dice in a forest")]
    place: Annotated[Array[u8], MAX_HEXES, Shown(1, "The observer's hex, one-hot", by_hex)]
    heroes: Annotated[Array[HeroObservation], MAX_PLAYERS]
    sites: Annotated[Array[SiteObservation], SITES]


@rule
def to_next(spaces: int, position: int) -> int:
    ahead = spaces >> (position + 1)
    return lowest_bit(ahead) + 1 if ahead else 0


@rule
def observe_hero(state: State, content: Content, seat: int, seen: HeroObservation) -> None:
    hero = state.heroes[seat]
    now, gift = values(content, hero), content.sheets[hero.sheet].ability
    seen.alive, seen.on_turn = 1, seat == state.turn
    spread_bits(seen.ability, 0, ABILITIES, 1 << gift >> Ability.RETAINERS)
    spread_bits(seen.treasure, 0, TREASURES, 1 << hero.treasure >> Treasure.REROLL)
    seen.life, seen.wounds = hero.life, now.life - hero.life
    seen.resource, seen.resource_cap, seen.gold = hero.resource, now.resource_cap, hero.gold
    seen.combat, seen.harm = now.combat, hero.harm
    seen.in_check = state.check.party >> seat & 1
    if not state.battle:
        seen.xp, seen.to_next_level = hero.xp, now.to_next
        seen.move, seen.explore, seen.lore = now.move, now.explore, now.lore
        seen.adventure = adventure_dice(content, hero, hero.place)
        seen.trapped = hero.trapped_at != NO_SITE
        copy(seen.steps, content.map.hexes[hero.place].steps)


@rule
def observe_quest(
    state: State, content: Content, seat: int, site: int, seen: SiteObservation
) -> None:
    quest = quest_at(state, content, site)
    seen.face_up = 1
    seen.challenged = (state.check.purpose == Purpose.CHALLENGE) & (state.check.site == site)
    seen.skill[quest.skill] = 1
    seen.target, seen.progress = quest.target, state.sites[site].progress
    seen.own_dice = skill_dice(content, state.heroes[seat], quest.skill) + seen.progress
    seen.challenge_damage, seen.failure_damage = quest.challenge_damage, quest.failure_damage
    seen.traps, seen.teleports, seen.alone = quest.traps, quest.teleports, quest.alone


@rule
def observe_map(state: State, content: Content, seat: int, seen: Observation) -> None:
    """All that matters only before the battle."""
    hero = state.heroes[seat]
    seen.spaces_left = content.last_space - state.gauge
    seen.to_flame = to_next(content.flames, state.gauge)
    seen.belk_burns = state.belk_burns
    seen.plains, seen.forest = values(content, hero).plains, values(content, hero).forest
    seen.place[hero.place] = 1
    code = roll_code(state, NO_DIE)
    seen.move_dice[0], seen.move_dice[1], seen.move_dice[2] = code & 7, code >> 3 & 7, code >> 6
    unseen = unseen_quests(state, content)
    for skill in range(len(seen.unseen)):
        seen.unseen[skill] = count_bits(unseen & content.quests_of_skill[skill])
    ends, face_up, left = destinations(state, content) * (state.question == Question.MOVE), 0, 0
    for site in range(SITES):
        tile = state.sites[site].tile
        left += tile != Tile.SOLVED
        face_up |= (tile == Tile.FACE_UP) << site
        seen.sites[site].in_reach = (ends & content.map.posts[site] != 0) & (tile != Tile.SOLVED)
        seen.sites[site].face_down = tile == Tile.FACE_DOWN
    seen.quests_left = left
    while face_up:
        observe_quest(state, content, seat, lowest_bit(face_up), seen.sites[lowest_bit(face_up)])
        face_up &= face_up - 1


@rule
def observe_check(state: State, content: Content, seen: Observation) -> None:
    check = state.check
    seen.purpose[check.purpose - 1] = 1
    seen.check_waiting = count_bits(check.waiting)
    party = check.party
    while party:
        seen.check_dice += check_dice(state, content, lowest_bit(party))
        party &= party - 1
    if check.purpose == Purpose.CHALLENGE:
        seen.check_target = quest_at(state, content, check.site).target
    if state.question == Question.REROLL or state.question == Question.SET_SIX:
        dice = check.roll
        total = min(max(check.total + total_of(dice), LOWEST_TOTAL), HIGHEST_TOTAL)
        seen.total[total - LOWEST_TOTAL] = 1
        seen.roll[0], seen.roll[1] = dice.minuses, dice.blanks
        seen.roll[2], seen.roll[3] = dice.pluses, dice.owed


@entry
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    if state.question != Question.NONE:
        seen.question[state.question - 1] = 1
        seen.deciding = seat == state.seat
    seen.players, seen.easy, seen.battle = state.players, content.easy, state.battle
    seen.dragon_life = content.dragon_life - state.dragon_damage
    seen.to_rampage = to_next(content.marks, state.dragon_damage)
    seen.rampages = state.rampages
    due = 0
    for step in state.steps:
        due += step == Step.RAMPAGE
    seen.rampages_due = due
    for reward in range(len(state.taken)):
        seen.taken[reward] = state.taken[reward]
    if state.check.purpose != Purpose.NONE:
        observe_check(state, content, seen)
    if not state.battle:
        observe_map(state, content, seat, seen)
    for places in range(state.players):
        other = seat_after(state, seat, places)
        if state.heroes[other].life > 0:
            observe_hero(state, content, other, seen.heroes[places])
