"""Recording the games, and putting them to each agent."""

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from turncoat.agents.generators import generators_kept, luck_of
from turncoat.agents.language.transcripts import recording, usage_of
from turncoat.agents.lineup import Pool
from turncoat.agents.user_code import contained
from turncoat.core.game import Game
from turncoat.core.social import social_of
from turncoat.errors import InputError
from turncoat.evaluation.analysis import conditions, entry_of
from turncoat.evaluation.deduction.cases import Case, prior, recorded_games
from turncoat.evaluation.deduction.judges import Judge
from turncoat.evaluation.deduction.scores import UNINFORMED, Deduction, Mark, Score, marked, score
from turncoat.evaluation.entrants import Roster, default_others
from turncoat.evaluation.plan import Plan, Request, make_plan
from turncoat.evaluation.reports.transcripts import transcript_lines
from turncoat.evaluation.running.outputs import Place, check_outputs, files_of, fixed, json_kind
from turncoat.evaluation.running.run import Watcher
from turncoat.files.schema import validate
from turncoat.files.writing import replacing

MOST_GAMES = 100_000
_GAMES_AT_ONCE = 100


def deduce(
    game: Game | str,
    agents: Any,
    *,
    games: int | None = None,
    seed: int | None = None,
    loyal: Any = None,
    traitors: Any = None,
    json: Place = None,
    transcripts: Place = None,
    overwrite: bool = False,
    progress: Watcher | None = None,
) -> Deduction:
    """Show agents one loyal seat's view of the same games, and score whom they suspect.

        print(deduce("dead-of-winter", ["veteran", MyBot], games=200).results)

    Args:
        agents: As for `evaluate`. Each needs a method `suspicion(view)`.
        games: How many to record: 1000 by default.
        seed: The first deal's seed: 0 by default.
        loyal: Who plays the loyal seats of those games.
        traitors: Who plays their traitors: an agent, or a list or `Pool` to draw from.
        json: A file for the results.
        transcripts: A file for a line of JSON on each call of a language model.
        overwrite: Replace files of other kinds there, and earlier transcripts.
        progress: Called with the number of games judged and the number planned.
    """
    game = game if isinstance(game, Game) else Game(game)
    outputs = {"json": fixed("json", json), "transcripts": fixed("transcripts", transcripts)}
    with contained(), contextlib.ExitStack() as stack:
        plan, roster = _plan(game, games, seed, loyal, traitors), Roster(game, None)
        roster.add_measured(agents, {})
        inputs = files_of(entrant.spec for entrant in (*plan.entrants, *roster.entrants))
        check_outputs(outputs, inputs, overwrite, {"json": json_kind("deduction")})
        judges = [Judge(entrant, game) for entrant in roster.entrants]
        if transcripts and not any(entrant.foreign for entrant in roster.entrants):
            raise InputError("--transcripts records a language model: name one, such as llm:MODEL")
        path = outputs["transcripts"]
        draft = stack.enter_context(replacing(path)) if path else os.devnull
        sheet = _Sheet(judges, prior(game), stack.enter_context(open(draft, "wb")))
        recorded = stack.enter_context(contextlib.closing(recorded_games(plan)))
        for done in range(0, plan.games, _GAMES_AT_ONCE):
            sheet.add(list(itertools.chain(*itertools.islice(recorded, _GAMES_AT_ONCE))))
            if progress:
                progress(min(done + _GAMES_AT_ONCE, plan.games), plan.games)
        found = _results(plan, sheet, [entry_of(entrant) for entrant in roster.entrants])
    if outputs["json"]:
        found.save(outputs["json"])
    return found


def _plan(game: Game, games: int | None, seed: int | None, loyal: Any, traitors: Any) -> Plan:
    game.with_traitor()
    request = validate(Request, {"role": "loyal", "games": games, "seed": seed}, "deduce")
    if (request.games or 0) > MOST_GAMES:
        raise InputError(f"deduce records at most {MOST_GAMES:,} games, not {games}")
    usual = social_of(game.narrator).traitors or [default_others(game)]
    traitors = usual if traitors is None else traitors
    others = Pool(traitors) if isinstance(traitors, list | tuple) else traitors
    return make_plan(
        game, request, [usual[0] if loyal is None else loyal], others, keeps_replays=True
    )


class _Sheet:
    """The marks so far, and what models were asked, by agent."""

    def __init__(self, judges: Sequence[Judge], prior: float, transcripts: BinaryIO) -> None:
        self.prior, self._judges, self._transcripts = prior, judges, transcripts
        self.uninformed: list[Mark] = []
        self.marks: dict[str, list[Mark]] = {judge.name: [] for judge in judges}
        self.usage: dict[str, Counter[str]] = {judge.name: Counter() for judge in judges}

    def add(self, cases: Sequence[Case]) -> None:
        """Models come last, so that no call is paid for before another agent is refused."""
        self.uninformed += [marked(case, None, self.prior) for case in cases]
        seeds = {case.view.record.bot_seed: case.seed for case in cases}
        for judge in sorted(self._judges, key=lambda judge: judge.is_model) if cases else ():
            with generators_kept(luck_of(cases[0].seed)), recording() as asked:
                answers = judge.suspicions(cases)
            self.marks[judge.name] += map(marked, cases, answers, itertools.repeat(self.prior))
            self.usage[judge.name].update(usage_of(asked))
            for each in asked:
                seed = seeds.get(each.moment.deal, cases[0].seed)
                self._transcripts.write(transcript_lines(str(seed), seed, judge.name, each))


def _results(plan: Plan, sheet: _Sheet, agents: list[Any]) -> Deduction:
    if not sheet.uninformed:
        raise InputError("no game lasted a whole round with its roles hidden; give more --games")
    known, everyone = conditions(plan), [(UNINFORMED, sheet.uninformed), *sheet.marks.items()]
    return Deduction(
        format="turncoat-deduction",
        version=1,
        **{key: known[key] for key in ("game", "options", "content_hash", "versions")},
        seed=plan.matches[0].scenario.seed,
        games=plan.games,
        agents=agents,
        loyal=known["agents"][0],
        traitors=known["others"],
        prior=sheet.prior,
        results=[
            score(name, marks, usage=dict(sheet.usage[name]) or None)
            for name, marks in everyone[1:]
        ],
        uninformed=score(*everyone[0]),
        by_round=list(_split("round", everyone)),
        by_traitor=list(_split("traitor", everyone)),
    )


def _split(field: str, everyone: Sequence[tuple[str, list[Mark]]]) -> Iterator[Score]:
    for value in sorted({getattr(mark, field) for mark in everyone[0][1]}):
        for name, marks in everyone:
            yield score(name, [m for m in marks if getattr(m, field) == value], **{field: value})
