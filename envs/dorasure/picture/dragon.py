"""The dragon: its gauge, its wounds, the rewards that count against it, and the battle."""

from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import SITES
from turncoat.dorasure.picture import art
from turncoat.dorasure.rules.heroes import battle_dice
from turncoat.dorasure.state import Reward, State
from turncoat.dorasure.text.narration import REWARDS
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.drawing.scene import WHITE, Panel


def gauge_panel(words: DorasureNarrator, view: State) -> Panel:
    panel = Panel(
        "Dragon gauge", art.MARGIN, art.MARGIN, art.BOARD_WIDTH, art.GAUGE_HEIGHT, art.INK
    )
    gauge = words.pack.gauge
    panel.spot(panel.background(art.PAPER), f"The dragon gauge is at {view.gauge} of {gauge.last}.")
    panel.label(14, 15, "DRAGON GAUGE", 11, art.FAINT, bold=True)
    panel.label(panel.width - 14, 15, f"Turn {view.turns}", 12, art.FAINT, "end")
    pitch = (panel.width - 24) / (gauge.last + 1)
    for space in range(gauge.last + 1):
        fill = art.BLOOD if space == view.gauge else "#e9b99a" if space < view.gauge else art.SHADE
        panel.box(13 + pitch * space, 27, pitch - 3, 34, fill, radius=6)
        x, size = 11.5 + pitch * (space + 0.5), min(24, pitch - 5)
        if space == view.gauge:
            panel.glyph(art.DRAGON, x, 44, size * 1.25, WHITE, art.BLOOD)
        elif space in gauge.flames:
            panel.glyph(art.FLAME, x, 44, size, art.FIRE, art.EMBER)
        elif space == gauge.last:
            panel.glyph(art.SWORD, x, 44, size, art.INK)
        else:
            panel.label(x, 44, space, min(13, size * 0.8), art.FAINT, "middle")
    return panel


def rewards_panel(words: DorasureNarrator, view: State) -> Panel:
    panel = Panel("Dragon", art.SIDE_X, art.FOOT_Y, art.SIDE_WIDTH, art.FOOT_HEIGHT, art.INK)
    panel.background(art.PAPER)
    panel.label(12, 16, "DRAGON'S WOUNDS", 11, art.FAINT, bold=True)
    _wounds(panel, words, view, 12, 30, 198, 30, art.SHADE)
    panel.label(220, 16, "REWARDS", 11, art.FAINT, bold=True)
    taken = [reward for reward in Reward for _ in range(view.taken[reward])]
    for slot in range(SITES):
        x = 220 + 29 * slot
        box = panel.box(x, 30, 27, 30, art.GOLD if slot < len(taken) else art.SHADE)
        if slot < len(taken):
            panel.glyph(art.REWARD_GLYPHS[taken[slot]], x + 13.5, 45, 20, WHITE, art.INK)
            panel.spot(box, REWARDS[taken[slot]])
    return panel


def battle_panel(words: DorasureNarrator, view: State) -> Panel:
    panel = Panel("Battle", art.MARGIN, art.BOARD_Y, art.BOARD_WIDTH, art.BOARD_HEIGHT, art.PAPER)
    panel.background(art.NIGHT)
    middle, slain = panel.width / 2, view.dragon_damage >= words.pack.dragon.life
    panel.label(middle, 28, "THE BATTLE", 18, art.EMBER, "middle", bold=True)
    panel.disc(middle, 196, 146, "#382228")
    lair = panel.disc(middle, 196, 116, "#48262a")
    panel.glyph(art.DRAGON, middle, 200, 290, art.ASH if slain else "#d2452f", art.EMBER)
    if not slain:
        panel.glyph(art.FLAME, middle - 170, 178, 44, art.FIRE, art.EMBER)
    panel.spot(lair, "The dragon", [Action.CANCEL_RAMPAGE, Action.ENDURE_RAMPAGE])
    _wounds(panel, words, view, 100, 356, panel.width - 200, 38, "#54383c")
    for seat in range(view.players):
        hero, x = view.heroes[seat], middle + 116 * (seat - (view.players - 1) / 2)
        name = words.names.heroes[hero.sheet]
        if seat == view.turn and not view.done:
            panel.disc(x, 440, 30, art.EMBER)
        if hero.life:
            art.token(panel, x, 440, 25, seat, name)
        else:
            panel.disc(x, 440, 25, "#54383c")
        panel.label(x, 484, name, 14, None, "middle", bold=True, room=110)
        dice = f"combat {battle_dice(view, words.content, hero)}" if hero.life else "fallen"
        panel.label(x, 502, dice, 13, art.EDGE, "middle")
    return panel


def _wounds(
    panel: Panel,
    words: DorasureNarrator,
    view: State,
    left: float,
    top: float,
    width: float,
    height: float,
    empty: str,
) -> None:
    dragon = words.pack.dragon
    pitch = width / dragon.life
    for space in range(1, dragon.life + 1):
        x, filled = left + pitch * (space - 1), space <= view.dragon_damage
        panel.box(x, top, pitch - 2, height, art.BLOOD if filled else empty)
        if space in dragon.marks:
            size = min(pitch - 5, height - 10)
            panel.glyph(art.FLAME, x + pitch / 2 - 1, top + height / 2, size, art.FIRE, art.EMBER)
    tip = f"{view.dragon_damage} damage of {dragon.life}. Each flame is a rampage."
    panel.spot(panel.box(left, top, width, height, None), tip)
