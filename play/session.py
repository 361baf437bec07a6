"""A person at the table with agents. The terminal and the browser both play through this."""

from collections.abc import Sequence
from typing import NamedTuple

from turncoat.agents.base import Agent
from turncoat.agents.python_agent import describe_failure
from turncoat.core.events import Event
from turncoat.core.game import Game
from turncoat.core.seeds import checked_seed
from turncoat.core.state import State, View, illegal_action
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay

PERSON = "person"


class Player(NamedTuple):
    """Who holds a seat. The person has no agent."""

    name: str = PERSON
    agent: Agent | None = None


class AgentFailure(InputError):
    """An agent raised, or chose an illegal action. `reason` may tell what only it could see."""

    def __init__(self, seat: int, name: str, reason: str) -> None:
        super().__init__(f"{name} failed in seat {seat}")
        self.reason = reason


def stepped(state: State, action: int) -> State:
    """The state after an action. Its events are those of that action alone."""
    after = State(state.game, state.copy().record)
    after.step(action)
    return after


def told(game: Game, events: Sequence[Event], seats: int) -> list[tuple[int, str]]:
    """The actor and the sentence of each event that one of a set of seats saw."""
    seen = ((event.seat, game.narrator.event(event)) for event in events if event.seen_by & seats)
    return [(actor, sentence) for actor, sentence in seen if sentence]


class Session:
    """One game.

    Attributes:
        seat: The seat that the person looks from: the last of theirs to have had a decision.
        story: What the person has seen happen, as `told` gives it.
    """

    def __init__(self, game: Game, players: Sequence[Player], seed: int | None = None) -> None:
        if len(players) != game.players:
            raise InputError(f"name a player for each of {game.players} seats, not {len(players)}")
        own = [seat for seat, player in enumerate(players) if player.agent is None]
        if len(own) > 1 and not game.cooperative:
            raise InputError("you can hold several seats only in a cooperative game; pick one")
        self.game, self.players, self.seed = game, players, checked_seed(seed)
        self.seat = min(own, default=0)
        self.actions: list[int] = []
        self.story: list[tuple[int, str]] = []
        self._own = sum(1 << seat for seat in own)
        self._arrive(game.new(self.seed))

    @property
    def agent_decides(self) -> bool:
        return not self.state.done and self.players[self.state.seat].agent is not None

    def view(self) -> View:
        return self.state.view(self.seat)

    def act(self, action: int) -> None:
        """Take the person's action."""
        self._require_turn()
        self._step(action)

    def hint(self, adviser: Player) -> int:
        """What an agent would do with the person's view."""
        self._require_turn()
        return self._ask(adviser)

    def advance(self) -> None:
        """Let the agent in the deciding seat take one action."""
        self._step(self._ask(self.players[self.state.seat]))

    def replay(self) -> Replay:
        names = [player.name for player in self.players]
        return Replay.record(self.game, self.seed, self.actions, names)

    def _require_turn(self) -> None:
        if self.state.done or self.agent_decides:
            raise InputError("the game is over" if self.state.done else "it is not your decision")

    def _ask(self, player: Player) -> int:
        assert player.agent is not None
        view = self.state.view()
        try:
            action = player.agent.act(view)
            if action not in view.legal_actions:
                raise illegal_action(self.game, view.record, action)
        except (Exception, SystemExit) as error:
            raise AgentFailure(view.seat, player.name, describe_failure(error)) from error
        return int(action)

    def _step(self, action: int) -> None:
        self._arrive(stepped(self.state, action))
        self.actions.append(action)

    def _arrive(self, state: State) -> None:
        self.state = state
        self.story += told(self.game, state.events(), self._own)
        if not (state.done or self.agent_decides):
            self.seat = state.seat
