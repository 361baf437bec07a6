"""One process's share of an evaluation: it loads the agents and turns chunks into totals."""

import dataclasses
import functools
from typing import NamedTuple

import cloudpickle

from turncoat.agents.base import Agent
from turncoat.agents.generators import generators_kept, luck_of
from turncoat.agents.names import resolve
from turncoat.agents.user_code import contained
from turncoat.core.game import Game
from turncoat.evaluation.plan import Chunk, Plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.results import Regret
from turncoat.evaluation.running import sheets
from turncoat.evaluation.running.matches import play_deals
from turncoat.evaluation.running.referee import BotFailure, Refereed, begin_game, refereed
from turncoat.evaluation.running.replays import replay_files
from turncoat.evaluation.scenarios import is_secret
from turncoat.evaluation.tally import Tally, Totals


class Outcome(NamedTuple):
    """A chunk's totals, its rows by sheet, and its replays by file name."""

    chunk: Chunk
    tally: Tally
    rows: dict[str, bytes]
    replays: dict[str, str]


class Worker:
    """Plays chunks of one plan. It keeps the agents of one game's options loaded at a time."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._game: Game | None = None
        self._loaded: dict[int, Agent] = {}

    def check(self) -> None:
        """Load every agent for every match, so that one that cannot play fails before any does.

        `plan` then has the size of batch that its bots ask for, and what else they tell.
        """
        sizes, has_models, warnings = set(), False, {}
        for match in reversed(self.plan.matches):
            for number in {entrant for agent in match.agents for entrant in match.table(agent)}:
                agent = self._agent(number, match.game)
                if isinstance(agent, Refereed) and agent.batch_size:
                    sizes.add(agent.batch_size)
                has_models |= isinstance(agent, Refereed) and agent.is_model
                if agent.warning:
                    warnings[self.plan.entrants[number].name] = agent.warning
        self.plan = dataclasses.replace(
            self.plan,
            batch_size=min(sizes, default=None),
            has_models=has_models,
            warnings=dict(sorted(warnings.items())),
        )

    def play(self, chunk: Chunk) -> Outcome:
        plan, match = self.plan, self.plan.matches[chunk.match]
        totals, scores, rows = [], [], dict.fromkeys(plan.sheets, b"")
        replays: dict[str, str] = {}
        for number in match.agents:
            played, name = self.played(chunk, number), plan.entrants[number].name
            totals.append(Totals.of(match, played, name))
            scores.append(played.scores())
            for flag in plan.sheets:
                rows[flag] += sheets.rows(flag, plan, match, number, played)
            if plan.keeps_replays:
                replays |= replay_files(plan, match, number, played)
        return Outcome(chunk, Tally.of(totals, scores), rows, replays)

    def played(self, chunk: Chunk, agent: int) -> Played:
        """The games of a chunk, for one of its match's agents."""
        plan, match, seeds = self.plan, self.plan.matches[chunk.match], self.plan.seeds(chunk)
        loaded = {number: self._agent(number, match.game) for number in match.table(agent)}
        # An `Agent` of the user's that has its own `choose` is handed the batch, and so its game.
        exposed = any(
            isinstance(plan.entrants[n].spec, Agent) and not isinstance(each, Refereed)
            for n, each in loaded.items()
        )
        game = match.game.clone() if exposed else match.game
        names = [entrant.name for entrant in plan.entrants]
        keeps = plan.keeps_replays or "conduct" in plan.sheets, "transcripts" in plan.sheets
        replies = plan.replies and plan.replies / f"{chunk.match}-{chunk.start}-{agent}.jsonl"
        with contained():
            return play_deals(game, match, agent, loaded, names, seeds, *keeps, replies)

    def regrets(self) -> list[Regret]:
        """Each agent's regret in the battle, if the plan asks for it."""
        game, battles, found = self.plan.battle_game, self.plan.request.battles, []
        if game is None or battles is None:
            return []
        from turncoat.evaluation.battle.regret import battle_regret

        seed = self.plan.matches[0].scenario.seed
        seed = luck_of(seed) if is_secret(seed) else seed
        for number, entrant in enumerate(self.plan.agents):
            agent = self._agent(number, game)
            try:
                with generators_kept(), contained():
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
            if entrant.refereed and limit and not entrant.remote:
                from turncoat.evaluation.running.time_limit import Timed

                self._loaded[number] = Timed(entrant.spec, game, limit)
            else:
                load = refereed if entrant.refereed else resolve
                self._loaded[number] = load(entrant.spec, game)
        return self._loaded[number]


@functools.lru_cache(maxsize=1)
def _worker_for(packed_plan: bytes) -> Worker:
    return Worker(cloudpickle.loads(packed_plan))


def play_packed(packed_plan: bytes, chunk: Chunk) -> Outcome:
    """What a worker runs. Its agents stay loaded from one chunk to the next."""
    return _worker_for(packed_plan).play(chunk)
