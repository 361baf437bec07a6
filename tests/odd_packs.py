"""Packs that differ from the shipped ones in a few arbitrary values."""

import copy
import functools

from turncoat.core.packs import shipped_tables
from turncoat.core.registry import find_engine

NUMBERS = (0, 1, 2, 3, 4, 6, 8, 12, 20, 24, 40, 99, -1, -24)


def _leaves(node, path=()):
    if isinstance(node, dict | list):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if key not in ("source", "sources", "text", "format", "game", "revision"):
                yield from _leaves(value, (*path, key))
    else:
        yield path, node


@functools.cache
def shipped(name, revision=1):
    """The pack's tables, and where each of its values is."""
    engine = find_engine(name)
    document = shipped_tables(engine.pack, engine.pack_file, revision)
    return document, list(_leaves(document))


def changed(name, changes, revision=1):
    """The whole pack, with a new value at each of some paths."""
    document = copy.deepcopy(shipped(name, revision)[0])
    for (*path, last), value in changes:
        functools.reduce(lambda node, key: node[key], path, document)[last] = value
    return {**document, "complete": True}


def odd_change(name, random, revision=1):
    """A path, and another value of its kind: a number, or a word that is used under such a key."""
    leaves = shipped(name, revision)[1]
    section = random.choice(sorted({path[0] for path, _ in leaves}))
    path, value = random.choice([leaf for leaf in leaves if leaf[0][0] == section])
    if isinstance(value, bool):
        return path, not value
    if isinstance(value, int):
        return path, random.choice(NUMBERS)
    return path, random.choice([v for p, v in leaves if p[-1] == path[-1] and isinstance(v, str)])
