"""The cards before one player."""

import math
from collections import Counter
from typing import NamedTuple

from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import HIDDEN, Do, State
from turncoat.dead_of_winter.text.narrator import WinterNarrator, unused_dice
from turncoat.drawing.scene import NARROW, SEAT_COLOURS, WHITE, Glyph, Panel

LARGE_CARD, SMALL_CARD = (151, 142), (120.5, 71)
NARROW_CARD, NARROW_SURVIVOR = (168, 78), (168, 104)


class Face(NamedTuple):
    title: str
    text: str
    note: str
    colour: str
    glyph: Glyph
    actions: list[int]


def hand_panel(teller: WinterNarrator, view: State, reader: int | None, narrow: bool) -> Panel:
    panel = art.blank("Hand", NARROW if narrow else art.BOARD_WIDTH)
    seat = view.seat if reader is None else reader
    title, faces = _cards_before(
        teller, view, seat, "Your" if seat == reader else f"Player {seat}'s"
    )
    dice = unused_dice(view, seat)
    pitch = min(27, panel.width * 0.45 / max(len(dice), 1))
    panel.disc(17, 18, 6, SEAT_COLOURS[seat])
    panel.label(29, 18, title, 13, bold=True, room=panel.width - 40 - pitch * len(dice))
    for number, face in enumerate(reversed(dice)):
        held = seat == view.turn.seat and face == view.turn.held_die
        x, ink = panel.width - 8 - pitch * (number + 1), art.BLOOD if held else art.INK
        die = panel.die(x, 6, pitch * 0.88, face, WHITE, ink)
        panel.spot(
            die, f"An unused die showing {face}.", [Act.DIE + face - 1] * (seat == view.seat)
        )

    cell: tuple[float, float] = LARGE_CARD if len(faces) <= 4 else SMALL_CARD
    if narrow:
        cell = NARROW_CARD if view.round else NARROW_SURVIVOR
    height = math.ceil(len(faces) / 2) * cell[1] if narrow else LARGE_CARD[1]
    corners = art.grid(len(faces), 10, 35, panel.width - 15, height, cell)
    for card, (x, y, zoom) in zip(faces, corners, strict=True):
        size = (10 if cell == SMALL_CARD else 11 if narrow else 13) * zoom
        _card(panel, card, x, y, cell[0] * zoom - 5, cell[1] * zoom - 4, size)
    return panel.finish(height + 39 if narrow else art.HAND_HEIGHT, art.SNOW)


def _cards_before(
    teller: WinterNarrator, view: State, seat: int, whose: str
) -> tuple[str, list[Face]]:
    """The survivors on offer in the draft, the cards seen in a search, or else the hand."""
    words, player, deciding = teller.words, view.seats[seat], seat == view.seat and not view.done
    if view.round == 0:
        return f"{whose} survivors: keep {teller.content.party_size}", [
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
    faces = [_item(teller, card, f"{n} copies" * (n > 1), deciding) for card, n in held.items()]
    for gear in list(view.gear)[: view.gear_count]:
        if gear.bearer >= 0 and has(player.party, gear.bearer):
            note = f"on the {words.survivors[gear.bearer]}{', used' * gear.used}"
            faces.append(_item(teller, gear.card, note, deciding))
    return f"{whose} cards", faces


def _item(teller: WinterNarrator, number: int, note: str, deciding: bool) -> Face:
    card = teller.content.cards[number]
    name, power = teller.words.items[card.item], teller.words.power(card.item)
    colour, glyph = art.SYMBOL_COLOURS[card.symbol], art.SYMBOL_GLYPHS[card.symbol]
    return Face(name, power, note, colour, glyph, [Act.ITEM + card.item] * deciding)


def _card(
    panel: Panel, face: Face, x: float, y: float, width: float, height: float, size: float
) -> None:
    box = panel.box(x, y, width, height, WHITE, face.colour, 1.5, size / 2)
    left, room, below = x + size / 2, width - size, y + size * 1.1
    panel.glyph(face.glyph, x + width - size * 1.1, below, size * 1.3, face.colour)
    below = panel.paragraph(left, below, face.title, room - size * 1.5, 2, size * 1.1, bold=True)
    below = panel.paragraph(left, below, face.note, room, 1, size, face.colour, bold=True)
    lines = int((y + height - below) / (1.22 * size) + 0.4)
    panel.paragraph(left, below, face.text, room, lines, size, art.FAINT)
    named = face.title.capitalize() + f" ({face.note})" * bool(face.note)
    panel.spot(box, f"{named}: {face.text}".rstrip(": "), face.actions)
