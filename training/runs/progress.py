"""What happens between updates: the progress bar, evaluations, the history and checkpoints."""

import math
import numbers
import time
from collections import defaultdict
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter

from turncoat.training.league.odds import OWN_VERSIONS
from turncoat.training.runs.evaluation import Evaluation
from turncoat.training.runs.folder import Run
from turncoat.training.runs.plan import BEST_FILE
from turncoat.training.self_play import SelfPlayPPO

HISTORY_ROWS = 100
"""A run's history has about this many rows, each the mean of the updates since the one before."""
SCORE = "eval/wins"


def progress_bar(quiet: bool) -> Progress:
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[status]}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=2,
        speed_estimate_period=120,
        disable=quiet,
    )


class RunCallback(BaseCallback, KVWriter):
    """It is also one of the logger's outputs, so the history has every number that is recorded."""

    model: SelfPlayPPO

    def __init__(self, run: Run, evaluation: Evaluation | None, bar: Progress) -> None:
        super().__init__()
        self._run, self._evaluation, self._bar = run, evaluation, bar
        self._unlisted: dict[str, list[float]] = defaultdict(list)
        self._last = run.history[-1] if run.history else {"steps": 0}
        self._saved_at = time.monotonic()
        self._cpu_origin = time.process_time() - self._last.get("cpu_seconds", 0)

    def write(self, key_values: dict[str, Any], key_excluded: Any, step: int = 0) -> None:
        for key, value in key_values.items():
            number = value.item() if getattr(value, "ndim", None) == 0 else value
            if isinstance(number, numbers.Real) and math.isfinite(number) and key[:5] != "time/":
                self._unlisted[key.strip().lower()].append(float(number))

    def close(self) -> None:
        pass

    def _on_training_start(self) -> None:
        done, steps = self.model.steps, self.model.recipe.steps
        self._task = self._bar.add_task("training", total=steps, completed=done, status="")

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        self._note(final=False)

    def _on_training_end(self) -> None:
        self._note(final=True)

    def _note(self, final: bool) -> None:
        model, recipe, steps = self.model, self.model.recipe, self.model.steps
        doing = "cloning" if model.cloning else "training"
        stage = f"stage {model.stage + 1}, " if recipe.stages else ""
        self._bar.update(self._task, description=stage + doing, completed=steps)
        evaluated = self._evaluate()
        self.logger.dump(steps)
        due = final or evaluated or steps - self._last["steps"] >= recipe.steps / HISTORY_ROWS
        if self._unlisted and due:
            self._add_row()
        due = time.monotonic() - self._saved_at >= recipe.checkpoint_seconds
        if final or (due and model.updates):
            self._run.save(model)
            self._saved_at = time.monotonic()

    def _evaluate(self) -> bool:
        """If it is due. The best policy so far is kept."""
        steps, recipe = self.model.steps, self.model.recipe
        earlier = [row for row in self._run.history if SCORE in row]
        last, every = earlier[-1]["steps"] if earlier else 0, recipe.eval_every
        due = every and (steps // every > last // every or last < recipe.steps <= steps)
        if not (self._evaluation and due):
            return False
        figures = self._evaluation.figures(policy := self.model.agent())
        if figures[SCORE] >= max((row[SCORE] for row in earlier), default=0) - 1e-5:
            policy.save(self._run.folder / BEST_FILE)
        for name, figure in figures.items():
            self.logger.record(name, figure)
        return True

    def _add_row(self) -> None:
        steps, seconds = self.model.steps, round(time.process_time() - self._cpu_origin, 1)
        means = {name: float(f"{np.mean(values):.5g}") for name, values in self._unlisted.items()}
        row = {"steps": steps, "cpu_seconds": seconds} | means | {"steps": steps}
        self._run.history.append(row)
        self._unlisted.clear()
        status = ", ".join([f"{steps:,} steps", *self._headlines(means)])
        self._bar.update(self._task, status=status)
        tenth = self.model.recipe.steps / 10
        in_a_log = not (self._bar.disable or self._bar.console.is_terminal)
        if in_a_log and steps // tenth > self._last["steps"] // tenth:
            self._bar.console.print(status, markup=False, highlight=False)
        self._last = row

    def _headlines(self, means: dict[str, float]) -> list[str]:
        """Each role's mean reward against the first of the fixed opponents that it has met."""
        found = [f"evaluated {means[SCORE]:.1%}"] if SCORE in means else []
        if self.model.game.cooperative and "loyal/reward" in means:
            return [f"wins {means['loyal/reward']:.1%}", *found]
        for role in (each.name.lower() for each in self.model.learners):
            for name in [*self.model.league.names[len(OWN_VERSIONS) :], "several", *OWN_VERSIONS]:
                if (mean := means.get(f"{role}/reward_against_{name}")) is not None:
                    found.append(f"{role} {mean:.1%} against {name}")
                    break
        return found
