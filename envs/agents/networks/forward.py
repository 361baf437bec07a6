"""Matrix products that skip zeros, which are most of an observation and half of a hidden layer.

Matrices are cut into *tiles* of `LANES` columns and rows into *chunks* of `CHUNK`, so that what a
product reads again and again stays in the processor's first cache. A layer's weights are, for each
tile of its outputs, a line for each input and then the bias. A chunk's activations are, for each
tile, a line for each row.

Each row is summed by itself, in the order of its columns, so a result never depends on the rest of
the batch. BLAS gives no such promise, and one changed rounding can change a game.
"""

from turncoat.agents.networks.sparse import Term
from turncoat.compiler.language import (
    copy,
    entry,
    local,
    lowest_bit,
    nonzero_bits,
    part,
    prefetch,
    without_lowest,
)
from turncoat.compiler.records import Array, i64
from turncoat.compiler.simd import LANES, Lanes, Total, add_scaled, keep_where_positive

CHUNK = 64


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
def through_layers(
    widths: Array[i64],
    lines: Array[Lanes],
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    rectify_last: bool,
    activations: Array[Lanes],
) -> None:
    used = written = 0
    for depth in range(1, len(widths)):
        tiles, rectify = widths[depth] // LANES, rectify_last or depth < len(widths) - 1
        weights = part(lines, used, tiles * (widths[depth - 1] + 1))
        out = part(activations, written, tiles * CHUNK)
        if depth == 1:
            first_layer(starts, ends, terms, weights, rectify, out)
        else:
            size = widths[depth - 1] // LANES * CHUNK
            later_layer(len(starts), part(activations, written - size, size), weights, rectify, out)
        used, written = used + len(weights), written + len(out)


@entry
def all_outputs(
    widths: Array[i64],
    lines: Array[Lanes],
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    activations: Array[Lanes],
    out: Array[Lanes],
) -> None:
    """All that the last layer gives, with no ReLU."""
    tiles = widths[len(widths) - 1] // LANES
    last = part(activations, len(activations) - tiles * CHUNK, tiles * CHUNK)
    for top in range(0, len(starts), CHUNK):
        rows = min(CHUNK, len(starts) - top)
        some = part(starts, top, rows), part(ends, top, rows)
        through_layers(widths, lines, some[0], some[1], terms, False, activations)
        for row in range(rows):
            for tile in range(tiles):
                copy(out[(top + row) * tiles + tile], last[tile * CHUNK + row])
