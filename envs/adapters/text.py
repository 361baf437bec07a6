"""The games as text, for language models."""

from collections.abc import Sequence
from typing import Any

from turncoat.agents.base import Agent
from turncoat.agents.language import prompts
from turncoat.agents.language.agent import ModelAgent, ThreadedModelAgent, check_recall
from turncoat.agents.language.calls import ModelUnavailable
from turncoat.agents.language.prompts import RECENT_EVENTS, Prompt, menu, moves
from turncoat.agents.language.replies import read_choice
from turncoat.agents.language.transcripts import Completion
from turncoat.agents.names import resolve
from turncoat.core.state import View
from turncoat.core.talk import Move
from turncoat.errors import InputError

__all__ = [
    "Completion",
    "ModelUnavailable",
    "TextAgent",
    "ThreadedTextAgent",
    "menu",
    "moves",
    "parse",
    "prompt",
]


def prompt(
    view: View,
    history: Sequence[str] | None = None,
    rules: bool = True,
    *,
    recall: int | None = RECENT_EVENTS,
) -> Prompt:
    """All that a model needs to choose a move: the rules, events, talk, the table and the menu.

    The result is a `str` whose attribute `prefix` is the rules, which never change.

    Args:
        history: The sentences to tell events from: the seat's own by default.
        rules: Whether to open with the summary of the rules. A chat needs it only once.
        recall: The least number of sentences to tell, or `None` for the whole game. All since the
            seat's last decision are told in any case.
    """
    check_recall(recall)
    known = prompts.past(view) if history is None else history
    events = prompts.window(known, prompts.news(view, warn=history is None), recall)
    question = prompts.asking_to_move(view, prompts.noted_moves(view)) * bool(view.legal_actions)
    return prompts.composed(view, events, question, rules)


def parse(reply: str, view: View) -> int:
    """The legal action that a reply names, by its number in the menu, its words or its name.

    What follows the last `Move:` counts; the manual has the grammar. A reply outside it raises
    an `InputError` that can be sent to the model. With a line `Say: ...`, the action is a `Move`.
    """
    if not (legal := view.legal_actions):
        raise InputError(f"seat {view.seat} has nothing to decide")
    names = [view.game.action_names[action] for action in legal]
    if isinstance(reply, str) and reply in names:
        return legal[names.index(reply)]
    lines = zip(prompts.noted_moves(view), names, strict=True)
    (place,), say = read_choice(reply, [(*prompts.forms_of(line), name) for line, name in lines])
    return Move(legal[place], say) if say else legal[place]


class TextAgent(ModelAgent):
    """Plays through any function from a prompt to a reply. It skips moves that are forced.

    Args:
        tries: How often to ask one question. Each new try says what was wrong with the last.
        fallback: An agent, or its name, that moves when no reply named a move. Without one, that
            raises an `InputError`, which in an evaluation forfeits the game.
        delegate: An agent, or its name, that does the chores. The model is then asked only about
            crisis cards, talk and exile, for at most 35 replies a seat in each game.
        recall: As for `prompt`. Events before a skipped move are told with the next question.
        retries: How often to repeat a call that raises. After that, its exception is raised.
            `ModelUnavailable` is raised at once, and stops an evaluation.
        pause: Seconds before the first repeat. Each later pause is twice as long, up to a minute.

    Attributes:
        calls: How often the model was called.
        failed: How many calls raised.
        unread: How many replies could not be parsed.
        fallbacks: How many questions were answered for the model.
    """

    _resolved: tuple[tuple[Any, Any, Agent], ...] = ()

    def _player(self, given: Any, game: Any) -> Agent | None:
        for spec, table, agent in self._resolved:
            if spec is given and table is game:
                return agent
        if given is None:
            return None
        self._resolved = (*self._resolved[-1:], (given, game, resolve(given, game)))
        return self._resolved[-1][2]


class ThreadedTextAgent(ThreadedModelAgent, TextAgent):
    """A `TextAgent` that plays many games at once in an evaluation, for a model behind a server.

    One instance serves all seats and games, so the model must be safe to call from several threads,
    and must remember nothing between calls. A move that fails forfeits its own game alone.

    Args:
        threads: The most calls in flight at once: 8 by default.
        settings: As for `TextAgent`.
    """
