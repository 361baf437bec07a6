"""Free talk: words that go with an action. No rule and no observation reads them."""

import json
import operator
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from turncoat.core.social import social_of
from turncoat.core.spec import GameSpec
from turncoat.errors import InputError

LONGEST_SAYING = 200


class Move(int):
    """An action with words, which any agent may return and `State.step` takes.

        return Move(action, say="I gave two cans.", reasoning="They cannot check.")

    Attributes:
        say: For the whole table. It is made one line, and cut to 200 characters.
        reasoning: For the replay alone. No seat is shown it.
    """

    say: str
    reasoning: str

    def __new__(cls, action: int, say: str = "", reasoning: str = "") -> Self:
        if not (isinstance(say, str) and isinstance(reasoning, str)):
            raise InputError(f"a move's words are text, not {(say, reasoning)!r:.80}")
        move = super().__new__(cls, operator.index(action))
        line = " ".join(_printable(say).split())
        move.say = line if len(line) <= LONGEST_SAYING else f"{line[: LONGEST_SAYING - 1]}…"
        move.reasoning = "\n".join(map(_printable, reasoning.strip().splitlines()))
        return move


class Remark(NamedTuple):
    """The words that went with one decision. In a `View`, `reasoning` is always empty."""

    step: int
    round: int
    seat: int
    say: str
    reasoning: str = ""

    def quoted(self) -> str:
        """One line, in which nothing that was said can pass for the game's own words."""
        return f"Round {self.round}, player {self.seat}: {json.dumps(self.say, ensure_ascii=False)}"


def remarks_of(game: GameSpec, record: Any, action: int) -> tuple[Remark, ...]:
    """The words, if any, of an action that is about to be taken. A silent table hears none."""
    if not isinstance(action, Move):
        return ()
    social = social_of(game.narrator)
    words = action.say * social.talks, action.reasoning
    return (Remark(record.decisions, social.round(record), record.seat, *words),) * any(words)


def heard(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
    """What the table knows of these."""
    return tuple(remark._replace(reasoning="") for remark in remarks if remark.say)


def with_words(actions: Iterable[int], remarks: Iterable[Remark]) -> list[int]:
    """A game's actions from its deal on, with a `Move` for each that has a remark."""
    moves = list(actions)
    for remark in remarks:
        moves[remark.step] = Move(moves[remark.step], remark.say, remark.reasoning)
    return moves


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
