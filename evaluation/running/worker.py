"""One process's share of an evaluation: it loads the agents and turns chunks into totals."""

import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import cloudpickle

from turncoat.agents.base import Agent
from turncoat.agents.names import resolve
from turncoat.core.game import Game
from turncoat.evaluation.plan import Chunk, Match, Plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.replay import Replay
from turncoat.evaluation.reports import csv as sheet
from turncoat.evaluation.results import Regret
from turncoat.evaluation.running.matches import play_singly, play_together
from turncoat.evaluation.running.referee import BotFailure, Refereed, begin_game, generators_kept
from turncoat.evaluation.seating import Part
from turncoat.evaluation.tally import Tally, Totals


class Outcome(NamedTuple):
    """A chunk's totals, its CSV rows, and its replays by file name."""

    chunk: Chunk
    tally: Tally
    rows: bytes
    replays: dict[str, str]


class Worker:
    """Plays chunks of one plan. It keeps the agents of one game's options loaded at a time."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._game: Game | None = None
        self._loaded: dict[int, Agent] = {}

    def check(self) -> None:
        """Load every agent for every match, so that one that cannot play fails before any does."""
        for match in reversed(self.plan.matches):
            for number in match.agents:
                for entrant in _numbers(match, number).values():
                    self._agent(entrant, match.game)

    def play(self, chunk: Chunk) -> Outcome:
        plan, match, seeds = self.plan, self.plan.matches[chunk.match], self.plan.seeds(chunk)
        totals, scores, rows, replays = [], [], [], {}
        for number in match.agents:
            numbers = _numbers(match, number)
            lineup = {part: self._agent(entrant, match.game) for part, entrant in numbers.items()}
            names = {part: plan.entrants[entrant].name for part, entrant in numbers.items()}
            refereed = any(isinstance(agent, Refereed) for agent in lineup.values())
            play = play_singly if refereed or plan.keeps_replays else play_together
            played = play(match, lineup, seeds)
            totals.append(Totals.of(match, played, names))
            scores.append(played.scores())
            if plan.keeps_rows:
                rows.append(sheet.rows(match, played, names))
            if plan.keeps_replays:
                stem = _stem(match, numbers, plan)
                for replay in self._replays(match, played, names):
                    replays[f"{stem}-{replay.seed}.json"] = replay.to_json()
        return Outcome(chunk, Tally.of(totals, scores), b"".join(rows), replays)

    def regrets(self) -> list[Regret]:
        """Each agent's regret in the battle, if the plan asks for it."""
        game, battles, found = self.plan.battle_game, self.plan.request.battles, []
        if game is None or battles is None:
            return []
        from turncoat.evaluation.battle.regret import battle_regret

        seed = self.plan.matches[0].scenario.seed
        for number, entrant in enumerate(self.plan.agents):
            agent = self._agent(number, game)
            try:
                with generators_kept():
                    begin_game([agent], seed)
                    figures = dataclasses.asdict(battle_regret(game, agent, battles, seed))
                del figures["games"]
            except BotFailure as fault:
                figures = {"failure": str(fault)}
            found.append(
                Regret(agent=entrant.name, players=game.players, battles=battles, **figures)
            )
        return found

    def close(self) -> None:
        for agent in self._loaded.values():
            if isinstance(agent, Refereed):
                agent.close()
        self._loaded.clear()

    def _agent(self, number: int, game: Game) -> Agent:
        if game is not self._game:
            self.close()
            self._game = game
        if number not in self._loaded:
            entrant, limit = self.plan.entrants[number], self.plan.request.time_limit
            if entrant.refereed and limit:
                from turncoat.evaluation.running.time_limit import Timed

                self._loaded[number] = Timed(entrant.spec, game, limit)
            else:
                agent = resolve(entrant.spec, game)
                self._loaded[number] = Refereed(agent) if entrant.refereed else agent
        return self._loaded[number]

    def _replays(self, match: Match, played: Played, names: Mapping[Part, str]) -> Iterator[Replay]:
        wanted = {"all": True, "lost": played.scores() < 1, "forfeited": False}
        kept = wanted[self.plan.request.keep] | ~played.finished()
        for row in kept.nonzero()[0]:
            forfeiture = played.forfeitures.get(row)
            note = f"seat {forfeiture.seat} forfeited: {forfeiture.reason}" if forfeiture else ""
            agents = [names[part] for part in played.parts[row]]
            yield Replay.record(match.game, played.seeds[row], played.actions[row], agents, note)


def _numbers(match: Match, agent: int) -> dict[Part, int]:
    """The entrant who plays each part that the match has."""
    numbers = {Part.AGENT: agent}
    if match.partner is not None:
        numbers[Part.PARTNER] = match.partner
    if not match.game.cooperative:
        numbers[Part.OTHERS] = match.others
    return numbers


def _stem(match: Match, numbers: Mapping[Part, int], plan: Plan) -> str:
    """The start of a replay's file name. Numbers keep apart agents whose names look alike."""

    def label(part: Part) -> str:
        name = re.sub(r"[^A-Za-z0-9]+", "_", plan.entrants[numbers[part]].name)[-40:].strip("_")
        return f"{numbers[part] + 1}-{name}"

    words = [label(Part.AGENT), match.role]
    if match.purpose != "benchmark":
        words += (
            ["versus", label(Part.OTHERS)]
            if match.partner is None
            else ["with", label(Part.PARTNER)]
        )
    return "-".join([*words, match.scenario.name] if plan.suite else words)


@functools.lru_cache(maxsize=1)
def _worker_for(packed_plan: bytes) -> Worker:
    return Worker(cloudpickle.loads(packed_plan))


def play_packed(packed_plan: bytes, chunk: Chunk) -> Outcome:
    """What a worker runs. Its agents stay loaded from one chunk to the next."""
    return _worker_for(packed_plan).play(chunk)
