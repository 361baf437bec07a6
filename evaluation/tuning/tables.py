"""The tables at which a style is tuned: the game, the role, and who plays the other role."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from turncoat.agents.base import Agent
from turncoat.agents.lineup import check_seated, parse_others
from turncoat.agents.names import playable_roles, resolve
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.dead_of_winter.bots.veteran.plans import plan_for
from turncoat.errors import InputError
from turncoat.evaluation.entrants import DEFAULT_OTHERS, Cast, Entrant, Roster
from turncoat.evaluation.plan import betrayed_game
from turncoat.evaluation.running.referee import refereed
from turncoat.evaluation.tuning.request import Request

_OPTIONS = {"cooperative": {"mode": "cooperative"}, "traitor": {"betrayer": "always"}}


@dataclass(frozen=True)
class Scenario:
    """`agents` has each member of `others`, loaded, and `plan` is `veteran`'s for the objective."""

    game: Game
    role: Role
    others: Cast
    agents: list[Agent]
    plan: int


class Tables:
    """Finds every file before it loads any, since a bot may change the working folder.

    Args:
        revision: That of the rules, unless the request or its pack names one; else the newest.

    Attributes:
        entrants: The agents that play the other role.
        sources: A hash of each one's files, and of the pack.
    """

    def __init__(self, request: Request, revision: int | None) -> None:
        self._games = _games(request, revision)
        first = self._games[0][1]
        roster, others = Roster(first, None), _in_turn(request.others)
        self._casts = [roster.add_cast(each) for each in others]
        self.entrants: list[Entrant] = roster.entrants
        self.revision: int = first.options["revision"]
        self.sources = {entrant.name: entrant.spec.fingerprint() for entrant in self.entrants}
        self.sources["the pack"] = first.content_hash
        opposed = {role: game for role, game in self._games if betrayed_game(game)}
        for each in others:
            if opposed:
                check_seated("others", each, next(iter(opposed.values())), opposed, "other role")
            elif "others" in request.model_fields_set:
                raise InputError("--others takes no seat: these games have no other role")

    def scenarios(self) -> list[Scenario]:
        """In the order in which they take turns."""
        found = []
        for cast in self._casts:
            for role, game in self._games:
                agents = [self._loaded(cast, n, role, game) for n in range(len(cast.entrants))]
                plan = plan_for(game.new(0).record, game.content)
                found.append(Scenario(game, role, cast, agents, plan))
        return found

    def _loaded(self, cast: Cast, member: int, tuned: Role, game: Game) -> Agent:
        entrant, other = self.entrants[cast.entrants[member]], Role(1 - tuned)
        if other not in cast.lineup.roles(member) or not betrayed_game(game):
            return resolve(DEFAULT_OTHERS, game)  # It is never asked.
        if other not in playable_roles(entrant.spec, game):
            raise InputError(f"others: {entrant.name} cannot play the {other.name.lower()} role")
        return (refereed if entrant.refereed else resolve)(entrant.spec, game)


def _games(request: Request, revision: int | None) -> list[tuple[Role, Game]]:
    options = dict(request.options)
    content = options.pop("content", None)
    if "revision" not in Game("dead-of-winter", content).settings.model_fields_set:
        options.setdefault("revision", revision)
    pack: Any = Game("dead-of-winter", content, revision=options.get("revision")).pack
    fixed = {"objective"}.union(*(_OPTIONS.get(role, ()) for role in request.roles))
    if clash := sorted(fixed & set(options)):
        raise InputError(f"--objectives and --roles set the option {clash[0]}; leave it out")
    return [
        (
            Role.TRAITOR if role == "traitor" else Role.LOYAL,
            Game("dead-of-winter", content, **options, **_OPTIONS.get(role, {}), objective=name),
        )
        for role in request.roles
        for name in (pack.objectives if request.objectives == ["all"] else request.objectives)
    ]


def _in_turn(words: list[str]) -> list[Any]:
    """Bare names take turns. With weights or roles they are one mixed table, as in `eval`."""
    if all(parse_others([word]) == word for word in words):
        return list(words)
    table = parse_others(words)
    parts = table.values() if isinstance(table, Mapping) else [table]
    if any(isinstance(part, list) for part in parts):
        raise InputError("--others cannot go clockwise: the style takes every seat of its role")
    return [table]
