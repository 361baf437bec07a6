"""The heroes' sheets, and the dice on the table."""

from turncoat.dorasure.actions import RUNS, Action
from turncoat.dorasure.picture import art
from turncoat.dorasure.rules.heroes import values
from turncoat.dorasure.rules.movement import highest_die
from turncoat.dorasure.state import NO_SITE, Question, State
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.dorasure.text.rulebook import hero_in_words
from turncoat.drawing.scene import HEART, SEAT_COLOURS, WHITE, Glyph, Panel, text_width

STATS = ("move", "combat", "explore", "lore", "plains", "forest")
MOST_DICE_SHOWN = 7
SPENDING = [run + amount for run in (Action.BOOST, Action.DEFEND) for amount in RUNS[run]]


def sheet_panel(
    words: DorasureNarrator, view: State, seat: int, own: bool, width: float, height: float
) -> Panel:
    hero, name = view.heroes[seat], words.names.heroes[view.heroes[seat].sheet]
    now = values(words.content, hero)
    panel = art.blank(f"Player {seat}, the {name}", width, height)
    deciding = seat == view.seat and not view.done
    sheet = panel.background(art.PAPER if hero.life else "#bdb6a8")
    if deciding:
        panel.box(2, 2, panel.width - 4, height - 4, None, SEAT_COLOURS[seat], 4, radius=9)
    entry = list(words.pack.heroes.values())[hero.sheet]
    answers = [*SPENDING, Action.JOIN, Action.STAY_OUT] if deciding else []
    held = f"Life {hero.life} of {now.life}, resources {hero.resource}, gold {hero.gold}."
    panel.spot(sheet, f"{hero_in_words(name, entry)}\n{held}", answers)

    head, middle, foot = height * 0.19, height * 0.45, height * 0.74
    art.token(panel, 27, head, 15, seat, name)
    panel.label(50, head, name, 17, bold=True, room=110)
    after = 58 + min(110, text_width(name, 17, bold=True))
    panel.label(after, head + 1, f"player {seat}{' (you)' if own else ''}", 12, art.FAINT)
    notes = {
        "dead": not hero.life,
        f"takes {hero.harm}": hero.harm,
        "trapped": hero.trapped_at != NO_SITE,
        f"treasure: {entry.treasure.replace('-', ' ')}": hero.treasure,
    }
    note = next((note for note, applies in notes.items() if applies), "")
    panel.label(panel.width - 14, head + 1, note, 11, art.BLOOD, "end", True, width - after - 100)

    x = _row(panel, 14, middle, HEART, hero.life, now.life, art.BLOOD, width - 234)
    x = _row(panel, x + 8, middle, art.GEM, hero.resource, now.resource_cap, art.STEEL, 70)
    if hero.gold:
        panel.disc(x + 14, middle, 9, art.EMBER, art.GOLD, 2)
        panel.label(x + 14, middle, hero.gold, 11, None, "middle", bold=True)
    panel.label(panel.width - 14, middle, f"Level {now.level}, {hero.xp} XP", 12, None, "end")

    cell = (panel.width - 24) / len(STATS)
    for number, stat in enumerate(STATS):
        x = 12 + cell * number
        panel.box(x + 1, foot - 18, cell - 3, 39, art.SHADE, radius=6)
        panel.label(x + cell / 2, foot - 5, getattr(now, stat), 17, None, "middle", bold=True)
        panel.label(x + cell / 2, foot + 11, stat, 11, art.FAINT, "middle")
    return panel


def _row(
    panel: Panel, x: float, y: float, glyph: Glyph, count: int, most: int, fill: str, room: float
) -> float:
    """Draw `count` out of `most` as a row of glyphs, and return where it ends."""
    pitch = min(17, room / max(most, 1))
    for number in range(most):
        colour = fill if number < count else art.EDGE
        panel.glyph(glyph, x + pitch * (number + 0.5), y, pitch * 0.88, colour)
    return x + pitch * most


def dice_panel(view: State, caption: str, width: float) -> Panel:
    panel = art.blank("Dice", width, art.FOOT_HEIGHT)
    panel.background(art.PAPER)
    x = 14.0
    for number, face in enumerate(view.move_dice):
        if face:
            die = panel.die(x, 15, 42, face, WHITE, art.BLOOD if face == 6 else art.INK)
            panel.spot(die, f"Move die: {face}", [Action.PRAY] * (number == highest_die(view)))
            x += 48
    if view.question in (Question.REROLL, Question.SET_SIX):
        roll = view.check.roll
        dice = [
            *[("6", [])] * roll.sixes,
            *[("+1", [Action.SET_PLUS_TO_SIX])] * roll.pluses,
            *[("0", [Action.SET_BLANK_TO_SIX])] * roll.blanks,
            *[("-1", [Action.SET_MINUS_TO_SIX])] * roll.minuses,
        ]
        pitch = 44 * min(1, MOST_DICE_SHOWN / max(len(dice), 1))
        for worth, actions in dice:
            side = pitch * 0.9
            die = panel.box(x, 36 - side / 2, side, side, WHITE, art.INK, radius=side / 5)
            panel.label(x + side / 2, 36, worth, round(side * 0.45), None, "middle", bold=True)
            panel.spot(die, f"Check die: {worth}", [*actions, Action.REROLL, Action.KEEP_ROLL])
            x += pitch
    if caption:
        room = panel.width - x - 20
        top = 36 - 8 * min(2, text_width(caption, 14) // room)
        panel.paragraph(x + 6, top, caption, room, 3, 14)
    return panel
