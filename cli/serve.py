"""`turncoat serve`: play, and watch replays, in a browser."""

import argparse

from turncoat.cli.listening import add_address, listening, serve


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "replay", nargs="?", metavar="REPLAY", help="a saved game to start on, or a folder of them"
    )
    add_address(parser)
    parser.add_argument(
        "--agent",
        action="append",
        default=[],
        help="offer this agent too: a run folder, a policy file, torch:RUN, sb3:model.zip, "
        "llm:MODEL or file.py:Class",
    )
    parser.add_argument(
        "--content",
        action="append",
        default=[],
        metavar="FILE",
        help="a content pack, for the game that its key `game` names",
    )
    parser.add_argument("--open", action="store_true", help="open the page in your browser")


def run(arguments: argparse.Namespace) -> None:
    import webbrowser

    from turncoat.play.web.app import create_app
    from turncoat.play.web.lobby import Lobby

    lobby = Lobby(arguments.agent, arguments.content, arguments.replay)
    start = ""
    if lobby.folder:
        start = "#folder" if lobby.folder.only is None else f"#replay/{lobby.folder.only}"
    with listening(arguments) as (listener, address):
        print(f"Turncoat is at {address}/{start} (Ctrl-C stops it)", flush=True)
        if arguments.open:
            webbrowser.open(f"{address}/{start}")
        serve(create_app(lobby, arguments.host), listener, ws="none")
