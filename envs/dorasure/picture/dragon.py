"""The dragon: its gauge, its wounds, the rewards that count against it, and the battle."""

from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import SITES
from turncoat.dorasure.picture import art
from turncoat.dorasure.rules.battle import COMBINED_TOTAL
from turncoat.dorasure.rules.heroes import battle_dice
from turncoat.dorasure.state import Reward, State
from turncoat.dorasure.text.chances import battle_table, percent
from turncoat.dorasure.text.narration import REWARDS
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.drawing.scene import NARROW, WHITE, Panel

COAL = "#54383c"


def gauge_panel(words: DorasureNarrator, view: State, width: float) -> Panel:
    panel = art.blank("Dragon gauge", width, 70)
    gauge = words.pack.gauge
    tip = f"The dragon gauge is at {view.gauge} of {gauge.last}. At each flame the dragon acts."
    panel.spot(panel.background(art.PAPER), tip)
    until = "" if view.battle else f": {gauge.last - view.gauge} more until the battle"
    panel.label(14, 15, f"Dragon gauge{until}", 12, art.FAINT, bold=True)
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
            panel.label(x, 44, space, min(13, size * 0.7), art.FAINT, "middle")
    return panel


def rewards_panel(words: DorasureNarrator, view: State, width: float) -> Panel:
    panel, left = art.blank("Dragon", width, art.FOOT_HEIGHT), width - 154
    panel.background(art.PAPER)
    wounds = f"Dragon's wounds: {view.dragon_damage} of {words.pack.dragon.life}"
    panel.label(12, 16, wounds, 12, art.FAINT, bold=True)
    _wounds(panel, words, view, 12, 30, left - 22, 30, art.SHADE)
    taken = [reward for reward in Reward for _ in range(view.taken[reward])]
    panel.label(left, 16, f"Rewards: {len(taken)} of {SITES}", 12, art.FAINT, bold=True)
    for slot in range(SITES):
        x = left + 29 * slot
        box = panel.box(x, 30, 27, 30, art.GOLD if slot < len(taken) else art.SHADE)
        if slot < len(taken):
            panel.glyph(art.REWARD_GLYPHS[taken[slot]], x + 13.5, 45, 20, WHITE, art.INK)
            panel.spot(box, REWARDS[taken[slot]])
    return panel


def battle_panel(words: DorasureNarrator, view: State, narrow: bool) -> Panel:
    panel = Panel("Battle", 0, 0, NARROW if narrow else art.BOARD_WIDTH, 0, art.PAPER)
    if narrow:
        _dragon(panel, words, view, 46, 42, 34)
        _wounds(panel, words, view, 92, 26, panel.width - 102, 32, COAL)
        return panel.finish(_table(panel, words, view, 10, 92, panel.width - 20, 21), art.NIGHT)
    panel.label(panel.width / 2, 28, "THE BATTLE", 18, art.EMBER, "middle", bold=True)
    _dragon(panel, words, view, 140, 190, 122)
    _table(panel, words, view, 276, 82, panel.width - 290, 32)
    _wounds(panel, words, view, 100, 352, panel.width - 200, 38, COAL)
    for seat in range(view.players):
        hero, x = view.heroes[seat], panel.width / 2 + 116 * (seat - (view.players - 1) / 2)
        name = words.names.heroes[hero.sheet]
        if seat == view.turn and not view.done:
            panel.disc(x, 440, 30, art.EMBER)
        if hero.life:
            art.token(panel, x, 440, 25, seat, name)
        else:
            panel.disc(x, 440, 25, COAL)
        panel.label(x, 484, name, 14, None, "middle", bold=True, room=110)
        dice = f"combat {battle_dice(view, words.content, hero)}" if hero.life else "fallen"
        panel.label(x, 502, dice, 13, art.EDGE, "middle")
    return panel.finish(art.BOARD_HEIGHT, art.NIGHT)


def _dragon(
    panel: Panel, words: DorasureNarrator, view: State, x: float, y: float, radius: float
) -> None:
    slain = view.dragon_damage >= words.pack.dragon.life
    lair = panel.disc(x, y, radius, "#48262a")
    panel.glyph(art.DRAGON, x, y, radius * 1.9, art.ASH if slain else "#d2452f", art.EMBER)
    panel.spot(lair, "The dragon", [Action.CANCEL_RAMPAGE, Action.ENDURE_RAMPAGE])


def _table(
    panel: Panel, words: DorasureNarrator, view: State, x: float, y: float, width: float, row: float
) -> float:
    """Draw what each total of an attack does, and return where the table ends."""
    hero = words.names.heroes[view.heroes[view.turn].sheet]
    panel.label(x + 6, y, "Attack total", 12, art.EDGE, bold=True)
    if not view.done:
        panel.label(x + width - 6, y, f"{hero}'s odds", 12, art.EDGE, "end", True, width - 100)
    for totals, effect, chance in battle_table(view, words.content):
        y += row
        panel.box(x, y - row / 2 + 1, width, row - 2, "#3d282e")
        if not view.done:
            panel.box(x, y - row / 2 + 1, width * chance, row - 2, "#7a3a2a")
            panel.label(x + width - 6, y, percent(chance), 12, art.EMBER, "end", True)
        panel.label(x + 6, y, totals, 12, bold=True)
        panel.label(x + 72, y, effect, 12, room=width - 108)
    note = f"On a first total of {COMBINED_TOTAL}, each other hero adds a die (in these odds)."
    return panel.paragraph(x + 6, y + row * 0.6 + 8, note, width - 12, 2, 11, art.EDGE)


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
