"""The agents that the page may choose from."""

from collections.abc import Mapping, Sequence

from turncoat.agents.base import Agent
from turncoat.agents.names import Address, built_in_names, locate, resolve
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.errors import InputError, suggestion

MEANINGS = {
    "random": "Any legal move, at random.",
    "greedy": "Takes what helps at once, with no plan.",
    "expert": "Strong rules of thumb, and the usual baseline.",
    "search": "Looks ahead from expert's move. Strong, but slow.",
    "trained": "The newest shipped neural network.",
    "trained-1": "The first release's neural network.",
    "trained-2": "The second release's neural network.",
}
OWN = "Your own. In a role that it was not trained for, a baseline stands in."


class Roster:
    """The built-in agents and the user's own, each for the games that it can play."""

    def __init__(self, games: Mapping[str, Game], own: Sequence[str]) -> None:
        self._addresses: dict[str, dict[str, Address]] = {name: {} for name in games}
        self._policies: dict[str, list[str]] = {name: [] for name in games}
        for game in games.values():
            # The viewer opens on the last policy offered, so the newest shipped one comes last.
            for name in sorted(built_in_names(game), key=lambda name: name == "trained"):
                self._offer(name, game)
        for name in own:
            objections = [self._offer(name, game) for game in games.values()]
            if all(objections):
                raise InputError("; ".join(dict.fromkeys(objections)))

    def names(self, game: Game) -> list[str]:
        return list(self._addresses.get(game.name, ()))

    def policies(self, game: Game) -> list[str]:
        """Those that can say what they think of a view."""
        return self._policies.get(game.name, [])

    def meanings(self, game: Game) -> dict[str, str]:
        known, offered = MEANINGS | guide_of(game.narrator).baselines(), self._addresses[game.name]
        return {name: known.get(name, OWN if at.path else "") for name, at in offered.items()}

    def agent(self, name: str, game: Game) -> Agent:
        if name not in (offered := self.names(game)):
            raise InputError(
                f"{name!r} is not offered; {suggestion(name, offered)} "
                "(`turncoat serve --agent` offers more)"
            )
        return resolve(self._addresses[game.name][name], game)

    def policy(self, name: str, game: Game) -> Agent:
        agent = self.agent(name, game)
        if name not in self.policies(game):
            raise InputError(f"{name} is not a trained policy, so it has no probabilities to show")
        return agent

    def _offer(self, name: str, game: Game) -> str:
        """List an agent for a game, or say why it cannot play it."""
        try:
            address = locate(name, game)
            agent = resolve(address, game)
        except InputError as error:
            return str(error)
        self._addresses[game.name][name] = address
        if hasattr(agent, "inspect") and name not in self._policies[game.name]:
            self._policies[game.name].append(name)
        return ""
