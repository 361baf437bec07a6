"""The colony and the locations, with their entrances and survivors."""

from turncoat.dead_of_winter.actions import Act, family
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import has, people, rank_of
from turncoat.dead_of_winter.rules.colony import food_needed
from turncoat.dead_of_winter.rules.flow import naming
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import Do, State
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.dead_of_winter.vocabulary import ANY_SYMBOL, COLONY, COLONY_ENTRANCES
from turncoat.drawing.scene import SEAT_COLOURS, WHITE, Panel

PIECE = (95, 34)
BY_SURVIVOR = (Act.MOVE, Act.ATTACK, Act.SEARCH, Act.ABILITY)


def colony_panel(teller: WinterNarrator, view: State) -> Panel:
    panel = Panel("Colony", art.MARGIN, art.MARGIN, art.BOARD_WIDTH, art.COLONY_HEIGHT, art.INK)
    panel.spot(panel.background(art.SNOW), "The colony", [Act.PLACE + COLONY])
    panel.label(14, 22, "Colony", 18, bold=True)
    room = teller.content.survivor_spaces[COLONY]
    panel.label(14, 42, f"{people(view, COLONY)} of {room} people", 11, art.FAINT)
    tracks = {
        "morale": (view.morale, view.morale <= 2, []),
        "rounds left": (view.rounds_left, view.rounds_left == 1, []),
        f"food (eats {food_needed(view)})": (
            view.food,
            view.food < food_needed(view),
            [Act.FEED_DIE],
        ),
        "starvation": (view.starvation, view.starvation > 0, []),
        "waste": (view.waste_count, False, [Act.CLEAN]),
        "helpless": (view.helpless, False, []),
    }
    for number, (name, (count, alarming, actions)) in enumerate(tracks.items()):
        x = 122 + 82 * number
        box = panel.box(x, 10, 77, 42, art.SHADE, radius=7)
        panel.label(x + 38, 25, count, 19, art.BLOOD if alarming else None, "middle", bold=True)
        panel.label(x + 38, 43, name, 10, art.FAINT, "middle")
        panel.spot(box, f"{name.capitalize()}: {count}", actions)
    _survivors(panel, teller, view, COLONY, (14, 62, 596, 104))
    for entrance in range(COLONY_ENTRANCES):
        x = 14 + 100 * entrance
        _entrance(panel, teller, view, entrance, x, 172, 92)
        panel.label(x + 46, 211, f"entrance {entrance + 1}", 10, art.FAINT, "middle")
    return panel


def location_panel(teller: WinterNarrator, view: State, place: int) -> Panel:
    row, column = divmod(place - 1, 3)
    width, content = (art.BOARD_WIDTH - 2 * art.GAP) / 3, teller.content
    left = art.MARGIN + column * (width + art.GAP)
    top_edge = art.LOCATION_Y + row * (art.LOCATION_HEIGHT + art.GAP)
    name, deck = teller.words.places[place].capitalize(), view.decks[place]
    panel = Panel(name, left, top_edge, width, art.LOCATION_HEIGHT, art.INK)
    panel.spot(panel.background(art.SNOW), teller.place(view, place), [Act.PLACE + place])
    panel.label(8, 14, name, 13, bold=True, room=100)
    counts = f"{people(view, place)}/{content.survivor_spaces[place]} in, {deck.count} cards"
    panel.label(width - 8, 15, counts, 10, art.FAINT, "end")
    _survivors(panel, teller, view, place, (7, 25, width - 11, 68))
    _entrance(panel, teller, view, COLONY_ENTRANCES + place - 1, 7, 93, 116)
    pitch = min(17, 68 / max(content.noise_spaces[place], 1))
    for token in range(content.noise_spaces[place]):
        colour = art.AMBER if token < view.noise[place] else art.SHADE
        panel.glyph(art.NOISE, 130 + pitch * (token + 0.5), 108, pitch * 0.85, colour)
    return panel


def _entrance(
    panel: Panel,
    teller: WinterNarrator,
    view: State,
    entrance: int,
    x: float,
    y: float,
    room: float,
) -> None:
    spaces, zombies = teller.content.entrance_spaces[entrance], view.zombies[entrance]
    pitch = min(29, (room - 4) / spaces)
    box = panel.box(x, y, pitch * spaces + 4, 30, art.SHADE, radius=6)
    for space in range(spaces):
        middle = x + 2 + pitch * (space + 0.5)
        if space < zombies:
            panel.glyph(art.ZOMBIE, middle, y + 15, pitch * 0.78, art.ROT, art.SHADE)
        elif space >= spaces - view.barricades[entrance]:
            panel.glyph(art.BARRICADE, middle, y + 15, pitch * 0.75, art.TIMBER)
        else:
            panel.disc(middle, y + 15, pitch * 0.3, art.SNOW)
    tip = f"Zombies {zombies} and barricades {view.barricades[entrance]}"
    actions = [Act.BARRICADE + entrance, Act.ENTRANCE + entrance]
    panel.spot(box, f"{tip} at {teller.words.entrance(entrance)}", actions)


def _survivors(
    panel: Panel,
    teller: WinterNarrator,
    view: State,
    place: int,
    area: tuple[float, float, float, float],
) -> None:
    present = [who for who in teller.words.survivors if has(view.present[place], who)]
    present.sort(key=lambda who: view.survivors[who].owner)
    for who, (x, y, zoom) in zip(present, art.grid(len(present), *area, PIECE), strict=True):
        survivor, card = view.survivors[who], teller.content.characters[who]
        width, height = (PIECE[0] - 4) * zoom, (PIECE[1] - 3) * zoom
        box = panel.box(x, y, width, height, SEAT_COLOURS[survivor.owner], radius=6 * zoom)
        name, size = teller.words.survivors[who], 11 * zoom
        panel.label(x + 5 * zoom, y + 9 * zoom, name, size, WHITE, bold=True, room=width - 8 * zoom)
        gear = count_equipped(view, teller.content, 1 << who, ANY_SYMBOL)
        values = f"{card.attack}+ {card.search}+" + (f" [{gear}]" if gear else "")
        panel.label(x + 5 * zoom, y + 23 * zoom, values, 10 * zoom, WHITE)
        tokens: list[str | None] = [*[art.ICE] * survivor.frostbite, *[art.BLOOD] * survivor.wounds]
        tokens += [None] * health(view, teller.content, who)
        pitch = min(8, 36 / len(tokens)) * zoom
        for number, colour in enumerate(reversed(tokens)):
            middle = x + width - 3 * zoom - pitch * (number + 0.5)
            panel.disc(middle, y + 23 * zoom, pitch * 0.44, colour, WHITE, 0.9 * zoom)
        panel.spot(box, teller.survivor(view, who), _actions_of(view, who))


def _actions_of(view: State, who: int) -> list[int]:
    if view.done:
        return []
    step, party = top(view), view.seats[view.seat].party
    if step.kind == Do.TURN:
        return [first + rank_of(party, who) for first in BY_SURVIVOR if has(party, who)]
    named = family(step.kind) == Act.SURVIVOR and has(step.options, who)
    return [naming(view, step, who)] if named else []
