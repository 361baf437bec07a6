"""What an evaluation found, and its JSON file."""

import json
import os
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from turncoat.core.registry import find_engine, game_names
from turncoat.errors import InputError
from turncoat.evaluation.plan import Purpose, RoleName
from turncoat.evaluation.text import Line, Word
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json
from turncoat.files.schema import Schema, validate
from turncoat.files.writing import write_file

VERSION = 3
MOST_BYTES = 64 * 2**20

Rate = Annotated[float, Field(ge=0, le=1)]
Gap = Annotated[float, Field(ge=-1, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Estimate(Schema):
    """A win rate and its 95% interval."""

    win_rate: Rate
    interval: tuple[Rate, Rate]


class Usage(Schema):
    """What language models were asked.

    Attributes:
        failed: Calls that raised.
        unread: Replies that named no move.
        fallbacks: Questions that were answered for the model, whose score includes those moves.
        prompt_tokens: As the model reported them, and 0 if it did not.
    """

    questions: Count
    calls: Count
    failed: Count
    unread: Count
    fallbacks: Count
    prompt_tokens: Count
    completion_tokens: Count


class Result(Schema):
    """One agent in one role.

    Attributes:
        win_rate: The share of the agent's seats that won, averaged over games.
        colony_rate: Dead of Winter: the share of games in which the main objective was met.
        forfeits: Games that the agent forfeited.
        outcomes: The share of games that ended in each way.
        losses: `1 - win_rate`, split by the way the game ended.
        lost_seeds: The seeds of the first few games lost in each way.
        averages: Means of the game's own summary, over games played to the end.
        usage: Of a language model in the agent's seats; `others_usage` is of any in the rest.
    """

    agent: Line
    role: RoleName
    scenario: Word | None = None
    players: Count | None = None
    games: Count
    win_rate: Rate
    interval: tuple[Rate, Rate]
    colony_rate: Rate | None = None
    colony_interval: tuple[Rate, Rate] | None = None
    forfeits: Count
    outcomes: dict[Word, Rate]
    losses: dict[Word, Rate]
    lost_seeds: dict[Word, list[Count]]
    averages: dict[Word, float]
    usage: Usage | None = None
    others_usage: Usage | None = None


class Difference(Schema):
    """How much more often `agent` won than `against`, on the same deals."""

    agent: Line
    against: Line
    role: RoleName
    games: Count
    difference: Gap
    interval: tuple[Gap, Gap]


class Method(Schema):
    """The interquartile mean of the win rates of several training runs."""

    name: Line
    role: RoleName
    agents: list[Line]
    iqm: Rate
    interval: tuple[Rate, Rate]


class Matrix(Schema):
    """Cross-play. `cells[i][j]` is the win rate of `rows[i]` when it meets `columns[j]`.

    In `loyal` and `traitor`, the first plays that role and the second the other. In `strangers`,
    the first has one seat and the second has the other seats of its side.

    Attributes:
        forced: The options that were changed from the game's, to put a traitor in every deal.
    """

    name: Literal["loyal", "traitor", "strangers"]
    games: Count
    rows: Annotated[list[Line], Field(min_length=1)]
    columns: Annotated[list[Line], Field(min_length=1)]
    cells: list[list[Estimate]]
    forced: dict[Word, Any] | None = None

    @model_validator(mode="after")
    def _is_full(self) -> Self:
        if [len(row) for row in self.cells] != [len(self.columns)] * len(self.rows):
            raise ValueError("cells should have an entry for each row and column")
        return self


class Regret(Schema):
    """DORASURE: the chance to win that an agent gives up in a battle, against exact best play.

    Attributes:
        best_win_rate: The chance to win the same battles under best play.
        failure: Why there are no figures, if the agent failed to move.
    """

    agent: Line
    players: Count
    battles: Count
    regret: float | None = None
    interval: tuple[float, float] | None = None
    best_win_rate: float | None = None
    failure: Line | None = None


class Forfeit(Schema):
    """A game of `agent`'s that ended because `by`, the agent itself or another, failed to move."""

    agent: Line
    by: Line
    match: Purpose
    scenario: Word
    role: RoleName
    seed: Count
    seat: Count
    decision: Count
    reason: Line


class Exploitability(Schema):
    """What a policy won in the other role, once it was trained against `agent` alone.

    Attributes:
        role: The role that `agent` played.
        runs: How many were trained. This is the one that won most.
    """

    agent: Line
    role: RoleName
    options: dict[str, Any]
    runs: Count
    steps: Count
    games: Count
    exploiter_win_rate: Rate
    interval: tuple[Rate, Rate]


class Entry(Schema):
    """An agent, with a hash of its files. An object from Python has none.

    A mixed table is named as the command line spells it, and lists its agents as `members`.
    """

    name: Line
    fingerprint: Word | None = None
    members: "list[Entry] | None" = None


class Setting(Schema):
    """The options under which one role was played, and the seed of its first deal.

    It has `others` and `partners` where a suite seats agents of its own in that scenario.
    """

    name: Word
    role: RoleName
    options: dict[str, Any]
    seed: Count
    others: Entry | None = None
    partners: Entry | None = None


class Results(Schema):
    """A whole evaluation. It holds no times, so the same command always writes the same bytes.

    Attributes:
        blind: True if the seeds were drawn in secret for this evaluation.
        others: Who played the other role.
        partners: Who played the other seats of the agents' own role, if they did not themselves.
        results: One for each role and agent, over all scenarios.
        by_players: The same for those of a suite's scenarios that differ in their players alone.
        by_scenario: The same for each scenario of a suite.
        with_strangers: The same over those of them that seat agents held out from training.
        exploitability: From the files of `turncoat exploit` that were given.
        forfeits: The first few of each agent's games that were forfeited.
        forfeited_games: How many there were in all.
        warnings: Why an agent's score may mislead.
    """

    format: Literal["turncoat-results"]
    version: Literal[1, 2, 3]
    game: Word
    options: dict[str, Any]
    content_hash: Word
    versions: dict[Word, Line]
    suite: Word | None = None
    blind: bool | None = None
    scenarios: Annotated[list[Setting], Field(min_length=1)]
    agents: list[Entry]
    others: Entry | None = None
    partners: Entry | None = None
    budget: Count | None = None
    time_limit: float | None = None
    results: Annotated[list[Result], Field(min_length=1)]
    by_players: list[Result]
    by_scenario: list[Result]
    with_strangers: list[Result] | None = None
    exploitability: list[Exploitability] | None = None
    differences: list[Difference]
    methods: list[Method]
    cross_play: list[Matrix]
    battle_regret: list[Regret]
    forfeited_games: Count
    forfeits: list[Forfeit]
    warnings: list[Line] | None = None

    def difference(self, agent: str, against: str, role: str | None = None) -> Difference:
        """How much more often one agent won than another; in the first role played, by default."""
        for found in self.differences:
            if role in (None, found.role) and {found.agent, found.against} == {agent, against}:
                if found.agent == agent:
                    return found
                low, high = found.interval
                turned = {"difference": 0 - found.difference, "interval": (0 - high, 0 - low)}
                return found.model_copy(update={"agent": agent, "against": against, **turned})
        raise InputError(f"these results do not compare {agent!r} with {against!r}")

    def to_json(self) -> str:
        """Results of the first format are written back as they were read."""
        document = self.model_dump(mode="json", exclude_none=True)
        if self.version == 1:
            for setting in (document, *document["scenarios"]):
                for key, implied in _as_stored(self.game, {}).items():
                    if setting["options"].get(key) == implied:
                        setting["options"].pop(key, None)
        return json.dumps(document, indent=1) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.to_json())


def read_results(path: str | os.PathLike[str]) -> Results:
    """The results in a file that `--json` wrote."""
    document = read_json(path, MOST_BYTES)
    check_format(document, str(path), "results", VERSION)
    results = validate(Results, document, str(path))
    scenarios = [
        setting.model_copy(update={"options": _as_stored(results.game, setting.options)})
        for setting in results.scenarios
    ]
    options = _as_stored(results.game, results.options)
    return results.model_copy(update={"options": options, "scenarios": scenarios})


def _as_stored(game: str, options: dict[str, Any]) -> dict[str, Any]:
    """With the options that the file predates. Results open even if their game is not here."""
    return options | (find_engine(game).options.as_stored(options) if game in game_names() else {})
