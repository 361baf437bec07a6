"""A game as a Gymnasium environment over strings, to train a language model by reinforcement."""

from collections import Counter
from typing import Any

import gymnasium

from turncoat.adapters.gymnasium_env import GymnasiumEnv
from turncoat.adapters.seating import ENDED_TOO_SOON, MOST_DEALS, Seating
from turncoat.agents.language import prompts
from turncoat.agents.language.agent import check_count, check_recall
from turncoat.agents.language.calls import Answer, Question
from turncoat.agents.language.seat import TextSeat, check_delegation
from turncoat.agents.language.transcripts import usage_of
from turncoat.agents.names import resolve
from turncoat.core.state import State
from turncoat.errors import InputError

_LONGEST_SAMPLE = 64
_Step = tuple[str, float, bool, bool, dict[str, Any]]


class AnyText(gymnasium.spaces.Text):
    """Every string. Its samples are short, and of letters and digits."""

    def __init__(self) -> None:
        super().__init__(_LONGEST_SAMPLE)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    @property
    def is_np_flattenable(self) -> bool:
        return False


class TextEnv(gymnasium.Env[str, str]):
    """An observation is a whole prompt, and an action is a reply. `text_env` has the settings.

    `info` holds `seat`, the menu's `moves`, why the last reply was `unread` if it was, and the
    episode's `usage`. The last one also holds `roles`, `rewards` and `summary`.
    """

    def __init__(
        self,
        seating: Seating,
        delegate: Any = None,
        tries: int = 3,
        recall: int | None = prompts.RECENT_EVENTS,
    ) -> None:
        check_count("tries", tries, 1)
        check_recall(recall)
        self.game, self._tries, self._recall = seating.game, tries, recall
        self._seating, self._table = seating, GymnasiumEnv(seating)
        self._delegate = None if delegate is None else resolve(delegate, self.game)
        if delegate is not None:
            check_delegation(self.game)
        self.observation_space, self.action_space = AnyText(), AnyText()
        self._answer: Answer | None = None

    @property
    def game_state(self) -> State:
        """The whole current game, hidden cards included."""
        return self._table.game_state

    @property
    def game_seed(self) -> int | None:
        """The seed for which `Game.new` deals the current game."""
        return self._table.game_seed

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Deal a game. One that ends before the caller is asked anything is dealt again."""
        self._answer = None
        for deal in range(MOST_DEALS):
            self._seat = self._table.reset(seed=None if deal else seed, options=options)[1]["seat"]
            self._usage: Counter[str] = Counter()
            self._seats = [
                TextSeat(self._delegate, self._tries, self._recall)
                for _ in range(self.game.players)
            ]
            self._play_on()
            if self._answer:
                super().reset(seed=None if seed is None else int(seed))
                prompt, *_, info = self._result("")
                return prompt, info
            if self.game_seed is None:
                raise InputError(ENDED_TOO_SOON)
        raise self._seating.no_deal_suits()

    def step(self, action: str) -> _Step:
        """An unread reply is asked for again, and the last of `tries` forfeits the game."""
        with self._table.lock:
            if (answer := self._answer) is None:
                raise InputError("no question is open: call reset()")
            if not isinstance(action, str):
                raise InputError(f'an action is a reply such as "Move: 1", not {action!r:.60}')
            answer.hear(action)
            if not answer.is_open:
                self._answer = None
                self._settle(answer)
                self._play_on()
            return self._result(answer.consultation.calls[-1].unread)

    def _settle(self, answer: Answer) -> None:
        state = self.game_state
        if answer.meaning is None and answer.consultation.calls:
            state.forfeit()
        else:
            self._seats[state.seat].settle(state.view(), answer, None)
        self._usage.update(usage_of([answer.consultation]))

    def _play_on(self) -> None:
        """To the next question, or to the end."""
        while not (state := self.game_state).done and self._answer is None:
            self._seat = state.seat
            step = self._seats[state.seat].next(state.view())
            if not isinstance(step, Question):
                self._table.step(step)
            elif step.tries:
                self._answer = Answer.to(step)
            else:
                self._settle(Answer.to(step))

    def _result(self, unread: str) -> _Step:
        state, seat, answer = self.game_state, self._seat, self._answer
        usage = self._usage.copy()
        usage.update(usage_of([answer.consultation] if answer else []))
        counts = {name: usage[name] for name in ("calls", "unread", "fallbacks")}
        moves = self._seats[seat].menu if answer else []
        info = {"seat": seat, "moves": moves, "unread": unread, "usage": counts}
        if answer:
            return answer.prompt, 0.0, False, False, info
        view = state.view(seat)
        events = prompts.window(prompts.past(view), prompts.news(view), self._recall)
        info |= {"roles": state.roles(), "rewards": state.rewards(), "summary": state.summary()}
        return prompts.composed(view, events, "", False), state.rewards()[seat], True, False, info
