"""All that never changes in a game: the pack and the options, laid out for compiled code."""

import bisect
import functools
from enum import IntEnum
from typing import Annotated, Any, get_args

import numpy as np

from turncoat.compiler.records import Array, Record, f32, flag, i8, i32, i64, u8
from turncoat.core.engine import MAX_PLAYERS
from turncoat.dorasure.board import MAX_HEXES, MAX_MOVE, ROLLS, SITES, Board, Terrain, bit_set
from turncoat.dorasure.options import DorasureOptions
from turncoat.dorasure.pack import (
    MAX_QUESTS,
    MAX_SHEETS,
    MAX_XP,
    DorasurePack,
    Gain,
    HeroEntry,
    QuestEntry,
)
from turncoat.dorasure.routes import expected_turns
from turncoat.errors import InputError, suggestion

ANY_HERO = -1


class Skill(IntEnum):
    COMBAT = 0
    EXPLORE = 1
    LORE = 2


class Ability(IntEnum):
    NONE = 0
    RETAINERS = 1
    STEALTH = 2
    RESUPPLY = 3
    RECOVERY = 4
    PRAYER = 5


class Treasure(IntEnum):
    NONE = 0
    GOLD = 1
    REROLL = 2
    SET_SIX = 3
    HEAL = 4
    CANCEL_RAMPAGE = 5


class Values(Record):
    """What a hero's sheet shows at some amount of XP. `to_next` is 0 at the last level."""

    level: i8
    to_next: i8
    life: i8
    move: i8
    combat: i8
    explore: i8
    lore: i8
    plains: i8
    forest: i8
    resource_cap: i8


class Sheet(Record):
    order: i8
    resource: i8
    gold: i8
    ability: i8
    treasure: i8
    treasure_gold: i8
    last_xp: i8
    at_xp: Annotated[Array[Values], MAX_XP + 1]


class Quest(Record):
    skill: i8
    target: i8
    challenge_damage: i8
    failure_damage: i8
    traps: flag
    teleports: flag
    alone: flag


class Hex(Record):
    """`beside` has a bit for each adjacent site. `steps` counts the way to each site's posts."""

    terrain: i8
    row: i8
    column: i8
    beside: i8
    steps: Annotated[Array[u8], SITES]


class Reach(Record):
    """For one move roll, the set of hexes that it leads to from each hex."""

    anyhow: Annotated[Array[i64], MAX_HEXES]
    through_forest: Annotated[Array[i64], MAX_HEXES]


class Journey(Record):
    """The mean turns of travel from one hex to each site, and to the nearest safe place to rest."""

    to_site: Annotated[Array[f32], SITES]
    to_rest: f32


class Journeys(Record):
    """For one number of move dice."""

    from_hex: Annotated[Array[Journey], MAX_HEXES]


class Atlas(Record):
    """The map. `posts` holds, for each site, the set of hexes from which heroes can act on it."""

    town: i8
    belk: i8
    farthest_site: i8
    posts: Annotated[Array[i64], SITES]
    hexes: Annotated[Array[Hex], MAX_HEXES]
    reach: Annotated[Array[Reach], len(ROLLS)]
    journeys: Annotated[Array[Journeys], MAX_MOVE + 1]


class Content(Record):
    """`flames`, `marks` and `quests_of_skill` are sets of bits. `party` has each seat's sheet."""

    easy: flag
    errata: flag
    last_space: i8
    flames: i64
    dragon_life: i8
    marks: i32
    party: Annotated[Array[i8], MAX_PLAYERS]
    sheet_count: i8
    sheets: Annotated[Array[Sheet], MAX_SHEETS]
    quest_count: i8
    quests: Annotated[Array[Quest], MAX_QUESTS]
    quests_of_skill: Annotated[Array[i32], len(Skill)]
    map: Atlas


def _fill(array: Any, values: np.ndarray) -> None:
    np.ctypeslib.as_array(array)[: len(values)] = values


@functools.lru_cache(maxsize=8)
def _atlas(rows: tuple[str, ...], moves: frozenset[int]) -> Atlas:
    board, atlas = Board.parse(rows), Atlas()
    atlas.town, atlas.belk = board.town, board.belk
    atlas.farthest_site = int(board.distance[board.town, board.sites].argmax())
    for place, terrain in enumerate(board.terrain):
        spot = atlas.hexes[place]
        spot.terrain = terrain
        spot.row, spot.column = divmod(place, board.width)
        if terrain > Terrain.MOUNTAIN:
            spot.beside = bit_set(np.flatnonzero(board.distance[place, board.sites] == 1).tolist())
    for site, mountain in enumerate(board.sites):
        posts = board.posts(mountain)
        atlas.posts[site] = bit_set(np.flatnonzero(posts).tolist())
        for place, steps in enumerate(board.steps_to(posts)):
            atlas.hexes[place].steps[site] = steps
        for move in moves:
            for place, turns in enumerate(expected_turns(board, posts, move)):
                atlas.journeys[move].from_hex[place].to_site[site] = turns
    beds = np.array([symbol in "TV" for symbol in board.symbols])
    for move in moves:
        for place, turns in enumerate(expected_turns(board, beds, move)):
            atlas.journeys[move].from_hex[place].to_rest = turns
    bits = 1 << np.arange(len(board.symbols), dtype=np.int64)
    for reach, anyhow, wooded in zip(atlas.reach, *board.reach, strict=True):
        _fill(reach.anyhow, anyhow @ bits)
        _fill(reach.through_forest, wooded @ bits)
    return atlas


def _sheet(hero: HeroEntry) -> Sheet:
    sheet = Sheet()
    sheet.order, sheet.resource, sheet.gold = hero.order, hero.resource, hero.gold
    sheet.ability = Ability[hero.ability.upper()]
    sheet.treasure = Treasure[hero.treasure.upper().replace("-", "_")]
    sheet.treasure_gold = hero.treasure_gold
    sheet.last_xp = max(hero.level_xp, default=0)
    for xp, values in enumerate(sheet.at_xp):
        values.level = bisect.bisect_right(hero.level_xp, xp)
        values.to_next = hero.level_xp[values.level] - xp if xp < sheet.last_xp else 0
        for name in get_args(Gain):
            setattr(values, name, hero.value(name, values.level))
    return sheet


def _quest(entry: QuestEntry) -> Quest:
    quest = Quest()
    quest.skill, quest.target = Skill[entry.skill.upper()], entry.target
    quest.challenge_damage, quest.failure_damage = entry.challenge_damage, entry.failure_damage
    quest.traps, quest.teleports, quest.alone = entry.traps, entry.teleports, entry.alone
    return quest


def _party(pack: DorasurePack, options: DorasureOptions) -> list[int]:
    names = list(pack.heroes)
    if options.players > len(names):
        raise InputError(f"players is {options.players}, but the pack has only {len(names)} heroes")
    for name in options.heroes or ():
        if name not in names:
            raise InputError(f"heroes: there is no hero {name!r}; {suggestion(name, names)}")
    if options.heroes is None:
        return [ANY_HERO] * options.players
    return [names.index(name) for name in options.heroes]


def _put_gladiator_first(content: Content, names: list[str]) -> None:
    """D3: with the errata, the Gladiator starts before the Hunter."""
    if "gladiator" in names and "hunter" in names:
        gladiator, hunter = (content.sheets[names.index(name)] for name in ("gladiator", "hunter"))
        gladiator.order, hunter.order = sorted((gladiator.order, hunter.order))


def build_content(pack: DorasurePack, options: DorasureOptions) -> Content:
    content = Content()
    content.easy = options.difficulty == "easy"
    content.errata = options.rules == "errata"
    content.last_space, content.flames = pack.gauge.last, bit_set(pack.gauge.flames)
    content.dragon_life, content.marks = pack.dragon.life, bit_set(pack.dragon.marks)
    for seat, number in enumerate(_party(pack, options)):
        content.party[seat] = number
    content.sheet_count, content.quest_count = len(pack.heroes), len(pack.quests)
    for number, hero in enumerate(pack.heroes.values()):
        content.sheets[number] = _sheet(hero)
    if content.errata:
        _put_gladiator_first(content, list(pack.heroes))
    for number, quest in enumerate(pack.quests.values()):
        content.quests[number] = _quest(quest)
        content.quests_of_skill[content.quests[number].skill] |= 1 << number
    sheets = list(content.sheets)[: content.sheet_count]
    moves = frozenset(values.move for sheet in sheets for values in sheet.at_xp)
    content.map = _atlas(pack.map.rows, moves)
    return content
