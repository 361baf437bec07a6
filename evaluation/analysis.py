"""From totals to results."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from importlib import metadata
from typing import Any

import numpy as np

from turncoat.evaluation.agents import Address
from turncoat.evaluation.plan import Entrant, Match, Plan, RoleName
from turncoat.evaluation.results import (
    Difference,
    Entry,
    Estimate,
    Matrix,
    Method,
    Result,
    Results,
    Setting,
)
from turncoat.evaluation.statistics import interquartile_mean, paired, wilson
from turncoat.evaluation.summaries import averages
from turncoat.evaluation.tally import FORFEIT, Tally, Totals


def conditions(plan: Plan) -> dict[str, Any]:
    """The part of the results that is known before any game is played."""
    game, benchmarks = plan.game, [m for m in plan.matches if m.purpose == "benchmark"]
    opposed = any(not match.game.cooperative for match in benchmarks)
    return {
        "game": game.name,
        "options": (
            benchmarks[0].game if len(benchmarks) == 1 and not plan.suite else game
        ).options,
        "content_hash": game.content_hash,
        "versions": {
            **{name: metadata.version(name) for name in ("turncoat", "numpy", "numba")},
            "layout": str(game.engine.version),
        },
        "suite": plan.suite,
        "scenarios": [
            Setting(name=m.scenario.name, role=m.role, options=m.game.options, seed=m.scenario.seed)
            for m in benchmarks
        ],
        "agents": [_entry(entrant) for entrant in plan.agents],
        "others": _entry(plan.entrants[-1]) if opposed else None,
        "budget": plan.request.budget,
        "time_limit": plan.request.time_limit,
    }


def analyse(plan: Plan, tallies: Sequence[Tally], known: dict[str, Any]) -> Results:
    """The results, from each match's tally and the `conditions` at the start."""
    names = [entrant.name for entrant in plan.agents]
    played = list(zip(plan.matches, tallies, strict=True))

    def pooled(key: Callable[[Match], Any]) -> dict[tuple[RoleName, Any], Tally]:
        groups: dict[tuple[RoleName, Any], list[Tally]] = {}
        for match, tally in played:
            if match.purpose == "benchmark":
                groups.setdefault((match.role, key(match)), []).append(tally)
        return {group: functools.reduce(operator.add, parts) for group, parts in groups.items()}

    def split(field: str, key: Callable[[Match], Any]) -> list[Result]:
        groups = pooled(key)
        if len({value for _, value in groups}) == 1:
            return []
        return [
            _result(name, role, totals, **{field: value})
            for (role, value), tally in groups.items()
            for name, totals in zip(names, tally.agents, strict=True)
        ]

    by_role = {role: tally for (role, _), tally in pooled(lambda match: None).items()}
    everyone = [totals for tally in tallies for totals in tally.agents]
    return Results(
        kind="results",
        format=1,
        **known,
        results=[
            _result(name, role, totals)
            for role, tally in by_role.items()
            for name, totals in zip(names, tally.agents, strict=True)
        ],
        by_players=split("players", lambda match: match.game.players),
        by_scenario=split("scenario", lambda match: match.scenario.name),
        differences=[d for role, t in by_role.items() for d in _differences(names, role, t)],
        methods=[
            _method(method, role, tally, runs, names)
            for role, tally in by_role.items()
            for method, runs in plan.runs.items()
        ],
        cross_play=list(_matrices(names, played)),
        forfeited_games=sum(totals.outcomes[FORFEIT] for totals in everyone),
        forfeits=[forfeit for totals in everyone for forfeit in totals.forfeits],
    )


def _entry(entrant: Entrant) -> Entry:
    named = isinstance(entrant.spec, Address)
    return Entry(name=entrant.name, fingerprint=entrant.spec.fingerprint() if named else None)


def _estimate(total: float, games: int) -> Estimate:
    return Estimate(win_rate=total / games, interval=wilson(total, games))


def _result(agent: str, role: RoleName, totals: Totals, **more: Any) -> Result:
    games = totals.games
    if "colony" in totals.amounts:
        met = totals.amounts["colony"]
        more |= {"colony_rate": met / games, "colony_interval": wilson(met, games)}
    return Result(
        agent=agent,
        role=role,
        games=games,
        **dict(_estimate(totals.score, games)),
        forfeits=totals.own_forfeits,
        outcomes={ending: count / games for ending, count in totals.outcomes.items() if count},
        losses={ending: lost / games for ending, lost in totals.losses.items() if lost},
        lost_seeds={ending: seeds for ending, seeds in totals.lost_seeds.items() if seeds},
        averages=averages(totals.amounts, totals.nonzero, games - totals.outcomes[FORFEIT]),
        **more,
    )


def _differences(names: Sequence[str], role: RoleName, tally: Tally) -> Iterator[Difference]:
    for first, second in itertools.combinations(range(len(names)), 2):
        total = tally.agents[second].score - tally.agents[first].score
        products = tally.products
        squares = products[first][first] + products[second][second] - 2 * products[first][second]
        yield Difference(
            agent=names[second],
            against=names[first],
            role=role,
            games=tally.games,
            difference=total / tally.games,
            interval=paired(total, squares, tally.games),
        )


def _method(
    name: str, role: RoleName, tally: Tally, runs: Sequence[int], names: Sequence[str]
) -> Method:
    rates = np.array([tally.agents[run].score for run in runs]) / tally.games
    covariances = np.array(tally.products)[np.ix_(runs, runs)] / tally.games - np.outer(
        rates, rates
    )
    shared = max(covariances[~np.eye(len(runs), dtype=bool)].mean(), 0) / tally.games
    iqm, interval = interquartile_mean(rates.tolist(), shared)
    return Method(name=name, role=role, agents=[names[r] for r in runs], iqm=iqm, interval=interval)


def _matrices(names: list[str], played: Sequence[tuple[Match, Tally]]) -> Iterator[Matrix]:
    """A cross-play match is one column: all agents against one traitor, or with one partner."""
    versus = [tally.agents for match, tally in played if match.purpose == "versus"]
    strangers = [tally.agents for match, tally in played if match.purpose == "strangers"]
    scores: dict[Any, list[list[float]]] = {
        "loyal": [[totals.score for totals in row] for row in zip(*versus, strict=True)],
        "traitor": [[totals.others_score for totals in column] for column in versus],
        "strangers": [[totals.score for totals in row] for row in zip(*strangers, strict=True)],
    }
    games = played[0][1].games
    for name, rows in scores.items():
        if rows:
            cells = [[_estimate(score, games) for score in row] for row in rows]
            yield Matrix(name=name, agents=names, games=games, cells=cells)
