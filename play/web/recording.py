"""A replay opened for watching: each of its moments, and what a policy makes of them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from turncoat.agents.base import Agent
from turncoat.core.engine import Role
from turncoat.core.events import EVERYONE
from turncoat.core.state import State
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay
from turncoat.play.session import PERSON, Line, told
from turncoat.play.web.frames import Json, frame
from turncoat.play.web.opinions import objection, odds

MOST_STEPS = 20_000


class Recording:
    """Step 0 is the deal, and step n follows the nth action. `name` is the file's, if known."""

    def __init__(self, replay: Replay, name: str = "") -> None:
        if len(replay.actions) > MOST_STEPS:
            raise InputError(
                f"the page shows at most {MOST_STEPS} actions, and {name or 'this replay'} has "
                f"{len(replay.actions)}; read it with `turncoat replay`"
            )
        self.replay, self.name, self.game = replay, name, replay.make_game()
        self.states = list(replay.states(self.game))
        self._policies: dict[str, Agent] = {}
        self._lock = threading.Lock()

    def story(self, seat: int | None) -> list[tuple[Line, int]]:
        """All that a seat saw, or with no seat everything, each line with its step."""
        seats = EVERYONE if seat is None else 1 << self.states[0].view(seat).seat
        return [(line, at) for at, state in enumerate(self.states) for line in told(state, seats)]

    def frame(self, step: int, seat: int | None, policy: Agent | None, narrow: bool) -> Json:
        """With the action that came next and a policy's odds, if the deciding seat is in view."""
        state = self._state(step)
        shown = frame(state, seat, narrow)
        if step < len(self.replay.actions) and shown["moves"]:
            shown["chosen"] = self.replay.actions[step]
        if step == len(self.replay.actions) and not state.done:
            shown["stopped"] = self.replay.note or "the game was left unfinished"
        if shown["moves"] and policy:
            reason = objection(policy, state, state.seat)
            shown |= {"no_odds": reason} if reason else {"odds": odds(policy, state.view())}
        return shown

    @contextmanager
    def consulting(self, name: str, load: Callable[..., Agent]) -> Iterator[Agent]:
        """A policy, loaded once for this replay and lent to one request at a time."""
        with self._lock:
            if name not in self._policies:
                self._policies[name] = load(name, self.game)
            yield self._policies[name]

    def seats_of(self, agent: str) -> list[int]:
        """Where an agent sat. A path may have been typed from another folder."""
        names, options = self.replay.agents, self.replay.options
        if self.game.settings.as_stored(options) != options:
            # It predates an option, so it is from the first release.
            names = ["trained-1" if name == "trained" else name for name in names]
        return [seat for seat, name in enumerate(names) if _stem(name) == _stem(agent)]

    def subject(self, policy: str, roles: Sequence[Role]) -> int:
        """The seat to study: one that the policy or else a person held, and loyal if it can be."""
        held, dealt = self.seats_of(policy) or self.seats_of(PERSON), self.states[0].roles()
        return min(
            range(self.game.players),
            key=lambda seat: (dealt[seat] not in roles, seat not in held, dealt[seat]),
        )

    def _state(self, step: int) -> State:
        if not 0 <= step < len(self.states):
            raise InputError(f"the steps are 0 to {len(self.states) - 1}, not {step}")
        return self.states[step]


def _stem(agent: str) -> str:
    path = PurePath(agent.rpartition(":")[2] or agent)
    return path.parent.name if path.name == "policy.safetensors" else path.name
