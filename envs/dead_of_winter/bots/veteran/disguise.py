"""A betrayer's first rounds: it plays as the loyal player that it might have been dealt."""

from turncoat.compiler.language import copy, count_bits, rule, splitmix
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.content import LOYAL_GOALS, Content, Goal
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import ANY_SYMBOL, Measure


@rule
def is_disguised(view: State, traits: Traits) -> bool:
    player = view.seats[view.seat]
    return player.secrets.betrayer and not player.exiled and max(view.round, 1) <= traits.disguise


@rule
def symbols_sought(goal: Goal) -> int:
    symbols = 0
    for index in range(goal.count):
        need = goal.needs[index]
        if need.measure <= Measure.EQUIPPED_LEAD and need.at_least and need.symbols != ANY_SYMBOL:
            symbols |= need.symbols
    return symbols


@rule
def cover_objective(view: State, content: Content, traits: Traits) -> int:
    """Of a few loyal objectives, the same all game, the one that seeks most of the same cards."""
    sought = symbols_sought(content.goals[view.seats[view.seat].secrets.objective])
    best, most = 0, -1
    for draw in range(1 + int(traits.casting)):
        number = LOYAL_GOALS + splitmix(view.bot_seed + view.seat, draw) % content.loyal_count
        shared = count_bits(sought & symbols_sought(content.goals[number]))
        if shared > most:
            best, most = number, shared
    return best


@rule
def put_on_disguise(view: State, content: Content, traits: Traits, pretence: State) -> None:
    copy(pretence, view)
    secrets = pretence.seats[view.seat].secrets
    secrets.betrayer, secrets.objective = False, cover_objective(view, content, traits)
