"""A replay opened for watching: each of its moments, and what a policy makes of them."""

from turncoat.agents.policy import Policy
from turncoat.core.events import EVERYONE
from turncoat.core.state import State
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay
from turncoat.play.session import stepped, told
from turncoat.play.web.frames import Json, frame

MOST_STEPS = 20_000


class Recording:
    """Step 0 is the deal, and step n follows the nth action."""

    def __init__(self, replay: Replay) -> None:
        if len(replay.actions) > MOST_STEPS:
            raise InputError(
                f"the page shows at most {MOST_STEPS} actions, and this replay has "
                f"{len(replay.actions)}; read it with `turncoat replay`"
            )
        self.replay, self.game = replay, replay.make_game()
        self._states = [self.game.new(replay.seed)]
        for action in replay.actions:
            self._states.append(stepped(self._states[-1], action))

    def story(self, seat: int | None) -> list[tuple[int, str, int]]:
        """The actor, sentence and step of all that a seat saw, or with no seat of everything."""
        seats = EVERYONE if seat is None else 1 << self._states[0].view(seat).seat
        return [
            (actor, sentence, step)
            for step, state in enumerate(self._states)
            for actor, sentence in told(self.game, state.events(), seats)
        ]

    def frame(self, step: int, seat: int | None, policy: Policy | None) -> Json:
        """With the action that came next and a policy's odds, if the deciding seat is in view."""
        state = self._state(step)
        shown = frame(state, seat)
        if shown["moves"] and step < len(self.replay.actions):
            shown["chosen"] = self.replay.actions[step]
        if shown["moves"] and policy:
            shown["odds"] = odds(policy, state)
        return shown

    def trace(self, seat: int, policy: Policy) -> Json:
        """At each step, the policy's value and its suspicion of each seat, from one seat's view."""
        readings = [policy.inspect(state.view(seat)) for state in self._states]
        return {
            "value": [round(reading.value, 3) for reading in readings],
            "suspicion": [reading.suspicion.round(3).tolist() for reading in readings],
        }

    def _state(self, step: int) -> State:
        if not 0 <= step < len(self._states):
            raise InputError(f"the steps are 0 to {len(self._states) - 1}, not {step}")
        return self._states[step]


def odds(policy: Policy, state: State) -> dict[int, float]:
    """The policy's probability of each of the deciding seat's legal actions."""
    view = state.view()
    probabilities = policy.inspect(view).probabilities
    return {action: round(float(probabilities[action]), 4) for action in view.legal_actions}
