"""The contract between a game and everything else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from turncoat.compiler.language import entry, rule, splitmix
from turncoat.compiler.records import Array, Record, flag, i8, i16, i32
from turncoat.core.dice import Dice, scaled
from turncoat.core.events import Log
from turncoat.core.packs import Pack
from turncoat.drawing.scene import Scene
from turncoat.files.schema import Schema

MAX_PLAYERS = 5


class BaseState(Record):
    """The start of every game's state.

    A game sets `seat` and `done`, and counts the `turns` that have begun. `core` sets the rest.
    """

    dice: Dice
    bot_seed: i32
    decisions: i32
    turns: i16
    players: i8
    seat: i8
    done: flag
    forfeited: flag


class Role(IntEnum):
    LOYAL = 0
    TRAITOR = 1


S = TypeVar("S", bound=BaseState)
C = TypeVar("C", bound=Record)
Mask = Array[i8]

Bot = Callable[[S, C, Mask], int]
"""An `@entry` from the deciding seat's concealed state, the content and the mask to an action."""


@rule
def bot_random_bits(view: BaseState) -> int:
    """A bot's own 63 random bits, fixed by the game's seed and the moment."""
    return splitmix(splitmix(view.bot_seed, view.seat), view.decisions)


@rule
def bot_random(view: BaseState, count: int) -> int:
    """The same bits as a number from 0 to `count` - 1."""
    return scaled(bot_random_bits(view), count)


@entry
def always_plausible(state: BaseState, content: Record) -> float:
    return 1.0


class Options(Schema):
    """Base of each game's options."""

    players: int

    @property
    def cooperative(self) -> bool:
        """Whether all seats win or lose together."""
        return True

    @classmethod
    def as_stored(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options that a stored file meant. One that it predates may need an older default."""
        return dict(options)


class Narrator(Protocol):
    """Puts a game into words. It is handed concealed states, unless the whole truth is wanted."""

    def rules(self) -> str:
        """A summary of the rules under these options, enough to play by."""

    def text(self, view: Any, seat: int | None) -> str:
        """The table as `seat` sees it. With no seat, everything that `view` holds."""

    def action(self, view: Any, action: int) -> str:
        """What a legal action means right now."""

    def event(self, event: Any) -> str:
        """One sentence on what happened, from an `Event` or a `SeenEvent`."""


@dataclass(frozen=True, eq=False)
class StyledBot:
    """A baseline whose weights and switches are data. Users name it `BOT` or `BOT:STYLE`.

    Attributes:
        decide: An `@entry` like a `Bot`, with the style as a fourth argument.
        style: The style's record class.
        styles: The names of the shipped styles.
        read: Gives the style for a shipped one's name, for a file's `Path`, or for `None` the
            default. It raises `InputError` for a bad file.
    """

    decide: Callable[[Any, Any, Mask, Any], int]
    style: type[Record]
    styles: tuple[str, ...]
    read: Callable[[str | Path | None], Record]


class TrueState(NamedTuple):
    """A game's own layout for the vector that a critic sees.

    Attributes:
        record: A record of bytes, as `observations.py` describes.
        write: An `@entry` that fills a zeroed one, from the whole state and the content.
    """

    record: type[Record]
    write: Callable[[Any, Any, Any], None]


class SearchSettings(NamedTuple):
    """The settings of `search`.

    Attributes:
        budget: Simulated decisions for each real one, unless the user says otherwise.
        horizon: The turns after which a rollout ends, if the game has a value network.
        margin: The least gain in the chance to win for which a baseline is overruled.
        policy_budget: The `budget` on top of a policy, whose few likeliest moves alone are tried.
        policy_horizon: The `horizon` on top of a policy, whose own critic judges.
    """

    budget: int = 4000
    horizon: int = 2
    margin: float = 0.0
    policy_budget: int = 600
    policy_horizon: int = 1


@dataclass(frozen=True, eq=False)
class Engine(Generic[S, C]):
    """One game. The functions from `reset` to `summarise`, and the bots, are `@entry` rules.

    Attributes:
        name: As users type it, such as `dead-of-winter`.
        version: Raised whenever the observation or action layout changes.
        state: The state record. It holds no pointers, so its bytes are the whole game.
        content: The record of everything that never changes in play, options included.
        observation: A record of bytes, as `observations.py` describes.
        summary: A record of whole numbers that describe a finished game. Its `outcome` field
            indexes `outcomes`.
        outcomes: The ways in which a game can end.
        pack_file: The shipped content pack.
        build_content: Makes the content record from a validated pack and validated options.
            It raises `InputError` if they do not fit together.
        narrator: Makes a `Narrator` from the pack, the options and the content record.
        reset: Deals a game into a state that is zero but for its `BaseState` fields, and runs to
            the first decision.
        write_mask: Sets the deciding seat's legal actions to 1 in a zeroed mask. It is not called
            after the end.
        apply: Takes a legal action, then runs chance and automatic steps to the next decision.
        observe: Writes what a seat sees into a zeroed observation record.
        conceal: Blanks all that a seat cannot know, in place, so that two states which the seat
            cannot tell apart become the same bytes. `core` blanks the dice. The seat's mask and
            observation must not change. With `NOBODY` as the seat, only what is public stays.
        redeal: Fills a state concealed for a seat with a random deal that fits it, using its dice.
        reward: A seat's result in a finished game: 1 for a win and 0 for a loss.
        role: A seat's true `Role`.
        bots: The rule-based baselines by name. `core` adds `random`.
        traitor_options: The options that force a traitor, if the game can have one.
        effort: How `search` spends its time on this game.
        plausibility: An `@entry` that says, from 0 to 1, how well the roles in a redealt state fit
            what the deciding seat has seen players do. `search` samples deals in proportion.
        painter: Draws a `Game`'s state, concealed for a seat or whole for `None`, as a `Scene`.
            Without one, pictures show the narrator's text.
        styled_bots: Further baselines by name, whose styles users can copy and edit.
        true_state: What a critic sees. Without one, it sees the numbers of the state record.
        arrange: Sets up a position. From a `Game`, a copy of a state record and the user's changes
            by name, it changes the record, or raises `InputError`. The rules trust its result.
        targets: For each action that names something, its kind and the parts of the observation
            that describe it, as `targets.py` reads them.
    """

    name: str
    version: int
    state: type[S]
    content: type[C]
    observation: type[Record]
    summary: type[Record]
    action_names: tuple[str, ...]
    outcomes: tuple[str, ...]
    options: type[Options]
    pack: type[Pack]
    pack_file: Path
    build_content: Callable[[Any, Any], C]
    narrator: Callable[[Any, Any, C], Narrator]
    reset: Callable[[S, C, Log], None]
    write_mask: Callable[[S, C, Mask], None]
    apply: Callable[[S, C, Log, int], None]
    observe: Callable[[S, C, int, Any], None]
    conceal: Callable[[S, C, int], None]
    redeal: Callable[[S, C, int], None]
    reward: Callable[[S, C, int], float]
    role: Callable[[S, C, int], int]
    summarise: Callable[[S, C, Any], None]
    bots: Mapping[str, Bot[S, C]]
    traitor_options: Mapping[str, Any] = field(default_factory=dict)
    effort: SearchSettings = field(default_factory=SearchSettings)
    plausibility: Callable[[S, C], float] = always_plausible
    painter: Callable[[Any, S, int | None], Scene] | None = None
    styled_bots: Mapping[str, StyledBot] = field(default_factory=dict)
    true_state: TrueState | None = None
    arrange: Callable[[Any, S, Mapping[str, Any]], None] | None = None
    targets: Mapping[int, tuple[str, tuple[str, ...]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Every bot is handed the engine, and its rivals are looked up here.
        for name in ("bots", "styled_bots", "traitor_options", "targets"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))
