"""A person at the table with agents. The terminal and the browser both play through this."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline, baseline_names
from turncoat.agents.names import playable_roles
from turncoat.agents.python_agent import PythonAgent
from turncoat.agents.user_code import describe_failure
from turncoat.core.engine import Role
from turncoat.core.events import EVENT_SIZE, Event, after_last_decision
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.social import social_of
from turncoat.core.state import State, View, illegal_action
from turncoat.core.talk import Move
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay
from turncoat.play.story import Line, narrated, spoken, summed_up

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


class Stage(NamedTuple):
    """A table that an action leads to or passes on its way, and all since the last one."""

    state: State
    events: list[Event]
    talk: list[Line]


def stepped(state: State, action: int) -> State:
    after = state.copy()
    after.step(action)
    return after


def stages(state: State, action: int, seats: int) -> list[Stage]:
    """Each question with one answer that these seats should be put, and last the next decision."""
    game, after = state.game, stepped(state, action)
    events, talk, found, heard = after.latest_events(), spoken(after), [], 0
    for record, count in guide_of(game.narrator).skipped(state.record, int(action), seats):
        packed = after.packed_events()
        past = packed[: after_last_decision(packed) + count * EVENT_SIZE]
        asked = State.trusted(game, record, past).with_remarks(after.remarks)
        found.append(Stage(asked, events[heard:count], talk))
        talk, heard = [], count
    return [*found, Stage(after, events[heard:], talk)]


def usual_agent(game: Game) -> str:
    """The strongest baseline that is quick."""
    return next(name for name in ("veteran", "expert", "random") if name in baseline_names(game))


@contextmanager
def asking(player: Player, seat: int) -> Iterator[Agent]:
    """Whatever an agent raises meanwhile becomes an `AgentFailure`."""
    assert player.agent is not None
    try:
        with _USERS_BOTS if isinstance(player.agent, PythonAgent) else nullcontext():
            yield player.agent
    except (Exception, SystemExit) as error:
        raise AgentFailure(seat, player.name, describe_failure(error)) from error


def ask(player: Player, view: View) -> int:
    """A legal action from an agent, with its words if it has any."""
    with asking(player, view.seat) as agent:
        if (action := agent.act(view)) not in view.legal_actions:
            raise illegal_action(view.game, view.record, action)
    return action if isinstance(action, Move) else int(action)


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
    return Player(name := usual_agent(game), baseline(game, name))


class Session:
    """One game.

    Where the rules take the only answer unasked, and it gives up a card or puts someone at risk,
    `state` stops at that question. The action that led there counts once it is answered.

    Args:
        role: The person's, if it is not left to the deal.

    Attributes:
        seat: The seat that the person looks from: the last of theirs to have had a decision.
        story: What the person has seen happen.
        recap: What mattered from the person's last turn on, as of when agents last gave way.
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
        self.recap: list[Line] = []
        self._guide, self._last_turn, self._recap_from = guide_of(self.game.narrator), 0, 0
        self._own = sum(1 << seat for seat in own)
        self._ahead: tuple[int, list[Stage]] = 0, []
        self._begun: tuple[State, tuple[int, list[Stage]], int, int] | None = None
        dealt = self.game.new(self.seed)
        self._arrive(Stage(dealt, dealt.latest_events(), []))
        self._cast = [
            cast(*seated, game) for seated in zip(players, self.state.roles(), strict=True)
        ]

    @property
    def agent_decides(self) -> bool:
        return not self.state.done and self.players[self.state.seat].agent is not None

    @property
    def can_cancel(self) -> bool:
        return self._begun is not None

    @property
    def can_talk(self) -> bool:
        """Whether words may go with the next action. A skipped question's answer takes none."""
        return social_of(self.game.narrator).talks and not self._ahead[1]

    def view(self) -> View:
        return self.state.view(self.seat)

    def question(self) -> View:
        """The person's view, if the decision is theirs."""
        if self.state.done or self.agent_decides:
            raise InputError("the game is over" if self.state.done else "it is not your decision")
        return self.view()

    def act(self, action: int) -> None:
        """Take the person's action."""
        view, before, heard = self.question(), self.state, len(self.story)
        if isinstance(action, Move) and action.say and not self.can_talk:
            raise InputError("nothing can be said with this move")
        begun = self._begun or (before, self._ahead, len(self.actions), heard)
        stage, turn = self._next_stage(action), before.record.turns
        if turn != self._last_turn and self._own >> self._guide.on_turn(view.record) & 1:
            self._last_turn, self._recap_from = turn, heard
        self._arrive(stage, stage.state.done or stage.state.record.turns != turn)
        self._begun = begun if self._is_half_made(before, stage.events) else None

    def cancel(self) -> None:
        """Take back the half-made action, as if it had never been begun."""
        if self._begun is None:
            raise InputError(
                "there is nothing to cancel: an action stands once it is complete, dice are "
                "rolled, or something is shown or answered"
            )
        (self.state, self._ahead, actions, lines), self._begun = self._begun, None
        del self.actions[actions:], self.story[lines:]
        self.moment += 1

    def hint(self, adviser: Player) -> int:
        """What an agent would do with the person's view."""
        return ask(adviser, self.question())

    def advance(self) -> None:
        """Let the agent in the deciding seat take one action."""
        self._arrive(self._next_stage(ask(self._cast[self.state.seat], self.state.view())), True)

    def replay(self) -> Replay:
        names = [player.name for player in self._cast]
        return Replay.record(self.game, self.seed, self.actions, names)

    def _is_half_made(self, before: State, events: Sequence[Event]) -> bool:
        after = self.state
        if after.done or after.seat != before.seat:
            return False
        if bytes(after.record.dice) != bytes(before.record.dice):
            return False
        return self._guide.can_cancel(self.view().record, events)

    def _next_stage(self, action: int) -> Stage:
        taken, ahead = self._ahead
        if not ahead:
            taken, ahead = action, stages(self.state, action, self._own)
        elif action not in self.state.legal_actions():
            raise illegal_action(self.game, self.state.record, action)
        self._ahead = taken, ahead[1:]
        self.actions += [taken] * (len(ahead) == 1)
        self.moment += 1
        return ahead[0]

    def _arrive(self, stage: Stage, sum_up: bool = False) -> None:
        self.state = stage.state
        self.story += stage.talk + narrated(self.game, stage.events, self._own)
        if not (self.state.done or self.agent_decides):
            self.seat = self.state.seat
        if sum_up and not self.agent_decides:
            self.recap = summed_up(self.view(), self.story[self._recap_from :])
