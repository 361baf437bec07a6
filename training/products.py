"""Matrix products that skip zeros, which are most of an observation and half of a hidden layer.

Matrices are cut into *tiles* of `LANES` columns and rows into *chunks* of `CHUNK`, so that what a
product reads again and again stays in the processor's first cache. A layer's weights are, for each
tile of its outputs, a line for each input and then the bias. A chunk's activations are, for each
tile, a line for each row.

Each row is summed by itself, in the order of its columns, so a result never depends on the rest of
the batch. BLAS gives no such promise, and one changed rounding can change a game.
"""

from turncoat.core.lanes import LANES, Lanes, Total, add_scaled, keep_where_positive
from turncoat.core.records import Array, i64
from turncoat.core.rules import (
    clear,
    copy,
    entry,
    local,
    local_ints,
    lowest_bit,
    nonzero_bits,
    part,
    prefetch,
    without_lowest,
)
from turncoat.training.sparse import Term

CHUNK = 64
BUCKET = CHUNK + 1
"""Room for a column's terms in one chunk. At a power of two, all would share a few cache sets."""


@entry
def first_layer(
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    weights: Array[Lanes],
    rectify: bool,
    out: Array[Lanes],
) -> None:
    """Sparse rows times weights."""
    total, tiles = local(Total).lanes, len(out) // CHUNK
    height = len(weights) // tiles
    for tile in range(tiles):
        lines = part(weights, tile * height, height)
        for row, start in enumerate(starts):
            if tile == 0:
                ahead = min(row + 2, len(starts) - 1)
                prefetch(part(terms, starts[ahead], ends[ahead] - starts[ahead]))
            copy(total, lines[height - 1])
            for term in part(terms, start, ends[row] - start):
                add_scaled(total, term.value, lines[term.column])
            if rectify:
                keep_where_positive(total, total)
            copy(out[tile * CHUNK + row], total)


@entry
def later_layer(
    rows: int, inputs: Array[Lanes], weights: Array[Lanes], rectify: bool, out: Array[Lanes]
) -> None:
    """Activations times weights."""
    total, tiles, sources = local(Total).lanes, len(out) // CHUNK, len(inputs) // CHUNK
    height = len(weights) // tiles
    for tile in range(tiles):
        bias = weights[(tile + 1) * height - 1]
        for source in range(sources):
            lines = part(weights, tile * height + source * LANES, LANES)
            for row in range(rows):
                copy(total, out[tile * CHUNK + row] if source else bias)
                values = inputs[source * CHUNK + row]
                bits = nonzero_bits(values, 0, LANES)
                while bits:
                    lane = lowest_bit(bits)
                    add_scaled(total, values[lane], lines[lane])
                    bits = without_lowest(bits)
                if rectify and source == sources - 1:
                    keep_where_positive(total, total)
                copy(out[tile * CHUNK + row], total)


@entry
def add_first_gradient(
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    slopes: Array[Lanes],
    filled: Array[i64],
    buckets: Array[Term],
    gradient: Array[Lanes],
) -> None:
    """Add the rows' transpose times `slopes`. `filled` and `buckets` are room for each column."""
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
    for tile in range(len(slopes) // CHUNK):
        lines = part(slopes, tile * CHUNK, len(starts))
        for column, count in enumerate(filled):
            if count:
                copy(total, gradient[tile * height + column])
                for term in part(buckets, column * BUCKET, count):
                    add_scaled(total, term.value, lines[term.column])
                copy(gradient[tile * height + column], total)
        _add_lines(lines, gradient[(tile + 1) * height - 1])


@entry
def add_later_gradient(
    rows: int, inputs: Array[Lanes], slopes: Array[Lanes], gradient: Array[Lanes]
) -> None:
    """Add the activations' transpose times `slopes`."""
    total, active, tiles = local(Total).lanes, local_ints(LANES), len(slopes) // CHUNK
    height = len(gradient) // tiles
    for source in range(len(inputs) // CHUNK):
        values = part(inputs, source * CHUNK, rows)
        clear(active)
        for row, line in enumerate(values):
            for lane in range(LANES):
                active[lane] |= int(line[lane] > 0) << row
        for tile in range(tiles):
            lines = part(slopes, tile * CHUNK, rows)
            sums = part(gradient, tile * height + source * LANES, LANES)
            for lane, bits in enumerate(active):
                copy(total, sums[lane])
                while bits:
                    row = lowest_bit(bits)
                    add_scaled(total, values[row][lane], lines[row])
                    bits = without_lowest(bits)
                copy(sums[lane], total)
    for tile in range(tiles):
        _add_lines(part(slopes, tile * CHUNK, rows), gradient[(tile + 1) * height - 1])


@entry
def _add_lines(lines: Array[Lanes], sums: Lanes) -> None:
    total = local(Total).lanes
    copy(total, sums)
    for line in lines:
        add_scaled(total, 1.0, line)
    copy(sums, total)
