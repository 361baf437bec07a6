"""Playing games as an evaluation does, and writing each chunk of them as it ends."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import minari
from threadpoolctl import threadpool_limits

from turncoat.agents.user_code import contained
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.analysis import conditions
from turncoat.evaluation.datasets.environment import environment_of
from turncoat.evaluation.datasets.episodes import Episode, episodes_of
from turncoat.evaluation.datasets.folder import draft_in
from turncoat.evaluation.datasets.storage import DatasetWriter, dataset_id, read_dataset
from turncoat.evaluation.plan import Chunk, Plan, Request, betrayed_game, make_plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.running.outputs import check_outputs, fixed
from turncoat.evaluation.running.worker import Worker
from turncoat.evaluation.seating import Part
from turncoat.files.schema import validate

FIRST_SEED = 500_000
"""No suite starts here, nor `evaluate` by default, so a learner is not judged on its own data."""


def record(
    game: Game | str,
    agent: Any,
    out: str | os.PathLike[str],
    *,
    games: int | None = None,
    seed: int | None = None,
    role: str | None = None,
    others: Any = None,
    partners: Any = None,
    skip_forfeits: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> minari.MinariDataset:
    """Play games, and store them as a Minari dataset with an episode for each seat.

        dataset = record("dead-of-winter", "expert", "datasets/expert-v0", games=1000)

    The agent takes every seat. Given `role`, `others` or `partners`, the seats and deals are those
    of `evaluate` instead, with `games` for each role.

    Args:
        agent: A name, a class or an object; see `resolve`.
        out: A new or empty folder. If anything fails, it is left as it was.
        games: 1000 by default.
        seed: The first deal's seed. The default shares no deal with that of `evaluate`.
        skip_forfeits: Leave out a game in which a bot fails, rather than raise an `InputError`.
        overwrite: Replace the dataset that `out` holds, once the new one is whole.
        progress: Called with the number of games played and the number planned.
    """
    if (given := fixed("out", out)) is None:
        raise InputError("name a folder for the dataset")
    check_outputs({"out": given}, [])
    folder, game = Path(os.path.realpath(given)), game if isinstance(game, Game) else Game(game)
    name = dataset_id(folder)
    alone = role is None and others is None and partners is None
    if alone:
        role = "cooperative" if game.cooperative else "loyal"
        others = agent if betrayed_game(game) else None
    seed = FIRST_SEED if seed is None else seed
    request = validate(Request, {"role": role, "games": games, "seed": seed}, "recording")

    with contained(), contextlib.ExitStack() as stack:
        plan = make_plan(game, request, [agent], others, partners=partners, keeps_replays=True)
        draft = stack.enter_context(draft_in(folder, overwrite))
        worker = stack.enter_context(contextlib.closing(Worker(plan)))
        worker.check()
        stack.enter_context(threadpool_limits(1))
        writer, skipped = DatasetWriter(draft, plan.game, environment_of(plan, alone)), 0
        for chunk in worker.plan.chunks():
            played = worker.played(chunk, 0)
            skipped += len(played.forfeitures)
            if skipped == plan.total_games or (skipped and not skip_forfeits):
                raise _forfeited(played, skip_forfeits)
            writer.add(_episodes(plan, chunk, played, alone))
            if progress:
                progress(plan.games_through(chunk), plan.total_games)
        writer.finish(name, plan.entrants[0].name, _recording(plan, skipped))
    return read_dataset(folder)


def _episodes(plan: Plan, chunk: Chunk, played: Played, alone: bool) -> Iterator[Episode]:
    game, by_agent = plan.matches[chunk.match].game, (played.parts == Part.AGENT) | alone
    for row in played.finished().nonzero()[0].tolist():
        seed, actions = int(played.seeds[row]), played.actions[row]
        place = {"scenario": chunk.match, "game": chunk.match * plan.games + chunk.start + row}
        for episode in episodes_of(game, seed, actions, played.names[row], by_agent[row]):
            yield episode._replace(metadata=episode.metadata | place)


def _forfeited(played: Played, skipping: bool) -> InputError:
    row, (seat, reason) = next(iter(played.forfeitures.items()))
    advice = "every game was forfeited" if skipping else "--skip-forfeits leaves such games out"
    return InputError(
        f"{played.names[row][seat]} forfeited in seat {seat} of the game with seed "
        f"{played.seeds[row]}: {reason}. Nothing was recorded; {advice}"
    )


def _recording(plan: Plan, skipped: int) -> dict[str, Any]:
    known = conditions(plan)
    players = {
        "agent": known["agents"][0],
        "others": known["others"],
        "partners": known["partners"],
    }
    return {
        **{part: entry and entry.model_dump(mode="json") for part, entry in players.items()},
        "scenarios": [setting.model_dump(mode="json") for setting in known["scenarios"]],
        "games": plan.total_games - skipped,
        "forfeited_games": skipped,
        "versions": known["versions"],
    }
