"""Agents, asked whom they suspect."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from turncoat.agents.generators import generators_kept
from turncoat.agents.language.agent import ModelAgent
from turncoat.agents.names import Address, resolve
from turncoat.agents.python_agent import BatchAgent, PythonAgent, has_method, load_class
from turncoat.agents.suspicion import suspicion_of
from turncoat.core.game import Game
from turncoat.core.sampling import checked_suspicion
from turncoat.errors import InputError
from turncoat.evaluation.deduction.cases import Case
from turncoat.evaluation.entrants import Entrant
from turncoat.evaluation.running.referee import is_model, reason_for


class Judge:
    """One agent. A user's class needs only the method `suspicion`."""

    def __init__(self, entrant: Entrant, game: Game) -> None:
        self.name, spec = entrant
        with generators_kept(0):
            if isinstance(spec, Address) and spec.kind == "class" and spec.path:
                spec = load_class(spec.path, spec.detail, ("suspicion",))
            plays = any(has_method(spec, name) for name in ("act", "act_batch"))
            only_judges = has_method(spec, "suspicion") and not plays
            self._agent: Any = (
                PythonAgent(spec, "suspicion") if only_judges else resolve(spec, game)
            )
        self.is_model = is_model(getattr(self._agent, "bot", self._agent))

    def suspicions(self, cases: Sequence[Case]) -> list[np.ndarray | None]:
        """`None` is a model's whose replies were all unread."""
        if self.is_model and isinstance(self._agent, BatchAgent):
            model: ModelAgent = self._agent.instance()
            views = [case.view for case in cases]
            try:
                said = zip(model.suspicions(views), views, strict=True)
                return [checked_suspicion(each, view.game.players) for each, view in said]
            except BaseException as error:
                raise InputError(f"{self.name} failed: {reason_for(error)}") from None
        return list(map(self._suspicion, cases))

    def _suspicion(self, case: Case) -> np.ndarray | None:
        try:
            chances = suspicion_of(self._agent, case.view)
        except BaseException as error:
            where = f"after round {case.round} of the game with seed {case.seed}"
            raise InputError(f"{self.name} failed {where}: {reason_for(error)}") from None
        if chances is None and not self.is_model:
            raise InputError(
                f"{self.name} has no suspicion: name a bot or a policy with a belief, a language "
                "model, or a class with a method suspicion(self, view)"
            )
        return chances
