"""The leaderboard of the newest suite: `python -m docs.figures.leaderboard FOLDER`.

It prints the manual's tables, and leaves whole reports in the folder as Markdown, LaTeX and HTML.
Stopped and run again, it continues. Empty the folder after a change to the rules or to an agent.
"""

import argparse
import contextlib
import itertools
import sys
from pathlib import Path

from docs.tables._markdown import markdown
from turncoat import cli
from turncoat.evaluation import read_results
from turncoat.evaluation.reports.tables import headline, tables

WINTER = "dead-of-winter"
AGENTS = {
    "dorasure": ("random", "greedy", "expert", "search", "trained-1", "trained"),
    WINTER: ("random", "greedy", "expert", "veteran", "search", "trained-1", "trained"),
}
EXPLOITED = ("expert", "veteran", "trained-1", "trained")
"""`search` is too slow to train against for as long, and any bot beats `random` and `greedy`."""


def turncoat(*words: object) -> None:
    print("turncoat", *words, file=sys.stderr)
    with contextlib.redirect_stdout(sys.stderr):
        if status := cli.main(list(map(str, words))):
            sys.exit(status)


def exploit(folder: Path, agent: str, role: str, seed: int, steps: int) -> Path:
    run = folder / "exploiters" / f"{agent.replace(':', '-')}-{role}-{steps}-{seed}"
    if not (file := run.with_name(f"{run.name}.json")).exists():
        training = ["--steps", steps, "--seed", seed, "--out", run]
        training += ["--resume"] * run.exists()
        game = (WINTER, agent, "--role", role, "--objective", "random")
        turncoat("exploit", *game, *training, "--json", file)
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("--without", nargs="+", default=[], metavar="AGENT", help="leave these agents out")
    add("--exploit", nargs="*", default=EXPLOITED, metavar="AGENT", help="train against these")
    add("--steps", type=int, default=10_000_000, help="for each exploiter")
    add("--seeds", type=int, default=1, help="exploiters for each agent and role")
    add("--games", type=int, help="resize the suite, for a trial")
    given = parser.parse_args()

    victims = [agent for agent in given.exploit if agent not in given.without]
    runs = itertools.product(victims, ("loyal", "traitor"), range(given.seeds))
    files = [exploit(given.folder, *run, given.steps) for run in runs]
    for game, agents in AGENTS.items():
        out = given.folder / game
        flags = ["--suite", "standard", "--out", out, "--resume"]
        flags += ["--markdown", f"{out}.md", "--latex", f"{out}.tex"]
        flags += ["--games", given.games] if given.games else []
        flags += ["--exploits", *files] if files and game == WINTER else []
        turncoat("eval", game, *(agent for agent in agents if agent not in given.without), *flags)
        results = read_results(out / "results.json")
        board = tables(results)[0]
        print(f"{headline(results)}\n\n{markdown(board.columns, board.rows)}\n")


if __name__ == "__main__":
    main()
