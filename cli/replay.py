"""`turncoat replay`: play a saved game again, check it, and tell what happened."""

import argparse
import os


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a replay, as `eval --replays` saves, or a folder to list"
    )
    parser.add_argument("--seat", type=int, metavar="N", help="tell only what this seat saw")
    parser.add_argument("--quiet", action="store_true", help="print the verdict alone")


def run(arguments: argparse.Namespace) -> None:
    from turncoat.files.reading import read_bytes
    from turncoat.play.debrief import debrief
    from turncoat.play.replay_files import opened

    if os.path.isdir(arguments.file):
        _list(arguments.file)
        return
    replay = opened(read_bytes(arguments.file), arguments.file)
    states = list(replay.states())
    events = states[-1].events(arguments.seat)
    if not arguments.quiet:
        for seat, agent in enumerate(replay.agents):
            print(f"Seat {seat}: {agent}")
        for sentence in filter(None, map(states[-1].game.narrator.event, events)):
            print(sentence)
        if replay.result and arguments.seat is None:
            print("", *debrief(states, replay.agents), sep="\n")
        if replay.note:
            print(f"Note: {replay.note}")
    ending = f"unfinished{f' ({replay.note})' * bool(replay.note)}"
    if replay.result:
        rewards = " ".join(f"{reward:g}" for reward in replay.result.rewards)
        ending = f"{replay.result.outcome}; rewards {rewards}"
    print(f"Verified: {replay.game}, seed {replay.seed}, {len(replay.actions)} actions; {ending}.")


def _list(path: str) -> None:
    from turncoat.play.replay_files import Folder

    for entry in Folder(path).entries():
        if entry.get("error"):
            print(entry["error"])
            continue
        options = " ".join(f"{name}={value}" for name, value in entry["options"].items())
        rewards = "".join(f" {reward:g}" for reward in entry["rewards"])
        ending = f"{entry['outcome']}; rewards{rewards}" if rewards else entry["outcome"]
        print(f"{entry['name']}: {entry['game']} {options}; {ending}")
