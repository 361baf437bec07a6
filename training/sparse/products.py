"""The gradients of the products in `agents/networks/forward.py`, in the same layout."""

from turncoat.agents.networks.forward import CHUNK
from turncoat.agents.networks.sparse import Term
from turncoat.compiler.language import (
    clear,
    copy,
    entry,
    local,
    local_ints,
    lowest_bit,
    part,
    prefetch,
    without_lowest,
)
from turncoat.compiler.records import Array, i64
from turncoat.compiler.simd import LANES, Lanes, Total, add_scaled

SIGN_BIT = -(2**63)
BUCKET = CHUNK + 1
"""Room for a column's terms in one chunk. At a power of two, all would share a few cache sets."""


@entry
def add_first_gradient(
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    gradients: Array[Lanes],
    filled: Array[i64],
    buckets: Array[Term],
    gradient: Array[Lanes],
) -> None:
    """Add the rows' transpose times `gradients`. `filled` and `buckets` are room by column."""
    clear(filled)
    for row, start in enumerate(starts):
        ahead = min(row + 2, len(starts) - 1)
        prefetch(part(terms, starts[ahead], ends[ahead] - starts[ahead]))
        for term in part(terms, start, ends[row] - start):
            column, value = term.column, term.value
            count = filled[column]
            filled[column] = count + 1
            moved = buckets[column * BUCKET + count]
            moved.column, moved.value = row, value
    total, height = local(Total).lanes, len(filled) + 1
    for tile in range(len(gradients) // CHUNK):
        lines = part(gradients, tile * CHUNK, len(starts))
        for column, count in enumerate(filled):
            if count:
                copy(total, gradient[tile * height + column])
                for term in part(buckets, column * BUCKET, count):
                    add_scaled(total, term.value, lines[term.column])
                copy(gradient[tile * height + column], total)
        _add_lines(lines, gradient[(tile + 1) * height - 1])


@entry
def add_linear_gradient(
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    given: Array[Lanes],
    chunk: Array[Lanes],
    filled: Array[i64],
    buckets: Array[Term],
    gradient: Array[Lanes],
) -> None:
    """The same for any number of rows, whose gradients are `given` row by row."""
    tiles = len(chunk) // CHUNK
    for top in range(0, len(starts), CHUNK):
        rows = min(CHUNK, len(starts) - top)
        for row in range(rows):
            for tile in range(tiles):
                copy(chunk[tile * CHUNK + row], given[(top + row) * tiles + tile])
        some = part(starts, top, rows), part(ends, top, rows)
        add_first_gradient(some[0], some[1], terms, chunk, filled, buckets, gradient)


@entry
def add_later_gradient(
    rows: int, inputs: Array[Lanes], gradients: Array[Lanes], gradient: Array[Lanes]
) -> None:
    """Add the activations' transpose times `gradients`."""
    total, active, tiles = local(Total).lanes, local_ints(LANES), len(gradients) // CHUNK
    height = len(gradient) // tiles
    for source in range(len(inputs) // CHUNK):
        values = part(inputs, source * CHUNK, rows)
        clear(active)
        for row, line in enumerate(values):
            bit = 1 << row if row < CHUNK - 1 else SIGN_BIT
            for lane in range(LANES):
                active[lane] |= bit if line[lane] > 0 else 0
        for tile in range(tiles):
            lines = part(gradients, tile * CHUNK, rows)
            sums = part(gradient, tile * height + source * LANES, LANES)
            for lane, bits in enumerate(active):
                copy(total, sums[lane])
                while bits:
                    row = lowest_bit(bits)
                    add_scaled(total, values[row][lane], lines[row])
                    bits = without_lowest(bits)
                copy(sums[lane], total)
    for tile in range(tiles):
        _add_lines(part(gradients, tile * CHUNK, rows), gradient[(tile + 1) * height - 1])


@entry
def _add_lines(lines: Array[Lanes], sums: Lanes) -> None:
    total = local(Total).lanes
    copy(total, sums)
    for line in lines:
        add_scaled(total, 1.0, line)
    copy(sums, total)
