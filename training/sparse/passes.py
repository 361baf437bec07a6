"""Whole passes through a tower's layers, a chunk of rows at a time. `weights.py` runs them.

`widths` are the inputs' and then each layer's, and `lines` are those layers as in `products.py`. A
decision has few legal actions, so training keeps the last layer apart as a `head`, with a run of
lines for each output, and works out only the outputs that it needs.
"""

from turncoat.agents.networks.forward import CHUNK, later_layer, through_layers
from turncoat.agents.networks.sparse import Term
from turncoat.compiler.language import clear, copy, entry, local, part, rule
from turncoat.compiler.records import Array, f32, i32, i64
from turncoat.compiler.simd import LANES, Lanes, Total, add_scaled, dot, keep_where_positive
from turncoat.training.sparse.products import add_first_gradient, add_later_gradient


@entry
def forward(
    widths: Array[i64],
    lines: Array[Lanes],
    head: Array[Lanes],
    head_bias: Array[f32],
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    bounds: Array[i64],
    columns: Array[i32],
    activations: Array[Lanes],
    out: Array[f32],
) -> None:
    """The wanted outputs. Activations are kept for as many chunks as there is room for."""
    tiles, size = widths[len(widths) - 1] // LANES, _chunk_lines(widths)
    for top in range(0, len(starts), CHUNK):
        rows = min(CHUNK, len(starts) - top)
        chunk = part(activations, top // CHUNK * size % len(activations), size)
        some = part(starts, top, rows), part(ends, top, rows)
        through_layers(widths, lines, some[0], some[1], terms, True, chunk)
        last = part(chunk, size - tiles * CHUNK, tiles * CHUNK)
        for row in range(rows):
            for place in range(bounds[top + row], bounds[top + row + 1]):
                column = columns[place]
                total = head_bias[column]
                for tile in range(tiles):
                    total += dot(last[tile * CHUNK + row], head[column * tiles + tile])
                out[place - bounds[0]] = total


@entry
def score(
    widths: Array[i64],
    lines: Array[Lanes],
    head: Array[Lanes],
    head_bias: Array[f32],
    activations: Array[Lanes],
    scores: Array[f32],
    term_bounds: Array[i64],
    terms: Array[Term],
    bounds: Array[i64],
    columns: Array[i32],
    kept: int,
    count: int,
) -> None:
    """`forward` in play, for the `count` rows of a buffer that follow its first `kept`."""
    starts, ends = part(term_bounds, kept, count), part(term_bounds, kept + 1, count)
    own = part(bounds, kept, count + 1)
    forward(widths, lines, head, head_bias, starts, ends, terms, own, columns, activations, scores)


@rule
def _chunk_lines(widths: Array[i64]) -> int:
    count = 0
    for depth in range(1, len(widths)):
        count += widths[depth] // LANES * CHUNK
    return count


@entry
def _head_backward(
    head: Array[Lanes],
    bounds: Array[i64],
    columns: Array[i32],
    given: Array[f32],
    inputs: Array[Lanes],
    gradients: Array[Lanes],
    gradient: Array[Lanes],
) -> None:
    total, values, tiles = local(Total).lanes, local(Total).lanes, len(inputs) // CHUNK
    for row in range(len(bounds) - 1):
        for tile in range(tiles):
            clear(total)
            copy(values, inputs[tile * CHUNK + row])
            for place in range(bounds[row], bounds[row + 1]):
                line, factor = columns[place] * tiles + tile, given[place]
                add_scaled(total, factor, head[line])
                add_scaled(gradient[line], factor, values)
            keep_where_positive(total, values)
            copy(gradients[tile * CHUNK + row], total)


@entry
def _reverse(widths: Array[i64], lines: Array[Lanes], reverse: Array[Lanes]) -> None:
    """Write the layers after the first, last first, transposed and with no bias."""
    left, used = len(lines), 0
    for depth in range(len(widths) - 1, 1, -1):
        inputs, outputs = widths[depth - 1], widths[depth]
        left -= outputs // LANES * (inputs + 1)
        for source in range(inputs // LANES):
            for tile in range(outputs // LANES):
                block = part(lines, left + tile * (inputs + 1) + source * LANES, LANES)
                for lane in range(LANES):
                    for row in range(LANES):
                        reverse[used + lane][row] = block[row][lane]
                used += LANES
            clear(reverse[used])
            used += 1


@entry
def backward(
    widths: Array[i64],
    lines: Array[Lanes],
    head: Array[Lanes],
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    bounds: Array[i64],
    columns: Array[i32],
    activations: Array[Lanes],
    given: Array[f32],
    reverse: Array[Lanes],
    gradients: Array[Lanes],
    filled: Array[i64],
    buckets: Array[Term],
    gradient: Array[Lanes],
    head_gradient: Array[Lanes],
    bias_gradient: Array[f32],
) -> None:
    """Add up the gradients, from the outputs' as `given` and all the activations of `forward`."""
    _reverse(widths, lines, reverse)
    for place, column in enumerate(columns):
        bias_gradient[column] += given[place]
    for top in range(0, len(starts), CHUNK):
        rows = min(CHUNK, len(starts) - top)
        chunk = part(activations, top // CHUNK * len(gradients), len(gradients))
        size = widths[len(widths) - 1] // LANES * CHUNK
        at, used, left = len(gradients) - size, 0, len(gradient)
        above, index = part(gradients, at, size), part(bounds, top, rows + 1)
        _head_backward(head, index, columns, given, part(chunk, at, size), above, head_gradient)
        for depth in range(len(widths) - 1, 1, -1):
            inputs, outputs = widths[depth - 1], widths[depth]
            size, count = inputs // LANES * CHUNK, outputs // LANES * (inputs + 1)
            at, left = at - size, left - count
            values, below = part(chunk, at, size), part(gradients, at, size)
            add_later_gradient(rows, values, above, part(gradient, left, count))
            weights = part(reverse, used, inputs // LANES * (outputs + 1))
            later_layer(rows, above, weights, False, below)
            for line in range(size):
                keep_where_positive(below[line], values[line])
            above, used = below, used + len(weights)
        some = part(starts, top, rows), part(ends, top, rows)
        add_first_gradient(some[0], some[1], terms, above, filled, buckets, part(gradient, 0, left))


@entry
def fold(lines: Array[Lanes], shift: Array[f32], gain: Array[f32]) -> None:
    """Make a first layer do for `x` what it did for `(x + shift) * gain`."""
    line, width = local(Total).lanes, len(gain)
    for top in range(0, len(lines), width + 1):
        for column in range(width):
            clear(line)
            add_scaled(line, gain[column], lines[top + column])
            add_scaled(lines[top + width], shift[column], line)
            copy(lines[top + column], line)


@entry
def unfold(gradient: Array[Lanes], shift: Array[f32], gain: Array[f32]) -> None:
    """Turn the gradient of a folded layer into that of its original."""
    line, width = local(Total).lanes, len(gain)
    for top in range(0, len(gradient), width + 1):
        for column in range(width):
            clear(line)
            add_scaled(line, gain[column], gradient[top + column])
            add_scaled(line, gain[column] * shift[column], gradient[top + width])
            copy(gradient[top + column], line)
