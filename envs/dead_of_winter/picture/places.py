"""The colony and the locations, with their entrances and survivors."""

import itertools
import math

from turncoat.dead_of_winter.actions import Act, family
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import has, people, rank_of
from turncoat.dead_of_winter.rules.colony import food_needed
from turncoat.dead_of_winter.rules.flow import naming
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import Do, State
from turncoat.dead_of_winter.text.narration import counted
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.dead_of_winter.vocabulary import ANY_SYMBOL, COLONY, COLONY_ENTRANCES
from turncoat.drawing.scene import HEART, NARROW, SEAT_COLOURS, WHITE, Panel

PIECE = (97, 44)
NARROW_ZOOM, NARROW_ACROSS = 1.14, 3
BY_SURVIVOR = (Act.MOVE, Act.ATTACK, Act.SEARCH, Act.ABILITY)


def colony_panel(teller: WinterNarrator, view: State, narrow: bool) -> Panel:
    panel = art.blank("Colony", NARROW if narrow else art.BOARD_WIDTH)
    crowd = f"{people(view, COLONY)} of {teller.content.survivor_spaces[COLONY]} people"
    if narrow:
        panel.label(10, 16, "Colony", 14, bold=True)
        when = f"Round {view.round}, " * bool(view.round)
        panel.label(panel.width - 10, 16, when + crowd, 11, art.FAINT, "end")
        _tracks(panel, view, 8, 29)
        y = _survivors(panel, teller, view, COLONY, (10, 76, panel.width - 16, None))
    else:
        panel.label(14, 20, "Colony", 18, bold=True)
        panel.label(14, 40, crowd, 11, art.FAINT)
        _tracks(panel, view, 120, 8)
        y = _survivors(panel, teller, view, COLONY, (14, 55, 596, 2 * PIECE[1]))
    pitch = (panel.width - 16) / COLONY_ENTRANCES
    for entrance in range(COLONY_ENTRANCES):
        x = 8 + pitch * entrance
        _entrance(panel, teller, view, entrance, x + 2, y, pitch - 4)
        name = entrance + 1 if narrow else f"entrance {entrance + 1}"
        panel.label(x + pitch / 2, y + 35, name, 11, art.FAINT, "middle")
    return panel.finish(y + 46, art.SNOW, f"The colony: {crowd}.", [Act.PLACE + COLONY])


def _tracks(panel: Panel, view: State, left: float, top: float) -> None:
    eats = food_needed(view)
    tracks = {
        "morale": (view.morale, view.morale <= 2, "The game ends if it reaches 0.", []),
        "rounds": (view.rounds_left, view.rounds_left == 1, "Left to play, with this one.", []),
        "food": (view.food, view.food < eats, f"The colony eats {eats} a round.", [Act.FEED_DIE]),
        "starving": (view.starvation, view.starvation > 0, "Starvation tokens.", []),
        "waste": (view.waste_count, False, "A large pile costs morale.", [Act.CLEAN]),
        "helpless": (view.helpless, False, "They eat and draw zombies, but cannot act.", []),
    }
    pitch = (panel.width - left - 5) / len(tracks)
    for number, (name, (count, alarming, meaning, actions)) in enumerate(tracks.items()):
        x, middle = left + pitch * number, left + pitch * (number + 0.5) - 2
        box = panel.box(x, top, pitch - 4, 42, art.SHADE, radius=7)
        panel.label(middle, top + 15, count, 19, art.BLOOD if alarming else None, "middle", True)
        longer = {"rounds": "rounds left", "food": f"food, eats {eats}"} if pitch > 70 else {}
        panel.label(middle, top + 33, longer.get(name, name), 11, art.FAINT, "middle")
        panel.spot(box, f"{name.capitalize()}: {count}. {meaning}", actions)


def location_panel(teller: WinterNarrator, view: State, place: int, narrow: bool) -> Panel:
    """On a narrow screen it is one row, with another only for survivors who are there."""
    content, name = teller.content, teller.words.places[place].capitalize()
    panel = art.blank(name, NARROW if narrow else art.LOCATION_WIDTH)
    crowd = f"{people(view, place)} of {content.survivor_spaces[place]} people"
    cards = counted(view.decks[place].count, "card")
    panel.label(8, 14, name, 13, bold=True, room=130)
    if narrow:
        panel.label(8, 29, f"{crowd}, {cards}", 11, art.FAINT)
        left, y = panel.width - 198, 6.0
        height = _survivors(panel, teller, view, place, (10, 40, panel.width - 16, None)) + 2
    else:
        panel.label(panel.width - 8, 15, cards, 11, art.FAINT, "end")
        left, y = 7, _survivors(panel, teller, view, place, (6, 25, 195, 2 * PIECE[1]))
        height = y + 33
    _entrance(panel, teller, view, COLONY_ENTRANCES + place - 1, left, y, 116)
    pitch = min(17, 68 / max(content.noise_spaces[place], 1))
    for token in range(content.noise_spaces[place]):
        colour = art.AMBER if token < view.noise[place] else art.SHADE
        panel.glyph(art.NOISE, left + 122 + pitch * (token + 0.5), y + 14, pitch * 0.85, colour)
    facts = [crowd, f"{cards} to search", f"noise {view.noise[place]}", teller.known(view, place)]
    tip = f"{name}: {', '.join(filter(None, facts))}."
    return panel.finish(height, art.SNOW, tip, [Act.PLACE + place])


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
    barricades, pitch = view.barricades[entrance], min(31, (room - 4) / spaces)
    box, size = panel.box(x, y, pitch * spaces + 4, 27, art.SHADE, radius=6), min(pitch, 24)
    for space in range(spaces):
        middle = x + 2 + pitch * (space + 0.5)
        if space < zombies:
            panel.glyph(art.ZOMBIE, middle, y + 14, size * 0.92, art.ROT, art.SHADE)
        elif space >= spaces - barricades:
            panel.glyph(art.BARRICADE, middle, y + 14, size * 0.88, art.TIMBER)
        else:
            panel.disc(middle, y + 14, size * 0.34, art.SNOW)
    held = f"{counted(zombies, 'zombie')} and {counted(barricades, 'barricade')}"
    tip = f"{held} in {counted(spaces, 'space')} at {teller.words.entrance(entrance)}."
    panel.spot(box, tip, [Act.BARRICADE + entrance, Act.ENTRANCE + entrance])


def _survivors(
    panel: Panel,
    teller: WinterNarrator,
    view: State,
    place: int,
    area: tuple[float, float, float, float | None],
) -> float:
    """Draw them in an area, and return its foot. With no height, it is as tall as they need."""
    present = [who for who in teller.words.survivors if has(view.present[place], who)]
    present.sort(key=lambda who: view.survivors[who].owner)
    left, y, width, height = area
    cell = PIECE if height else (PIECE[0] * NARROW_ZOOM, PIECE[1] * NARROW_ZOOM)
    height = height or math.ceil(len(present) / NARROW_ACROSS) * math.ceil(cell[1])
    spaces = teller.content.survivor_spaces[place] if area[3] and place != COLONY else 0
    corners = art.grid(max(len(present), spaces), left, y, width, height, cell)
    for who, (x, top_edge, zoom) in itertools.zip_longest(present, corners):
        if who is None:
            panel.box(x, top_edge, (cell[0] - 3) * zoom, (cell[1] - 3) * zoom, None, art.SHADE, 1.5)
        else:
            _piece(panel, teller, view, who, x, top_edge, zoom * cell[0] / PIECE[0])
    return y + height


def _piece(
    panel: Panel, teller: WinterNarrator, view: State, who: int, x: float, y: float, zoom: float
) -> None:
    survivor, card = view.survivors[who], teller.content.characters[who]
    width, height = (PIECE[0] - 3) * zoom, (PIECE[1] - 3) * zoom
    box = panel.box(x, y, width, height, SEAT_COLOURS[survivor.owner], radius=6 * zoom)
    left, right, small = x + 5 * zoom, x + width - 4 * zoom, 10 * zoom
    name = teller.words.survivors[who]
    panel.label(left, y + 9 * zoom, name, 11.5 * zoom, WHITE, bold=True, room=right - left)
    panel.label(left, y + 22 * zoom, f"attack {card.attack}+", small, WHITE)
    panel.label(left, y + 33 * zoom, f"search {card.search}+", small, WHITE)
    if gear := count_equipped(view, teller.content, 1 << who, ANY_SYMBOL):
        panel.label(right, y + 33 * zoom, counted(gear, "item"), small, WHITE, "end")
    tokens = [*[art.ICE] * survivor.frostbite, *[art.INK] * survivor.wounds]
    tokens = [WHITE] * health(view, teller.content, who) + tokens
    pitch = min(8, 36 / len(tokens)) * zoom
    for number, colour in enumerate(reversed(tokens)):
        panel.glyph(HEART, right - pitch * (number + 0.5), y + 22 * zoom, pitch * 0.95, colour)
    tip = f"Player {survivor.owner}'s {teller.survivor(view, who)}."
    panel.spot(box, tip, _actions_of(view, who))


def _actions_of(view: State, who: int) -> list[int]:
    if view.done:
        return []
    step, party = top(view), view.seats[view.seat].party
    if step.kind == Do.TURN:
        return [first + rank_of(party, who) for first in BY_SURVIVOR if has(party, who)]
    named = family(step.kind) == Act.SURVIVOR and has(step.options, who)
    return [naming(view, step, who)] if named else []
