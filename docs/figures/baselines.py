"""The figures of docs/baselines.md, as Markdown tables. All of them take about five minutes.

python -m docs.figures.baselines [objectives matrix conduct suspicion talk disguise speed]
"""

import functools
import sys
import time

import numpy as np

import turncoat
from docs.figures.first_round import first_round_auc
from docs.tables._markdown import markdown
from turncoat.agents.base import play_out, seat_bits
from turncoat.core.batch import Batch, share
from turncoat.core.engine import Role
from turncoat.evaluation import resolve

GAMES = 2000
GAME = turncoat.Game("dead-of-winter", betrayer="always")
BETRAYERS = ["expert", "veteran", "veteran:sleeper", "veteran:saboteur", "veteran:framer"]
LOYAL = ["expert", "veteran", "veteran:trusting", "veteran:wary", "veteran:selfish"]


@functools.cache
def played(traitor: str, loyal: str, **options: object) -> dict[str, np.ndarray]:
    """The same deals for every pair of agents: each game's summary, and the loyal seats' wins."""
    batch = Batch(GAME.with_options(**options), GAMES)
    batch.reset(np.arange(GAMES))
    traitors = batch.roles() == Role.TRAITOR
    sides = (traitor, traitors), (loyal, ~traitors)
    play_out(batch, [(resolve(name, batch.game), seat_bits(seats)) for name, seats in sides])
    summaries = batch.summaries()
    found = {name: summaries[name].astype(float) for name in summaries.dtype.names}
    return found | {"loyal_won": share(batch.rewards(), ~traitors)}


def percent(values: np.ndarray) -> str:
    return f"{100 * values.mean():.0f}"


def gain(after: np.ndarray, before: np.ndarray) -> str:
    """A paired difference in points, with its 95% interval."""
    change = 100 * (after - before)
    return f"{change.mean():+.1f} ±{1.96 * change.std() / np.sqrt(change.size):.1f}"


def code(name: str) -> str:
    return f"`{name.removeprefix('veteran:')}`"


def objectives() -> str:
    def met(objective: str) -> np.ndarray:
        return np.array(
            [
                [
                    played(bot, bot, objective=objective, betrayer="never", mode=mode)["colony"]
                    for bot in bots
                ]
                for mode in ("standard", "cooperative")
            ]
        )

    bots = "expert", "veteran"
    games = {f"`{name}`": met(name) for name in GAME.pack.objectives}
    games["**All ten**"] = np.concatenate(list(games.values()), axis=2)
    rows = [
        [
            name,
            *(cell for old, new in modes for cell in (percent(old), percent(new), gain(new, old))),
        ]
        for name, modes in games.items()
    ]
    header = ["Objective", "All loyal: `expert`", "`veteran`", "Gain"]
    return markdown([*header, "Cooperative: `expert`", "`veteran`", "Gain"], rows)


def matrix() -> str:
    def cell(betrayer: str, loyal: str) -> str:
        games = played(betrayer, loyal)
        return f"{percent(games['loyal_won'])} / {percent(games['traitor_won'])}"

    rows = [[code(loyal), *(cell(b, loyal) for b in BETRAYERS)] for loyal in LOYAL]
    experts = played("expert", "expert")
    betrayer = gain(played("veteran", "expert")["traitor_won"], experts["traitor_won"])
    loyal = gain(played("expert", "veteran")["loyal_won"], experts["loyal_won"])
    table = markdown(["Loyal seats", *map(code, BETRAYERS)], rows)
    return f"{table}\n\n`veteran` over `expert`: {betrayer} as the betrayer, {loyal} when loyal"


def conduct() -> str:
    pairs = [(name, "veteran") for name in BETRAYERS] + [("veteran", name) for name in LOYAL[2:]]
    rows = []
    for betrayer, loyal in pairs:
        games = played(betrayer, loyal)
        shares = games["sabotage"], games["right_exiles"], games["wrong_exiles"], games["colony"]
        lies = f"{games['traitor_lies'].mean():.1f}"
        rows.append([code(betrayer), code(loyal), lies, *(percent(found > 0) for found in shares)])
    header = ["Betrayer", "Loyal seats", "Lies a game", "Gives a bad card", "Is exiled"]
    return markdown([*header, "A loyal player is", "Main objective met"], rows)


def suspicion() -> str:
    """One loyal seat plays a style among `veteran`s, in the deals that make it loyal."""
    rows = []
    for name in LOYAL[1:]:
        batch = Batch(GAME, GAMES)
        batch.reset(np.arange(GAMES))
        loyal, first = batch.roles()[:, 0] != Role.TRAITOR, np.ones(GAMES, np.uint8)
        play_out(batch, [(resolve(name, GAME), first), (resolve("veteran", GAME), ~first)])
        exiled, won = batch.states["seats"]["exiled"][loyal, 0], batch.rewards()[loyal, 0]
        rows.append([code(name), percent(won), f"{100 * exiled.mean():.1f}"])
    return markdown(["One loyal seat", "Wins", "Is exiled"], rows)


def talk() -> str:
    rows = []
    for betrayer, loyal in [("expert", "expert"), *((name, "veteran") for name in BETRAYERS[2:])]:
        heard, silent = played(betrayer, loyal), played(betrayer, loyal, talk=False)
        changes = [
            gain(np.minimum(silent[name], 1), np.minimum(heard[name], 1))
            for name in ("loyal_won", "traitor_won", "right_exiles", "wrong_exiles")
        ]
        rows.append([code(betrayer), code(loyal), *changes])
    header = ["Betrayer", "Loyal seats", "Loyal wins", "Betrayer wins"]
    return markdown([*header, "Betrayer exiled", "Loyal player exiled"], rows)


def disguise() -> str:
    pairs = [("expert", "expert"), *((name, "veteran") for name in BETRAYERS[1:])]
    rows = [
        [code(b), code(loyal), f"{first_round_auc(GAME, b, loyal, 2 * GAMES):.2f}"]
        for b, loyal in pairs
    ]
    return markdown(["Betrayer", "Loyal seats", "AUC"], rows)


def speed() -> str:
    """Rounds alternate between the bots, so that both meet the same load."""
    rows = []
    for objective in ("we-need-more-samples", "random"):
        game = GAME.with_options(betrayer="dealt", objective=objective)
        seconds = {"expert": [], "veteran": []}
        for first in range(0, GAMES, 200):
            for name, times in seconds.items():
                batch, agent = Batch(game, 200), resolve(name, game)
                batch.reset(first + np.arange(batch.size))
                start = time.process_time()
                play_out(batch, agent)
                times.append(time.process_time() - start)
        expert, veteran = (200 / np.mean(times[1:]) for times in seconds.values())
        rows.append(
            [f"`{objective}`", f"{expert:.0f}", f"{veteran:.0f}", f"{veteran / expert:.2f}"]
        )
    return markdown(["Objective", "`expert`", "`veteran`", "Ratio"], rows)


if __name__ == "__main__":
    tables = {
        table.__name__: table
        for table in (objectives, matrix, conduct, suspicion, talk, disguise, speed)
    }
    for name in sys.argv[1:] or tables:
        print(f"{tables[name]()}\n", flush=True)
