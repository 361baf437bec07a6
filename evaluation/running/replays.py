"""An evaluation's replays: their names, and a folder that holds those of one evaluation alone."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from turncoat.errors import InputError
from turncoat.evaluation.plan import Match, Plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.replay import Replay
from turncoat.evaluation.scenarios import STRIDE
from turncoat.files.locks import held

_NAME = re.compile(r"(\d+-\w*-(?:cooperative|loyal|traitor)(?:-.+)?)-(\d+)\.json")


def replay_files(plan: Plan, match: Match, agent: int, played: Played) -> dict[str, str]:
    """The text of each replay that is to be kept, by its file's name."""
    wanted = {"all": True, "lost": played.scores() < 1, "forfeited": False}
    stem, files = label_of(plan, match, agent), {}
    for row in (wanted[plan.request.keep] | ~played.finished()).nonzero()[0]:
        forfeiture, names = played.forfeitures.get(row), played.names[row].tolist()
        note = f"seat {forfeiture.seat} forfeited: {forfeiture.reason}" if forfeiture else ""
        replay = Replay.record(match.game, played.seeds[row], played.actions[row], names, note)
        files[f"{stem}-{replay.seed}.json"] = replay.to_json()
    return files


def label_of(plan: Plan, match: Match, agent: int) -> str:
    """The start of a replay's file name. Numbers keep apart agents whose names look alike."""

    def label(number: int) -> str:
        name = re.sub(r"[^A-Za-z0-9]+", "_", plan.entrants[number].name)[-40:].strip("_")
        return f"{number + 1}-{name}"

    words = [label(agent), match.role]
    if match.purpose != "benchmark" and (cast := match.partners or match.others):
        words += ["with" if match.partners else "versus", label(cast.entrants[0])]
    return "-".join([*words, match.scenario.name] if plan.suite else words)


@contextlib.contextmanager
def claimed(folder: Path, plan: Plan, resumed: bool, overwrite: bool) -> Iterator[list[Path]]:
    """Hold the folder against other runs. Gives the earlier replays that may be deleted."""
    with held(folder / ".replays.lock", f"another evaluation is running in {folder}"):
        found = [name for path in sorted(folder.iterdir()) if (name := _NAME.fullmatch(path.name))]
        if resumed:
            first = {label_of(plan, m, a): m.scenario.seed for m in plan.matches for a in m.agents}
            deals = range(0, STRIDE * plan.games, STRIDE)
            found = [n for n in found if n[1] not in first or int(n[2]) - first[n[1]] not in deals]
        if found and not overwrite:
            can_overwrite = "" if resumed else "--overwrite to delete them, or "
            raise InputError(
                f"{folder} already holds another evaluation's replays, such as {found[0][0]}: "
                f"give {can_overwrite}another folder"
            )
        yield [folder / name[0] for name in found]
