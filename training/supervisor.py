"""What happens between updates: the progress bar, the run's history and its checkpoints."""

import time
from collections import defaultdict

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from stable_baselines3.common.callbacks import BaseCallback

from turncoat.training.matchmaking import OWN_VERSIONS
from turncoat.training.runs import Plan, Run
from turncoat.training.self_play import SelfPlayPPO

HISTORY_ROWS = 100
"""A run's history has about this many rows, each the mean of the updates since the one before."""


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


class RunCallback(BaseCallback):
    model: SelfPlayPPO

    def __init__(self, run: Run, plan: Plan, bar: Progress) -> None:
        super().__init__()
        self._run, self._plan, self._bar = run, plan, bar
        self._unlisted: dict[str, list[float]] = defaultdict(list)
        self._saved_at, self._noted = time.monotonic(), 0
        last = run.history[-1] if run.history else {}
        self._listed_steps = last.get("steps", 0)
        self._cpu_origin = time.process_time() - last.get("cpu_seconds", 0)

    def _on_training_start(self) -> None:
        done, steps = self.model.num_timesteps, self._plan.recipe.steps
        self._task = self._bar.add_task("training", total=steps, completed=done, status="")

    def _on_step(self) -> bool:
        self._note(final=False)
        return True

    def _on_training_end(self) -> None:
        self._note(final=True)

    def _note(self, final: bool) -> None:
        model, recipe = self.model, self._plan.recipe
        for name, figure in model.figures.items() if model.updates > self._noted else ():
            self._unlisted[name].append(figure)
        self._noted = model.updates
        steps = model.num_timesteps
        self._bar.update(
            self._task, description="cloning" if model.cloning else "training", completed=steps
        )
        if self._unlisted and (final or steps - self._listed_steps >= recipe.steps / HISTORY_ROWS):
            self._add_row()
        due = time.monotonic() - self._saved_at >= recipe.checkpoint_seconds
        if final or (due and model.updates):
            self._run.save(model, self._plan)
            self._saved_at = time.monotonic()

    def _add_row(self) -> None:
        steps, seconds = self.model.num_timesteps, round(time.process_time() - self._cpu_origin, 1)
        means = {name: float(f"{np.mean(values):.5g}") for name, values in self._unlisted.items()}
        self._run.history.append({"steps": steps, "cpu_seconds": seconds, **means})
        self._unlisted.clear()
        status = ", ".join([f"{steps:,} steps", *self._headlines(means)])
        self._bar.update(self._task, status=status)
        tenth = self._plan.recipe.steps / 10
        in_a_log = not (self._bar.disable or self._bar.console.is_terminal)
        if in_a_log and steps // tenth > self._listed_steps // tenth:
            self._bar.console.print(status, markup=False, highlight=False)
        self._listed_steps = steps

    def _headlines(self, means: dict[str, float]) -> list[str]:
        """Each role's mean reward against the first of the fixed opponents that it has met."""
        if self.model.game.cooperative:
            return [f"wins {means['loyal/reward']:.1%}"]
        names, found = self.model.league.names, []
        for role in (each.name.lower() for each in self.model.learners):
            for name in [*names[len(OWN_VERSIONS) :], "several", *OWN_VERSIONS]:
                if (mean := means.get(f"{role}/reward_against_{name}")) is not None:
                    found.append(f"{role} {mean:.1%} against {name}")
                    break
        return found
