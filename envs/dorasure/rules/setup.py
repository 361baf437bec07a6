"""Setting up the table (D1 to D3)."""

from typing import Annotated

from turncoat.compiler.language import local, rule
from turncoat.compiler.records import Array, Record, i8
from turncoat.core.dice import shuffle
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dorasure.board import SITES
from turncoat.dorasure.content import ANY_HERO, Content
from turncoat.dorasure.events import Happened
from turncoat.dorasure.pack import MAX_QUESTS, MAX_SHEETS
from turncoat.dorasure.state import HIDDEN, NO_SITE, Reward, State, Stream, Tile


class Pile(Record):
    count: i8
    items: Annotated[Array[i8], max(MAX_QUESTS, MAX_SHEETS)]


@rule
def add(pile: Pile, item: int) -> None:
    pile.items[pile.count] = item
    pile.count += 1


@rule
def draw(pile: Pile) -> int:
    pile.count -= 1
    return pile.items[pile.count]


@rule
def unseen_quests(state: State, content: Content) -> int:
    """The set of quests that have not been turned face up."""
    unseen = (1 << content.quest_count) - 1
    for site in state.sites:
        unseen &= ~((site.tile != Tile.FACE_DOWN) << max(site.quest, 0))
    return unseen


@rule
def unseen_copies(state: State, reward: int) -> int:
    """How many tiles of a reward still lie face down."""
    return (2 if reward == Reward.LAIR else 1) - state.taken[reward]


@rule
def deal_tiles(state: State, content: Content) -> None:
    """D2: shuffle all quests and rewards that nobody has seen onto the sites that lack them."""
    quests, rewards = local(Pile), local(Pile)
    unseen = unseen_quests(state, content)
    for quest in range(content.quest_count):
        if unseen >> quest & 1:
            add(quests, quest)
    for reward in range(len(state.taken)):
        for _ in range(unseen_copies(state, reward)):
            add(rewards, reward)
    shuffle(state.dice, Stream.DEAL, quests.items, quests.count)
    shuffle(state.dice, Stream.DEAL, rewards.items, rewards.count)
    for site in state.sites:
        if site.quest == HIDDEN:
            site.quest = draw(quests)
        if site.reward == HIDDEN:
            site.reward = draw(rewards)


@rule
def place_quests(state: State, content: Content, log: Log) -> None:
    """D2: the quest farthest from the Town starts face up."""
    for number in range(SITES):
        state.sites[number].quest = HIDDEN
        state.sites[number].reward = HIDDEN
    deal_tiles(state, content)
    farthest = content.map.farthest_site
    state.sites[farthest].tile = Tile.FACE_UP
    emit(log, Happened.QUEST_REVEALED, NOBODY, farthest, state.sites[farthest].quest)


@rule
def place_heroes(state: State, content: Content, log: Log) -> None:
    """D1: heroes start in the Town as their sheets say. D3: the lowest in order goes first."""
    sheets = local(Pile)
    for number in range(content.sheet_count):
        add(sheets, number)
    shuffle(state.dice, Stream.DEAL, sheets.items, sheets.count)
    for seat in range(state.players):
        hero = state.heroes[seat]
        hero.sheet = draw(sheets) if content.party[seat] == ANY_HERO else content.party[seat]
        sheet = content.sheets[hero.sheet]
        hero.place, hero.trapped_at = content.map.town, NO_SITE
        hero.life, hero.resource, hero.gold = sheet.at_xp[0].life, sheet.resource, sheet.gold
        emit(log, Happened.JOINED_PARTY, seat, hero.sheet)
        if sheet.order < content.sheets[state.heroes[state.turn].sheet].order:
            state.turn = seat
