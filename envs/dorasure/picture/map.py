"""The hex map, with its quests and the heroes' pieces."""

import math

from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import LEAST_DIE, Board, Terrain
from turncoat.dorasure.picture import art
from turncoat.dorasure.state import HIDDEN, Question, State, Tile
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.drawing.scene import NARROW, WHITE, Panel, Point

GROUND = {
    Terrain.MOUNTAIN: "#a89f94",
    Terrain.TOWN: "#ecd9a6",
    Terrain.VILLAGE: "#ecd9a6",
    Terrain.ROAD: "#cfd694",
    Terrain.PLAINS: "#bcd584",
    Terrain.FOREST: "#77ab68",
}
PAVED = (Terrain.TOWN, Terrain.VILLAGE, Terrain.ROAD)
TRACK, ROCK, PINE, BARK, GRASS = "#b48d55", "#6f675f", "#2f6b44", "#5b4327", "#8fb25a"
FULL_RADIUS = 42
LEGEND_HEIGHT, NARROW_HEIGHT = 28, 300


def map_panel(words: DorasureNarrator, view: State, narrow: bool) -> Panel:
    """A narrow map has no room for words on its hexes, so the quests are listed below it."""
    size = (NARROW, NARROW_HEIGHT) if narrow else (art.BOARD_WIDTH, art.BOARD_HEIGHT)
    panel, quests = art.blank("Map", *size), {}
    board = words.board
    centres, radius = _layout(board, panel)
    zoom = radius / FULL_RADIUS
    for place, (x, y) in centres.items():
        panel.path(_hexagon(x, y, radius), GROUND[board.terrain[place]], art.PAPER, 2)
    paved = [place for place in centres if board.terrain[place] in PAVED]
    roads = [(a, b) for a in paved for b in paved if a < b and board.distance[a, b] == 1]
    for colour, weight in ((TRACK, 13 * zoom), ("#e3c891", 9 * zoom)):
        for place in paved:
            panel.disc(*centres[place], weight / 2, colour)
        for a, b in roads:
            panel.path([centres[a], centres[b]], None, colour, weight)
    for place, (x, y) in centres.items():
        tip = words.place(view, place)
        actions = [Action.MOVE_TO + place]
        if place in board.sites:
            site = board.sites.index(place)
            _tile(panel, words, view, site, x, y, zoom, narrow)
            tip = quests[site] = words.site(view, site)
            actions = [Action.INVESTIGATE + site, Action.CHALLENGE + site]
        else:
            _scenery(panel, board, view, place, x, y + 5 * narrow, zoom * (1 - narrow / 5), narrow)
            above, letters = (22 * zoom, art.SMALLEST_TEXT) if narrow else (29 * zoom, 11 * zoom)
            panel.label(x, y - above, board.name(place), letters, "#2f381c", "middle")
        if view.question == Question.ACT and place == view.heroes[view.turn].place:
            actions = [Action.ADVENTURE, Action.REST]
        panel.spot(panel.path(_hexagon(x, y, radius - 3), None), tip, actions)
    _pieces(panel, words, view, centres, zoom * (1 + narrow / 4))
    _legend(panel)
    if not narrow:
        return panel.finish(panel.height, art.PAPER)
    y = panel.height + 2
    for site in sorted(site for site in quests if view.sites[site].tile == Tile.FACE_UP):
        y = panel.paragraph(12, y, quests[site], panel.width - 24, 3, 12) + 2
    return panel.finish(y, art.PAPER)


def _legend(panel: Panel) -> None:
    for number, terrain in enumerate((Terrain.ROAD, Terrain.PLAINS, Terrain.FOREST)):
        x, y = panel.width / 2 + 110 * number - 145, panel.height - LEGEND_HEIGHT / 2 - 4
        panel.path(_hexagon(x, y, 9), TRACK if terrain == Terrain.ROAD else GROUND[terrain])
        panel.label(x + 14, y, f"{terrain.name.lower()}: {LEAST_DIE[terrain]}+", 12, art.FAINT)


def _layout(board: Board, panel: Panel) -> tuple[dict[int, Point], float]:
    """The centre of each hex on the board, and the largest radius at which all of them fit."""
    grid = {}
    for place, terrain in enumerate(board.terrain):
        row, column = divmod(place, board.width)
        if terrain != Terrain.NOTHING:
            grid[place] = math.sqrt(3) * (column + row % 2 / 2), 1.5 * row
    xs, ys = zip(*grid.values(), strict=True)
    across, down = max(xs) - min(xs) + math.sqrt(3), max(ys) - min(ys) + 2
    radius = min((panel.width - 12) / across, (panel.height - LEGEND_HEIGHT - 12) / down)
    left = panel.width / 2 - radius * (max(xs) + min(xs)) / 2
    top = (panel.height - LEGEND_HEIGHT) / 2 - radius * (max(ys) + min(ys)) / 2
    return {place: (left + radius * x, top + radius * y) for place, (x, y) in grid.items()}, radius


def _hexagon(x: float, y: float, radius: float) -> list[Point]:
    angles = (math.radians(60 * corner) for corner in range(6))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def _scenery(
    panel: Panel,
    board: Board,
    view: State,
    place: int,
    x: float,
    y: float,
    zoom: float,
    narrow: bool,
) -> None:
    terrain = board.terrain[place]
    if terrain == Terrain.MOUNTAIN:
        panel.glyph(art.PEAKS, x, y, 54 * zoom, ROCK)
    elif terrain == Terrain.FOREST:
        for across, down in ((-16, -4), (16, -4), (0, 11)):
            panel.glyph(art.TREE, x + across * zoom, y + down * zoom, 30 * zoom, PINE, BARK)
    elif terrain == Terrain.PLAINS:
        for across, down in ((-15, -4), (14, 2), (-3, 17)):
            tuft = ((-5, -5), (-2, 0), (0, -7), (2, 0), (5, -5))
            points = ((x + (across + a) * zoom, y + (down + b) * zoom) for a, b in tuft)
            panel.path(points, None, GRASS, 1.5 * zoom)
    elif terrain == Terrain.TOWN:
        panel.glyph(art.CASTLE, x, y - 4 * zoom, 40 * zoom, "#6c7480", art.BLOOD)
    elif terrain == Terrain.VILLAGE:
        burning = place == board.belk and view.belk_burns
        walls, roof = (art.NIGHT, art.NIGHT) if burning else ("#8b6a45", art.BLOOD)
        panel.glyph(art.HOUSE, x, y - 3 * zoom, 34 * zoom, walls, roof)
        if burning:
            panel.glyph(art.FLAME, x + 9 * zoom, y - 6 * zoom, 32 * zoom, art.FIRE, art.EMBER)
    if terrain in (Terrain.TOWN, Terrain.VILLAGE) and not narrow:
        name = "Belk" if place == board.belk else terrain.name.capitalize()
        panel.label(x, y + 22 * zoom, name, 11 * zoom, None, "middle", bold=True)


def _tile(
    panel: Panel,
    words: DorasureNarrator,
    view: State,
    number: int,
    x: float,
    y: float,
    zoom: float,
    narrow: bool,
) -> None:
    site = view.sites[number]
    fill = {Tile.FACE_DOWN: "#55476b", Tile.FACE_UP: "#fffaf0", Tile.SOLVED: "#cfc8bd"}
    ink = WHITE if site.tile == Tile.FACE_DOWN else art.INK
    colour = art.BLOOD if site.tile == Tile.FACE_UP else art.EMBER
    panel.path(_hexagon(x, y, 39 * zoom), fill[Tile(site.tile)], "#55476b", 2 * zoom)
    if site.tile == Tile.SOLVED:
        panel.glyph(art.REWARD_GLYPHS[site.reward], x, y + 2 * zoom, 32 * zoom, ROCK, art.EMBER)
        return
    if narrow:
        panel.label(x, y, number + 1, 18, colour, "middle", bold=True)
        return
    panel.label(x, y - 28 * zoom, number + 1, 11 * zoom, ink, "middle", bold=True)
    if site.quest == HIDDEN:
        panel.label(x, y + 3 * zoom, "?", 32 * zoom, colour, "middle", bold=True)
        return
    quest, name = list(words.pack.quests.values())[site.quest], words.names.quests[site.quest]
    top = y - (13 if " " in name else 7) * zoom
    panel.paragraph(x, top, name, 64 * zoom, 2, 10.5 * zoom, ink, "middle", bold=True)
    panel.label(
        x, y + 13 * zoom, f"{quest.skill} {quest.target}", 11 * zoom, colour, "middle", True
    )
    if site.progress:
        middle = x if site.reward == HIDDEN else x + 7 * zoom
        panel.disc(middle, y + 26.5 * zoom, 7.5 * zoom, art.STEEL)
        panel.label(middle, y + 26.5 * zoom, site.progress, 10 * zoom, WHITE, "middle", bold=True)
    if site.reward != HIDDEN:
        middle = x - 8 * zoom if site.progress else x
        panel.glyph(art.REWARD_GLYPHS[site.reward], middle, y + 26 * zoom, 13 * zoom, art.GOLD)


def _pieces(
    panel: Panel, words: DorasureNarrator, view: State, centres: dict[int, Point], zoom: float
) -> None:
    places = [view.heroes[seat].place for seat in range(view.players)]
    for seat, place in enumerate(places):
        (x, y), radius = centres[place], 18 * zoom
        if place == words.board.town:
            angle = math.radians(-112 + 56 * seat + 28 * (len(view.heroes) - view.players))
            x, y = x + 21 * zoom * math.sin(angle), y - 21 * zoom * math.cos(angle)
            radius = 12 * zoom
        if seat == view.turn:
            panel.disc(x, y, radius + 3.5 * zoom, art.INK)
        art.token(panel, x, y, radius, seat, words.names.heroes[view.heroes[seat].sheet])
