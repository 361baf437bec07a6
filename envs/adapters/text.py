"""The games as text, for language models and for people at a terminal."""

import difflib
import re
from collections.abc import Callable, Sequence

from turncoat.agents.base import Agent
from turncoat.core.state import View
from turncoat.errors import InputError

RECENT_EVENTS = 40
INSTRUCTION = 'Choose one move. You may reason first, but end with a line such as "Move: 1".'

_READ_AT_MOST = 4000
_MARKER = re.compile(r"\b(?:move|action|answer|choice)[\s\"'*_`]*(?:[:=]|\bis\b)\s*(?=(.*))", re.I)
_NUMBERED = re.compile(
    r"\W*?(?:(?:move|action|option|number)\s*#?)?(-?\d{1,9})(?:\W*$|\W+\D)", re.I
)
_NEGATIONS = {"not", "never", "don", "won", "cannot", "shouldn"}


def moves(view: View) -> dict[int, str]:
    """Each legal action, with what it means now. Menus number these from 1."""
    return {action: view.game.narrator.action(view.record, action) for action in view.legal_actions}


def menu(view: View) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(moves(view).values(), 1))


def prompt(view: View, history: Sequence[str] = (), rules: bool = True) -> str:
    """All that a model needs to choose a move.

    Args:
        history: `state.history(view.seat)`, of which the last sentences are told.
        rules: Whether to open with the summary of the rules. A chat needs it only once.
    """
    sections = {
        "Rules": view.game.narrator.rules() if rules else "",
        "Recent events": "\n".join([line for line in history if line][-RECENT_EVENTS:]),
        "The table": view.text,
        "Your legal moves": menu(view),
    }
    parts = [f"# {title}\n{body}" for title, body in sections.items() if body]
    return "\n\n".join([*parts, INSTRUCTION])


def parse(reply: str, view: View) -> int:
    """The legal action that a reply names, by its number in the menu, its words or its name.

    What follows the last `Move:` counts; without one, the last line, and then the whole reply.
    A reply that names no move, or several, raises an `InputError` that can be sent to the model.
    """
    legal = moves(view)
    if not legal:
        raise InputError(f"seat {view.seat} has nothing to decide")
    if not isinstance(reply, str):
        raise InputError(f"a reply should be text, not {type(reply).__name__}")
    text = reply.rpartition("</think>")[2].strip()[-_READ_AT_MOST:]
    last_line = text.rpartition("\n")[2]
    marked = _MARKER.findall(text)
    for words in [marked[-1] or last_line] if marked else [last_line, text]:
        found = _meanings(words, legal, view.game.action_names)
        if len(found) == 1:
            return found[0]
        if found:
            numbers = ", ".join(str(list(legal).index(action) + 1) for action in found)
            raise InputError(f"that could be any of the moves {numbers}; give one number")
    raise InputError(f"that names no legal move; give a number from 1 to {len(legal)}")


def _plain(text: str) -> str:
    return " ".join(re.findall(r"(?<!\w)-\d+|[^\W_]+", text.lower()))


def _meanings(words: str, legal: dict[int, str], names: Sequence[str]) -> list[int]:
    """The actions that fit, by the strictest test that any of them passes."""
    said = _plain(words)
    forms = {action: (_plain(text), _plain(names[action])) for action, text in legal.items()}
    if not said:
        return []
    if exact := [action for action in legal if said in forms[action]]:
        return exact[:1]
    if numbered := _NUMBERED.match(words):
        several = re.match(r"\W*\d+\s*(?:,|or|and)\s*\d", words)
        return [] if several else _numbered(int(numbered[1]), legal)
    quoted = {form: a for a in legal for form in forms[a] if f" {form} " in f" {said} "}
    longest = [
        form for form in quoted if not any(form in other for other in quoted.keys() - {form})
    ]
    if _NEGATIONS & set(said.split()) - set(" ".join(longest).split()):
        return []
    if longest:
        return sorted({quoted[form] for form in longest})
    if partial := [a for a in legal if set(said.split()) <= set(forms[a][0].split())]:
        return partial
    if chosen := re.search(r"\b(?:choose|pick|option|number|go with) (\d{1,9})$", said):
        return _numbered(int(chosen[1]), legal)
    return [action for action in legal if _misspelt(said, forms[action][0])]


def _numbered(number: int, legal: dict[int, str]) -> list[int]:
    return [list(legal)[number - 1]] if 1 <= number <= len(legal) else []


def _misspelt(said: str, meant: str) -> bool:
    """A slip in a number or a hex's name would be another move, so those must be right."""
    if re.findall(r"\S*\d\S*", said) != re.findall(r"\S*\d\S*", meant):
        return False
    return difflib.SequenceMatcher(None, said, meant).ratio() >= 0.88


class TextAgent(Agent):
    """Plays through any function from a prompt to a reply. It skips moves that are forced.

    Args:
        tries: How often to ask for one move. Each new try says what was wrong with the last.
        fallback: Moves when every try has failed. Without one, that raises an `InputError`.

    Attributes:
        unread: How many replies could not be parsed.
    """

    def __init__(
        self, model: Callable[[str], str], tries: int = 3, fallback: Agent | None = None
    ) -> None:
        if tries < 1:
            raise InputError(f"tries should be 1 or more, not {tries}")
        self.model, self.tries, self.fallback = model, tries, fallback
        self.unread = 0

    def act(self, view: View, history: Sequence[str] = ()) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        question, complaint = prompt(view, history), ""
        for _ in range(self.tries):
            reply = self.model(question + complaint)
            try:
                return parse(reply, view)
            except InputError as error:
                self.unread += 1
                complaint = f"\n\nYour last reply ended {str(reply)[-200:]!r}, but {error}."
        if self.fallback is None:
            raise InputError(f"the model chose no move in {self.tries} tries. {complaint.strip()}")
        return self.fallback.act(view)
