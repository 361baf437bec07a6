"""The games as text, for language models and for people at a terminal."""

import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from turncoat.adapters.model_calls import LONGEST_PAUSE, Answer, Caller, Prompt, Question
from turncoat.adapters.replies import ReplyReader
from turncoat.agents.base import Agent
from turncoat.agents.names import resolve
from turncoat.core.state import View, is_whole
from turncoat.errors import InputError

RECENT_EVENTS = 40
# It shows no number, since small models copy it, and a copy must not read as a move.
INSTRUCTION = 'Choose one move. You may reason first, but end with "Move:" and its number.'

_MOST_THREADS = 1000
_GAMES_FOR_EACH_THREAD = 4


def moves(view: View) -> dict[int, str]:
    """Each legal action, with what it means now. Menus number these from 1."""
    return {action: view.game.narrator.action(view.record, action) for action in view.legal_actions}


def menu(view: View) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(moves(view).values(), 1))


def prompt(
    view: View,
    history: Sequence[str] | None = None,
    rules: bool = True,
    *,
    recall: int | None = RECENT_EVENTS,
) -> Prompt:
    """All that a model needs to choose a move: the rules, events, the table and the menu.

    The result is a `str` whose attribute `prefix` is the rules, which never change.

    Args:
        history: The sentences to tell events from: `view.history` by default.
        rules: Whether to open with the summary of the rules. A chat needs it only once.
        recall: The least number of sentences to tell, or `None` for the whole game. All since the
            seat's last decision are told in any case.
    """
    _check_recall(recall)
    known, new = _past(view, warn=history is None)
    return _prompt(view, _window(known if history is None else history, new, recall), rules)


def parse(reply: str, view: View) -> int:
    """The legal action that a reply names, by its number in the menu, its words or its name.

    What follows the last `Move:` counts; without one, the last line, and then the whole reply.
    A reply that names no move, or several, raises an `InputError` that can be sent to the model.
    """
    return _reader(view).action(reply)


class TextAgent(Agent):
    """Plays through any function from a prompt to a reply. It skips moves that are forced.

    Args:
        tries: How often to ask for one move. Each new try says what was wrong with the last.
        fallback: An agent, or its name, that moves when no reply named a move. Without one, that
            raises an `InputError`, which in an evaluation forfeits the game.
        recall: As for `prompt`. Events before a skipped move are told with the next question.
        retries: How often to repeat a call that raises. After that, its exception is raised.
        pause: Seconds before the first repeat. Each later pause is twice as long, up to a minute.

    Attributes:
        calls: How often the model was called.
        failed: How many calls raised.
        unread: How many replies could not be parsed.
        fallbacks: How many moves the fallback made.
    """

    def __init__(
        self,
        model: Callable[[str], str],
        tries: int = 3,
        fallback: Agent | str | None = None,
        *,
        recall: int | None = RECENT_EVENTS,
        retries: int = 4,
        pause: float = 0.5,
    ) -> None:
        if not callable(model):
            raise InputError(f"a model is a function from a prompt to a reply, not {model!r:.60}")
        _check_count("tries", tries, 1)
        _check_count("retries", retries, 0)
        _check_recall(recall)
        if not (isinstance(pause, int | float) and 0 <= pause <= LONGEST_PAUSE):
            raise InputError(f"pause should be 0 to {LONGEST_PAUSE:g} seconds, not {pause!r}")
        self.model, self.tries, self.fallback = model, tries, fallback
        self.recall, self.retries, self.pause = recall, retries, float(pause)
        self.calls = self.failed = self.unread = self.fallbacks = 0
        self._untold: dict[tuple[int, int, int], int] = {}
        self._named: tuple[Any, Agent] | None = None

    def act(self, view: View, history: Sequence[str] | None = None) -> int:
        question = self._question(view, history)
        if question is None:
            return view.legal_actions[0]
        return self._move(view, self._caller().ask(question, threading.Event()))

    def _caller(self) -> Caller:
        return Caller(self.model, self.tries, self.retries, self.pause)

    def _question(self, view: View, history: Sequence[str] | None = None) -> Question | None:
        """None for a forced move, whose new events are counted towards the seat's next question."""
        reader = _reader(view)
        self._fallback(view)  # A wrong name is refused before any call is paid for.
        known, new = _past(view, warn=history is None)
        place = view.record.bot_seed, view.seat
        new += self._untold.pop((*place, len(known) - new), 0)
        if len(view.legal_actions) == 1:
            self._untold[*place, len(known)] = new
            return None
        told = _window(known if history is None else history, new, self.recall)
        return Question(_prompt(view, told, rules=True), reader)

    def _move(self, view: View, answer: Answer) -> int:
        self.calls += answer.calls
        self.failed += answer.failed
        self.unread += answer.unread
        if answer.error is not None:
            raise answer.error
        if answer.action is not None:
            return answer.action
        if (fallback := self._fallback(view)) is None:
            raise InputError(f"the model chose no move in {self.tries} tries. {answer.complaint}")
        self.fallbacks += 1
        return fallback.act(view)

    def _fallback(self, view: View) -> Agent | None:
        if not isinstance(self.fallback, str):
            return self.fallback
        game: Any = view.game
        if self._named is None or self._named[0] != (self.fallback, game):
            self._named = (self.fallback, game), resolve(self.fallback, game)
        return self._named[1]


class ThreadedTextAgent(TextAgent):
    """A `TextAgent` that plays many games at once in an evaluation, for a model behind a server.

    One instance serves all seats and games, so the model must be safe to call from several threads,
    and must remember nothing between calls. A move that fails forfeits its own game alone.

    Args:
        threads: The most calls in flight at once.
        settings: As for `TextAgent`.
    """

    def __init__(self, model: Callable[[str], str], *, threads: int = 8, **settings: Any) -> None:
        super().__init__(model, **settings)
        _check_count("threads", threads, 1)
        if threads > _MOST_THREADS:
            raise InputError(f"threads should be at most {_MOST_THREADS}, not {threads}")
        self.threads = threads

    @property
    def batch_size(self) -> int:
        """More games than threads, since some are over or have a forced move."""
        return _GAMES_FOR_EACH_THREAD * self.threads

    def act_batch(self, views: Iterable[View]) -> list[int | Exception]:
        """An action for each view, or the exception that `act` would have raised."""
        rows = [(view, self._question(view)) for view in views]
        questions = [question for _, question in rows if question]
        answers = iter(self._caller().ask_all(questions, self.threads))
        actions: list[int | Exception] = []
        for view, question in rows:
            answer = next(answers) if question else Answer(view.legal_actions[0])
            try:
                actions.append(self._move(view, answer))
            except Exception as error:
                actions.append(error)
            except SystemExit as error:
                actions.append(InputError(f"the model tried to end the program: {error!r}"))
        return actions


def _reader(view: View) -> ReplyReader:
    if not view.legal_actions:
        raise InputError(f"seat {view.seat} has nothing to decide")
    return ReplyReader(moves(view), view.game.action_names, view.text)


def _past(view: View, warn: bool) -> tuple[Sequence[str], int]:
    """The seat's history, and how many of its sentences are new since its last decision."""
    try:
        return view.history, len(view.events)
    except InputError as error:
        if warn:
            warnings.warn(f"the model is told no events: {error}", stacklevel=3)
        return (), 0


def _window(history: Sequence[str], new: int, recall: int | None) -> list[str]:
    """Its start moves `recall` sentences at a time, so that prompts in a row share their start."""
    told = [line for line in history if line]
    if recall is None:
        return told
    fresh = sum(map(bool, history[max(len(history) - new, 0) :]))
    start = max(len(told) - max(fresh, recall), 0)
    return told[start - start % max(recall, 1) :]


def _prompt(view: View, events: Sequence[str], rules: bool) -> Prompt:
    sections = {
        "Recent events": "\n".join(events),
        "The table": view.text,
        "Your legal moves": menu(view),
    }
    parts = [f"# {title}\n{body}" for title, body in sections.items() if body]
    summary = view.game.narrator.rules() if rules else ""
    return Prompt.of(summary and f"# Rules\n{summary}\n\n", "\n\n".join([*parts, INSTRUCTION]))


def _check_recall(recall: int | None) -> None:
    if recall is not None:
        _check_count("recall", recall, 0)


def _check_count(name: str, count: int, least: int) -> None:
    if not (is_whole(count) and count >= least):
        raise InputError(f"{name} should be a whole number, {least} or more, not {count!r}")
