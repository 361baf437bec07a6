"""`turncoat replay`: play a saved game again, check it, and tell what happened."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a replay, as `eval --replays` saves")
    parser.add_argument("--seat", type=int, metavar="N", help="tell only what this seat saw")
    parser.add_argument("--quiet", action="store_true", help="print the verdict alone")


def run(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.replay import read_replay

    replay = read_replay(arguments.file)
    state = replay.verify()
    events = state.events(arguments.seat)
    if not arguments.quiet:
        for seat, agent in enumerate(replay.agents):
            print(f"Seat {seat}: {agent}")
        for sentence in filter(None, map(state.game.narrator.event, events)):
            print(sentence)
        if replay.note:
            print(f"Note: {replay.note}")
    ending = "unfinished"
    if replay.result:
        rewards = " ".join(f"{reward:g}" for reward in replay.result.rewards)
        ending = f"{replay.result.outcome}; rewards {rewards}"
    print(f"Verified: {replay.game}, seed {replay.seed}, {len(replay.actions)} actions; {ending}.")
