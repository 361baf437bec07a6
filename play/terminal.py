"""A session played by typing."""

from turncoat.adapters.text import moves, parse
from turncoat.agents.names import resolve
from turncoat.core.guide import guide_of
from turncoat.core.state import View
from turncoat.errors import InputError
from turncoat.play.debrief import debrief
from turncoat.play.session import Player, Session

HELP = "Type a move's number or its words, or: cancel, hint [AGENT], table, rules, help, quit."
CANCEL = ("cancel", "back", "undo")


def play(session: Session) -> None:
    """Play until the game ends or the person quits."""
    print(HELP)
    heard = 0
    while True:
        while session.agent_decides:
            session.advance()
        print("", *(line.sentence for line in session.story[heard:]), sep="\n")
        heard = len(session.story)
        print(f"\n{session.view().text}\n")
        if session.state.done:
            break
        if not _decide(session):
            print("You leave the table.")
            return
        heard = min(heard, len(session.story))
    replay = session.replay()
    print(*debrief(list(replay.states(session.game)), replay.agents), sep="\n")
    print(f"The seed was {session.seed}.")


def _menu(view: View) -> str:
    guide, lines = guide_of(view.game.narrator), []
    for number, (action, text) in enumerate(moves(view).items(), 1):
        note = guide.label(view.record, action).note
        lines.append(f"{number}. {text}{f' [{note}]' * bool(note)}")
    return "\n".join(lines)


def _decide(session: Session) -> bool:
    """Ask until the person acts or cancels. False if they quit."""
    view = session.view()
    menu = _menu(view) + "\nOr type cancel to take this action back." * session.can_cancel
    pages = {
        "table": f"{view.text}\n\n{menu}",
        "rules": view.game.narrator.rules(),
        "help": HELP,
        "?": HELP,
        "": menu,
    }
    print(menu)
    while True:
        try:
            line = input("> ").strip()
        except EOFError:
            return False
        word, _, rest = line.partition(" ")
        try:
            if line.lower() in ("quit", "exit", "q"):
                return False
            if line.lower() in pages:
                print(pages[line.lower()])
            elif word.lower() == "hint":
                print(_hint(session, rest.strip() or "expert"))
            elif line.lower() in CANCEL:
                session.cancel()
                print("Taken back.")
                return True
            else:
                session.act(parse(line, view))
                return True
        except InputError as error:
            print(f"Sorry, {error}.")


def _hint(session: Session, name: str) -> str:
    action, legal = session.hint(Player(name, resolve(name, session.game))), moves(session.view())
    return f"{name} would choose {list(legal).index(action) + 1}. {legal[action]}"
