"""What a game can tell a person beyond its narration. Any of it may be left out."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from turncoat.core.events import Event, SeenEvent


class Check(NamedTuple):
    """One condition of an objective. `met` is `None` while nobody can know."""

    text: str
    progress: str
    met: bool | None


class Objective(NamedTuple):
    """Conditions that must all hold."""

    title: str
    checks: Sequence[Check]
    note: str = ""


class MoveLabel(NamedTuple):
    """How a legal action is listed.

    Attributes:
        group: The heading that like moves share.
        key: The letter that leads to the group: any but `h`, which asks for a hint. `e` is for
            ending the turn, and its group is always kept in view.
        text: What tells the move from the rest of its group. If empty, its whole meaning is shown.
        note: What is worth knowing before choosing it, such as its odds.
        order: Moves are listed by this, the lowest first.
        detail: More of its meaning, shown faintly beside `text` and never beside the whole.
    """

    group: str = ""
    key: str = ""
    text: str = ""
    note: str = ""
    order: int = 0
    detail: str = ""


class Misdeed(NamedTuple):
    """Something that the deciding seat did against the table. `kind` is a word such as `lie`."""

    kind: str
    text: str


class Fact(NamedTuple):
    """A sentence that sums up some events, and the seat that it is about, or `NOBODY`."""

    seat: int
    text: str


class Guide:
    """A base for a `Narrator`, whose methods the page and the terminal use where there is one.

    A `view` is concealed for the person's seat, unless the whole truth is wanted.

    Attributes:
        title: The game's name in print.
        blurb: One sentence on what it is about.
        traitor: What it calls the traitor's role.
        no_misdeeds: What is said at the end if `misdeed` found none.
        shortcuts: Actions that only ask "which?", so that a piece on the table can answer at once.
    """

    title = ""
    blurb = ""
    traitor = "traitor"
    no_misdeeds = ""
    shortcuts: tuple[int, ...] = ()

    def choices(self, option: str) -> dict[Any, str]:
        """What each value of an option means. For an option that takes a name, also which exist."""
        return {}

    def baselines(self) -> dict[str, str]:
        """A sentence on each of the game's own bots and styles, by the name that users type."""
        return {}

    def idle_options(self) -> dict[str, str]:
        """The options that have no effect beside the others chosen, each with the reason."""
        return {}

    def objectives(self, view: Any, seat: int) -> list[Objective]:
        """What a seat is trying to do, and how near it is."""
        return []

    def to_do(self, view: Any, seat: int) -> list[Check]:
        """What a seat still lacks in order to win. By default, that is of its last objective."""
        last = self.objectives(view, seat)[-1:]
        return [check for objective in last for check in objective.checks if not check.met]

    def verdict(self, state: Any, seat: int) -> str:
        """Why a seat won or lost a finished game."""
        return ""

    def status(self, view: Any, seat: int) -> list[str]:
        """What a seat must have in view at every decision, such as its life or a ban."""
        return []

    def on_turn(self, view: Any) -> int:
        """Whose turn it is, which need not be who decides."""
        return int(view.seat)

    def skipped(self, state: Any, action: int, seats: int) -> Iterator[tuple[Any, int]]:
        """The questions with one answer that the rules pass over, but these seats should be put.

        Each is the state in which it is asked, and how many of the action's events come before it.
        """
        return iter(())

    def label(self, view: Any, action: int) -> MoveLabel:
        return MoveLabel()

    def can_cancel(self, after: Any, events: Sequence[Event]) -> bool:
        """Whether a step left an action half made, and told its player nothing.

        It is asked only if no dice were drawn and the same seat decides again.
        """
        return False

    def misdeed(self, before: Any, after: Any, events: Sequence[Event]) -> Misdeed | None:
        """What one step did against the table, judged on the whole truth."""
        return None

    def retold(self, events: Sequence[SeenEvent], sentences: Sequence[str]) -> Sequence[str]:
        """A line for each event, for a reader of text: empty if merged, or not worth telling."""
        return sentences

    def is_notable(self, event: Event) -> bool:
        """Whether an event stands out in the story of a game."""
        return False

    def recap(self, view: Any, events: Sequence[SeenEvent]) -> list[Fact]:
        """What mattered in some events, briefly. `view` is from after the last of them."""
        return []

    def losses(self, events: Sequence[SeenEvent]) -> list[Fact]:
        """Who died or was put out in a game, and how."""
        return []


def guide_of(narrator: object) -> Guide:
    return narrator if isinstance(narrator, Guide) else Guide()
