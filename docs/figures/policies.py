"""Dead of Winter's shipped policies beside `veteran`, as the manual's tables.

python -m docs.figures.policies [--agent AGENT] [--games N] [TABLE...]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import turncoat
from docs.tables._markdown import markdown
from turncoat.evaluation import Results, conduct, evaluate

SCRIPTS = ["expert", "veteran", "veteran:sleeper", "veteran:framer", "veteran:saboteur"]
OPTIONS: dict[str, dict[str, Any]] = {
    "The defaults": {},
    "`talk=False`": {"talk": False},
    "`hardcore`": {"hardcore": True},
    "`rulebook`": {"rules": "rulebook"},
    "Three players": {"players": 3},
    "Five players": {"players": 5},
}
SEED, SHARE_OF_A_ROW, REPLAYS = 2, 5, 300

Rows = Iterator[list[str]]
"""The header comes first."""


def played(
    agents: list[str], role: str, games: int, others: Any = "veteran", **options: Any
) -> Results:
    mode = {"mode": "cooperative"} if role == "cooperative" else {}
    alone = others == "veteran" and (mode or options.get("betrayer") == "never")
    game, others = turncoat.Game("dead-of-winter", **mode, **options), None if alone else others
    return evaluate(game, agents, role=role, others=others, games=games, seed=SEED, workers=None)


def beside_veteran(role: str, games: int, **table: Any) -> list[str]:
    results = played(["veteran", given.agent], role, games, **table)
    rates = {result.agent: f"{100 * result.win_rate:.1f}" for result in results.results}
    return [rates["veteran"], rates[given.agent], lead(results, "veteran")]


def lead(results: Results, over: str) -> str:
    gain = results.difference(given.agent, over)
    return f"{100 * gain.difference:+.1f} ±{50 * (gain.interval[1] - gain.interval[0]):.1f}"


def objectives(games: int) -> Rows:
    pair = [f"`{given.agent}`", "Lead"]
    yield ["Objective", "Loyal: `veteran`", *pair, "Cooperative: `veteran`", *pair]
    rows = [(f"`{name}`", name) for name in turncoat.Game("dead-of-winter").pack.objectives]
    for label, name in [("**All ten**", "random"), *rows]:
        count, roles = (
            games if name == "random" else games // SHARE_OF_A_ROW,
            ("loyal", "cooperative"),
        )
        yield [label, *(x for role in roles for x in beside_veteran(role, count, objective=name))]


def options(games: int) -> Rows:
    pair = [f"`{given.agent}`", "Lead"]
    yield ["Table", "Loyal: `veteran`", *pair, "Betrayer: `veteran`", *pair]
    for label, table in OPTIONS.items():
        count, roles = games // SHARE_OF_A_ROW, ("loyal", "traitor")
        yield [label, *(x for role in roles for x in beside_veteran(role, count, **table))]


def betrayers(games: int) -> Rows:
    yield [
        "Betrayer",
        "Loyal seats",
        "Loyal wins",
        "Betrayer wins",
        "Is exiled",
        "Bad cards a game",
    ]
    for loyal in ("veteran", given.agent):
        agents = [*SCRIPTS, "trained-2", given.agent]
        for betrayer in agents if loyal == "veteran" else agents[1::3] + agents[-2:]:
            (found,) = played([loyal], "loyal", games, betrayer, betrayer="always").results
            means = found.averages
            rates = found.win_rate, means["traitor_win_rate"], means["right_exiles"]
            cells = [f"{100 * rate:.1f}" for rate in rates]
            yield [f"`{betrayer}`", f"`{loyal}`", *cells, f"{means['sabotage']:.2f}"]


def strangers(games: int) -> Rows:
    yield ["The fourth loyal seat", "Innocent exiles a game"]
    for stranger in (given.agent, "veteran:selfish", "trained-1"):
        # A list names the seats after the first.
        table = [stranger, given.agent, given.agent]
        (found,) = played([given.agent], "loyal", games, table, betrayer="never").results
        yield [f"`{stranger}`", f"{found.averages['wrong_exiles']:.3f}"]


def habits(_: int) -> Rows:
    votes = ["Votes called a game", "Caller votes no"]
    yield ["Loyal seats", *votes, "False claims", "Ended by two exiles"]
    for agent, talk in (("veteran", True), (given.agent, True), (given.agent, False)):
        game, seen, caller = turncoat.Game("dead-of-winter", talk=talk), Counter[str](), None
        with tempfile.TemporaryDirectory() as folder:
            how: dict[str, Any] = {"others": "veteran", "games": REPLAYS, "seed": SEED}
            (found,) = evaluate(game, agent, role="loyal", replays=folder, **how).results
            for row in conduct(folder):
                caller = row["seat"] if row["kind"] == "accusation" else caller
                if row["role"] == "loyal":
                    own_vote = row["kind"] == "ballot" and row["seat"] == caller
                    seen.update({row["kind"]: 1, "lies": row["lie"] or 0})
                    seen["recanted"] += own_vote and not row["stated"]
        shares = [seen["recanted"] / seen["accusation"], seen["lies"] / max(seen["claim"], 1)]
        shares.append(found.outcomes.get("two exiles", 0))
        label = f"`{agent}`" + ", `talk=False`" * (not talk)
        yield [label, f"{seen['accusation'] / REPLAYS:.2f}", *(f"{each:.1%}" for each in shares)]


TABLES: dict[str, Callable[[int], Rows]] = {
    table.__name__: table for table in (objectives, options, betrayers, strangers, habits)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    parser.add_argument("--agent", default="trained")
    parser.add_argument("--games", type=int, default=5000)
    given = parser.parse_args()
    for name in given.tables:
        header, *rows = TABLES[name](given.games)
        print(markdown(header, rows), end="\n\n", flush=True)
