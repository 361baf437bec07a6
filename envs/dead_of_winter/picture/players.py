"""What is known of each player."""

from turncoat.dead_of_winter.actions import TOP_CLAIM, Act, family
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import relative
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import HIDDEN, Do, State
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.drawing.scene import SEAT_COLOURS, WHITE, Panel

TALLEST = 112


def player_panel(teller: WinterNarrator, view: State, seat: int, reader: int | None) -> Panel:
    player, colour = view.seats[seat], SEAT_COLOURS[seat]
    height = min((art.PLAYERS_HEIGHT + art.GAP) / view.players - art.GAP, TALLEST)
    top_edge = art.PLAYERS_Y + seat * (height + art.GAP)
    panel = Panel(f"Player {seat}", art.SIDE_X, top_edge, art.SIDE_WIDTH, height, art.INK)
    sheet = panel.background(art.SHADE if player.exiled else art.SNOW)
    if seat == view.seat and not view.done:
        panel.box(2, 2, panel.width - 4, height - 4, None, colour, 4, radius=9)
    panel.spot(sheet, "\n".join(teller.player(view, seat, reader)), _actions(view, seat))
    panel.disc(22, 20, 11, colour)
    panel.label(22, 20, seat, 13, WHITE, "middle", bold=True)
    panel.label(40, 20, f"Player {seat}" + " (you)" * (seat == reader), 14, bold=True)
    marks = {
        "betrayer": player.secrets.betrayer,
        "exiled": player.exiled,
        "won": player.won,
        "first": view.round and seat == view.first_player and not view.done,
    }
    ink = art.BLOOD if player.secrets.betrayer or player.exiled else art.FAINT
    panel.label(152, 21, ", ".join(m for m in marks if marks[m]), 11, ink, bold=True, room=110)
    dice = [face for face in range(1, 7) for _ in range(player.dice[face])]
    pitch = min(19, 100 / max(len(dice), 1))
    for number, face in enumerate(reversed(dice)):
        panel.die(panel.width - 10 - pitch * (number + 1), 11, pitch * 0.88, face)

    pitch = min(15, 190 / max(player.hand.count, 1))
    for number, card in enumerate(list(player.hand.cards)[: player.hand.count]):
        x = 13 + pitch * number
        if card == HIDDEN:
            panel.box(x, 35, 13, 18, art.EDGE, WHITE, 1, 2)
        else:
            symbol = teller.content.cards[card].symbol
            panel.box(x, 35, 13, 18, art.SYMBOL_COLOURS[symbol], WHITE, 1, 2)
            panel.glyph(art.SYMBOL_GLYPHS[symbol], x + 6.5, 44, 9, WHITE)
    given = [str(view.history[index].given[seat]) for index in range(view.round)]
    if given:
        line = f"to crises: {' '.join(given)}"
        panel.label(panel.width - 12, 44, line, 11, art.FAINT, "end", room=150)
    lines = int((height - 60) // 13)
    panel.paragraph(13, 65, teller.conduct(view, seat), panel.width - 26, lines, 11, art.FAINT)
    return panel


def _actions(view: State, seat: int) -> list[int]:
    """What the deciding player can say of itself, or do about another."""
    steps = relative(view, view.seat, seat)
    if view.done:
        return []
    if top(view).kind != Do.TURN:
        return [Act.PLAYER + steps] if family(top(view).kind) == Act.PLAYER else []
    if steps == 0:
        return [Act.SUSPECT, *(Act.CLAIM + worth for worth in range(TOP_CLAIM + 1))]
    return [Act.SUSPECT + steps]
