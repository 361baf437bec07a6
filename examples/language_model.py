"""Seat a language model among experts. A model is any function from a prompt to a reply.

    python examples/language_model.py dead-of-winter my_package.my_module:ask

With no function named, a stand-in that picks from the menu at random takes the seat.
"""

import argparse
import pkgutil
import random
import re
from collections.abc import Callable

import turncoat
from turncoat.adapters.text import TextAgent
from turncoat.agents.names import resolve


def stand_in(prompt: str) -> str:
    moves = re.findall(r"^\d+\. (.*)$", prompt.rpartition("# Your legal moves")[2], re.MULTILINE)
    return f"I have thought it over.\nMove: {random.Random(prompt).choice(moves)}"


def play(model: Callable[[str], str], name: str, seed: int = 0) -> None:
    game = turncoat.Game(name)
    player = TextAgent(model, fallback=resolve("random", game))
    expert = resolve("expert", game)
    state = game.new(seed)
    while not state.done:
        view = state.view()
        state.step(player.act(view, state.history(0)) if state.seat == 0 else expert.act(view))
    print(state.text(0))
    print(f"The model {'won' if state.rewards()[0] else 'lost'}; {player.unread} replies unread.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Seat a language model among experts.")
    parser.add_argument("game", nargs="?", default="dorasure")
    parser.add_argument("model", nargs="?", type=pkgutil.resolve_name, default=stand_in)
    arguments = parser.parse_args()
    play(arguments.model, arguments.game)
