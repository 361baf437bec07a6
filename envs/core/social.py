"""What a game with hidden roles can tell of its claims, suspicions and votes. All is optional."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from turncoat.core.events import Event


class Deed(NamedTuple):
    """Something that the deciding seat said or did, beside the truth of it.

    Attributes:
        kind: A word such as `claim` or `ballot`.
        said: What the table heard or saw.
        truth: What was so.
        lie: Whether it stated as a fact what its seat knew to be false.
        harmful: Whether it worked against the loyal side, on purpose or not.
        target: The seat that it was about.
        stated: The number that was said.
        actual: The true number.
    """

    kind: str
    said: str
    truth: str
    lie: bool = False
    harmful: bool = False
    target: int | None = None
    stated: int | None = None
    actual: int | None = None


class Choice(NamedTuple):
    """One line of a topic's menu.

    Attributes:
        moves: What choosing it does. Each move is an action, then its answers to any questions.
        group: Of the choices that share a group, at most one may be taken.
    """

    text: str
    moves: tuple[tuple[int, ...], ...] = ()
    group: str = ""


class Topic(NamedTuple):
    """A question that a seat answers itself, once a turn, though a delegate does its chores.

    Attributes:
        choices: The first is the most passive, and is never taken with another.
        before: It is asked as soon as the delegate would take one of these actions.
    """

    name: str
    question: str
    choices: Sequence[Choice]
    before: Collection[int]


class Social:
    """A base for a `Narrator`, for `--conduct`, `deduce`, `delegate` and free talk.

    Attributes:
        traitors: The agents that `deduce` records as traitors. The first plays loyal seats too.
    """

    traitors: Sequence[str] = ()

    @property
    def talks(self) -> bool:
        """Whether players may speak freely."""
        return True

    def round(self, view: Any) -> int:
        """The round in play, which is 0 before the first. By default, each turn is one."""
        return view.turns

    def deeds(self, before: Any, action: int, events: Sequence[Event]) -> list[Deed]:
        """What one step said or did in public life, judged on the whole state before it."""
        return []

    def suspicion(self, view: Any, seat: int, bot: str, style: Any) -> Sequence[float] | None:
        """Each seat's chance of being a traitor, to a baseline in `seat`, if it has a belief."""
        return None

    def knows_roles(self, view: Any) -> bool:
        """Whether everyone has been shown who the traitors are, so that none is left to deduce."""
        return view.done

    def topics(self, view: Any, legal: Sequence[int]) -> list[Topic]:
        """The topics that this decision touches, in the order of asking. A chore has none."""
        return []


def social_of(narrator: object) -> Social:
    return narrator if isinstance(narrator, Social) else Social()
