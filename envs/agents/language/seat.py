"""One seat of one game, played in words: which of its decisions become questions for a model."""

import functools
from collections import deque
from collections.abc import Sequence

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.language import prompts
from turncoat.agents.language.calls import Answer, Question
from turncoat.agents.language.replies import Reading, read_choice
from turncoat.agents.language.transcripts import Moment
from turncoat.core.social import Choice, Social, Topic, social_of
from turncoat.core.spec import GameSpec
from turncoat.core.state import View, illegal_action
from turncoat.core.talk import Move
from turncoat.errors import InputError

MOST_DELEGATED_CALLS = 35
"""The replies that a seat with a delegate is asked for in one game."""


def check_delegation(game: GameSpec) -> None:
    if type(social_of(game.narrator)).topics is Social.topics:
        raise InputError(f"a delegate would make every move of {game.name}; leave it out")


def moment_of(view: View) -> Moment:
    return Moment(view.record.bot_seed, view.seat, view.record.decisions)


class TextSeat:
    """Call `next` until it gives an action, and `settle` each question that it gives instead.

    It calls no model itself, so an agent and an environment ask just the same questions.

    Attributes:
        step: The game's decisions before the last view that it was shown.
    """

    def __init__(self, delegate: Agent | None, tries: int, recall: int | None) -> None:
        self._delegate, self._tries, self._recall = delegate, tries, recall
        self.step = -1
        self._calls = self._untold = 0
        self._topics: list[Topic] = []
        self._asked = Topic("", "", (), ())
        self._settled: set[tuple[int, str]] = set()
        self._planned: deque[tuple[int, tuple[int, ...]]] = deque()
        self._answers: tuple[int, ...] = ()
        self._words: list[tuple[str, str]] = []

    @property
    def menu(self) -> list[str]:
        """The lines of the last question's menu."""
        return [choice.text for choice in self._asked.choices]

    def next(self, view: View, history: Sequence[str] | None = None) -> int | Question:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        if self.step != view.record.decisions:
            self.step, self._topics = view.record.decisions, self._topics_of(view)
            self._untold += prompts.news(view, warn=history is None)
        planned = self._planned_action(view)
        found = self._chore(view) if planned is None else planned
        if isinstance(found, Topic):
            self._asked = found
            return self._question(view, history)
        if not self._words:
            return found
        (sayings, replies), self._words = zip(*self._words, strict=True), []
        return Move(found, " ".join(sayings), "\n\n".join(replies))

    def settle(self, view: View, answer: Answer, fallback: Agent | None) -> None:
        """Take the model's choice, or else the fallback's. With neither, raise an `InputError`."""
        topic, calls = self._asked, answer.consultation.calls
        self._calls += len(calls)
        if answer.meaning is not None:
            chosen = [topic.choices[place] for place in answer.meaning.places]
            self._words.append((answer.meaning.say, calls[-1].reply))
        elif not calls:
            chosen = [topic.choices[0]]
        elif fallback is None:
            raise InputError(f"the model chose no move in {len(calls)} tries. {answer.complaint}")
        else:
            chosen = _chosen_by(fallback, view, topic)
            self._words.append(("", f"[Unread, so the fallback moved.]\n{calls[-1].reply}"))
        answer.consultation.fallback = answer.meaning is None
        self._settled.add((view.record.turns, topic.name))
        self._planned += [(view.record.turns, move) for choice in chosen for move in choice.moves]

    def _topics_of(self, view: View) -> list[Topic]:
        legal = view.legal_actions
        if self._delegate is not None:
            return social_of(view.game.narrator).topics(view.record, legal)
        lines = zip(prompts.noted_moves(view), legal, strict=True)
        choices = [Choice(line, ((action,),), "move") for line, action in lines]
        return [Topic(f"step {view.record.decisions}", "", choices, legal)] * (len(legal) > 1)

    def _planned_action(self, view: View) -> int | None:
        """The game may skip a move's question, or come between two moves and spoil the second."""
        answers, self._answers = self._answers, ()
        if answers and not self._topics and answers[0] in view.legal_actions:
            self._answers = answers[1:]
            return answers[0]
        offered = {move for each in self._topics for c in each.choices for move in c.moves}
        while self._planned:
            turn, move = self._planned[0]
            if turn == view.record.turns and not self._topics:
                break
            self._planned.popleft()
            if turn == view.record.turns and move in offered:
                self._answers = move[1:]
                return move[0]
        return None

    def _chore(self, view: View) -> int | Topic:
        """The delegate's action, unless it is time for a topic."""
        turn, topics = view.record.turns, self._topics
        waiting = [t for t in topics if len(t.choices) > 1 and (turn, t.name) not in self._settled]
        if self._delegate is None:
            return waiting[0] if waiting else view.legal_actions[0]
        cues = set(waiting[0].before if waiting else ())
        reserved = {action for topic in topics for action in _openings(topic)} - cues
        action = _among(self._delegate, view, set(view.legal_actions) - reserved)
        return waiting[0] if action in cues else action

    def _question(self, view: View, history: Sequence[str] | None) -> Question:
        topic, tries = self._asked, self._tries
        if self._delegate is not None:
            tries = min(tries, MOST_DELEGATED_CALLS - self._calls)
        known = prompts.past(view) if history is None else history
        events, self._untold = prompts.window(known, self._untold, self._recall), 0
        asking = f"{prompts.DELEGATED * (self._delegate is not None)}{topic.question}"
        several = len({choice.group for choice in topic.choices if choice.moves}) > 1
        question = prompts.asking_to_move(view, self.menu, asking, several)
        read = functools.partial(_read, topic, several)
        return Question(moment_of(view), prompts.composed(view, events, question), read, tries)


def _read(topic: Topic, several: bool, reply: str) -> Reading:
    reading = read_choice(reply, [prompts.forms_of(c.text) for c in topic.choices], several)
    groups: dict[str, int] = {}
    for place in reading.places:
        first = 0 if 0 in reading.places else groups.setdefault(topic.choices[place].group, place)
        if first != place:
            raise InputError(f"the moves {first + 1} and {place + 1} exclude each other")
    return reading


def _openings(topic: Topic) -> set[int]:
    return {move[0] for choice in topic.choices for move in choice.moves}


def _among(agent: Agent, view: View, allowed: set[int]) -> int:
    """An agent's action when it is shown only these. If it takes another, the first of them."""
    legal = view.legal_actions
    if (shown := [action for action in legal if action in allowed] or legal) != legal:
        view = View.from_bytes(view.game, view.to_bytes())
        view.action_mask = np.isin(np.arange(len(view.game.action_names)), shown).astype(np.int8)
    if (action := agent.act(view)) not in legal:
        raise illegal_action(view.game, view.record, action)
    return int(action) if action in shown else shown[0]


def _chosen_by(agent: Agent, view: View, topic: Topic) -> list[Choice]:
    """The one choice, or none, that begins as an agent would."""
    action = _among(agent, view, _openings(topic) | set(topic.before))
    fitting = [choice for choice in topic.choices if choice.moves and choice.moves[0][0] == action]
    if len(fitting) > 1:
        (state := view.sample_state(0)).step(action)
        if state.seat == view.seat and not state.done:
            move = action, agent.act(state.view())
            fitting = [choice for choice in fitting if choice.moves[0][:2] == move] or fitting
    return fitting[:1]
