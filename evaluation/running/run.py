"""Running an evaluation from start to finish."""

import contextlib
import dataclasses
import itertools
import os
import shutil
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from turncoat.agents.language.calls import ModelUnavailable
from turncoat.agents.user_code import contained
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.analysis import analyse, conditions
from turncoat.evaluation.exploitability import read_exploits
from turncoat.evaluation.plan import Plan, Request, make_plan
from turncoat.evaluation.results import Results
from turncoat.evaluation.running.folder import Folder, as_begun, with_policies_as_begun
from turncoat.evaluation.running.outputs import (
    REPLIES,
    SHEETS,
    Place,
    check_outputs,
    files_of,
    fixed,
    report_kinds,
)
from turncoat.evaluation.running.pool import packed, play_locally
from turncoat.evaluation.running.replays import claimed
from turncoat.evaluation.running.sheets import headers
from turncoat.evaluation.running.worker import Outcome, Worker
from turncoat.evaluation.scenarios import secret_seed
from turncoat.evaluation.tally import Tally
from turncoat.files.schema import validate
from turncoat.files.writing import replacing, write_file

Watcher = Callable[[int, int], None]


def evaluate(
    game: Game | str,
    agents: Any,
    *,
    role: str | None = None,
    others: Any = None,
    partners: Any = None,
    games: int | None = None,
    seed: int | None = None,
    blind: bool = False,
    suite: str | None = None,
    cross_play: bool = False,
    battles: int | None = None,
    runs: Mapping[str, Sequence[Any]] | None = None,
    exploits: Place | Sequence[str | os.PathLike[str]] = None,
    budget: int | None = None,
    time_limit: float | None = None,
    workers: int | None = 1,
    ray: str | None = None,
    out: Place = None,
    resume: bool = False,
    overwrite: bool = False,
    csv: Place = None,
    conduct: Place = None,
    transcripts: Place = None,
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
        others: Who plays the seats of the other role: `expert` by default. It may be a dict by
            role or a `Pool`. A list names every other seat, clockwise from the agent's one.
        partners: If given, the agent takes one seat of its role, and these take the rest of them.
        games: Deals for each agent, role and scenario: 1000 by default.
        seed: The first deal's seed: 0 by default.
        blind: Deal from a secret seed, which only the results tell.
        suite: A fixed set of scenarios and seeds, such as `standard`.
        cross_play: Also play every agent against, and beside, every other.
        battles: DORASURE: also measure each agent's regret in this many solved battles.
        runs: Methods by name, each with three or more agents from different training seeds.
        exploits: Files that `turncoat exploit --json` wrote about these agents, to report too.
        budget: For agents named `search`.
        time_limit: Seconds that a user's bot has for each move.
        workers: Local processes, at most one a core. `None` uses all cores for a long run of
            built-in agents.
        ray: The address of a Ray cluster to use instead.
        out: A folder for the JSON, CSV and HTML reports, and the progress that `resume` needs.
        overwrite: Replace the evaluation that `out` holds, the replays that `replays` does, and a
            file of another kind at `csv`, `conduct` or `transcripts`.
        csv: A file for a row on each game.
        conduct: A CSV file for a row on each claim, crisis card, suspect, accusation and ballot.
        transcripts: A file for a line of JSON on each call of a language model.
        replays: A folder for the replays of `all`, `lost` or `forfeited` games, as `keep` says.
        progress: Called with the number of games played and the number planned.
    """
    named = {"csv": csv, "conduct": conduct, "transcripts": transcripts}
    files = {flag: path for flag, place in named.items() if (path := fixed(flag, place))}
    _check_flags(out, bool(files), replays, keep, resume, overwrite)
    if blind and seed is not None:
        raise InputError("--blind draws its own seed; to repeat a blind run, give --seed alone")
    out, replays = fixed("out", out), fixed("replays", replays)
    given = [exploits] if isinstance(exploits, str | os.PathLike) else exploits or ()
    exploit_files = list(map(Path, given))
    plain: dict[str, Any] = {"role": role, "games": games, "suite": suite, "blind": blind}
    plain |= {"seed": secret_seed() if blind else seed, "cross_play": cross_play}
    plain |= {"battles": battles, "budget": budget, "time_limit": time_limit}
    request = validate(Request, plain | {"keep": keep, "workers": workers}, "evaluation")
    game = game if isinstance(game, Game) else Game(game)
    if out and resume:
        game, request = as_begun(out, game, request)
    sheets = [flag for flag in SHEETS if flag in files or (out and flag == "csv")]
    keeps: dict[str, Any] = {"sheets": sheets, "keeps_replays": bool(replays)}

    with contained(), contextlib.ExitStack() as stack:
        plan = make_plan(game, request, agents, others, runs, partners=partners, **keeps)
        if out and resume:
            plan = with_policies_as_begun(out, plan)
        if out and ray is None:
            plan = dataclasses.replace(plan, replies=out / REPLIES)
        if transcripts and not any(entrant.foreign for entrant in plan.entrants):
            raise InputError("--transcripts records a language model: seat one, such as llm:MODEL")
        exploited = read_exploits(exploit_files, plan)
        inputs = [*files_of(entrant.spec for entrant in plan.entrants), *exploit_files]
        outputs = {**files, "out": out, "replays": replays}
        check_outputs(outputs, inputs, overwrite, report_kinds(resume))
        known, worker = conditions(plan), _ready_worker(plan, ray, stack)
        plan = worker.plan
        folder = Folder(out, plan, known) if out else None
        if folder:
            stack.enter_context(folder.claimed(resume, overwrite))
        resumed = bool(folder and folder.resumed)
        stale = stack.enter_context(claimed(replays, plan, resumed, overwrite)) if replays else []
        # The solver may refuse a battle, so this too comes before anything is replaced or played.
        known = known | {"battle_regret": worker.regrets(), "exploitability": exploited or None}
        for path in stale:
            path.unlink()

        coming = _outcomes(worker, folder.chunks if folder else 0, ray, replays, progress)
        stack.enter_context(contextlib.closing(coming))
        if folder is None:
            return analyse(plan, _tally(plan, coming, files), known)
        results = analyse(plan, _tally_in(folder, coming), known)
        folder.finish(results)
        for flag, path in files.items():
            with replacing(path) as draft:
                shutil.copyfile(folder.path / SHEETS[flag], draft)
        return results


def _check_flags(
    out: Place, has_files: bool, replays: Place, keep: str, resume: bool, overwrite: bool
) -> None:
    if resume and out is None:
        raise InputError("--resume continues the evaluation in a folder: name it with --out")
    if overwrite and out is None and not has_files and replays is None:
        raise InputError("--overwrite has nothing to replace: name a file or a folder to write")
    if replays is None and keep != "all":
        raise InputError("--keep chooses which games to save: name a folder with --replays")
    if resume and overwrite:
        raise InputError("give --resume or --overwrite, not both")


def _ready_worker(plan: Plan, ray: str | None, stack: contextlib.ExitStack) -> Worker:
    """This process's worker, once the agents are known to load, and to reach any others."""
    if ray is not None or plan.request.workers not in (None, 1):
        packed(plan)
    worker = stack.enter_context(contextlib.closing(Worker(plan)))
    worker.check()
    # After the agents have loaded their libraries, whose threads this limits.
    stack.enter_context(threadpool_limits(1))
    if ray is not None:
        from turncoat.adapters.cluster import connected

        stack.enter_context(connected(ray))
    return worker


def _outcomes(
    worker: Worker, done: int, ray: str | None, replays: Path | None, progress: Watcher | None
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
    with contextlib.closing(coming):
        for outcome in coming:
            for name, text in outcome.replays.items():
                write_file(Path(replays or "") / name, text)
            yield outcome
            if progress:
                progress(plan.games_through(outcome.chunk), plan.total_games)


def _tally_in(folder: Folder, outcomes: Iterator[Outcome]) -> list[Tally]:
    folder.start()
    try:
        for outcome in outcomes:
            folder.tallies[outcome.chunk.match] += outcome.tally
            folder.add(outcome.rows)
    except ModelUnavailable as error:
        folder.save()
        raise ModelUnavailable(f"{error}\nOnce it answers, repeat this with --resume") from None
    folder.save()
    return folder.tallies


def _tally(plan: Plan, outcomes: Iterator[Outcome], paths: Mapping[str, Path]) -> list[Tally]:
    tallies = [Tally.empty(len(match.agents)) for match in plan.matches]
    with contextlib.ExitStack() as stack:
        files = {}
        for flag, header in headers(plan).items():
            draft = stack.enter_context(replacing(paths[flag]))
            files[flag] = stack.enter_context(open(draft, "wb"))
            files[flag].write(header)
        for outcome in outcomes:
            tallies[outcome.chunk.match] += outcome.tally
            for flag, rows in outcome.rows.items():
                files[flag].write(rows)
    return tallies
