"""The hex map, with its quests and the heroes' pieces."""

import math

from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import LEAST_DIE, Board, Terrain
from turncoat.dorasure.picture import art
from turncoat.dorasure.state import HIDDEN, Question, State, Tile
from turncoat.dorasure.text.narration import REWARDS
from turncoat.dorasure.text.narrator import DorasureNarrator, quest_terms
from turncoat.drawing.scene import WHITE, Panel, Point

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
LEGEND_HEIGHT = 28


def map_panel(words: DorasureNarrator, view: State) -> Panel:
    panel = Panel("Map", art.MARGIN, art.BOARD_Y, art.BOARD_WIDTH, art.BOARD_HEIGHT, art.INK)
    panel.background(art.PAPER)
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
        tip = f"{board.name(place)}: {board.terrain[place].name.lower()}"
        actions = [Action.MOVE_TO + place]
        if place in board.sites:
            site = board.sites.index(place)
            tip = _quest(panel, words, view, site, x, y, zoom)
            actions = [Action.INVESTIGATE + site, Action.CHALLENGE + site]
        else:
            _scenery(panel, board, view, place, x, y, zoom)
            panel.label(x, y - 30 * zoom, board.name(place), 9 * zoom, "#46502f", "middle")
        if view.question == Question.ACT and place == view.heroes[view.turn].place:
            actions = [Action.ADVENTURE, Action.REST]
        panel.spot(panel.path(_hexagon(x, y, radius - 3), None), tip, actions)
    _pieces(panel, words, view, centres, zoom)
    _legend(panel)
    return panel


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
    panel: Panel, board: Board, view: State, place: int, x: float, y: float, zoom: float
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
        panel.label(x, y + 23 * zoom, "Town", 12 * zoom, None, "middle", bold=True)
    elif terrain == Terrain.VILLAGE:
        burning = place == board.belk and view.belk_burns
        walls, roof = (art.NIGHT, art.NIGHT) if burning else ("#8b6a45", art.BLOOD)
        panel.glyph(art.HOUSE, x, y - 3 * zoom, 34 * zoom, walls, roof)
        if burning:
            panel.glyph(art.FLAME, x + 9 * zoom, y - 6 * zoom, 32 * zoom, art.FIRE, art.EMBER)
        name = "Belk" if place == board.belk else "Village"
        panel.label(x, y + 21 * zoom, name, 11 * zoom, None, "middle", bold=True)


def _quest(
    panel: Panel, words: DorasureNarrator, view: State, number: int, x: float, y: float, zoom: float
) -> str:
    """Draw a site's tiles, and return what there is to say of them."""
    site, tip = view.sites[number], f"Site {number + 1}"
    fill = {Tile.FACE_DOWN: "#55476b", Tile.FACE_UP: "#fffaf0", Tile.SOLVED: "#cfc8bd"}
    ink = WHITE if site.tile == Tile.FACE_DOWN else art.INK
    panel.path(_hexagon(x, y, 39 * zoom), fill[Tile(site.tile)], "#55476b", 2 * zoom)
    panel.label(x, y - 28 * zoom, number + 1, 10 * zoom, ink, "middle", bold=True)
    if site.tile == Tile.SOLVED:
        panel.glyph(art.REWARD_GLYPHS[site.reward], x, y + 2 * zoom, 32 * zoom, ROCK, art.EMBER)
        return f"{tip}: solved. It held the {REWARDS[site.reward]}."
    if site.quest == HIDDEN:
        panel.label(x, y + 3 * zoom, "?", 32 * zoom, art.EMBER, "middle", bold=True)
        return f"{tip}: a face-down quest."
    quest, name = list(words.pack.quests.values())[site.quest], words.names.quests[site.quest]
    top = y - (13 if " " in name else 7) * zoom
    panel.paragraph(x, top, name, 64 * zoom, 2, 10.5 * zoom, ink, "middle", bold=True)
    check = f"{quest.skill} {quest.target}"
    colour = art.BLOOD if site.tile == Tile.FACE_UP else art.EMBER
    panel.label(x, y + 13 * zoom, check, 11 * zoom, colour, "middle", bold=True)
    tip += f": {name} ({quest_terms(quest)})."
    if site.progress:
        middle = x if site.reward == HIDDEN else x + 7 * zoom
        panel.disc(middle, y + 26.5 * zoom, 7.5 * zoom, art.STEEL)
        panel.label(middle, y + 26.5 * zoom, site.progress, 10 * zoom, WHITE, "middle", bold=True)
        tip += f" Progress {site.progress}."
    if site.reward != HIDDEN:
        middle = x - 8 * zoom if site.progress else x
        panel.glyph(art.REWARD_GLYPHS[site.reward], middle, y + 26 * zoom, 13 * zoom, art.GOLD)
        tip += f" Under it lies the {REWARDS[site.reward]}."
    return tip


def _pieces(
    panel: Panel, words: DorasureNarrator, view: State, centres: dict[int, Point], zoom: float
) -> None:
    places = [view.heroes[seat].place for seat in range(view.players)]
    for seat, place in enumerate(places):
        (x, y), radius = centres[place], 18 * zoom
        if place == words.board.town:
            angle = math.radians(-112 + 56 * seat + 28 * (len(view.heroes) - view.players))
            x, y = x + 27 * zoom * math.sin(angle), y - 27 * zoom * math.cos(angle)
            radius = 12 * zoom
        if seat == view.turn:
            panel.disc(x, y, radius + 3.5 * zoom, art.INK)
        art.token(panel, x, y, radius, seat, words.names.heroes[view.heroes[seat].sheet])
