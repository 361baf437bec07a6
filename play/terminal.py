"""A session played by typing."""

from turncoat.adapters.text import menu, moves, parse
from turncoat.agents.names import resolve
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.play.session import Player, Session

HELP = "Type a move's number or its words, or: hint [AGENT], table, rules, help, quit."


def play(session: Session) -> None:
    """Play until the game ends or the person quits."""
    print(HELP)
    heard = 0
    while True:
        while session.agent_decides:
            session.advance()
        print("", *(sentence for _, sentence in session.story[heard:]), sep="\n")
        heard = len(session.story)
        print(f"\n{session.view().text}\n")
        if session.state.done:
            break
        action = _choose(session)
        if action is None:
            print("You leave the table.")
            return
        session.act(action)
    results = zip(session.players, session.state.roles(), session.state.rewards(), strict=True)
    for seat, (player, role, reward) in enumerate(results):
        who = f"{player.name}, the traitor" if role == Role.TRAITOR else player.name
        print(f"Seat {seat} ({who}) {'wins' if reward else 'loses'}.")
    print(f"The seed was {session.seed}.")


def _choose(session: Session) -> int | None:
    """The person's action, or `None` to quit."""
    view = session.view()
    pages = {
        "table": f"{view.text}\n\n{menu(view)}",
        "rules": view.game.narrator.rules(),
        "help": HELP,
        "?": HELP,
        "": menu(view),
    }
    print(menu(view))
    while True:
        try:
            line = input("> ").strip()
        except EOFError:
            return None
        word, _, rest = line.partition(" ")
        try:
            if line.lower() in ("quit", "exit", "q"):
                return None
            if line.lower() in pages:
                print(pages[line.lower()])
            elif word.lower() == "hint":
                print(_hint(session, rest.strip() or "expert"))
            else:
                return parse(line, view)
        except InputError as error:
            print(f"Sorry, {error}.")


def _hint(session: Session, name: str) -> str:
    action, legal = session.hint(Player(name, resolve(name, session.game))), moves(session.view())
    return f"{name} would choose {list(legal).index(action) + 1}. {legal[action]}"
