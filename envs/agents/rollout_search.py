"""`search:AGENT`: rollouts that improve on a baseline or a policy, one decision at a time.

Games that fit the seat's view are sampled, with the traitor where the agent itself suspects. The
agent's own action and its rivals meet the same deals and dice. The worse rivals are dropped each
time the samples double, and the best replaces the agent's choice only on evidence.
"""

from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.baselines import CompiledAgent
from turncoat.agents.lookahead import Lookahead, Trial
from turncoat.agents.policy import Policy
from turncoat.agents.search import checked_budget
from turncoat.agents.suspicion import suspicion_of
from turncoat.core.batch import Batch
from turncoat.core.engine import bot_random_bits
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.errors import InputError

POLICY_MARGIN = 0.003
COOPERATIVE_CANDIDATES, OTHER_CANDIDATES = (4, 8.0), (3, 4.5)
"""How many of a policy's likeliest actions are tried, and how far below the top logit they may be.
With hidden roles a rollout goes round the table, so fewer can be afforded."""
FEWEST_SAMPLES, MOST_SAMPLES = 4, 32
"""In a round. Each round after the first has as many as all before it."""
BUDGET_FOR_A_SAMPLE = 150
"""With a policy's few candidates, the first round has a sample for each so many of the budget."""
ROLLOUTS_AT_ONCE = 1024


class _Evidence:
    """By decision and action, the sum of an action's gains on the agent's own, over `samples`.

    Attributes:
        rivals: The actions that may yet replace the agent's own.
    """

    def __init__(self, rivals: np.ndarray, margin: float) -> None:
        self.rivals, self._margin = rivals, margin
        self._gains, self._squares = np.zeros((2, *rivals.shape))
        self._samples = np.zeros((len(rivals), 1))

    def add(self, place: int, actions: np.ndarray, prospects: np.ndarray) -> None:
        gains = prospects - prospects[:, :1]
        self._gains[place, actions] += gains.sum(axis=0)
        self._squares[place, actions] += (gains * gains).sum(axis=0)
        self._samples[place] += len(gains)

    def leads(self, places: np.ndarray, errors: float) -> np.ndarray:
        """Each rival's mean gain beyond the margin, plus so many standard errors."""
        samples = self._samples[places]
        means = self._gains[places] / samples
        variances = np.maximum(self._squares[places] / samples - means**2, 0) / (samples - 1)
        leads = means + errors * np.sqrt(variances) - self._margin
        return np.where(self.rivals[places], leads, -np.inf)

    def drop_worse_half(self, places: np.ndarray) -> None:
        """And any other rival that is unlikely to gain the margin."""
        hopes = self.leads(places, 1)
        count = self.rivals[places].sum(axis=1)
        middle = np.sort(hopes, axis=1)[np.arange(len(places)), -((count + 1) // 2)]
        self.rivals[places] = (hopes >= middle[:, None]) & (hopes > 0)


class RolloutSearch(Agent):
    """Searches on top of `agent`, with about `budget` simulated decisions for each real one."""

    def __init__(self, game: Game, agent: Agent, budget: int | None = None) -> None:
        if not isinstance(agent, Policy | CompiledAgent):
            raise InputError("search goes on top of a baseline or a saved policy, such as trained")
        self.agent, self.needs_events = agent, agent.needs_events
        self._origin, self._lookahead = (game, agent, budget), Lookahead(game, agent)
        effort, is_policy = game.engine.effort, isinstance(agent, Policy)
        usual = effort.policy_budget if is_policy else effort.budget
        self._budget = checked_budget(usual if budget is None else budget)
        self._margin = POLICY_MARGIN if is_policy else effort.margin
        self._fewest = max(FEWEST_SAMPLES, self._budget // BUDGET_FOR_A_SAMPLE * is_policy)

    def __reduce__(self) -> tuple[Any, ...]:
        return RolloutSearch, self._origin

    def suspicion(self, view: View) -> np.ndarray | None:
        return suspicion_of(self.agent, view)

    def act(self, view: View) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        game: Any = view.game
        batch = Batch(game, 1, self.needs_events)
        batch.sample(view, [0])
        return int(self.choose(batch, np.zeros(1, np.int64))[0])

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        actions, rows = self.agent.choose(batch, rows), batch.checked(rows)
        rivals = self._candidates(batch, rows)
        rivals[np.arange(len(rows)), actions] = False
        if (unsure := rivals.any(axis=1)).any():
            views = [batch.view(row) for row in rows[unsure]]
            actions[unsure] = self._search(batch.game, views, actions[unsure], rivals[unsure])
        return actions

    def _candidates(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        legal: np.ndarray = batch.masks[rows] != 0
        if not isinstance(self.agent, Policy):
            return legal
        logits = np.where(legal, self.agent.logits(batch, rows), -np.inf)
        count, gap = COOPERATIVE_CANDIDATES if batch.game.cooperative else OTHER_CANDIDATES
        best = np.sort(logits, axis=1)[:, -count:]
        return logits >= np.maximum(best[:, :1], best[:, -1:] - gap)

    def _search(
        self, game: Game, views: list[View], usual: np.ndarray, rivals: np.ndarray
    ) -> np.ndarray:
        """It is given views alone, so it cannot see what a seat does not."""
        evidence, spent = _Evidence(rivals, self._margin), np.zeros(len(views), np.int64)
        suspicions = [None if game.cooperative else self.suspicion(view) for view in views]
        keys = np.array([bot_random_bits(view.record) for view in views])
        everyone = unsure = np.arange(len(views))
        samples = 0
        while len(unsure):
            numbers = samples + np.arange(min(max(samples, self._fewest), MOST_SAMPLES))
            sizes = (rivals[unsure].sum(axis=1) + 1) * len(numbers)
            breaks = np.flatnonzero(np.diff(sizes.cumsum() // ROLLOUTS_AT_ONCE)) + 1
            for places in np.split(unsure, breaks):
                tried = [np.append(usual[place], rivals[place].nonzero()) for place in places]
                trials = [
                    Trial(views[place], suspicions[place], keys[place] ^ numbers, actions)
                    for place, actions in zip(places, tried, strict=True)
                ]
                outcomes = self._lookahead.outcomes(game, trials)
                for place, actions, outcome in zip(places, tried, outcomes, strict=True):
                    evidence.add(place, actions, outcome.prospects)
                    spent[place] += outcome.decisions
            samples += len(numbers)
            evidence.drop_worse_half(unsure)
            unsure = unsure[rivals[unsure].any(axis=1) & (spent[unsure] < self._budget)]
        leads = evidence.leads(everyone, -1)
        return np.where(leads.max(axis=1) > 0, leads.argmax(axis=1), usual)
