"""The runs that `exploit` trains against an agent, and their measurement. Needs torch."""

import contextlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from turncoat.agents.policy import POLICY_FILE, Policy, newest_version
from turncoat.agents.policy_file import PLAN_FILE, PROGRESS_FILE
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.exploitability import Attempt
from turncoat.evaluation.reports.curves import read_curves
from turncoat.evaluation.results import Results
from turncoat.evaluation.running.run import evaluate
from turncoat.evaluation.statistics import Z_SCORE
from turncoat.files.writing import write_file
from turncoat.training import Recipe, train
from turncoat.training.league.seating import LEARNERS
from turncoat.training.opponents import Opponent, label_of
from turncoat.training.runs.folder import Run
from turncoat.training.runs.plan import read_plan
from turncoat.training.runs.progress import SCORE
from turncoat.training.start import SHAPE, Start

STARTED, FRESH = "started", "fresh"
"""The runs' folders, where there are two."""
FRESH_SHARE = 3
"""A fresh response is there to find another kind of hole, and gets this many times fewer steps."""
CURVE_POINTS, CURVE_GAMES = 10, 2000
CHOOSING_SEED = 7919
"""Its deals choose a start. They are not those that measure the result."""


class Finding(NamedTuple):
    attempt: Attempt
    results: Results
    recipe: Recipe
    folder: Path


@dataclass(frozen=True)
class Attack:
    """`role` is the exploiter's. The rest are as `exploit` takes them."""

    game: Game
    agent: Any
    role: str
    recipe: Recipe
    games: int
    start: Any
    network: Any

    def begin(self, home: Path) -> None:
        """Make each run's folder before any trains, so that all are there to resume."""
        Run(home).check_unused()
        runs: dict[Path, dict[str, Any]] = {home: {"network": self.network}}
        if (start := self.start or self._strongest_start()) is not None:
            Start(start, self.game, LEARNERS[self.role])
            runs = {home / FRESH: runs[home], home / STARTED: {"start": start}}
        for folder, given in runs.items():
            recipe = self._recipe_for(folder, home)
            every, games = max(recipe.steps // CURVE_POINTS, 1), min(self.games, CURVE_GAMES)
            recipe = recipe.unless_given({"eval_every": every, "eval_games": games})
            given |= {"others": self.agent, "callback": lambda *_: False, "quiet": True}
            train(self.game, folder, self.role, recipe, **given)

    def finish(self, home: Path, quiet: bool) -> list[Finding]:
        """Train and measure each. The best comes first, or else one that met forfeits."""
        if not (home / FRESH).is_dir():
            return [self._finished(home, home, quiet)]
        with Run(home).claimed():
            found = [self._finished(home / name, home, quiet) for name in (STARTED, FRESH)]
            found.sort(
                key=lambda each: (-each.results.forfeited_games, -each.results.results[0].win_rate)
            )
            for name in (POLICY_FILE, PROGRESS_FILE, PLAN_FILE):
                write_file(home / name, (found[0].folder / name).read_bytes())
        return found

    def _strongest_start(self) -> Any:
        starts: dict[str, Any] = {}
        for spec in (f"trained-{newest_version(self.game)}", self.agent):
            with contextlib.suppress(InputError):
                policy = Opponent(spec, self.game)
                if isinstance(policy.agent, Policy) and self.role in policy.roles:
                    starts.setdefault(policy.fingerprint, spec)
        if len(starts) < 2:
            return next(iter(starts.values()), None)
        results = self._measured(starts, min(self.games, CURVE_GAMES), CHOOSING_SEED).results
        return starts[max(results, key=lambda result: result.win_rate).agent]

    def _recipe_for(self, folder: Path, home: Path) -> Recipe:
        """A shape, guidance and cloning that were given are for the fresh one."""
        recipe = self.recipe
        if folder == home / STARTED:
            return recipe.as_if_not_given([*SHAPE, "guided", "cloning_steps"])
        if folder == home / FRESH:
            shorter = recipe.changed({"steps": max(recipe.steps // FRESH_SHARE, 1)})
            return shorter.as_if_not_given({"steps"} - recipe.model_fields_set)
        return recipe

    def _finished(self, folder: Path, home: Path, quiet: bool) -> Finding:
        given = {"network": self.network}
        if folder == home / STARTED:
            # A start that holds a user's code is named again. If none was given, it is the agent.
            given = {"start": self.start or (self.agent if read_plan(folder).network else None)}
        given |= {"others": self.agent, "resume": True, "quiet": quiet}
        train(self.game, folder, self.role, self._recipe_for(folder, home), **given)
        results, run = (
            self._measured({"exploiter": f"torch:{folder}"}, self.games),
            read_curves(folder),
        )
        recipe, (result,) = run.plan.recipe, results.results
        curve = [
            (int(steps), rate) for steps, rate in zip(*run.columns.get(SCORE, ()), strict=True)
        ]
        attempt = Attempt(
            start=run.plan.start and label_of(run.plan.start),
            steps=recipe.steps,
            exploiter_win_rate=result.win_rate,
            interval=result.interval,
            curve=curve,
            still_rising=is_rising([rate for _, rate in curve], recipe.eval_games),
        )
        return Finding(attempt, results, recipe, folder)

    def _measured(self, exploiters: Any, games: int, seed: int | None = None) -> Results:
        how: dict[str, Any] = {"role": self.role, "others": self.agent, "seed": seed}
        return evaluate(self.game, exploiters, games=games, **how)


def is_rising(curve: list[float], games: int) -> bool | None:
    """Whether the last two points beat the two before by more than noise. `None` for too few."""
    if len(curve) < 4:
        return None
    before, last = sum(curve[-4:-2]) / 2, sum(curve[-2:]) / 2
    variance = (before * (1 - before) + last * (1 - last)) / (2 * games)
    return last - before > Z_SCORE * math.sqrt(variance)
