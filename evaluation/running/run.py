"""Running an evaluation from start to finish."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.analysis import analyse, conditions
from turncoat.evaluation.plan import Plan, Request, make_plan
from turncoat.evaluation.reports import csv as sheet
from turncoat.evaluation.results import Results
from turncoat.evaluation.running.folder import GAMES, Folder
from turncoat.evaluation.running.pool import play_locally
from turncoat.evaluation.running.worker import Outcome, Worker
from turncoat.evaluation.tally import Tally
from turncoat.files.schema import validate
from turncoat.files.writing import replacing, write_file

Place = str | os.PathLike[str] | None
Watcher = Callable[[int, int], None]


def evaluate(
    game: Game | str,
    agents: Any,
    *,
    role: str | None = None,
    others: Any = None,
    games: int | None = None,
    seed: int | None = None,
    suite: str | None = None,
    cross_play: bool = False,
    battles: int | None = None,
    runs: Mapping[str, Sequence[Any]] | None = None,
    budget: int | None = None,
    time_limit: float | None = None,
    workers: int | None = 1,
    ray: str | None = None,
    out: Place = None,
    resume: bool = False,
    overwrite: bool = False,
    csv: Place = None,
    replays: Place = None,
    keep: str = "all",
    progress: Watcher | None = None,
) -> Results:
    """Play agents on the same deals, and measure them.

        results = evaluate(turncoat.Game("dorasure", players=3), ["expert", MyBot], games=2000)
        print_results(results)

    Args:
        agents: One agent, a list of them, or a mapping from names to them; see `resolve`.
        role: `cooperative`, `loyal`, `traitor` or `both`. By default, each that the game has.
        others: Who plays the seats of the other role: `expert` by default.
        games: Deals for each agent, role and scenario: 1000 by default.
        seed: The first deal's seed: 0 by default.
        suite: A fixed set of scenarios and seeds, such as `standard`.
        cross_play: Also play every agent against, and beside, every other.
        battles: DORASURE: also measure each agent's regret in this many solved battles.
        runs: Methods by name, each with three or more agents from different training seeds.
        budget: For agents named `search`.
        time_limit: Seconds that a user's bot has for each move.
        workers: Local processes. `None` uses all cores for a long run of built-in agents.
        ray: The address of a Ray cluster to use instead.
        out: A folder for the JSON, CSV and HTML reports, and the progress that `resume` needs.
        overwrite: Replace the evaluation that `out` holds.
        csv: A file for a row on each game.
        replays: A folder for the replays of `all`, `lost` or `forfeited` games, as `keep` says.
        progress: Called with the number of games played and the number planned.
    """
    if out is None and (resume or overwrite):
        raise InputError("--resume and --overwrite apply to a folder: name it with --out")
    if replays is None and keep != "all":
        raise InputError("--keep chooses which games to save: name a folder with --replays")
    if resume and overwrite:
        raise InputError("give --resume or --overwrite, not both")
    plain: dict[str, Any] = {"role": role, "games": games, "seed": seed, "suite": suite}
    plain |= {"cross_play": cross_play, "battles": battles}
    plain |= {"budget": budget, "time_limit": time_limit, "keep": keep, "workers": workers}
    plan = make_plan(
        game if isinstance(game, Game) else Game(game),
        validate(Request, plain, "evaluation"),
        agents,
        others,
        runs,
        keeps_rows=not (out is None and csv is None),
        keeps_replays=replays is not None,
    )
    known = conditions(plan)
    with contextlib.closing(Worker(plan)) as worker, threadpool_limits(1):
        worker.check()

        def outcomes(done: int) -> contextlib.closing[Any]:
            return contextlib.closing(_outcomes(worker, done, ray, replays, progress))

        if out is None:
            with outcomes(0) as coming:
                return analyse(plan, _tally(plan, coming, csv), known, worker.regrets())
        folder = Folder(Path(out), plan, known)
        with folder.claimed(resume, overwrite):
            with outcomes(folder.chunks) as coming:
                for outcome in coming:
                    folder.tallies[outcome.chunk.match] += outcome.tally
                    folder.add(outcome.rows)
            folder.save()
            results = analyse(plan, folder.tallies, known, worker.regrets())
            folder.finish(results)
            if csv is not None:
                with replacing(csv) as draft:
                    shutil.copyfile(folder.path / GAMES, draft)
            return results


def _outcomes(
    worker: Worker, done: int, ray: str | None, replays: Place, progress: Watcher | None
) -> Generator[Outcome, None, None]:
    """The outcomes of the chunks after the first `done`, with their replays saved."""
    plan = worker.plan
    chunks = itertools.islice(plan.chunks(), done, None)
    if ray is None:
        coming = play_locally(worker, chunks, plan.request.workers)
    else:
        from turncoat.evaluation.running.cluster import play_on_ray

        worker.close()
        coming = play_on_ray(plan, chunks)
    with _joined(ray), contextlib.closing(coming):
        for outcome in coming:
            for name, text in outcome.replays.items():
                write_file(Path(replays or "") / name, text)
            yield outcome
            if progress:
                progress(plan.games_through(outcome.chunk), plan.total_games)


def _joined(ray: str | None) -> contextlib.AbstractContextManager[None]:
    if ray is None:
        return contextlib.nullcontext()
    from turncoat.adapters.cluster import connected

    return connected(ray)


def _tally(plan: Plan, outcomes: Iterator[Outcome], csv: Place) -> list[Tally]:
    tallies = [Tally.empty(len(match.agents)) for match in plan.matches]
    with contextlib.ExitStack() as stack:
        draft = os.devnull if csv is None else stack.enter_context(replacing(csv))
        with open(draft, "wb") as file:
            file.write(sheet.header(plan.game))
            for outcome in outcomes:
                tallies[outcome.chunk.match] += outcome.tally
                file.write(outcome.rows)
    return tallies
