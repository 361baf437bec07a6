"""A session played by typing."""

import itertools
from collections.abc import Iterator, Sequence

from turncoat.agents.language.prompts import menu, moves
from turncoat.agents.language.replies import plain
from turncoat.agents.names import resolve
from turncoat.core.guide import guide_of
from turncoat.core.state import View
from turncoat.core.talk import Move
from turncoat.errors import InputError
from turncoat.play.debrief import debrief
from turncoat.play.session import Player, Session, usual_agent
from turncoat.play.story import Line

HELP = (
    "Type a move's number or its words, or: cancel, hint [AGENT], table, rules, help, quit. "
    'To speak as you make your next move, type "say: " and your words.'
)
CANCEL = ("cancel", "back", "undo")


def play(session: Session) -> None:
    """Play until the game ends or the person quits."""
    print(HELP)
    heard = 0
    while True:
        while session.agent_decides:
            session.advance()
        print("", *_retold(session, session.story[heard:]), sep="\n")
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


def _retold(session: Session, story: Sequence[Line]) -> Iterator[str]:
    guide = guide_of(session.game.narrator)
    for spoken, run in itertools.groupby(story, lambda line: line.event is None):
        _, sentences, _, events, _ = zip(*run, strict=True)
        yield from filter(None, sentences if spoken else guide.retold(events, sentences))


def _typed(line: str, view: View) -> int:
    """A person may give just enough of a move's words to tell it from the rest."""
    legal, said = moves(view), plain(line)
    if said.isdigit():
        fitting = [
            action for number, action in enumerate(legal, 1) if str(number) == line.strip(".")
        ]
    else:
        fitting = [action for action, text in legal.items() if plain(text) == said][:1] or [
            action
            for action, text in legal.items()
            if said and {*said.split()} <= {*plain(text).split()}
        ]
    if len(fitting) > 1:
        numbers = ", ".join(str(list(legal).index(action) + 1) for action in fitting)
        raise InputError(f"that could be any of the moves {numbers}; give one number")
    if not fitting:
        raise InputError(f"that names no legal move; give a number from 1 to {len(legal)}")
    return fitting[0]


def _decide(session: Session) -> bool:
    """Ask until the person acts or cancels. False if they quit."""
    view = session.view()
    listed, say = menu(view) + "\nOr type cancel to take this action back." * session.can_cancel, ""
    pages = {
        "table": f"{view.text}\n\n{listed}",
        "rules": view.game.narrator.rules(),
        "help": HELP,
        "?": HELP,
        "": listed,
    }
    print(listed)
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
                print(_hint(session, rest.strip() or usual_agent(session.game)))
            elif line.lower() in CANCEL:
                session.cancel()
                print("Taken back.")
                return True
            elif word.lower() == "say:":
                if not session.can_talk:
                    raise InputError("there is no talk at this table, or with this move")
                say = rest
            else:
                session.act(Move(_typed(line, view), say))
                return True
        except InputError as error:
            print(f"Sorry, {error}.")


def _hint(session: Session, name: str) -> str:
    action, legal = session.hint(Player(name, resolve(name, session.game))), moves(session.view())
    return f"{name} would choose {list(legal).index(action) + 1}. {legal[action]}"
