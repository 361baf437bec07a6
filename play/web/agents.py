"""The agents that the page may choose from."""

from collections.abc import Mapping, Sequence

from turncoat.agents.base import Agent
from turncoat.agents.names import Address, built_in_names, locate, resolve
from turncoat.agents.python_agent import BatchAgent, PythonAgent, has_method
from turncoat.agents.suspicion import suspicion_of
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.errors import InputError, suggestion

MEANINGS = {
    "random": "Any legal move, at random.",
    "greedy": "Takes what helps at once, with no plan.",
    "expert": "Strong rules of thumb.",
    "search": "Looks ahead from expert's move. Strong, but slow.",
    "trained": "The newest shipped neural network.",
    "trained-1": "The first release's neural network.",
    "trained-2": "The second release's neural network.",
    "trained-3": "The third release's neural network.",
    "search:trained": "Looks ahead from the newest network's move. The strongest.",
}
OWN = {
    **dict.fromkeys(
        ("policy", "torch", "sb3"),
        "Your own. In a role that it was not trained for, a baseline stands in.",
    ),
    "baseline": "Your own style.",
    "search": "Looks ahead from that agent's move.",
    "class": "Your own bot.",
    "llm": "A language model. It hears what you say, and may speak.",
}


class Roster:
    """The built-in agents and the user's own, each for the games that it can play."""

    def __init__(self, games: Mapping[str, Game], own: Sequence[str]) -> None:
        self._addresses: dict[str, dict[str, Address]] = {name: {} for name in games}
        self._policies: dict[str, list[str]] = {name: [] for name in games}
        self._believers: dict[str, list[str]] = {name: [] for name in games}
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
        """Those that give probabilities and a value."""
        return self._policies.get(game.name, [])

    def analysts(self, game: Game) -> list[str]:
        """Those that the viewer can chart: any that has a suspicion, and then the policies."""
        believers = [] if game.cooperative else self._believers.get(game.name, [])
        return believers + self.policies(game)

    def address(self, name: str, game: Game) -> Address:
        if name not in (offered := self.names(game)):
            raise InputError(
                f"{name!r} is not offered; {suggestion(name, offered)} "
                "(`turncoat serve --agent` offers more)"
            )
        address = self._addresses[game.name][name]
        # Which shipped policy a name stands for may depend on the revision of the rules.
        return locate(name, game) if address.kind == "trained" else address

    def listens(self, name: str, game: Game) -> bool:
        """Whether an agent could make anything of a person's words."""
        address = self._addresses[game.name].get(name)
        return address is not None and address.kind in ("llm", "class")

    def meanings(self, game: Game) -> dict[str, str]:
        known, offered = MEANINGS | guide_of(game.narrator).baselines(), self._addresses[game.name]
        return {name: known.get(name, OWN.get(at.kind, "")) for name, at in offered.items()}

    def agent(self, name: str, game: Game) -> Agent:
        return resolve(self.address(name, game), game)

    def analyst(self, name: str, game: Game) -> Agent:
        agent = self.agent(name, game)
        if name not in self.analysts(game):
            raise InputError(f"{name} is not a trained policy, and has no suspicion to show")
        return agent

    def _offer(self, name: str, game: Game) -> str:
        """List an agent for a game, or say why it cannot play it."""
        try:
            address = locate(name, game)
            agent = resolve(address, game)
        except InputError as error:
            return str(error)
        if name not in self._addresses[game.name]:
            if hasattr(agent, "inspect"):
                self._policies[game.name].append(name)
            elif _believes(agent, address, game):
                self._believers[game.name].append(name)
        self._addresses[game.name][name] = address
        return ""


def _believes(agent: Agent, address: Address, game: Game) -> bool:
    """Every baseline has the method, and so has the wrapper of every user's bot."""
    if address.kind == "baseline":
        return suspicion_of(agent, game.new(0).view()) is not None
    return address.kind != "search" and has_method(
        agent.bot if isinstance(agent, PythonAgent | BatchAgent) else agent, "suspicion"
    )
