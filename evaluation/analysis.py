"""From totals to results."""

import itertools
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np

from turncoat.agents.names import Address
from turncoat.core.game import Game
from turncoat.evaluation.entrants import Cast, Entrant
from turncoat.evaluation.plan import Match, Plan, RoleName
from turncoat.evaluation.results import (
    Difference,
    Entry,
    Estimate,
    Matrix,
    Method,
    Result,
    Results,
    Setting,
    Usage,
)
from turncoat.evaluation.statistics import interquartile_mean, paired, wilson
from turncoat.evaluation.summaries import averages
from turncoat.evaluation.tally import FORFEIT, Tally, Totals


class _Group(NamedTuple):
    """Some agents' games in a match, or in several of the same role."""

    match: Match
    names: list[str]
    tally: Tally


def conditions(plan: Plan) -> dict[str, Any]:
    """The part of the results that is known before any game is played."""
    game, benchmarks = plan.game, [m for m in plan.matches if m.purpose == "benchmark"]
    others = next((m.others for m in benchmarks if m.others and not m.scenario.others), None)
    partners = next(
        (m.partners for m in benchmarks if m.partners and not m.scenario.partners), None
    )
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
        "blind": plan.request.blind or None,
        "scenarios": [_setting(match, plan) for match in benchmarks],
        "agents": [entry_of(entrant) for entrant in plan.agents],
        "others": others and _cast_entry(others, plan),
        "partners": partners and _cast_entry(partners, plan),
        "budget": plan.request.budget,
        "time_limit": plan.request.time_limit,
    }


def analyse(plan: Plan, tallies: Sequence[Tally], known: dict[str, Any]) -> Results:
    """The results, from each match's tally and the fields that were `known` at the start."""
    names = [entrant.name for entrant in plan.entrants]
    played = [
        _Group(match, [names[number] for number in match.agents], tally)
        for match, tally in zip(plan.matches, tallies, strict=True)
    ]
    benchmarks = [group for group in played if group.match.purpose == "benchmark"]
    roles = _by_role(benchmarks)
    strangers = _by_role([group for group in benchmarks if group.match.has_strangers])
    methods = {method: [names[number] for number in runs] for method, runs in plan.runs.items()}
    everyone = [totals for tally in tallies for totals in tally.agents]
    return Results(
        format="turncoat-results",
        version=3,
        **known,
        results=[result for group in roles for result in _results(group)],
        by_players=[
            result
            for group in _alike_but_for_players(benchmarks)
            for result in _results(group, players=group.match.game.players)
        ],
        by_scenario=[
            result
            for group in (benchmarks if plan.suite else ())
            for result in _results(group, scenario=group.match.scenario.name)
        ],
        with_strangers=[result for group in strangers for result in _results(group)] or None,
        differences=[difference for group in roles for difference in _differences(group)],
        methods=[
            _method(method, runs, group)
            for group in roles
            for method, runs in methods.items()
            if set(runs) <= set(group.names)
        ],
        cross_play=list(_matrices(played, plan.game)),
        forfeited_games=sum(totals.outcomes[FORFEIT] for totals in everyone),
        forfeits=[forfeit for totals in everyone for forfeit in totals.forfeits],
        warnings=[f"{name} {warning}" for name, warning in plan.warnings.items()] or None,
    )


def _by_role(groups: Sequence[_Group]) -> list[_Group]:
    pooled: dict[RoleName, _Group] = {}
    for group in groups:
        first = pooled.get(group.match.role)
        pooled[group.match.role] = (
            first._replace(tally=first.tally + group.tally) if first else group
        )
    return list(pooled.values())


def _alike_but_for_players(groups: Sequence[_Group]) -> Iterator[_Group]:
    """Scenarios that differ in nothing else, so that an easy one cannot flatter its count."""
    matches = [group.match for group in groups]
    families = [(m.role, m.others, m.partners, m.game.options | {"players": None}) for m in matches]
    return (g for g, family in zip(groups, families, strict=True) if families.count(family) > 1)


def _results(group: _Group, **labels: Any) -> Iterator[Result]:
    for name, totals in zip(group.names, group.tally.agents, strict=True):
        yield _result(name, group.match.role, totals, **labels)


def _setting(match: Match, plan: Plan) -> Setting:
    scenario, others, partners = match.scenario, match.others, match.partners
    return Setting(
        name=scenario.name,
        role=match.role,
        options=match.game.options,
        seed=scenario.seed,
        others=_cast_entry(others, plan) if others and scenario.others else None,
        partners=_cast_entry(partners, plan) if partners and scenario.partners else None,
    )


def entry_of(entrant: Entrant) -> Entry:
    named = isinstance(entrant.spec, Address)
    return Entry(name=entrant.name, fingerprint=entrant.spec.fingerprint() if named else None)


def _cast_entry(cast: Cast, plan: Plan) -> Entry:
    members = [entry_of(plan.entrants[number]) for number in cast.entrants]
    return Entry(name=cast.name, members=members) if cast.lineup.mixed else members[0]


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
        usage=Usage(**totals.usage) if totals.usage else None,
        others_usage=Usage(**totals.others_usage) if totals.others_usage else None,
        **more,
    )


def _differences(group: _Group) -> Iterator[Difference]:
    match, names, tally = group
    for first, second in itertools.combinations(range(len(names)), 2):
        total = tally.agents[second].score - tally.agents[first].score
        products = tally.products
        squares = products[first][first] + products[second][second] - 2 * products[first][second]
        yield Difference(
            agent=names[second],
            against=names[first],
            role=match.role,
            games=tally.games,
            difference=total / tally.games,
            interval=paired(total, squares, tally.games),
        )


def _method(name: str, runs: list[str], group: _Group) -> Method:
    tally, places = group.tally, [group.names.index(run) for run in runs]
    rates = np.array([tally.agents[place].score for place in places]) / tally.games
    products = np.array(tally.products)[np.ix_(places, places)] / tally.games
    covariances = (products - np.outer(rates, rates))[~np.eye(len(runs), dtype=bool)]
    iqm, interval = interquartile_mean(rates.tolist(), max(covariances.mean(), 0) / tally.games)
    return Method(name=name, role=group.match.role, agents=runs, iqm=iqm, interval=interval)


def _matrices(played: Sequence[_Group], game: Game) -> Iterator[Matrix]:
    """A cross-play match is one column: the loyal agents against one traitor, or with a partner."""

    def cells(scores: Any) -> list[list[Estimate]]:
        return [[_estimate(score, games) for score in row] for row in scores]

    games = played[0].tally.games
    if versus := [group for group in played if group.match.purpose == "versus"]:
        loyal, traitors = versus[0].names, [g.match.others.name for g in versus if g.match.others]
        ours = cells(np.transpose([[t.score for t in g.tally.agents] for g in versus]))
        theirs = cells([t.others_score for t in g.tally.agents] for g in versus)
        options = versus[0].match.game.options
        forced = {key: value for key, value in options.items() if value != game.options[key]}
        same: dict[str, Any] = {"games": games, "forced": forced or None}
        yield Matrix(name="loyal", rows=loyal, columns=traitors, cells=ours, **same)
        yield Matrix(name="traitor", rows=traitors, columns=loyal, cells=theirs, **same)
    if mixed := [group for group in played if group.match.purpose == "strangers"]:
        agents = mixed[0].names
        lone = cells(np.transpose([[t.score for t in g.tally.agents] for g in mixed]))
        yield Matrix(name="strangers", games=games, rows=agents, columns=agents, cells=lone)
