"""A person at the table with agents. The terminal and the browser both play through this."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline
from turncoat.agents.names import playable_roles
from turncoat.agents.python_agent import PythonAgent, describe_failure
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import State, View, illegal_action
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay

PERSON = "person"
ROLES = {"loyal": Role.LOYAL, "traitor": Role.TRAITOR, "betrayer": Role.TRAITOR}
MOST_DEALS = 2000

_USERS_BOTS = threading.Lock()
"""They take turns across all games, since they may share a model that is not safe in threads."""


class Player(NamedTuple):
    """Who holds a seat. The person has no agent."""

    name: str = PERSON
    agent: Agent | None = None


class AgentFailure(InputError):
    """An agent raised, or chose an illegal action. `reason` may tell what only it could see."""

    def __init__(self, seat: int, name: str, reason: str) -> None:
        super().__init__(f"{name} failed in seat {seat}")
        self.reason = reason


class Line(NamedTuple):
    """One sentence of a game's story."""

    actor: int
    sentence: str
    notable: bool


def stepped(state: State, action: int) -> State:
    after = state.copy()
    after.step(action)
    return after


def told(state: State, seats: int) -> list[Line]:
    """What one of a set of seats saw of the step that led to a state."""
    narrator = state.game.narrator
    seen = (event for event in state.latest_events() if event.seen_by & seats)
    lines = (Line(e.seat, narrator.event(e), guide_of(narrator).is_notable(e)) for e in seen)
    return [line for line in lines if line.sentence]


def ask(player: Player, view: View) -> int:
    """A legal action from an agent, or an `AgentFailure`."""
    assert player.agent is not None
    try:
        with _USERS_BOTS if isinstance(player.agent, PythonAgent) else nullcontext():
            action = player.agent.act(view)
        if action not in view.legal_actions:
            raise illegal_action(view.game, view.record, action)
    except (Exception, SystemExit) as error:
        raise AgentFailure(view.seat, player.name, describe_failure(error)) from error
    return int(action)


def dealing(game: Game, seat: int, role: Role, seed: int) -> tuple[Game, int]:
    """The first deal from this seed on that gives a seat a role.

    The options change only if they must, so that the others know no more than usual.
    """
    for table in [game, game.with_traitor()] if role == Role.TRAITOR else [game]:
        trial = seed
        for _ in range(MOST_DEALS):
            if table.new(trial).roles()[seat] == role:
                return table, trial
            trial = next_seed(trial)
    raise InputError(f"seat {seat} is never dealt the {role.name.lower()} role; take another seat")


def cast(player: Player, role: int, game: Game) -> Player:
    """A baseline stands in for a policy that lacks its role, since failing would give that away."""
    if player.agent is None or role in playable_roles(player.agent, game):
        return player
    name = "expert" if "expert" in game.engine.bots else "random"
    return Player(name, baseline(game, name))


class Session:
    """One game.

    Args:
        role: The person's, if it is not left to the deal.

    Attributes:
        seat: The seat that the person looks from: the last of theirs to have had a decision.
        story: What the person has seen happen.
        moment: Counts every action and cancellation, so that no two tables share one.
    """

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        seed: int | None = None,
        role: Role | None = None,
    ) -> None:
        if len(players) != game.players:
            raise InputError(f"name a player for each of {game.players} seats, not {len(players)}")
        own = [seat for seat, player in enumerate(players) if player.agent is None]
        if len(own) > 1 and not game.cooperative:
            raise InputError("you can hold several seats only in a cooperative game; pick one")
        if role is not None and not own:
            raise InputError("take a seat, or leave the role to the deal")
        self.seat, seed = min(own, default=0), checked_seed(seed)
        self.game, self.seed = (
            (game, seed) if role is None else dealing(game, self.seat, role, seed)
        )
        self.players, self.moment = players, 0
        self.actions: list[int] = []
        self.story: list[Line] = []
        self._own = sum(1 << seat for seat in own)
        self._begun: tuple[State, int, int] | None = None
        self._arrive(self.game.new(self.seed))
        self._cast = [
            cast(*seated, game) for seated in zip(players, self.state.roles(), strict=True)
        ]

    @property
    def agent_decides(self) -> bool:
        return not self.state.done and self.players[self.state.seat].agent is not None

    @property
    def can_cancel(self) -> bool:
        return self._begun is not None

    def view(self) -> View:
        return self.state.view(self.seat)

    def question(self) -> View:
        """The person's view, if the decision is theirs."""
        if self.state.done or self.agent_decides:
            raise InputError("the game is over" if self.state.done else "it is not your decision")
        return self.view()

    def act(self, action: int) -> None:
        """Take the person's action."""
        self.question()
        before = self.state
        begun = self._begun or (before, len(self.actions), len(self.story))
        self._step(action)
        self._begun = begun if self._is_half_made(before) else None

    def cancel(self) -> None:
        """Take back the half-made action, as if it had never been begun."""
        if self._begun is None:
            raise InputError(
                "there is nothing to cancel: an action stands once it is complete, dice are "
                "rolled, or something is shown or answered"
            )
        (self.state, actions, lines), self._begun = self._begun, None
        del self.actions[actions:], self.story[lines:]
        self.moment += 1

    def hint(self, adviser: Player) -> int:
        """What an agent would do with the person's view."""
        return ask(adviser, self.question())

    def advance(self) -> None:
        """Let the agent in the deciding seat take one action."""
        self._step(ask(self._cast[self.state.seat], self.state.view()))

    def replay(self) -> Replay:
        names = [player.name for player in self._cast]
        return Replay.record(self.game, self.seed, self.actions, names)

    def _is_half_made(self, before: State) -> bool:
        after = self.state
        if after.done or after.seat != before.seat:
            return False
        if bytes(after.record.dice) != bytes(before.record.dice):
            return False
        return guide_of(self.game.narrator).can_cancel(self.view().record, after.latest_events())

    def _step(self, action: int) -> None:
        self._arrive(stepped(self.state, action))
        self.actions.append(action)
        self.moment += 1

    def _arrive(self, state: State) -> None:
        self.state = state
        self.story += told(state, self._own)
        if not (state.done or self.agent_decides):
            self.seat = state.seat
