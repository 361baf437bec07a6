"""What is known of each player."""

from turncoat.dead_of_winter.actions import TOP_CLAIM, Act, family
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import relative
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import HIDDEN, Do, State
from turncoat.dead_of_winter.text.narration import counted
from turncoat.dead_of_winter.text.narrator import WinterNarrator, unused_dice
from turncoat.drawing.scene import NARROW, SEAT_COLOURS, WHITE, Panel


def player_panel(
    teller: WinterNarrator, view: State, seat: int, reader: int | None, height: float | None
) -> Panel:
    """With no height it is narrow, and as tall as it needs."""
    player, colour = view.seats[seat], SEAT_COLOURS[seat]
    panel = art.blank(f"Player {seat}", art.SIDE_WIDTH if height else NARROW)
    panel.disc(20, 16, 9, colour)
    panel.label(20, 16, seat, 12, WHITE, "middle", bold=True)
    panel.label(35, 16, "You" if seat == reader else f"Player {seat}", 13, bold=True)
    marks = {
        "betrayer": player.secrets.betrayer,
        "exiled": player.exiled,
        "won": player.won,
        "first player": view.round and seat == view.first_player and not view.done,
    }
    ink = art.BLOOD if player.secrets.betrayer or player.exiled else art.FAINT
    panel.label(98, 17, ", ".join(m for m in marks if marks[m]), 11, ink, bold=True, room=140)
    dice = unused_dice(view, seat)
    pitch = min(19, 100 / max(len(dice), 1))
    for number, face in enumerate(reversed(dice)):
        panel.die(panel.width - 10 - pitch * (number + 1), 8, pitch * 0.88, face)

    _hand(panel, teller, view, seat)
    if view.round:
        *before, now = (view.history[index].given[seat] for index in range(view.round))
        given = f"gave {counted(now, 'card') if now else 'nothing'} to this crisis"
        given += f", {sum(before)} before" * any(before)
        panel.label(panel.width - 12, 37, given, 11, art.FAINT, "end")
    lines = int((height - 49) // 13.5) if height else 6
    y = panel.paragraph(12, 56, teller.conduct(view, seat), panel.width - 24, lines, 11, art.FAINT)
    height = height or y - 1
    if seat == view.seat and not view.done:
        panel.box(2, 2, panel.width - 4, height - 4, None, colour, 3, radius=9)
    tip = "\n".join(teller.player(view, seat, reader))
    return panel.finish(height, art.SHADE if player.exiled else art.SNOW, tip, _actions(view, seat))


def _hand(panel: Panel, teller: WinterNarrator, view: State, seat: int) -> None:
    hand = view.seats[seat].hand
    pitch = min(14, (panel.width - 225) / max(hand.count, 1))
    for number, card in enumerate(list(hand.cards)[: hand.count]):
        x = 12 + pitch * number
        if card == HIDDEN:
            panel.box(x, 28, 13, 17, art.EDGE, WHITE, 1, 2)
        else:
            symbol = teller.content.cards[card].symbol
            panel.box(x, 28, 13, 17, art.SYMBOL_COLOURS[symbol], WHITE, 1, 2)
            panel.glyph(art.SYMBOL_GLYPHS[symbol], x + 6.5, 36.5, 9, WHITE)


def _actions(view: State, seat: int) -> list[int]:
    """What the deciding player can say of itself, or do about another."""
    steps = relative(view, view.seat, seat)
    if view.done:
        return []
    if top(view).kind not in (Do.TURN, Do.SPEAK):
        return [Act.PLAYER + steps] if family(top(view).kind) == Act.PLAYER else []
    if steps == 0:
        return [Act.SUSPECT, *(Act.CLAIM + worth for worth in range(TOP_CLAIM + 1))]
    return [Act.SUSPECT + steps]
