"""`turncoat replay`: play a saved game again, check it, and tell what happened."""

import argparse
import os
from pathlib import Path

from turncoat.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a replay, as `eval --replays` saves, or a folder to list"
    )
    parser.add_argument("--seat", type=int, metavar="N", help="tell only what this seat saw")
    parser.add_argument("--quiet", action="store_true", help="print the verdict alone")
    parser.add_argument(
        "--conduct", metavar="FILE", help="write a row for each claim, crisis card and vote (CSV)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace a file of another kind")


def run(arguments: argparse.Namespace) -> None:
    from turncoat.core.events import EVERYONE
    from turncoat.files.reading import read_bytes
    from turncoat.play.debrief import debrief
    from turncoat.play.replay_files import opened
    from turncoat.play.story import told

    if arguments.conduct is not None:
        _write_conduct(arguments)
        return
    if arguments.overwrite:
        raise InputError("--overwrite has nothing to replace: name a file with --conduct")
    if os.path.isdir(arguments.file):
        _list(arguments.file)
        return
    replay = opened(read_bytes(arguments.file), arguments.file)
    states = list(replay.states())
    states[-1].events(arguments.seat)  # A wrong seat is refused before anything is told.
    if not arguments.quiet:
        for seat, agent in enumerate(replay.agents):
            print(f"Seat {seat}: {agent}")
        seats = EVERYONE if arguments.seat is None else 1 << arguments.seat
        print(*(line.sentence for state in states for line in told(state, seats)), sep="\n")
        if replay.result and arguments.seat is None:
            print("", *debrief(states, replay.agents), sep="\n")
        if replay.note:
            print(f"Note: {replay.note}")
    ending = f"unfinished{f' ({replay.note})' * bool(replay.note)}"
    if replay.result:
        rewards = " ".join(f"{reward:g}" for reward in replay.result.rewards)
        ending = f"{replay.result.outcome}; rewards {rewards}"
    print(f"Verified: {replay.game}, seed {replay.seed}, {len(replay.actions)} actions; {ending}.")


def _write_conduct(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.deeds import COLUMNS, conduct_of_replays
    from turncoat.evaluation.replay import replay_paths
    from turncoat.evaluation.reports.csv import encoded
    from turncoat.evaluation.running.outputs import check_outputs, fixed, report_kinds
    from turncoat.files.writing import replacing

    if arguments.seat is not None:
        raise InputError("--conduct tells the truth of every seat: leave out --seat")
    path, replays = fixed("conduct", arguments.conduct), replay_paths(Path(arguments.file))
    check_outputs({"conduct": path}, replays, arguments.overwrite, report_kinds(resume=False))
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(encoded([COLUMNS]))
        for replay in replays:
            file.write(encoded(row.values() for row in conduct_of_replays(replay)))
    print(f"Verified {len(replays):,}, and wrote their conduct to {arguments.conduct}.")


def _list(path: str) -> None:
    from turncoat.play.replay_files import Folder

    for entry in Folder(path).entries():
        if entry.get("error"):
            print(entry["error"])
            continue
        options = " ".join(f"{name}={value}" for name, value in entry["options"].items())
        rewards = "".join(f" {reward:g}" for reward in entry["rewards"])
        ending = f"{entry['outcome']}; rewards{rewards}" if rewards else entry["outcome"]
        traitors = "".join(f"; seat {n} betrayed" for n, was in enumerate(entry["traitors"]) if was)
        print(f"{entry['name']}: {entry['game']} {options}; {ending}{traitors}")
