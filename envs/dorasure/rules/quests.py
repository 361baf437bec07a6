"""Challenging quests (D15 to D19), and the rewards under them (D20)."""

from turncoat.compiler.language import count_bits, rule
from turncoat.core.events import Log, emit
from turncoat.dorasure.content import Content, Quest, Treasure
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.checks import end_check, make_check
from turncoat.dorasure.rules.damage import hurt
from turncoat.dorasure.rules.dragon import damage_dragon, raise_gauge
from turncoat.dorasure.rules.heroes import gain_xp, send_to_town
from turncoat.dorasure.state import (
    MAX_PROGRESS,
    NO_SITE,
    Purpose,
    Question,
    Reward,
    State,
    Step,
    Tile,
    ask,
    first_of,
    push,
    seat_after,
)


@rule
def quest_at(state: State, content: Content, site: int) -> Quest:
    return content.quests[state.sites[site].quest]


@rule
def heroes_beside(state: State, content: Content, site: int) -> int:
    """The set of heroes who are adjacent to a site and not trapped at another."""
    seats = 0
    for seat in range(state.players):
        hero = state.heroes[seat]
        free = hero.trapped_at == NO_SITE or hero.trapped_at == site
        if free and content.map.hexes[hero.place].beside >> site & 1:
            seats |= 1 << seat
    return seats


@rule
def helpers(state: State, content: Content, site: int, seat: int) -> int:
    """D17: the set of heroes who could join a seat's challenge of a face-up quest."""
    if quest_at(state, content, site).alone:
        return 0
    return heroes_beside(state, content, site) & ~(1 << seat)


@rule
def begin_challenge(state: State, content: Content, log: Log, site: int) -> None:
    emit(log, Happened.CHALLENGED, state.turn, site, state.sites[site].quest)
    state.check.purpose, state.check.site = Purpose.CHALLENGE, site
    state.check.party = 1 << state.turn
    state.check.waiting = helpers(state, content, site, state.turn)
    push(state, Step.INVITE)


@rule
def invite(state: State, content: Content) -> None:
    """D17: ask the next helper. D19: once all have answered, the quest strikes the party."""
    if state.check.waiting:
        push(state, Step.INVITE)
        ask(state, first_of(state, state.check.waiting), Question.JOIN)
    else:
        push(state, Step.RALLY)
        hurt(state, state.check.party, quest_at(state, content, state.check.site).challenge_damage)


@rule
def answer_invitation(state: State, log: Log, joins: bool) -> None:
    state.check.waiting &= ~(1 << state.seat)
    if joins:
        state.check.party |= 1 << state.seat
    emit(log, Happened.JOINED if joins else Happened.STAYED_OUT, state.seat, state.check.site)


@rule
def rally(state: State, content: Content) -> None:
    """Whoever died and woke in the Town is out. Without the hero on turn, the challenge is off."""
    state.check.party &= heroes_beside(state, content, state.check.site)
    if state.check.party >> state.turn & 1:
        state.check.waiting = state.check.party
        push(state, Step.CHALLENGE)
        push(state, Step.BOOST)
    else:
        end_check(state)


@rule
def take_reward(state: State, content: Content, log: Log, reward: int) -> None:
    """D20: rewards belong to everyone."""
    state.taken[reward] += 1
    if reward == Reward.LAIR:
        raise_gauge(state, content, log, 1)
        damage_dragon(state, content, log, 1, state.taken[reward] == 1)
    for seat in range(state.players):
        hero = state.heroes[seat]
        sheet = content.sheets[hero.sheet]
        if reward == Reward.BOOK:
            gain_xp(state, content, log, seat, 1)
        elif reward == Reward.TREASURE and sheet.treasure == Treasure.GOLD:
            hero.gold += sheet.treasure_gold
        elif reward == Reward.TREASURE:
            hero.treasure = sheet.treasure


@rule
def quest_xp(challengers: int) -> int:
    """D18: a lone hero gains 2 XP, and in a joint challenge each gains 1."""
    return 2 if challengers == 1 else 1


@rule
def solve_quest(state: State, content: Content, log: Log, total: int) -> None:
    """D18: the quest goes, and with it its markers and its hold on anyone."""
    number, party = state.check.site, state.check.party
    site = state.sites[number]
    site.tile, site.progress = Tile.SOLVED, 0
    emit(log, Happened.QUEST_SOLVED, state.turn, number, site.quest, total)
    for seat in range(state.players):
        if state.heroes[seat].trapped_at == number:
            state.heroes[seat].trapped_at = NO_SITE
        if party >> seat & 1:
            gain_xp(state, content, log, seat, quest_xp(count_bits(party)))
    emit(log, Happened.REWARD_TAKEN, state.turn, number, site.reward)
    take_reward(state, content, log, site.reward)


@rule
def fail_quest(state: State, content: Content, log: Log, total: int) -> None:
    """D16: the total becomes progress markers. D19: the quest's effects hit every participant."""
    number, party = state.check.site, state.check.party
    site, quest = state.sites[number], quest_at(state, content, number)
    site.progress = min(max(site.progress + total, 0), MAX_PROGRESS)
    emit(log, Happened.QUEST_FAILED, state.turn, number, site.quest, total, site.progress)
    for seat in range(state.players):
        if party >> seat & 1 and quest.traps:
            state.heroes[seat].trapped_at = number
            emit(log, Happened.TRAPPED, seat, number)
        elif party >> seat & 1 and quest.teleports:
            send_to_town(state, content, log, seat)
    hurt(state, party, quest.failure_damage)


@rule
def roll_challenge(state: State, content: Content, log: Log) -> None:
    """D15, D17: the participants' totals together must reach the target."""
    total = 0
    for places in range(state.players):
        seat = seat_after(state, state.turn, places)
        if state.check.party >> seat & 1:
            total += make_check(state, content, log, seat)
    if total >= quest_at(state, content, state.check.site).target:
        solve_quest(state, content, log, total)
    else:
        fail_quest(state, content, log, total)
    end_check(state)
