"""How long an evaluation of a user's bot takes, beside one of the built-in `random`."""

import importlib.util
import random
import time
from typing import Any

from turncoat.agents.views import Views
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.evaluation.running.run import evaluate

GAMES = 4000
WIDTH = 128


class RandomBot:
    def act(self, view: View) -> int:
        return random.choice(view.legal_actions)


def _mlp_bot(game: Game) -> type:
    import torch

    class MlpBot:
        """Untrained, with one hidden layer. It samples its action from one random number."""

        def __init__(self) -> None:
            self.network = torch.nn.Sequential(
                torch.nn.Linear(game.observation_size, WIDTH),
                torch.nn.ReLU(),
                torch.nn.Linear(WIDTH, len(game.action_names)),
            )

        def act_batch(self, views: Views) -> torch.Tensor:
            with torch.inference_mode():
                logits = self.network(torch.from_numpy(views.observations))
                logits.masked_fill_(torch.from_numpy(views.action_masks == 0), -torch.inf)
                totals = logits.softmax(1).cumsum(1)
                draws = torch.rand(len(views), 1) * totals[:, -1:]
                return torch.searchsorted(totals, draws, right=True)[:, 0]

    return MlpBot


def evaluation_ratios(game: Game, repeats: int) -> list[dict[str, float]]:
    """For each run, each bot's processor time to `random`'s. The MLP needs torch."""
    bots: dict[str, Any] = {"a Python act": RandomBot}
    if importlib.util.find_spec("torch"):
        bots["a torch act_batch"] = _mlp_bot(game)
    for agent in ("random", *bots.values()):
        _seconds(game, agent, 1)
    runs = []
    for _ in range(repeats):
        base = _seconds(game, "random", GAMES)
        runs.append(
            {
                f"time to evaluate {name}, to the built-in random": _seconds(game, bot, GAMES)
                / base
                for name, bot in bots.items()
            }
        )
    return runs


def _seconds(game: Game, agent: Any, games: int) -> float:
    started = time.process_time()
    results = evaluate(game, agent, games=games)
    if results.forfeits:
        raise RuntimeError(f"the benchmark's bot forfeited: {results.forfeits[0].reason}")
    return time.process_time() - started
