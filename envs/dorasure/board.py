"""The hex map: its drawing, who borders whom, and where a roll of the move dice can lead.

Hexes are numbered row by row from the top left, and a set of hexes is an integer with one bit for
each. Every second row is drawn half a hex to the right:

    0 1 2
     3 4 5      4 borders 1, 2, 3, 5, 7 and 8
    6 7 8
"""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

MAX_HEXES = 63
MAX_MOVE = 6
SITES = 5


class Terrain(IntEnum):
    NOTHING = 0
    MOUNTAIN = 1
    TOWN = 2
    VILLAGE = 3
    ROAD = 4
    PLAINS = 5
    FOREST = 6


SITE_SYMBOLS = "12345"
SYMBOLS = {
    "-": Terrain.NOTHING,
    "^": Terrain.MOUNTAIN,
    "T": Terrain.TOWN,
    "V": Terrain.VILLAGE,
    "B": Terrain.VILLAGE,
    "=": Terrain.ROAD,
    ".": Terrain.PLAINS,
    "f": Terrain.FOREST,
} | dict.fromkeys(SITE_SYMBOLS, Terrain.MOUNTAIN)

# D8: the least die that enters each terrain.
ROAD_DIE, PLAINS_DIE, FOREST_DIE = 2, 3, 5
LEAST_DIE: Mapping[Terrain, int] = {
    Terrain.TOWN: ROAD_DIE,
    Terrain.VILLAGE: ROAD_DIE,
    Terrain.ROAD: ROAD_DIE,
    Terrain.PLAINS: PLAINS_DIE,
    Terrain.FOREST: FOREST_DIE,
}

ROLLS = [dice for dice in itertools.product(range(MAX_MOVE + 1), repeat=3) if sum(dice) <= MAX_MOVE]
"""Every move roll, as its numbers of dice that are good for road only, up to plains, and any."""


def code_of(dice: Iterable[int]) -> int:
    """One of `ROLLS` as an octal number, so that a roll's code is the sum of its dice's."""
    return sum(count << 3 * kind for kind, count in enumerate(dice))


FACE_CODES = sum(
    code_of((ROAD_DIE <= face < PLAINS_DIE, PLAINS_DIE <= face < FOREST_DIE, face >= FOREST_DIE))
    << 8 * face
    for face in range(7)
)
"""A byte for each face of a die, with its code."""

ROLL_NUMBER = np.zeros(8**3, np.int64)
ROLL_NUMBER[[code_of(dice) for dice in ROLLS]] = range(len(ROLLS))
"""The place in `ROLLS` of each code."""


def bit_set(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def members(hexes: int) -> list[int]:
    return [place for place in range(MAX_HEXES) if hexes >> place & 1]


@dataclass(frozen=True)
class Board:
    """A map, as one symbol for each hex."""

    symbols: str
    width: int

    @classmethod
    def parse(cls, drawing: Iterable[str]) -> "Board":
        """Read rows of symbols, or raise a `ValueError` that says what is wrong with them."""
        rows = ["".join(row.split()) for row in drawing]
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise ValueError(
                    f"row {number} has {len(row)} hexes but row 1 has {len(rows[0])}; "
                    "fill short rows with -"
                )
            for symbol in row:
                if symbol not in SYMBOLS:
                    known = " ".join(SYMBOLS)
                    raise ValueError(f"row {number} has the symbol {symbol!r}; choose from {known}")
        symbols = "".join(rows)
        if len(symbols) > MAX_HEXES:
            raise ValueError(f"the map has {len(symbols)} hexes; the limit is {MAX_HEXES}")
        for symbol in "TB" + SITE_SYMBOLS:
            if symbols.count(symbol) != 1:
                raise ValueError(f"the map needs exactly one {symbol}, not {symbols.count(symbol)}")
        board = cls(symbols, len(rows[0]))
        for symbol, site in zip(SITE_SYMBOLS, board.sites, strict=True):
            if board.steps_to(board.posts(site))[board.town] == MAX_HEXES:
                raise ValueError(
                    f"quest site {symbol} is out of reach; give it a neighbour that is plains, "
                    "forest or a village other than B, with a path from the Town"
                )
        return board

    @property
    def town(self) -> int:
        return self.symbols.index("T")

    @property
    def belk(self) -> int:
        return self.symbols.index("B")

    @property
    def sites(self) -> list[int]:
        return [self.symbols.index(symbol) for symbol in SITE_SYMBOLS]

    @cached_property
    def terrain(self) -> list[Terrain]:
        return [SYMBOLS[symbol] for symbol in self.symbols]

    @cached_property
    def distance(self) -> np.ndarray:
        """The distance between each two hexes, as the dragon flies."""
        row, column = np.divmod(np.arange(len(self.symbols)), self.width)
        slant = column - row // 2
        down, across = row[:, None] - row, slant[:, None] - slant
        return np.asarray((abs(down) + abs(across) + abs(down + across)) // 2)

    def open_to(self, die: int) -> np.ndarray:
        """For each hex, whether a die with this face can enter it."""
        return np.array([LEAST_DIE.get(terrain, 7) <= die for terrain in self.terrain])

    def posts(self, site: int) -> np.ndarray:
        """For each hex, whether a hero there can always act on the quest at the hex `site`."""
        busy = np.array([symbol not in "=B" for symbol in self.symbols])
        return np.asarray((self.distance[site] == 1) & self.open_to(6) & busy)

    def steps_to(self, goals: np.ndarray) -> np.ndarray:
        """The fewest steps from each hex to one of the goals, or `MAX_HEXES` with no path."""
        steps = np.full(len(self.symbols), MAX_HEXES)
        passable, edge = self.open_to(6), goals
        for count in range(MAX_HEXES):
            steps[edge] = count
            edge = (self.distance[edge] == 1).any(axis=0) & passable & (steps == MAX_HEXES)
            if not edge.any():
                break
        return steps

    @cached_property
    def reach(self) -> tuple[np.ndarray, np.ndarray]:
        """D8: whether each of `ROLLS` leads from one hex to another; and through a forest."""
        size = len(self.symbols)
        steps = [
            ((self.distance == 1) & self.open_to(die)).astype(np.float32)
            for die in (ROAD_DIE, PLAINS_DIE, FOREST_DIE)
        ]
        forest = np.array(self.terrain) == Terrain.FOREST
        anyhow = np.tile(np.eye(size, dtype=bool), (len(ROLLS), 1, 1))
        wooded = np.zeros_like(anyhow)
        for number, dice in enumerate(ROLLS):
            for last, step in enumerate(steps):
                if dice[last]:
                    before = ROLL_NUMBER[code_of(n - (kind == last) for kind, n in enumerate(dice))]
                    arrived = anyhow[before] @ step > 0
                    anyhow[number] |= anyhow[before] | arrived
                    wooded[number] |= (
                        wooded[before] | (wooded[before] @ step > 0) | arrived & forest
                    )
        return anyhow, wooded

    def name(self, place: int) -> str:
        """A hex as people call it: its row's letter, then its column from 1."""
        row, column = divmod(place, self.width)
        return f"{chr(ord('A') + row)}{column + 1}"
