"""The `turncoat eval` command that `train` and `exploit` end by suggesting."""

import argparse
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from turncoat.cli import eval as eval_command
from turncoat.cli.flags import expect_games

if TYPE_CHECKING:
    from turncoat.core.game import Game


def eval_hint(game: "Game", content: str | None, words: Iterable[str]) -> str:
    """It plays under the game's options. `content` names the file of its pack, if that is known."""
    parser, usual = argparse.ArgumentParser(), type(game)(game.engine, game.changes).options
    expect_games(parser, [game.name])
    eval_command.configure(parser)
    command = ["turncoat", "eval", game.name, *words]
    for name, value in game.options.items():
        flag = parser.get_default("option_places")[name].replace("_", "-")
        if value != usual[name] and isinstance(value, bool):
            command += [f"--{flag}" if value else f"--no-{flag}"]
        elif value != usual[name]:
            command += [f"--{flag}", *map(str, value if isinstance(value, list) else [value])]
    return shlex.join(command + (["--content", content or "YOUR_PACK"] if game.changes else []))


def playable(folder: Path, name: str) -> str:
    """A run as an agent. One that holds the code of its network is named with `torch:`."""
    from turncoat.agents.policy import POLICY_FILE
    from turncoat.files.tensors import read_description

    about = read_description(folder / POLICY_FILE)
    return name if isinstance(about["network"], str) else f"torch:{name}"
