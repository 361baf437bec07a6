"""The list of commands."""

from docs.tables._markdown import markdown
from turncoat.cli import COMMANDS


def commands() -> str:
    rows = [(f"`turncoat {name}`", what[0].upper() + what[1:]) for name, what in COMMANDS.items()]
    return markdown(("Command", "What it does"), rows)


TABLES = {"commands": commands}
