"""Playing some deals to their ends: all at once, or one by one for bots that have only `act`."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from turncoat.agents.base import Agent, play_out, seat_bits
from turncoat.agents.baselines import CompiledAgent
from turncoat.agents.generators import generators_kept, luck_of
from turncoat.agents.language.transcripts import Consultation, recording
from turncoat.compiler.records import dtype
from turncoat.core.batch import Batch
from turncoat.core.events import actions_in
from turncoat.core.game import Game
from turncoat.core.state import State
from turncoat.core.talk import with_words
from turncoat.evaluation.plan import Match
from turncoat.evaluation.played import Forfeiture, Played
from turncoat.evaluation.running.fast_turns import FastTurns
from turncoat.evaluation.running.referee import BotFailure, Refereed, RefereedBot, begin_game
from turncoat.evaluation.scenarios import is_secret
from turncoat.evaluation.seating import seating

_Seated = Sequence[tuple[Agent, np.ndarray]]
"""Each agent, with its seats in each game as bits."""


def play_deals(
    game: Game,
    match: Match,
    agent: int,
    loaded: Mapping[int, Agent],
    names: Sequence[str],
    seeds: np.ndarray,
    keeps_actions: bool,
    keeps_transcripts: bool = False,
    replies: Path | None = None,
) -> Played:
    """One measured agent's games. `loaded` and `names` go by the numbers of the plan's entrants."""
    bots = [each for each in loaded.values() if isinstance(each, Refereed)]
    singly = bool(bots) and not any(bot.batch_size for bot in bots)
    events = keeps_actions or any(each.needs_events for each in loaded.values())
    batch = _dealt(game, seeds, events)
    parts, entrants = seating(match, agent, seeds, batch.roles())
    seated = _by_agent(loaded, entrants)
    with generators_kept(), recording(keeps_transcripts, replies) as consultations:
        if singly:
            forfeitures, actions = _play_singly(batch, seated, seeds, keeps_actions)
        else:
            forfeitures = play_together(batch, seated, seeds)
            rows = range(batch.size if keeps_actions else 0)
            actions = [with_words(batch.actions(r), batch.remarks.get(r, ())) for r in rows]
    summaries = np.zeros(batch.size, dtype(game.engine.summary))
    summaries[~batch.forfeited] = batch.summaries(np.flatnonzero(~batch.forfeited))
    return Played(
        seeds=seeds,
        parts=parts,
        names=np.array(names, object)[entrants],
        rewards=batch.rewards(),
        summaries=summaries,
        decisions=batch.states["decisions"],
        forfeitures=dict(sorted(forfeitures.items())),
        actions=actions,
        consultations=_by_row(consultations, batch),
    )


def _by_row(consultations: list[Consultation], batch: Batch) -> dict[int, list[Consultation]]:
    """A question about a deal of a bot's own making is counted with the question before it."""
    rows = {deal: row for row, deal in enumerate(batch.states["bot_seed"].tolist())}
    found: dict[int, list[Consultation]] = {}
    row = 0
    for each in consultations:
        found.setdefault(row := rows.get(each.moment.deal, row), []).append(each)
    return found


def _dealt(game: Game, seeds: np.ndarray, events: bool) -> Batch:
    batch = Batch(game, len(seeds), events)
    batch.reset(seeds)
    if is_secret(seeds[0]):
        # Views hold the baselines' seed, and the usual one can be turned back into the deal's.
        batch.states["bot_seed"] = [luck_of(seed) >> 1 for seed in seeds.tolist()]
    return batch


def _by_agent(loaded: Mapping[int, Agent], entrants: np.ndarray) -> _Seated:
    held: dict[int, tuple[Agent, np.ndarray]] = {}
    for number, agent in loaded.items():
        _, bits = held.get(id(agent), (agent, 0))
        held[id(agent)] = agent, bits | seat_bits(entrants == number)
    return list(held.values())


def play_together(batch: Batch, seated: _Seated, seeds: np.ndarray) -> dict[int, Forfeiture]:
    """Play a dealt batch to its end. Gives the games that a refereed bot forfeited, by row."""
    forfeitures: dict[int, Forfeiture] = {}
    if not any(isinstance(agent, Refereed) for agent, _ in seated):
        play_out(batch, seated)
        return forfeitures
    begin_game([agent for agent, _ in seated], int(seeds[0]))
    # A bot moves once and then the rest catch up, so that each of its calls has the most rows.
    seated = sorted(seated, key=lambda pair: isinstance(pair[0], Refereed))
    while not batch.done.all():
        for agent, seats in seated:
            if not isinstance(agent, Refereed):
                agent.play(batch, seats)
            elif len(rows := batch.waiting(seats)):
                forfeitures |= _move_once(batch, agent, rows)
    return forfeitures


def _move_once(batch: Batch, bot: Refereed, rows: np.ndarray) -> dict[int, Forfeiture]:
    actions, failures, spoken = bot.moves(batch, rows)
    for place, move in spoken.items():
        batch.hear(int(rows[place]), move)
    if not failures:
        batch.step(actions, rows)
        return {}
    failed = np.isin(np.arange(len(rows)), list(failures))
    batch.step(actions[~failed], rows[~failed])
    batch.forfeit(rows[failed])
    lost = {int(rows[place]): reason for place, reason in failures.items()}
    return {row: Forfeiture(int(batch.seats[row]), reason) for row, reason in lost.items()}


def _play_singly(
    batch: Batch, seated: _Seated, seeds: np.ndarray, keeps_actions: bool
) -> tuple[dict[int, Forfeiture], list[list[int]]]:
    """Each game has its own luck, so one that is played again by its seed goes the same way."""
    forfeitures, actions = {}, []
    fast_turns = functools.cache(functools.partial(FastTurns, batch.game))
    for row, seed in enumerate(seeds.tolist()):
        state = batch.state(row)
        table = [(agent, int(seats[row])) for agent, seats in seated if seats[row]]
        begin_game([agent for agent, _ in table], seed)
        failure = None
        if pair := _bot_and_baseline(table):
            bot, seats, rival = pair
            state, failure = fast_turns(bot.agent, rival).play(state, seats)
        if failure := failure or _play_alone(state, table):
            forfeitures[row] = Forfeiture(state.seat, str(failure))
            state.forfeit()
        batch.states[row] = state.as_row()[0]
        if keeps_actions:
            actions.append(with_words(actions_in(state.packed_events()), state.remarks))
    return forfeitures, actions


def _bot_and_baseline(
    table: Sequence[tuple[Agent, int]],
) -> tuple[RefereedBot, int, CompiledAgent | None] | None:
    """The bot, its seats and its rival, if the table is one that `FastTurns` plays."""
    match sorted(table, key=lambda pair: isinstance(pair[0], CompiledAgent)):
        case [(RefereedBot() as bot, seats)]:
            return bot, seats, None
        case [(RefereedBot() as bot, seats), (CompiledAgent() as rival, _)]:
            return bot, seats, rival
    return None


def _play_alone(state: State, table: Sequence[tuple[Agent, int]]) -> BotFailure | None:
    try:
        while not state.done:
            for agent, seats in table:
                agent.play_alone(state, seats)
    except BotFailure as failure:
        return failure
    return None
