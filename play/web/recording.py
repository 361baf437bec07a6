"""A replay opened for watching: each of its moments, and what an agent makes of them."""

import itertools
import operator
import re
import threading
from collections.abc import Sequence

from turncoat.agents.base import Agent
from turncoat.agents.names import playable_roles
from turncoat.core.engine import Role
from turncoat.core.events import EVERYONE
from turncoat.core.state import State
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay
from turncoat.play.session import PERSON, Player, asking
from turncoat.play.story import Line, told
from turncoat.play.web.agents import Roster
from turncoat.play.web.frames import Json, frame
from turncoat.play.web.opinions import objection, odds, trace

MOST_STEPS = 20_000


class Recording:
    """Step 0 is the deal, and step n follows the nth action. `name` is the file's, if known."""

    def __init__(self, replay: Replay, roster: Roster, name: str = "") -> None:
        if len(replay.actions) > MOST_STEPS:
            raise InputError(
                f"the page shows at most {MOST_STEPS} actions, and {name or 'this replay'} has "
                f"{len(replay.actions)}; read it with `turncoat replay`"
            )
        self.replay, self.name, self.game = replay, name, replay.make_game()
        self.states = list(replay.states(self.game))
        self._roster, self._lock = roster, threading.Lock()
        self._analysts: dict[str, Agent] = {}
        self._fingerprints: dict[str, str] = {}
        self._traces: dict[tuple[str, int], Json] = {}

    def story(self, seat: int | None) -> list[tuple[Line, int]]:
        """All that a seat saw, or with no seat everything, each line with its step."""
        seats = EVERYONE if seat is None else 1 << self.states[0].view(seat).seat
        return [(line, at) for at, state in enumerate(self.states) for line in told(state, seats)]

    def frame(self, step: int, seat: int | None, policy: str, narrow: bool) -> Json:
        """If the deciding seat is in view: with its action, its reasoning and a policy's odds."""
        state = self._state(step)
        shown = frame(state, seat, narrow)
        if step < len(self.replay.actions) and shown["moves"]:
            shown["chosen"] = self.replay.actions[step]
            shown["reasoning"] = self.replay.reasoning.get(step, "")
        if step == len(self.replay.actions) and not state.done:
            shown["stopped"] = self.replay.note or "the game was left unfinished"
        agent = self._analyst(policy) if policy else None
        if shown["moves"] and policy in self._roster.policies(self.game):
            reason = objection(agent, state, state.seat)
            with self._lock:
                shown |= {"no_odds": reason} if reason else {"odds": odds(agent, state.view())}
        return shown

    def reasoned(self) -> list[Json]:
        """The moves that have a reasoning."""
        found = []
        for step in sorted(self.replay.reasoning):
            state = self.states[step]
            move = self.game.narrator.action(state.view().record, self.replay.actions[step])
            found.append({"step": step, "seat": state.seat, "text": move})
        return found

    def trace(self, policy: str, seat: int | None) -> Json:
        """With no seat, from the likeliest to be under study. It is kept, since a model costs."""
        agent, held = self._analyst(policy), self._likeness(policy)
        likeliest = self._subject(held, playable_roles(agent, self.game))
        seat = likeliest if seat is None else self.states[0].view(seat).seat
        sparing = self._roster.address(policy, self.game).kind == "llm"
        with self._lock:
            if (policy, seat) not in self._traces:
                with asking(Player(policy, agent), seat):
                    found = trace(self.states, self.replay.actions, seat, agent, sparing)
                self._traces[policy, seat] = found
        known = {"seat": seat, "played": any(held), "fingerprint": self._fingerprints[policy]}
        return known | self._traces[policy, seat]

    def under_study(self) -> str:
        """The last offered that played, a policy before others; or else the last offered policy.

        A language model costs too much to be asked unbidden.
        """
        roster, game = self._roster, self.game

        def claim(name: str) -> tuple[bool, bool, int]:
            alike, policy = max(self._likeness(name), default=0), name in roster.policies(game)
            return bool(alike) and (policy or PERSON not in self.replay.agents), policy, alike

        names = [name for name in roster.analysts(game) if roster.address(name, game).kind != "llm"]
        return max(reversed(names), key=claim, default="")

    def _analyst(self, name: str) -> Agent:
        """It is loaded once for this replay."""
        if name not in self._analysts:
            agent = self._roster.analyst(name, self.game)
            self._fingerprints[name] = self._roster.address(name, self.game).fingerprint()[:8]
            self._analysts[name] = agent
        return self._analysts[name]

    def _likeness(self, agent: str) -> list[int]:
        """For each seat, in how many last parts its agent's name is an offered one's, or else 0.

        A path may have been typed from another folder.
        """
        names, options = self.replay.agents, self.replay.options
        if self.game.settings.as_stored(options) != options:
            # It predates an option, so it is from the first release.
            names = ["trained-1" if name == "trained" else name for name in names]
        at = self._roster.address(agent, self.game)
        offered = _parts(f"{at.path}:{at.detail}" if at.path else agent)
        return [_shared(offered, _parts(name)) for name in names]

    def _subject(self, held: Sequence[int], roles: Sequence[Role]) -> int:
        """The seat to study: one that the policy or else a person held, that lost, and is loyal."""
        dealt, rewards = self.states[0].roles(), self.states[-1].rewards()
        seats = [seat for seat, name in enumerate(self.replay.agents) if name == PERSON]
        seats = [seat for seat, alike in enumerate(held) if alike and alike == max(held)] or seats
        return min(
            range(self.game.players),
            key=lambda seat: (
                dealt[seat] not in roles,
                seat not in seats,
                rewards[seat],
                dealt[seat],
            ),
        )

    def _state(self, step: int) -> State:
        if not 0 <= step < len(self.states):
            raise InputError(f"the steps are 0 to {len(self.states) - 1}, not {step}")
        return self.states[step]


def _shared(offered: list[str], named: list[str]) -> int:
    """Two runs that differ in their folder are different runs."""
    count = sum(itertools.takewhile(bool, map(operator.eq, offered, named)))
    return count if count >= min(len(named), 2) else 0


def _parts(agent: str) -> list[str]:
    """The last first, without those that tell no two agents apart."""
    plain = ("", ".", "..", "~", "torch", "sb3", "policy.safetensors")
    parts = (part.removesuffix(".zip") for part in reversed(re.split(r"[:/\\]", agent)))
    return [part for part in parts if part not in plain]
