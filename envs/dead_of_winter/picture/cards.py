"""The main objective, the crisis, and the cards before one player."""

from collections import Counter
from typing import NamedTuple

from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import has, members
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.goals import own_goals
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import HIDDEN, Do, State
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.dead_of_winter.vocabulary import SYMBOLS
from turncoat.drawing.scene import SEAT_COLOURS, WHITE, Glyph, Panel

CARD = (75, 104)
WIDE_CARD = (150, 104)


class Face(NamedTuple):
    title: str
    text: str
    note: str
    colour: str
    glyph: Glyph
    actions: list[int]


def matters_panel(teller: WinterNarrator, view: State) -> Panel:
    words, width = teller.words, art.SIDE_WIDTH
    panel = Panel(
        "Objective and crisis", art.SIDE_X, art.MARGIN, width, art.MATTERS_HEIGHT, art.INK
    )
    panel.background(art.SNOW)
    goal = teller.content.objectives[view.objective].goal
    progress = f"now: {teller.progress(view, view.first_player, goal)}"
    box = panel.box(8, 8, width - 16, 86, art.SHADE, radius=7)
    panel.label(16, 22, "Main objective", 12, art.FAINT, bold=True)
    panel.label(width - 16, 22, progress, 14, None, "end", True, 220)
    objective = words.main_objective(view.objective).capitalize()
    panel.paragraph(16, 42, objective, width - 32, 4 if len(objective) > 170 else 3, 11)
    panel.spot(box, objective, [Act.DONATE])

    box = panel.box(8, 100, width - 16, 114, art.SHADE, radius=7)
    if view.round == 0:
        panel.label(width / 2, 157, "The players choose their survivors.", 13, art.FAINT, "middle")
        return panel
    crisis = current(view).crisis
    panel.label(16, 114, f"Crisis of round {view.round}", 12, art.BLOOD, bold=True)
    x = width - 26.0
    for symbol in range(SYMBOLS):
        if has(teller.content.crisis_symbols[crisis], symbol):
            panel.glyph(art.SYMBOL_GLYPHS[symbol], x, 115, 16, art.SYMBOL_COLOURS[symbol])
            x -= 20
    panel.label(x + 4, 115, f"needs {members(view).bit_count()}", 14, None, "end", True)
    panel.paragraph(16, 135, words.crisis(crisis).capitalize(), width - 32, 3, 11)
    backs = [seat for seat in range(view.players) for _ in range(current(view).given[seat])]
    pitch = min(24, (width - 56) / max(len(backs), 1))
    for number, seat in enumerate(backs):
        panel.box(16 + pitch * number, 179, 21, 29, SEAT_COLOURS[seat], WHITE, 1.5, 3)
    if not backs:
        panel.label(16, 194, "No cards on it yet.", 11, art.FAINT)
    panel.spot(box, words.crisis(crisis).capitalize(), [Act.CONTRIBUTE])
    return panel


def hand_panel(teller: WinterNarrator, view: State, seat: int) -> Panel:
    panel = Panel("Hand", art.MARGIN, art.HAND_Y, art.BOARD_WIDTH, art.HAND_HEIGHT, art.INK)
    panel.background(art.SNOW)
    player = view.seats[seat]
    title, faces = _cards_before(teller, view, seat)
    panel.disc(18, 18, 6, SEAT_COLOURS[seat])
    panel.label(30, 18, title, 14, bold=True, room=330)
    dice = [face for face in range(1, 7) for _ in range(player.dice[face])]
    pitch = min(28, 240 / max(len(dice), 1))
    for number, face in enumerate(reversed(dice)):
        held = seat == view.turn.seat and face == view.turn.held_die
        x, ink = panel.width - 8 - pitch * (number + 1), art.BLOOD if held else art.INK
        die = panel.die(x, 6, pitch * 0.88, face, WHITE, ink)
        panel.spot(die, f"An unused die: {face}", [Act.DIE + face - 1] * (seat == view.seat))

    cell = WIDE_CARD if len(faces) <= 4 else CARD
    for card, (x, y, zoom) in zip(faces, art.grid(len(faces), 10, 36, 604, 108, cell), strict=True):
        _card(panel, card, x, y, cell[0] * zoom - 5, cell[1] * zoom - 3, zoom)
    goals = [teller.content.goals[index] for index in own_goals(view, seat) if index]
    secret = " ".join(teller.objective(view, seat, goal, True).strip() for goal in goals)
    if player.secrets.betrayer:
        secret = f"THE BETRAYER. {secret}"
    ink = art.BLOOD if player.secrets.betrayer else art.FAINT
    panel.paragraph(12, 148, secret or "All win or lose together.", panel.width - 24, 3, 11, ink)
    return panel


def _cards_before(teller: WinterNarrator, view: State, seat: int) -> tuple[str, list[Face]]:
    """The survivors on offer in the draft, the cards seen in a search, or else the hand."""
    words, player, deciding = teller.words, view.seats[seat], seat == view.seat and not view.done
    if view.round == 0:
        return f"Player {seat} keeps {teller.content.party_size} of these", [
            Face(
                words.survivors[who],
                teller.character(who).partition("(")[2].removesuffix(")"),
                "kept" * has(player.secrets.kept, slot),
                SEAT_COLOURS[seat],
                art.PERSON,
                [Act.SURVIVOR + slot] * deciding,
            )
            for slot, who in enumerate(player.secrets.offered)
        ]
    if deciding and top(view).kind in (Do.SEARCH, Do.RESCUE):
        seen = list(view.decks[top(view).place].cards)[: top(view).extra]
        further = [Act.NOISE, Act.RUMMAGE, Act.FLOODLIGHT]
        more = Face("the next card", "", "", art.FAINT, art.NOISE, list(map(int, further)))
        faces = [_item(teller, card, "", deciding) for card in seen]
        return f"Found at the {words.places[top(view).place]}", [*faces, more]
    held = Counter(card for card in list(player.hand.cards)[: player.hand.count] if card != HIDDEN)
    faces = [_item(teller, card, f"x{n}" * (n > 1), deciding) for card, n in held.items()]
    for gear in list(view.gear)[: view.gear_count]:
        if gear.bearer >= 0 and has(player.party, gear.bearer):
            note = "used" if gear.used else f"on {words.survivors[gear.bearer]}"
            faces.append(_item(teller, gear.card, note, deciding, worn=True))
    return f"Player {seat}'s hand and equipment", faces


def _item(
    teller: WinterNarrator, number: int, note: str, deciding: bool, worn: bool = False
) -> Face:
    card = teller.content.cards[number]
    actions = [Act.ITEM + card.item, *[int(Act.EQUIP)] * (card.equips and not worn)] * deciding
    name, power = teller.words.items[card.item].replace("-", " "), teller.words.power(card.item)
    colour, glyph = art.SYMBOL_COLOURS[card.symbol], art.SYMBOL_GLYPHS[card.symbol]
    return Face(name, power, note, colour, glyph, actions)


def _card(
    panel: Panel, face: Face, x: float, y: float, width: float, height: float, zoom: float
) -> None:
    box = panel.box(x, y, width, height, WHITE, face.colour, 1.5, 6 * zoom)
    left, room = x + 5 * zoom, width - 9 * zoom
    panel.glyph(face.glyph, left + 8 * zoom, y + 13 * zoom, 15 * zoom, face.colour)
    corner = x + width - 4 * zoom, y + 13 * zoom
    panel.label(*corner, face.note, 9 * zoom, art.FAINT, "end", room=room - 17 * zoom)
    below = panel.paragraph(left, y + 31 * zoom, face.title, room, 2, 11 * zoom, bold=True)
    size = (11 if width > CARD[0] else 9) * zoom
    lines = int((y + height - below) / (1.22 * size))
    panel.paragraph(left, below + zoom, face.text, room, lines, size, art.FAINT)
    panel.spot(box, f"{face.title.capitalize()}: {face.text}".rstrip(": "), face.actions)
