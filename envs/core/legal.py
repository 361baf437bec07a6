"""A mask packed into bits, which is quicker to test and to draw from."""

import functools

from turncoat.compiler.language import count_bits, nonzero_bits, nth_bit, rule
from turncoat.compiler.records import Array, i64
from turncoat.core.dice import scaled
from turncoat.core.engine import Mask

WORD_BITS = 32


class Packing:
    """Rules for masks of one length. `words` of `WORD_BITS` bits hold one."""

    def __init__(self, actions: int) -> None:
        self.words = words = -(-actions // WORD_BITS)
        width = min(actions, WORD_BITS)

        @rule
        def pack(mask: Mask, legal: Array[i64]) -> None:
            for word in range(words):
                first = min(word * WORD_BITS, actions - width)
                legal[word] = nonzero_bits(mask, first, width) >> (word * WORD_BITS - first)

        @rule
        def allows(legal: Array[i64], action: int) -> bool:
            return (
                0 <= action < actions and legal[action // WORD_BITS] >> action % WORD_BITS & 1 == 1
            )

        @rule
        def options(legal: Array[i64]) -> int:
            count = 0
            for word in range(words):
                count += count_bits(legal[word])
            return count

        @rule
        def pick(legal: Array[i64], bits: int) -> int:
            """A legal action, chosen evenly by the result of `splitmix`; 0 if there is none."""
            count = options(legal)
            rank = scaled(bits, count)
            place = passed = running = 0
            for word in range(words - 1):
                running += count_bits(legal[word])
                place += running <= rank
                passed = running if running <= rank else passed
            return WORD_BITS * place + nth_bit(legal[place], rank - passed) if count else 0

        self.pack, self.allows, self.options, self.pick = pack, allows, options, pick


packing = functools.cache(Packing)
