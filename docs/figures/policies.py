"""The shipped policies beside `veteran` and `trained-1`, as the manual's tables.

python -m docs.figures.policies [--games N] [--revision N] [TABLE...]
"""

import argparse
from collections.abc import Callable, Iterator
from typing import Any

import turncoat
from docs.tables._markdown import markdown
from turncoat.evaluation import Results, evaluate

AGENTS = ["veteran", "trained-1", "trained"]
BETRAYERS = ["veteran", "veteran:sleeper", "veteran:framer", "veteran:saboteur"]
SEED = 2

Rows = Iterator[list[str]]


def played(games: int, agents: list[str], options: dict[str, Any], **seating: Any) -> Results:
    game = turncoat.Game("dead-of-winter", revision=given.revision, **options)
    return evaluate(game, agents, games=games, seed=SEED, workers=None, **seating)


def wins(name: str, results: Results, over: str = "veteran") -> list[str]:
    """Each of `AGENTS`' win rates, and the last one's paired gain."""
    rates = {result.agent: f"{100 * result.win_rate:.1f}" for result in results.results}
    gain = results.difference("trained", over)
    spread = 50 * (gain.interval[1] - gain.interval[0])
    return [name, *map(rates.__getitem__, AGENTS), f"{100 * gain.difference:+.1f} ±{spread:.1f}"]


def average(name: str, results: Results, key: str, form: str) -> list[str]:
    means = {result.agent: format(result.averages[key], form) for result in results.results}
    return [name, *(means.get(agent, "") for agent in AGENTS), ""]


def loyal(games: int) -> Rows:
    for betrayer in BETRAYERS:
        results = played(games, AGENTS, {"betrayer": "always"}, role="loyal", others=betrayer)
        yield wins(f"Loyal, against `{betrayer}`", results)
        yield average("The betrayer wins", results, "traitor_win_rate", ".1%")
    yield wins("Loyal, as dealt, all ten objectives", _any_objective(games, "loyal"))


def no_betrayer(games: int) -> Rows:
    results = played(games, AGENTS, {"betrayer": "never"}, role="loyal")
    yield wins("Loyal, with no betrayer", results)
    yield average("Innocent exiles a game", results, "wrong_exiles", ".3f")
    for stranger in ("veteran:selfish", "trained-1"):
        # A list names the seats after the first, so this is three of ours and the stranger.
        table = {"role": "loyal", "others": [stranger, "trained", "trained"]}
        results = played(games, ["trained"], {"betrayer": "never"}, **table)
        yield average(f"The same, with one `{stranger}`", results, "wrong_exiles", ".3f")


def traitor(games: int) -> Rows:
    for rules in ("wiki", "rulebook"):
        agents = list(dict.fromkeys(["expert", *BETRAYERS, *AGENTS]))
        results = played(games, agents, {"rules": rules}, role="traitor", others="veteran")
        scripted = [each for each in results.results if not each.agent.startswith("trained")]
        best = max(scripted, key=lambda result: result.win_rate)
        name = f"Betrayer, `{rules}`; gain over `{best.agent}`'s {100 * best.win_rate:.1f}"
        yield wins(name, results, best.agent)


def cooperative(games: int) -> Rows:
    yield wins("Cooperative, all ten objectives", _any_objective(games, "cooperative"))


def _any_objective(games: int, role: str) -> Results:
    table = {"others": "veteran"} if role == "loyal" else {}
    mode = "standard" if role == "loyal" else "cooperative"
    return played(games, AGENTS, {"objective": "random", "mode": mode}, role=role, **table)


TABLES: dict[str, Callable[[int], Rows]] = {
    table.__name__: table for table in (loyal, no_betrayer, traitor, cooperative)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--revision", type=int)
    given = parser.parse_args()
    rows = [row for name in given.tables for row in TABLES[name](given.games)]
    print(markdown(("", *(f"`{agent}`" for agent in AGENTS), "Gain"), rows))
