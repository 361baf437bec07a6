"""Random numbers that live inside a game's state.

Each kind of chance draws from its own numbered stream, so two agents on one seed meet the same
luck of one kind however differently they use the others.
"""

from typing import Annotated

from turncoat.compiler.language import clear, rule, splitmix
from turncoat.compiler.records import Array, Record, i8, i32, i64

STREAMS = 12
SCRIPT_LENGTH = 30


class Dice(Record):
    seed: i64
    drawn: Annotated[Array[i32], STREAMS]
    scripted: i8
    script: Annotated[Array[i8], SCRIPT_LENGTH]


@rule
def reseed(dice: Dice, seed: int) -> None:
    clear(dice)
    dice.seed = seed


@rule
def scaled(bits: int, count: int) -> int:
    """Turn the result of `splitmix` into a number from 0 to `count` - 1."""
    return ((bits >> 23) * count) >> 40


@rule
def below(dice: Dice, stream: int, count: int) -> int:
    """A number from 0 to `count` - 1. Scripts do not affect it."""
    bits = splitmix(splitmix(dice.seed, stream), dice.drawn[stream])
    dice.drawn[stream] += 1
    return scaled(bits, count)


@rule
def roll(dice: Dice, stream: int, faces: int = 6) -> int:
    """A die's face, from 1 to `faces`: the next scripted one, if any is left."""
    if dice.scripted > 0:
        dice.scripted -= 1
        return dice.script[dice.scripted]
    return 1 + below(dice, stream, faces)


@rule
def shuffle(dice: Dice, stream: int, cards: Array[i8], count: int) -> None:
    """Shuffle the first `count` cards."""
    for last in range(count - 1, 0, -1):
        other = below(dice, stream, last + 1)
        cards[last], cards[other] = cards[other], cards[last]


def script(dice: Dice, *faces: int) -> None:
    """Make the next rolls show these faces, whatever their streams."""
    if len(faces) > SCRIPT_LENGTH:
        raise ValueError(f"a script holds at most {SCRIPT_LENGTH} rolls, not {len(faces)}")
    dice.scripted = len(faces)
    for place, face in enumerate(reversed(faces)):
        dice.script[place] = face
